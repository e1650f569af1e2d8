package check

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
)

const (
	labelKeyHint   = "a key is an optional DNS prefix and a slash, then up to 63 letters, digits, -, _ and ., with a letter or digit at each end"
	labelValueHint = "use up to 63 letters, digits, -, _ and ., with a letter or digit at each end; other text fits in an annotation"
	esoPrefix      = "reconcile.external-secrets.io/"
)

var reservedAnnotations = map[string]string{
	"argocd.argoproj.io/sync-options":                  "Roster writes it: use syncOptions",
	"argocd.argoproj.io/skip-reconcile":                "Roster writes it: use skipReconcile on a cluster",
	"argocd.argoproj.io/tracking-id":                   "Argo CD writes it: remove it",
	"argocd.argoproj.io/installation-id":               "Argo CD writes it: remove it",
	"argocd.argoproj.io/refresh":                       "Argo CD writes it: remove it",
	"managed-by":                                       "Argo CD writes it: choose another key",
	"argocd.argoproj.io/hook":                          "Argo CD would delete and recreate the object at each sync: remove it",
	"kubectl.kubernetes.io/last-applied-configuration": "kubectl and Argo CD write it: remove it",
}

func metadata(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	secretLabels(f, c.Labels, place{c.Source, []string{"labels"}}, found)
	annotations(c.Annotations, place{c.Source, []string{"annotations"}}, found)
}

// place is where a map was written.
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
		found.Error("invalid-label", at, "%q cannot be a label key", key).Hint(labelKeyHint)
	}
}

func labelValue(value string, at diag.Position, found *finding.List) {
	if len(content.IsLabelValue(value)) > 0 {
		found.Error("invalid-label", at, "%q cannot be a label value", value).Hint(labelValueHint)
	}
}

func secretLabels(f *fleet.Fleet, all map[string]string, at place, found *finding.List) {
	labels(all, at, found)
	for key := range all {
		var wayOut string
		switch {
		case key == fleet.TypeLabel:
			wayOut = "Roster writes it: remove it"
		case key == fleet.PurposeLabel && len(f.Purposes) > 0:
			wayOut = "Roster writes it: use purpose on the cluster, or declare purposes: []"
		case key == fleet.ActiveLabel && len(f.Purposes) > 0:
			wayOut = "Roster writes it: use active on the cluster, or declare purposes: []"
		case strings.HasPrefix(key, esoPrefix):
			wayOut = "External Secrets Operator writes it: remove it"
		case key == "argocd.argoproj.io/kubernetes-version" && all["argocd.argoproj.io/auto-label-cluster-info"] == "true":
			wayOut = "Argo CD writes it under auto-label-cluster-info: remove one of the two"
		case key == "app.kubernetes.io/instance" || key == "argocd.argoproj.io/instance":
			found.Warn("tracking-label", at.key(key), "label %q is how Argo CD can mark what an Application owns", key).
				Hint("remove it, unless the hub tracks resources by annotation, as Argo CD 3 does by default")
		}
		if wayOut != "" {
			found.Error("reserved-key", at.key(key), "label %q is reserved", key).Hint("%s", wayOut)
		}
	}
}

func annotations(all map[string]string, at place, found *finding.List) {
	// Kubernetes allows 256 KiB in all, and a client-side apply keeps a second copy of them in one more annotation.
	const mostBytes = 120 << 10
	size := 0
	for _, key := range slices.Sorted(maps.Keys(all)) {
		size += len(key) + len(all[key])
		wayOut := reservedAnnotations[key]
		if strings.HasPrefix(key, esoPrefix) {
			wayOut = "External Secrets Operator writes it: remove it"
		}
		if wayOut != "" {
			found.Error("reserved-key", at.key(key), "annotation %q is reserved", key).Hint("%s", wayOut)
		} else if len(content.IsLabelKey(strings.ToLower(key))) > 0 {
			found.Error("invalid-annotation", at.key(key), "%q cannot be an annotation key", key).Hint(labelKeyHint)
		}
	}
	if size > mostBytes {
		found.Error("invalid-annotation", at.in.Locate(at.path...), "the annotations hold %d bytes, and %d is the most", size, mostBytes).
			Hint("keep large values in a file of the repository")
	}
}
