package chart

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/dnsname"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/engine/helm"
)

const (
	clusterVariable    = "ROSTER_CLUSTER"
	checksumAnnotation = "checksum/roster-access"
)

// podPath is where a workload of the apps or batch group keeps its pod template, or nil.
func podPath(object document.Object) []string {
	group, _, _ := strings.Cut(document.Get[string](object, "apiVersion"), "/")
	switch group + "/" + document.Get[string](object, "kind") {
	case "apps/Deployment", "apps/StatefulSet", "apps/DaemonSet", "apps/ReplicaSet", "batch/Job":
		return []string{"spec", "template"}
	case "batch/CronJob":
		return []string{"spec", "jobTemplate", "spec", "template"}
	}
	return nil
}

func has(items []any, key, value string) bool {
	return slices.ContainsFunc(items, func(item any) bool { return path.Clean(document.Get[string](item, key)) == value })
}

// withMounts changes the object in place. What the chart set itself stays as it is.
func withMounts(object document.Object, r *fleet.Release) document.Object {
	at := podPath(object)
	pod := document.Get[document.Object](object, at...)
	spec := document.Get[document.Object](pod, "spec")
	if at == nil || spec == nil || len(r.Mounts) == 0 || cmp.Or(document.Get[string](object, "metadata", "namespace"), r.Namespace) != r.Namespace {
		return object
	}
	containers := slices.Concat(document.Get[[]any](spec, "initContainers"), document.Get[[]any](spec, "containers"))
	add := func(to any, list, key, value string, item document.Object) bool {
		fields, _ := to.(document.Object)
		missing := fields != nil && !has(document.Get[[]any](fields, list), key, value)
		if missing {
			fields[list] = append(document.Get[[]any](fields, list), item)
		}
		return missing
	}
	for i, m := range r.Mounts {
		name := volumeName(r.Mounts, i)
		for _, container := range containers {
			if add(container, "volumeMounts", "mountPath", m.Path, document.Object{"name": name, "mountPath": m.Path, "readOnly": true}) {
				add(spec, "volumes", "name", name, document.Patch(volumeSource(m), document.Object{"name": name}))
			}
		}
	}
	for _, container := range containers {
		// $( would be expanded by the kubelet.
		add(container, "env", "name", clusterVariable, document.Object{"name": clusterVariable, "value": strings.ReplaceAll(r.Cluster.Name, "$(", "$$(")})
	}
	if document.Get[any](pod, "metadata", "annotations", checksumAnnotation) == nil {
		pod["metadata"] = document.Patch(document.Get[document.Object](pod, "metadata"), document.At(checksum(r.Mounts), "annotations", checksumAnnotation))
	}
	return object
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
func volumeSource(m fleet.Mount) document.Object {
	item := func(key, path string) any { return document.Object{"key": key, "path": path} }
	first := m.Grants[0]
	switch {
	case m.Access.Format == fleet.FormatFiles && m.OwnCluster:
		items := []any{item(first.TokenKey(), first.TokenKey()), item(first.CAKey(), first.CAKey())}
		return document.At(document.Object{"secretName": first.SecretName, "items": items}, "secret")
	case m.Access.Format == fleet.FormatFiles || m.OwnCluster:
		return document.At(first.SecretName, "secret", "secretName")
	}
	var sources []any
	for _, g := range m.Grants {
		items := []any{item("kubeconfig", dnsname.Normalize(g.Cluster.Name)+"/kubeconfig")}
		sources = append(sources, document.At(document.Object{"name": g.SecretName, "items": items}, "secret"))
	}
	return document.At(sources, "projected", "sources")
}

// checksum covers the clusters and where their credentials come from, and not the emitted templates, so
// that upgrading Roster rolls no pod. It cannot cover what the store holds.
func checksum(mounts []fleet.Mount) string {
	sum := sha256.New()
	for _, m := range mounts {
		for _, g := range m.Grants {
			c := g.Cluster
			encoded, _ := json.Marshal([]any{c.Name, g.SecretName, c.Server, c.TLS, c.ProxyURL, c.Auth.Config, c.Auth.Kubeconfig, g.Auth, g.CA}) // plain structs
			var decoded any
			_ = json.Unmarshal(encoded, &decoded)
			document.Walk(decoded, nil, func(path []string, text string) {
				if text != "" {
					fmt.Fprintf(sum, "%q=%q\n", path, text)
				}
			})
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func checkObject(o helm.Rendered, r *fleet.Release, found *finding.List) {
	kind, name := document.Get[string](o.Object, "kind"), document.Get[string](o.Object, "metadata", "name")
	if kind == "" || document.Get[string](o.Object, "apiVersion") == "" {
		found.Error("chart-render", o.From, "chart %s renders an object without apiVersion or kind for %s", r.Chart.Name, r.Cluster.Name).
			Also(r.Chart.Source.Locate("path")).Hint("Argo CD would refuse the whole release: mend the template")
	}
	at := podPath(o.Object)
	if at == nil && kind != "Pod" {
		return
	}
	spec := document.Get[document.Object](o.Object, append(at, "spec")...)
	claims := document.Get[[]any](o.Object, "spec", "volumeClaimTemplates")
	for _, container := range slices.Concat(document.Get[[]any](spec, "initContainers"), document.Get[[]any](spec, "containers")) {
		for _, mount := range document.Get[[]any](container, "volumeMounts") {
			volume := document.Get[string](mount, "name")
			claimed := slices.ContainsFunc(claims, func(claim any) bool { return document.Get[string](claim, "metadata", "name") == volume })
			if !claimed && !has(document.Get[[]any](spec, "volumes"), "name", volume) {
				found.Error("mount-without-volume", o.From, "container %s of %s %s mounts %q, and the pod has no such volume", document.Get[string](container, "name"), kind, name, volume).
					Also(r.Chart.Source.Locate("path")).Hint("Kubernetes would refuse it: add the volume in the chart's values, or use mounts")
			}
		}
	}
}
