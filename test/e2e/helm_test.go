package e2e

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// shop is a repository with testdata/helm/shop as a folder and as an archive, and a real Helm to render it.
type shop struct {
	*testbed.Repository
	program, home string
	argoCDVersion string // that ships this major version of Helm
}

const shopArchive = "shop-1.2.3.tgz"

func newShop(t *testing.T, environment string) shop {
	t.Helper()
	s := shop{testbed.NewRepository(t), testbed.Tool(t, environment, "helm"), t.TempDir(), map[string]string{"helm-3": "3.4", "helm-4": "3.5"}[environment]}
	if err := os.CopyFS(s.Dir, os.DirFS("testdata/helm")); err != nil {
		t.Fatal(err)
	}
	requireStatus(t, s.helm(t, "package", "packed", "--destination=shop/charts"), 0)
	requireStatus(t, s.helm(t, "package", "shop"), 0)
	return s
}

// helm runs without the developer's settings, plugins and clusters.
func (s shop) helm(t *testing.T, args ...string) testbed.Result {
	t.Helper()
	cmd := s.Command(s.program, args...)
	cmd.Env = []string{"HOME=" + s.home}
	return testbed.Try(t, cmd)
}

func (s shop) template(t *testing.T, path, values string) testbed.Result {
	t.Helper()
	return s.helm(t, "template", "shop", path, "--namespace=retail", "--values", tempFile(t, values),
		"--include-crds", "--kube-version=1.31.2", "--api-versions=example.test/v1", "--api-versions=example.test/v1/Cart")
}

// generate renders the same release as template. The fields say where its values are.
func (s shop) generate(t *testing.T, path, fields string) testbed.Result {
	t.Helper()
	s.Write(t, testbed.Files{"roster.yaml": fmt.Sprintf(`
repository: {url: https://git.example.test/fleet, revision: main}
argocdVersion: %q
clusters: [{name: hub, purpose: platform, inCluster: true}]
charts:
  - name: shop
    path: %s
    namespace: retail
    select: {purpose: platform}
    kubeVersion: 1.31.2
    apiVersions: [example.test/v1, example.test/v1/Cart]
    %s
`, s.argoCDVersion, path, fields)})
	return s.Roster(t, "generate", "--chart=shop", "--cluster=hub")
}

// renderedObjects are sorted JSON texts. They are read as Kubernetes reads them, with no number rounded.
func renderedObjects(t *testing.T, result testbed.Result) (objects []string) {
	t.Helper()
	requireStatus(t, result, 0)
	for stream := kubeyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(result.Stdout))); ; {
		text, err := stream.Read()
		if errors.Is(err, io.EOF) {
			return slices.Sorted(slices.Values(objects))
		}
		var converted json.RawMessage
		if err == nil {
			converted, err = yaml.YAMLToJSON(text)
		}
		if err != nil {
			t.Fatalf("%v in %s", err, result.Stdout)
		}
		if string(converted) != "null" {
			objects = append(objects, string(converted))
		}
	}
}

func TestChartsMatchHelm(t *testing.T) {
	for _, environment := range []string{"helm-3", "helm-4"} {
		s := newShop(t, environment)
		for name, test := range map[string]struct {
			values string
			shows  []string // so that the two cannot agree by ignoring the values
		}{
			"defaults": {`{}`, []string{
				"shop-sessions", "shop-packed", "orders.example.test", "caches.example.test", `"migrate"`, `"probe"`, "colour=green", "5432",
				`"found":"{}"`, `"ignored":""`, "9007199254740993", `"has-example.test-v1-Cart":"true"`, "v1.31.2",
			}},
			"conditions and tags": {`{sessions: {enabled: false}, pages: {enabled: true, size: 7}, tags: {extras: true}}`, []string{"shop-pages", "shop-unused", "extras.example.test"}},
			"both aliases":        {`{pages: {enabled: true}}`, []string{"shop-pages", "shop-sessions"}},
			"globals":             {`{global: {region: east}, packed: {global: {region: lost, own: kept}}}`, []string{"shop in east", "kept"}},
			"null removes":        {`{limits: {cpu: null}, sessions: {policy: null}, ports: [8080]}`, []string{`"limits":"{\"memory\":\"1Gi\"}"`}},
			"large numbers":       {`{large: 123456789012, replicas: 3, limits: {cpu: 0.25, bytes: 4294967296}}`, []string{"123456789012", "4294967296"}},
		} {
			for _, path := range []string{"shop", shopArchive} {
				t.Run(environment+"/"+name+"/"+path, func(t *testing.T) {
					want := renderedObjects(t, s.template(t, path, test.values))
					requireText(t, strings.Join(want, "\n"), test.shows...)
					s.Write(t, testbed.Files{"values.yaml": test.values})
					for _, fields := range []string{"valueFiles: [values.yaml]", "values: " + test.values} {
						if got := renderedObjects(t, s.generate(t, path, fields)); !slices.Equal(got, want) {
							t.Errorf("with %s, Roster has %d objects and Helm %d\nonly Roster: %s\nonly Helm:   %s", fields, len(got), len(want), without(got, want), without(want, got))
						}
					}
				})
			}
		}

		for values, cause := range map[string]string{`{replicas: -1}`: "replicas", `{replicas: null}`: "replicas", `{sessions: {size: big}}`: "size"} {
			for _, path := range []string{"shop", shopArchive} {
				t.Run(environment+"/the schema refuses "+values+"/"+path, func(t *testing.T) {
					for _, result := range []testbed.Result{s.template(t, path, values), s.generate(t, path, "values: "+values)} {
						requireStatus(t, result, 1)
						requireText(t, result.Stderr, "schema", cause)
					}
				})
			}
		}
	}
}

func without(these, those []string) []string {
	return slices.DeleteFunc(slices.Clone(these), func(text string) bool { return slices.Contains(those, text) })
}

// Helm follows a symlink wherever it leads, which in the sidecar would publish the sidecar's files.
func TestChartSymlinksStayInTheRepository(t *testing.T) {
	const canary = "outside3Vn"
	outside := tempFile(t, canary)
	link := func(t *testing.T, s shop, target, name string) {
		t.Helper()
		if err := os.Symlink(target, filepath.Join(s.Dir, name)); err != nil {
			t.Fatal(err)
		}
	}

	t.Run("inside", func(t *testing.T) {
		s := newShop(t, "helm-4")
		s.Write(t, testbed.Files{"common.conf": "shared=yes"})
		link(t, s, "../../common.conf", "shop/files/linked.conf")
		requireText(t, strings.Join(renderedObjects(t, s.generate(t, "shop", "")), "\n"), "shared=yes")
	})
	for _, form := range []string{"absolute", "relative"} {
		t.Run(form, func(t *testing.T) {
			s, target := newShop(t, "helm-4"), outside
			if form == "relative" {
				var err error
				if target, err = filepath.Rel(filepath.Join(s.Dir, "shop/files"), outside); err != nil {
					t.Fatal(err)
				}
			}
			link(t, s, target, "shop/files/linked.conf")
			requireText(t, s.template(t, "shop", "{}").Stdout, canary)

			result := s.generate(t, "shop", "")
			requireStatus(t, result, 1)
			if requireText(t, result.Stderr, "outside-repository"); result.Stdout != "" || strings.Contains(result.Stderr, canary) {
				t.Errorf("the refusal has output: %+v", result)
			}
		})
	}
}
