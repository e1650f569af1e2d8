package check

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/finding"
)

const (
	labelKeyHint   = "a key is an optional DNS prefix and a slash, then up to 63 letters, digits, -, _ and ., with a letter or digit at each end"
	labelValueHint = "use up to 63 letters, digits, -, _ and ., with a letter or digit at each end; use an annotation for any other value"
)

var reservedAnnotations = map[string]string{
	argocd.SyncOptionsAnnotation:                       "Roster writes it: use syncOptions",
	argocd.SkipReconcileAnnotation:                     "Roster writes it: use skipReconcile on a cluster",
	argocd.TrackingIDAnnotation:                        "Argo CD writes it: remove it",
	argocd.InstallationIDAnnotation:                    "Argo CD writes it: remove it",
	argocd.RefreshAnnotation:                           "Argo CD writes it: remove it",
	argocd.ManagedByAnnotation:                         "Argo CD writes it: choose another key",
	argocd.HookAnnotation:                              "Argo CD would delete and recreate the object at each sync: remove it",
	"kubectl.kubernetes.io/last-applied-configuration": "kubectl and Argo CD write it: remove it",
}

func metadata(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	secretLabels(f, c.Labels, place{c.Source, []string{"labels"}}, found)
	annotations(c.Annotations, place{c.Source, []string{"annotations"}}, found)
}

// place is the position of a map in the roster.
type place struct {
	in   diag.Locator
	path []string
}

func (p place) key(name string) diag.Position {
	return p.in.LocateKey(append(slices.Clone(p.path), name)...)
}

func (p place) value(name string) diag.Position {
	return p.in.Locate(append(slices.Clone(p.path), name)...)
}

func labels(all map[string]string, at place, found *finding.List) {
	for key, value := range all {
		labelKey(key, at.key(key), found)
		labelValue(value, at.value(key), found)
	}
}

func labelKey(key string, at diag.Position, found *finding.List) {
	if len(content.IsLabelKey(key)) > 0 {
		found.Add(finding.InvalidLabel, at, "%q cannot be a label key", key).Hint(labelKeyHint)
	}
}

func labelValue(value string, at diag.Position, found *finding.List) {
	if len(content.IsLabelValue(value)) > 0 {
		found.Add(finding.InvalidLabel, at, "%q cannot be a label value", value).Hint(labelValueHint)
	}
}

func secretLabels(f *fleet.Fleet, all map[string]string, at place, found *finding.List) {
	labels(all, at, found)
	for key := range all {
		var hint string
		switch {
		case key == fleet.TypeLabel:
			hint = "Roster writes it: remove it"
		case key == fleet.PurposeLabel && len(f.Purposes) > 0:
			hint = "Roster writes it: use purpose on the cluster, or declare purposes: []"
		case key == fleet.ActiveLabel && len(f.Purposes) > 0:
			hint = "Roster writes it: use active on the cluster, or declare purposes: []"
		case strings.HasPrefix(key, eso.KeyPrefix):
			hint = "External Secrets Operator writes it: remove it"
		case key == argocd.KubernetesVersionLabel && all[argocd.AutoLabelClusterInfo] == "true":
			hint = "Argo CD writes it because of auto-label-cluster-info: remove one of the two"
		case key == argocd.DefaultTrackingLabel || key == argocd.InstanceLabel:
			found.Add(finding.TrackingLabel, at.key(key),
				"Argo CD can use the label %q to track which Application owns a resource", key).
				Hint("remove it, unless the hub tracks resources by annotation, as Argo CD 3 does by default")
		}
		if hint != "" {
			found.Add(finding.ReservedKey, at.key(key), "label %q is reserved", key).Hint("%s", hint)
		}
	}
}

func annotations(all map[string]string, at place, found *finding.List) {
	// Kubernetes allows 256 KiB in all, and a client-side apply keeps a second copy of them in one more annotation.
	const maxBytes = 120 << 10
	size := 0
	for _, key := range slices.Sorted(maps.Keys(all)) {
		size += len(key) + len(all[key])
		hint := reservedAnnotations[key]
		if strings.HasPrefix(key, eso.KeyPrefix) {
			hint = "External Secrets Operator writes it: remove it"
		}
		if hint != "" {
			found.Add(finding.ReservedKey, at.key(key), "annotation %q is reserved", key).Hint("%s", hint)
		} else if len(content.IsLabelKey(strings.ToLower(key))) > 0 {
			found.Add(finding.InvalidAnnotation, at.key(key), "%q cannot be an annotation key", key).Hint(labelKeyHint)
		}
	}
	if size > maxBytes {
		found.Add(finding.InvalidAnnotation, at.in.Locate(at.path...),
			"the annotations total %d bytes, and the limit is %d", size, maxBytes).
			Hint("keep large values in a file of the repository")
	}
}
