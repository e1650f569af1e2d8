package generator_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator"
)

func utf16(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

func replace(pattern, with string) func(string) string {
	return func(text string) string { return regexp.MustCompile(pattern).ReplaceAllString(text, with) }
}

// The ways in which people and their tools save a file.
var forms = map[string]func(string) string{
	"byte order mark":     func(text string) string { return "\ufeff" + text },
	"CRLF":                replace(`\n`, "\r\n"),
	"CR":                  replace(`\n`, "\r"),
	"UTF-16 LE":           utf16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16 BE":           utf16(unicode.BigEndian, unicode.UseBOM),
	"UTF-16 without mark": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
	"document markers":    func(text string) string { return "%YAML 1.1\n---\n" + text + "...\n---\n# nothing\n" },
	"YAML 1.2 directive":  func(text string) string { return "%YAML 1.2\n---\n" + text },
	"no final line break": strings.TrimSpace,
	"trailing spaces":     replace(`\n`, "  \n"),
	"quoted booleans":     replace(`(inCluster|active): true`, `$1: "true"`),
	"yes":                 replace(`(inCluster|active): true`, `$1: yes`),
	"block scalars":       replace(`(?m)^( *)(server|purpose|onePasswordItem): ([a-z][^ \n]*)$`, "$1$2: |\n$1  $3"),
	"folded scalars":      replace(`(?m)^( *)(server|purpose|refreshInterval): ([\w][^ \n]*)$`, "$1$2: >\n$1  $3"),
	"empty sections":      replace(`(?m)^( *)(purpose: \w+)$`, "$1$2\n${1}externalSecret:\n${1}syncOptions: ~\n${1}secretName: null"),
	"merge keys":          replace(`(?m)^( *)purpose: (\w+)$`, "$1<<: [{purpose: &p $2}, {purpose: wrong}]"),
	"JSON": func(text string) string {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			panic(err)
		}
		indented, _ := json.MarshalIndent(value, "", "\t")
		return strings.ReplaceAll(string(indented), "/", `\/`)
	},
}

func TestEveryFormOfAnExampleGivesTheSameObjects(t *testing.T) {
	rosters, _ := filepath.Glob("../examples/*/roster.yaml")
	objects := func(files fs.FS) (all []any, findings any) {
		result, err := generator.Generate(files, "roster.yaml", generator.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range result.Manifests {
			all = append(all, m.Object())
		}
		return all, result.Findings
	}
	for name, form := range forms {
		changed := false
		for _, roster := range rosters {
			clean, saved := os.DirFS(filepath.Dir(roster)), fstest.MapFS{}
			err := fs.WalkDir(clean, ".", func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				data, err := fs.ReadFile(clean, path)
				if saved[path] = (&fstest.MapFile{Data: data}); entry.Name() == "roster.yaml" || entry.Name() == "cluster.yaml" {
					saved[path].Data = []byte(form(string(data)))
					changed = changed || string(saved[path].Data) != string(data)
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			want, _ := objects(clean)
			if got, findings := objects(saved); len(want) == 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s as %s gives other objects: %v", roster, name, findings)
			}
		}
		if !changed {
			t.Errorf("%s changed no example", name)
		}
	}
}

func TestJSONEscapesAndUnquotedLabelsKeepTheirText(t *testing.T) {
	want := output(t, `clusters: [{name: a, purpose: dev, inCluster: true, annotations: {a: "😀", b: "1.10", c: "no", d: "007", e: "1e3", f: "2026-01-02"}}]`)
	for _, roster := range []string{
		`clusters: [{name: a, purpose: dev, inCluster: true, annotations: {a: 😀, b: 1.10, c: no, d: 007, e: 1e3, f: 2026-01-02}}]`,
		`{"clusters":[{"name":"a","purpose":"dev","inCluster":true,"annotations":{"a":"\ud83d\ude00","b":1.10,"c":"no","d":"007","e":1e3,"f":"2026-01-02"}}]}`,
	} {
		if got := output(t, roster); got != want {
			t.Errorf("got %swant %s", got, want)
		}
	}
}
