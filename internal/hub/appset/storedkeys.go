package appset

import (
	"io"
	"strings"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
)

// metadataKeys returns the labels and the annotations that an ApplicationSet reads by name. A cluster that takes
// some from the store may have any of them.
func (d *dialect) metadataKeys(spec object.Object) (labels, annotations []string) {
	keys := map[string][]string{}
	eachKeyAndString(spec, func(source string) {
		for _, path := range d.parametersIn(source) {
			for i := 0; i+2 < len(path); i++ { // in a flat list, the path starts with the cluster
				if path[i] == "metadata" && gotmpl.IsNamedKey(path[i+2]) {
					keys[path[i+1]] = append(keys[path[i+1]], path[i+2])
				}
			}
		}
	})
	return keys["labels"], keys["annotations"]
}

// parametersIn returns the paths of the parameters that one string of an ApplicationSet reads.
func (d *dialect) parametersIn(source string) [][]string {
	switch t := d.text(source).(type) {
	case *goText:
		return t.Fields
	case tags:
		var paths [][]string
		t.ExecuteFuncString(func(_ io.Writer, tag string) (int, error) {
			paths = append(paths, metadataPath(strings.TrimSpace(tag)))
			return 0, nil
		})
		return paths
	}
	return [][]string{metadataPath(source)} // a post selector or a merge key names a parameter without a tag
}

// metadataPath splits a name such as metadata.labels.example.test/team. The label's key may have dots of its own.
func metadataPath(name string) []string { return strings.SplitN(name, ".", 3) }

func eachKeyAndString(value any, visit func(string)) {
	if text, isString := value.(string); isString {
		visit(text)
		return
	}
	eachChild(value, func(key string, child any) {
		visit(key)
		eachKeyAndString(child, visit)
	})
}
