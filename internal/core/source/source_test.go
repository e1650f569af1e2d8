package source

import (
	"encoding/json"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
)

func TestScalarsMeanWhatTheyDoToKubernetes(t *testing.T) {
	text := []byte(`[y, N, yes, Off, "no", ~, null, 010, 0x1f, 0b11, 1_000, 1.10, 1e3, -.5, +1, 1.2.3, 12:30, 2026-01-01, Inf, 0x1p2, !!str 1, -x, ""]`)
	want, err := yaml.YAMLToJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	documents, _ := Parse("x", text, new(finding.List))
	if got, _ := json.Marshal(documents[0].Convert(AsKubernetes)); string(got) != string(want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestGlobFollowsSymlinksWithinTheRepositoryOnce(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	reader := Reader{Found: new(finding.List), FS: fstest.MapFS{
		"a[1]/one.yaml":  {},
		"a[1]/same.yaml": link("one.yaml"),
		"a[1]/common":    link("../common"),
		"a[1]/loop":      link("."),
		"common/back":    link("../a[1]"),
		"common/x.yaml":  {},
	}}
	got, err := reader.Glob("a[1]", "**/*.yaml", diag.Position{})
	if want := []string{"a[1]/one.yaml", "common/x.yaml"}; err != nil || !slices.Equal(got, want) || len(*reader.Found) > 0 {
		t.Errorf("got %v, %v, %v; want %v", got, err, *reader.Found, want)
	}
}
