package chart

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/helm"
)

const (
	clusterVariable    = "ROSTER_CLUSTER"
	checksumAnnotation = "checksum/roster-access"
)

// podPath is where a workload of the apps or batch group keeps its pod template, or nil.
func podPath(obj object.Object) []string {
	group, _, _ := strings.Cut(object.Get[string](obj, "apiVersion"), "/")
	switch group + "/" + object.Get[string](obj, "kind") {
	case "apps/Deployment", "apps/StatefulSet", "apps/DaemonSet", "apps/ReplicaSet", "batch/Job":
		return []string{"spec", "template"}
	case "batch/CronJob":
		return []string{"spec", "jobTemplate", "spec", "template"}
	}
	return nil
}

func has(items []any, key, value string) bool {
	return slices.ContainsFunc(items, func(item any) bool { return path.Clean(object.Get[string](item, key)) == value })
}

// withMounts changes the object in place. What the chart set itself stays as it is.
func withMounts(obj object.Object, r *fleet.Release) object.Object {
	at := podPath(obj)
	pod := object.Get[object.Object](obj, at...)
	spec := object.Get[object.Object](pod, "spec")
	if at == nil || spec == nil || len(r.Mounts) == 0 || cmp.Or(object.Get[string](obj, "metadata", "namespace"), r.Namespace) != r.Namespace {
		return obj
	}
	containers := slices.Concat(object.Get[[]any](spec, "initContainers"), object.Get[[]any](spec, "containers"))
	add := func(to any, list, key, value string, item object.Object) bool {
		fields, _ := to.(object.Object)
		missing := fields != nil && !has(object.Get[[]any](fields, list), key, value)
		if missing {
			fields[list] = append(object.Get[[]any](fields, list), item)
		}
		return missing
	}
	for i, m := range r.Mounts {
		name := volumeName(r.Mounts, i)
		for _, container := range containers {
			if add(container, "volumeMounts", "mountPath", m.Path, object.Object{"name": name, "mountPath": m.Path, "readOnly": true}) {
				add(spec, "volumes", "name", name, object.Patch(volumeSource(m), object.Object{"name": name}))
			}
		}
	}
	for _, container := range containers {
		// $( would be expanded by the kubelet.
		value := strings.ReplaceAll(r.Cluster.Name, "$(", "$$(")
		add(container, "env", "name", clusterVariable, object.Object{"name": clusterVariable, "value": value})
	}
	if object.Get[any](pod, "metadata", "annotations", checksumAnnotation) == nil {
		pod["metadata"] = object.Patch(object.Get[object.Object](pod, "metadata"), object.At(checksum(r.Mounts), "annotations", checksumAnnotation))
	}
	return obj
}

func volumeName(mounts []fleet.Mount, i int) string {
	const longest = 63
	name := "roster-" + mounts[i].Access.Name
	if len(name) > longest || slices.ContainsFunc(mounts[:i], func(m fleet.Mount) bool { return m.Access == mounts[i].Access }) {
		return fmt.Sprintf("%.58s-%d", name, i)
	}
	return name
}

// volumeSource shows format files as its keys, and kubeconfigs as CLUSTER/kubeconfig, or a cluster's own as kubeconfig.
func volumeSource(m fleet.Mount) object.Object {
	item := func(key, path string) any { return object.Object{"key": key, "path": path} }
	first := m.Grants[0]
	switch {
	case m.Access.Format == fleet.FormatFiles && m.OwnCluster:
		items := []any{item(first.TokenKey(), first.TokenKey()), item(first.CAKey(), first.CAKey())}
		return object.At(object.Object{"secretName": first.SecretName, "items": items}, "secret")
	case m.Access.Format == fleet.FormatFiles || m.OwnCluster:
		return object.At(first.SecretName, "secret", "secretName")
	}
	sources := lists.Map(m.Grants, func(g *fleet.Grant) any {
		items := []any{item("kubeconfig", argocd.NormalizeName(g.Cluster.Name)+"/kubeconfig")}
		return object.At(object.Object{"name": g.SecretName, "items": items}, "secret")
	})
	return object.At(sources, "projected", "sources")
}

// checksum covers the clusters and where their credentials come from, and not the emitted templates, so
// that upgrading Roster rolls no pod. It cannot cover what the store holds.
func checksum(mounts []fleet.Mount) string {
	sum := sha256.New()
	for _, m := range mounts {
		for _, g := range m.Grants {
			c := g.Cluster
			var decoded any
			_ = object.Into([]any{c.Name, g.SecretName, c.Server, c.TLS, c.ProxyURL, c.Auth.Config, c.Auth.Kubeconfig, g.Auth, g.CA}, &decoded) // plain structs
			object.Walk(decoded, nil, func(path []string, text string) {
				if text != "" {
					fmt.Fprintf(sum, "%q=%q\n", path, text)
				}
			})
			if c.TLS.Insecure { // like every other setting, it adds nothing while it is not set
				fmt.Fprintf(sum, "%q is insecure\n", c.Name)
			}
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func checkObject(o helm.Rendered, r *fleet.Release, found *finding.List) {
	kind, name := object.Get[string](o.Object, "kind"), object.Get[string](o.Object, "metadata", "name")
	if kind == "" || object.Get[string](o.Object, "apiVersion") == "" {
		found.Add(finding.ChartRender, o.From, "chart %s renders an object without apiVersion or kind for %s", r.Chart.Name, r.Cluster.Name).
			Also(r.Chart.Source.Locate("path")).Hint("Argo CD would refuse the whole release: fix the template")
	}
	at := podPath(o.Object)
	if at == nil && kind != "Pod" {
		return
	}
	spec := object.Get[object.Object](o.Object, append(at, "spec")...)
	claims := object.Get[[]any](o.Object, "spec", "volumeClaimTemplates")
	for _, container := range slices.Concat(object.Get[[]any](spec, "initContainers"), object.Get[[]any](spec, "containers")) {
		for _, mount := range object.Get[[]any](container, "volumeMounts") {
			volume := object.Get[string](mount, "name")
			claimed := slices.ContainsFunc(claims, func(claim any) bool { return object.Get[string](claim, "metadata", "name") == volume })
			if !claimed && !has(object.Get[[]any](spec, "volumes"), "name", volume) {
				found.Add(finding.MountWithoutVolume, o.From, "container %s of %s %s mounts %q, and the pod has no such volume",
					object.Get[string](container, "name"), kind, name, volume).
					Also(r.Chart.Source.Locate("path")).Hint("Kubernetes would refuse it: add the volume in the chart's values, or use mounts")
			}
		}
	}
}
