package generator_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/object"
)

func ExampleGenerate() {
	repository := fstest.MapFS{"roster.yaml": {Data: []byte(`
clusters:
  - {name: stage-east, purpose: stage, server: https://stage-east.example.test, onePasswordItem: abc123}
`)}}
	result, err := generator.Generate(repository, "roster.yaml", generator.Options{})
	if err != nil {
		panic(err)
	}
	for _, m := range result.Manifests {
		fmt.Println(m.Kind, m.Namespace, m.Name)
	}
	// Output: ExternalSecret argocd cluster-stage-east
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func generate(t fataler, roster string) *generator.Result {
	t.Helper()
	result, err := generator.Generate(fstest.MapFS{"roster.yaml": {Data: []byte(roster)}}, "roster.yaml", generator.Options{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return result
}

// output is the manifests of a roster that must have no errors, as JSON.
func output(t fataler, roster string) string {
	t.Helper()
	result := generate(t, roster)
	if len(result.Manifests) == 0 {
		t.Fatalf("no manifests: %v\n%s", result.Findings, roster)
	}
	var text strings.Builder
	for _, m := range result.Manifests {
		line, _ := json.Marshal(m.Object())
		fmt.Fprintf(&text, "%s\n", line)
	}
	return text.String()
}

func TestExamplesHaveNoFindings(t *testing.T) {
	rosters, _ := filepath.Glob("../examples/*/roster.yaml")
	if len(rosters) == 0 {
		t.Fatal("no examples")
	}
	for _, roster := range rosters {
		result, err := generator.Generate(os.DirFS(filepath.Dir(roster)), "roster.yaml", generator.Options{})
		if err != nil || len(result.Findings) > 0 || len(result.Manifests) == 0 {
			t.Errorf("%s: %v %v", roster, err, result)
		}
	}
}

func TestDefaults(t *testing.T) {
	const defaults = `
purposes: []
defaults:
  store: {name: vault, kind: SecretStore}
  server: "https://${name}.test"
  namespaces: [a, b]
  labels: {key: one, tier: silver}
  auth: {token: {key: "t/${name}", property: token}}
  tls: {ca: {key: ca, property: pem}, serverName: inner.test}
  proxyUrl: http://proxy.test
`
	const rest = `server: https://c.test, namespaces: [a, b], labels: {key: one, tier: silver}`
	const login = `store: {name: vault, kind: SecretStore}, auth: {token: {key: t/c, property: token}}, proxyUrl: http://proxy.test`
	for name, c := range map[string]struct{ stated, means string }{
		"empty keys are absent": {`labels: , tls: {ca: }, auth: , server: `, rest + `, ` + login + `, tls: {ca: {key: ca, property: pem}, serverName: inner.test}`},
		"references are whole":  {`tls: {ca: {key: other}}`, rest + `, ` + login + `, tls: {ca: {key: other}, serverName: inner.test}`},
		"unset":                 {`unset: [tls.ca]`, rest + `, ` + login + `, tls: {serverName: inner.test}`},
		"maps merge, lists do not": {
			`inCluster: true, labels: {key: two}, namespaces: []`, `inCluster: true, labels: {key: two, tier: silver}`,
		},
		"a config takes no tls": {`auth: {config: {key: c}}, store: {name: aws}`, rest + `, auth: {config: {key: c}}, store: {name: aws, kind: ClusterSecretStore}`},
		"an item has its store": {`onePasswordItem: x`, rest + `, auth: {config: {key: x/config}}, store: {name: onepassword}`},
		"unless one is named":   {`onePasswordItem: x, store: {name: op}`, rest + `, auth: {config: {key: x/config}}, store: {name: op}`},
	} {
		got, want := output(t, defaults+"clusters: [{name: c, "+c.stated+"}]"), output(t, "purposes: []\nclusters: [{name: c, "+c.means+"}]")
		if got != want {
			t.Errorf("%s:\n got %swant %s", name, got, want)
		}
	}
}

func TestTheOnlyClusterOfASingleActivePurposeIsActive(t *testing.T) {
	for purpose, want := range map[string]string{"platform": "true", "prod": "false"} {
		obj := generate(t, "clusters: [{name: a, inCluster: true, purpose: "+purpose+"}]").Manifests[0].Object()
		if got := object.Get[string](obj, "metadata", "labels", "argocd-active"); got != want {
			t.Errorf("%s: argocd-active is %q, want %q", purpose, got, want)
		}
	}
}
