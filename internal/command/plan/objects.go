package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/argocd-roster/roster/internal/chart"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/yamlout"
)

// Object is a change to one manifest.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	Cluster   string `json:"cluster,omitempty"` // the one that it registers, or is rendered for
	Chart     string `json:"chart,omitempty"`
	Change    Change `json:"change"`
	Diff      string `json:"diff"` // unified, without file names; a Secret's data is masked
}

type objectKey struct{ kind, namespace, name string }

func keyOf(object document.Object) objectKey {
	return objectKey{document.Get[string](object, "kind"), document.Get[string](object, "metadata", "namespace"), document.Get[string](object, "metadata", "name")}
}

// compareObjects lists the manifests that differ.
func compareObjects(before, after []document.Object) []*Object {
	type versions struct{ before, after document.Object }
	index := make(map[objectKey]int, len(before))
	both := make([]versions, len(before))
	for i, object := range before {
		index[keyOf(object)], both[i].before = i, object
	}
	for _, object := range after {
		if i, known := index[keyOf(object)]; known && both[i].after == nil {
			both[i].after = object
		} else {
			both = append(both, versions{after: object})
		}
	}
	changes := slices.DeleteFunc(parallel.Map(both, func(v versions) *Object {
		if document.Equal(v.before, v.after) {
			return nil
		}
		key, change := keyOf(v.after), Update
		if v.after == nil {
			key, change = keyOf(v.before), Delete
		} else if v.before == nil {
			change = Create
		}
		diff := udiff.Unified("", "", maskedText(v.before, nil), maskedText(v.after, v.before))
		return &Object{Kind: key.kind, Namespace: key.namespace, Name: key.name, Change: change, Diff: diff[max(0, strings.Index(diff, "@@")):]}
	}), func(o *Object) bool { return o == nil })
	slices.SortStableFunc(changes, func(a, b *Object) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return append([]*Object{}, changes...)
}

// compareReleases lists what differs in each cluster's release of each chart.
func compareReleases(before, after []*chart.Rendered) (changes []*Object) {
	sides := map[[2]string]*[2][]document.Object{}
	for side, releases := range [][]*chart.Rendered{before, after} {
		for _, r := range releases {
			key := [2]string{r.Chart.Name, r.Cluster.Name}
			if sides[key] == nil {
				sides[key] = new([2][]document.Object)
			}
			sides[key][side] = r.Steady
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(sides), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		for _, o := range compareObjects(sides[key][0], sides[key][1]) {
			o.Chart, o.Cluster, changes = key[0], key[1], append(changes, o)
		}
	}
	return changes
}

// maskedText shows of a Secret's values only whether each differs from the earlier one.
func maskedText(object, earlier document.Object) string {
	if object == nil {
		return ""
	}
	for _, section := range []string{"data", "stringData"} {
		if object["kind"] != "Secret" || object[section] == nil {
			continue
		}
		masks := document.Object{}
		for key, value := range document.Get[document.Object](object, section) {
			if masks[key] = "(hidden)"; earlier != nil && !document.Equal(value, document.Get[any](earlier, section, key)) {
				masks[key] = "(hidden, changed)"
			}
		}
		object = document.Patch(document.Patch(object, document.Object{section: nil}), document.Object{section: masks})
	}
	return string(yamlout.Append(nil, object))
}
