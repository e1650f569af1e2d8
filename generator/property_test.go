package generator_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"text/template"

	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

func TestTheOrderOfClustersDoesNotMatter(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		clusters := seeded.Clusters().Draw(t, "clusters")
		if output(t, seeded.Roster(clusters)) != output(t, seeded.Roster(rapid.Permutation(clusters).Draw(t, "shuffled"))) {
			t.Fatal("the output changed")
		}
	})
}

func TestAnyTextReachesTheSecretUnchanged(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		name, note := seeded.Name().Draw(t, "name"), seeded.Text().Draw(t, "note")
		// Only ${ has a meaning to Roster, and a name is literal even so.
		cluster := fmt.Sprintf("name: %+q, annotations: {note: %+q}, purpose: prod, server: https://a.test, secretName: s", name, strings.ReplaceAll(note, "${", "$${"))
		var plain, external object.Object
		if json.Unmarshal([]byte(output(t, "clusters: [{"+cluster+"}]")), &plain) != nil ||
			json.Unmarshal([]byte(output(t, "clusters: [{"+cluster+", onePasswordItem: x}]")), &external) != nil {
			t.Fatal("not one object")
		}
		evaluated := func(path ...string) string {
			var out strings.Builder
			parsed, err := template.New("").Parse(object.Get[string](external, append([]string{"spec", "target", "template"}, path...)...))
			if err != nil || parsed.Execute(&out, map[string]string{"token": "SECRET"}) != nil && note != "" {
				t.Fatal(err)
			}
			return out.String()
		}
		got := []string{
			object.Get[string](plain, "stringData", "name"), object.Get[string](plain, "metadata", "annotations", "note"),
			evaluated("data", "name"), evaluated("metadata", "annotations", "note"),
		}
		if want := []string{name, note, name, note}; !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestPartitionsShareTheFleetAndMoveLittle(t *testing.T) {
	roster := "applicationSets: [{name: s, select: {}, template: {metadata: {}, spec: {project: p, destination: {}}}}]\nclusters:\n"
	for i := range 300 {
		roster += fmt.Sprintf("  - {name: c%d, purpose: prod, server: https://c%[1]d.test}\n", i)
	}
	owners := func(n int) map[string]int {
		byName := map[string]int{}
		for k := 1; k <= n; k++ {
			result, err := generator.Generate(fstest.MapFS{"r": {Data: []byte(roster)}}, "r", generator.Options{Partition: generator.Partition{K: k, N: n}})
			if err != nil || len(result.Manifests) < 300/n/2 {
				t.Fatalf("part %d of %d is too small: %v", k, n, err)
			}
			for _, m := range result.Manifests {
				if byName[m.Name] != 0 {
					t.Errorf("%s is in two parts", m.Name)
				}
				byName[m.Name] = k
			}
		}
		return byName
	}
	three, four := owners(3), owners(4)
	for name, k := range four {
		if k != three[name] && k != 4 {
			t.Errorf("%s moved from %d to %d", name, three[name], k)
		}
	}
	// Pinned: a change of the hash would move registrations on an upgrade.
	if got := fmt.Sprint(len(three), len(four), four["s"], four["cluster-c0"], four["cluster-c1"], four["cluster-c2"], four["cluster-c3"], four["cluster-c4"]); got != "301 301 1 1 3 2 3 3" {
		t.Errorf("got %s", got)
	}
}

func FuzzGenerate(f *testing.F) {
	rosters, _ := filepath.Glob("../examples/*/roster.yaml")
	for _, roster := range rosters {
		text, _ := os.ReadFile(roster)
		f.Add(string(text), "", uint16(0), uint8(0))
		f.Add(string(text), "hub-west", uint16(9), uint8(0))
	}
	f.Fuzz(func(t *testing.T, roster, hub string, place uint16, odd uint8) {
		roster = seeded.Spoil(roster, place, odd)
		result, err := generator.Generate(fstest.MapFS{"r": {Data: []byte(roster)}}, "r", generator.Options{Hub: hub})
		if err != nil {
			t.Fatal(err)
		}
		if diag.HasErrors(result.Findings) == (len(result.Manifests) > 0) {
			t.Fatalf("%d manifests beside %v", len(result.Manifests), result.Findings)
		}
		for _, finding := range result.Findings {
			if finding.Hint == "" || finding.Position.File != "r" {
				t.Fatalf("no way out, or no place: %+v", finding)
			}
		}
		for _, m := range result.Manifests {
			if _, err := json.Marshal(m.Object()); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestAnAccessSecretIsInItsClustersPart(t *testing.T) {
	roster := `defaults: {store: {name: v}, purpose: prod}
access: [{name: each, namespace: n, format: kubeconfig, select: {}, auth: &a {token: {key: k}}}, {name: all, namespace: n, format: files, select: {}, auth: *a}]
clusters: [{name: c0, server: https://c0.test}, {name: c1, server: https://c1.test}, {name: c2, server: https://c2.test}]`
	for k, want := range map[int]string{1: "cluster-c0 all each-c0", 2: "cluster-c2 each-c2", 3: "cluster-c1 each-c1", 4: ""} {
		result, err := generator.Generate(fstest.MapFS{"r": {Data: []byte(roster)}}, "r", generator.Options{Partition: generator.Partition{K: k, N: 4}})
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, m := range result.Manifests {
			names = append(names, m.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("part %d has %q, want %q: %v", k, got, want, result.Findings)
		}
	}
}
