package helm

import (
	"reflect"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chart/loader"
)

// A comment makes a file large, and must change nothing else.
func TestALargeFileRendersAsASmallOneDoes(t *testing.T) {
	const object = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	hook := func(event string) string {
		return "apiVersion: v1\nkind: Namespace\nmetadata: {name: h, annotations: {helm.sh/hook: " + event + "}}\n"
	}
	padding := " # " + strings.Repeat("x", largeBytes)
	for name, template := range map[string]string{
		"one object":                   "x: y PAD\n" + object,
		"a block scalar at the end":    "\n\nx: y PAD\n" + object + "data:\n  a: |+\n    text\n\n\n",
		"objects that Helm reorders":   "---\nx: y PAD\n" + object + "---\n# empty\n---\nkind: Namespace\n---\n" + object,
		"hooks":                        "x: y PAD\n" + hook("pre-install") + "---\n" + hook("test") + "---\n" + hook("typo") + "---\n" + object,
		"a separator in an annotation": "x: y PAD\nkind: A\nmetadata: {annotations: {a: \"1\\n---\\n2\", b: 3}}\n",
		"a list":                       "- a PAD\n",
		"metadata of the wrong type":   "x: y PAD\nmetadata: [a]\n",
		"a syntax error":               "x: y PAD\na: [\n",
	} {
		for _, version := range []Version{Version3, Version42} {
			var cache chartCache
			render := func(digest byte, pad string) Response {
				return cache.answer(Request{
					Digest:  [32]byte{digest},
					Options: Options{Helm: version, Name: "r", KubeVersion: defaultKubeVersion, SkipTests: true},
					Files: []*loader.BufferedFile{
						{Name: "Chart.yaml", Data: []byte("{apiVersion: v2, name: c, version: 1.0.0}")},
						{Name: "templates/a.yaml", Data: []byte(strings.Replace(template, "PAD", pad, 1))},
						{Name: "templates/b.yaml", Data: []byte("kind: Secret")},
					},
				})
			}
			small := render(1, "")
			for _, attempt := range []string{"first", "second"} {
				if large := render(2, padding); !reflect.DeepEqual(large, small) {
					t.Errorf("%s, Helm %s, %s render:\n%s %v\nwant:\n%s %v",
						name, version, attempt, large.Documents, large.Failure, small.Documents, small.Failure)
				}
			}
		}
	}
}
