// Package editor tests the schemas in yaml-language-server, which VS Code and Neovim both use.
package editor

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

const (
	modeline = "# yaml-language-server: $schema=./roster.schema.json\n"
	cursor   = "‸"
	declared = `"platform", "edge", "lab"`

	fleet = `purposes: [platform, edge, lab]
clusters:
  - name: hub
    purpose: platform
    inCluster: true
selectors:
  hubs: {purpose: platform}
  everything: {}
applicationSets:
  - name: addons
    select: hubs
    template:
      metadata: {name: "addons-{{ .name }}"}
      spec:
        project: default
        source: {repoURL: "https://git.example.test/fleet", path: addons}
        destination:
          server: "{{ .server }}"
          namespace: addons
`
)

var anyModeline = regexp.MustCompile(`(?m)^# yaml-language-server:.*\n`)

// place writes the text in a new folder, beside the schema that its modeline names.
func place(t *testing.T, schema, text string) string {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "roster.schema.json", schema)
	return write(t, dir, "roster.yaml", modeline+anyModeline.ReplaceAllString(text, ""))
}

// accepts wants no diagnostic on a file, by the general schema and by the one narrowed to the roster.
func accepts(t *testing.T, c *client, name, roster, file string) {
	t.Helper()
	for _, args := range [][]string{{"schema", name}, {"schema", name, "--for", roster}} {
		if found := c.open(t, place(t, testbed.RunRoster(t, args...), read(t, file))); len(found) > 0 {
			t.Errorf("%s, by roster %s: %+v", file, strings.Join(args, " "), found)
		}
	}
}

func TestExamples(t *testing.T) {
	examples := filepath.Join(testbed.Root(t), "examples")
	c := startServer(t, examples, nil)
	for _, roster := range glob(t, examples, "*/roster.yaml") {
		accepts(t, c, "roster", roster, roster)
		if found := c.open(t, roster); len(found) > 0 {
			t.Errorf("%s, by its own modeline: %+v", roster, found)
		}
	}
	for _, file := range glob(t, examples, "per-folder/clusters/*/cluster.yaml") {
		accepts(t, c, "included", filepath.Join(examples, "per-folder"), file)
	}
}

func TestInit(t *testing.T) {
	dir := t.TempDir()
	testbed.RunRoster(t, "init", dir)
	c, roster := startServer(t, dir, nil), filepath.Join(dir, "roster.yaml")
	if found := c.open(t, roster); len(found) > 0 {
		t.Errorf("the starter file: %+v", found)
	}
	flags(t, c, write(t, dir, "typo.yaml", read(t, roster)+"clustres: []\n"), "clustres", "clustres")
}

func TestWhatTheCLIAcceptsIsNotFlagged(t *testing.T) {
	c := startServer(t, t.TempDir(), nil)
	cluster := func(fields string) string { return edit(t, "    inCluster: true\n", "    inCluster: true\n"+fields) }
	for name, text := range map[string]string{
		"merge key":        "x-hub: &hub {purpose: platform, inCluster: true}\nclusters:\n  - <<: *hub\n    name: hub\n",
		"merged name":      "x-hub: &hub {name: hub, purpose: platform}\nclusters:\n  - {<<: *hub, inCluster: true}\n",
		"list of merges":   "x-a: &a {purpose: platform}\nx-b: &b {inCluster: true}\nclusters:\n  - <<: [*a, *b]\n    name: hub\n",
		"overridden merge": "x-a: &a {purpose: prod, inCluster: true}\nclusters:\n  - <<: *a\n    name: hub\n    purpose: platform\n",
		"alias":            "x-labels: &labels {region: east}\n" + cluster("    labels: *labels\n"),
		"merge in a template": "x-to: &to {namespace: addons}\n" +
			edit(t, "namespace: addons", "<<: *to"),
		"empty sections":  "defaults:\nselectors:\napplicationSets:\ninclude:\nclusters:\n  - name: hub\n    purpose: platform\n    inCluster: true\n    labels:\n    tls:\n",
		"quoted boolean":  cluster("    active: \"true\"\n"),
		"yes":             cluster("    active: yes\n"),
		"unquoted labels": cluster("    labels: {version: 1.10, managed: no, agent: 007, gpu: true, since: 2024-01-01}\n"),
		"numeric purpose": "purposes: [1, 2]\nclusters: [{name: hub, purpose: 1, inCluster: true}]\n",
		"no purposes":     "purposes: []\nclusters: [{name: hub, inCluster: true}]\n",
		"placeholder":     edit(t, "    purpose: platform\n", "    purpose: ${labels.role}\n    labels: {role: platform}\n"),
		"inline selector": edit(t, "select: hubs", "select: {purpose: [platform, edge], active: yes}"),
	} {
		t.Run(name, func(t *testing.T) {
			roster := write(t, t.TempDir(), "roster.yaml", text)
			testbed.RunRoster(t, "validate", roster)
			accepts(t, c, "roster", roster, roster)
		})
	}
}

func TestTypos(t *testing.T) {
	c, schema := startServer(t, t.TempDir(), nil), narrowed(t, "roster")
	for _, typo := range []struct{ right, wrong, message string }{
		{"inCluster: true", "inClutser: true", "inClutser"},
		{"purpose: platform\n", "purpose: lpatform\n", declared},
		{"{purpose: platform}", "{purpose: [edge, lba]}", declared},
		{"inCluster: true", "inCluster: ture", "true or false"},
		{"namespace: addons", "namepsace: addons", "namepsace"},
	} {
		flags(t, c, place(t, schema, edit(t, typo.right, typo.wrong)), typo.wrong, typo.message)
	}
}

// The setting that docs/install.md gives for included files, which then need no modeline.
func TestIncludedFilesBySetting(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "cluster.schema.json", narrowed(t, "included"))
	c := startServer(t, dir, map[string]string{"./cluster.schema.json": "clusters/*/cluster.yaml"})
	if found := c.open(t, write(t, dir, "clusters/a/cluster.yaml", "name: a\npurpose: edge\n---\nclusters: [{name: b, purpose: lab}]\n")); len(found) > 0 {
		t.Errorf("a cluster, then a list: %+v", found)
	}
	flags(t, c, write(t, dir, "clusters/b/cluster.yaml", "name: b\npurpose: egde\n"), "egde", declared)
	flags(t, c, write(t, dir, "clusters/c/cluster.yaml", "name: c\nsever: https://c.example.test\n"), "sever", "sever")
	flags(t, c, write(t, dir, "clusters/d/cluster.yaml", "clusters:\n  - name: d\n    purpose: egde\n"), "egde", declared)
}

func TestCompletion(t *testing.T) {
	c, schema := startServer(t, t.TempDir(), nil), narrowed(t, "roster")
	for _, tc := range []struct {
		from, to string
		want     []string
	}{
		{"purpose: platform\n", "purpose: ‸\n", []string{"platform", "edge", "lab"}},
		{"hubs: {purpose: platform}", "hubs:\n    purpose: ‸", []string{"platform", "edge", "lab"}},
		{"select: hubs", "select: ‸", []string{"hubs", "everything"}},
		{"select: hubs", "select:\n      exclude:\n        - ‸", []string{"hub"}},
		{"inCluster: true", "‸", []string{"server", "auth", "labels"}},
		{"project: default", "‸", []string{"project", "syncPolicy", "ignoreDifferences"}},
		{"project: default", "syncPolicy:\n          automated:\n            ‸", []string{"prune", "selfHeal"}},
	} {
		path, at := openAtCursor(t, c, schema, edit(t, tc.from, tc.to))
		got := c.complete(t, path, at)
		for _, want := range tc.want {
			if !slices.Contains(got, want) {
				t.Errorf("at %q, %q is not among %q", tc.to, want, got)
			}
		}
	}
}

func TestHover(t *testing.T) {
	c, schema := startServer(t, t.TempDir(), nil), narrowed(t, "roster")
	for key, want := range map[string]string{
		"inCluster:":          "The cluster that Argo CD itself runs in",
		"purpose: platform\n": "What the cluster is for",
		"select:":             "a selector's name",
		"template:":           "Argo CD's own Application template",
	} {
		path, at := openAtCursor(t, c, schema, edit(t, key, key[:2]+cursor+key[2:]))
		if got := c.hover(t, path, at); !strings.Contains(got, want) {
			t.Errorf("over %q: %q, want %q", key, got, want)
		}
	}
}

const labelRules = `labelRules:
  region: {values: [east, west], required: {purpose: edge}, description: Where the cluster runs.}
  "enable_*": {values: ["true", "false"]}
  enable_mode: {values: [fast]}
  team: {pattern: "[a-z]+"}
`

func TestLabelRules(t *testing.T) {
	const labels = "    labels:\n      region: east\n      enable_dns: true\n      enable_mode: fast\n      team: shop\n"
	const selectors = "  east: {labels: {region: 'east'}, matchExpressions: [{key: enable_dns, operator: In, values: ['true']}]}\n"
	valid := labelRules + strings.Replace(edit(t, "    inCluster: true\n", "    inCluster: true\n"+labels), "selectors:\n", "selectors:\n"+selectors, 1)
	roster := write(t, t.TempDir(), "roster.yaml", valid)
	testbed.RunRoster(t, "validate", roster)
	c, schema := startServer(t, t.TempDir(), nil), testbed.RunRoster(t, "schema", "--for", roster)
	accepts(t, c, "roster", roster, roster)

	for _, typo := range []struct{ right, wrong, message string }{
		{"region: east", "region: wets", `Valid values: "east", "west".`},
		{"region: east", "regoin: east", "regoin"},
		{"enable_dns: true", "enable_dns: maybe", `"true", "false"`},
		{"team: shop", "team: Shop", "[a-z]+"},
		{"region: 'east'", "region: 'eats'", `"east", "west"`},
		{"key: enable_dns", "key: enable-dns", "Not a label that labelRules declares"},
		{"values: ['true']", "values: ['ture']", `"true", "false"`},
		{"  - name: hub\n", "  - {name: far, purpose: edge, labels: {team: a}}\n  - name: hub\n", "region"},
	} {
		flags(t, c, place(t, schema, strings.Replace(valid, typo.right, typo.wrong, 1)), typo.wrong, typo.message)
	}
	for to, want := range map[string][]string{"region: ‸": {"east", "west"}, "‸": {"region"}} {
		path, at := openAtCursor(t, c, schema, strings.Replace(valid, "region: east", to, 1))
		if got := c.complete(t, path, at); !slices.Equal(got, want) {
			t.Errorf("at %q: %q, want %q", to, got, want)
		}
	}
}

func TestNullIsNotAChoice(t *testing.T) {
	c, schema := startServer(t, t.TempDir(), nil), narrowed(t, "roster")
	flags(t, c, place(t, schema, edit(t, "purpose: platform\n", "purpose: lpatform\n")), "lpatform", declared+".")
	flags(t, c, place(t, schema, "externalSecretsVersion: v3\n"+fleet), "v3", `"v1", "v1beta1".`)
	if found := c.open(t, place(t, schema, "externalSecretsVersion:\ndefaults:\n  purpose:\n"+fleet)); len(found) > 0 {
		t.Errorf("keys without a value: %+v", found)
	}
	path, at := openAtCursor(t, c, schema, edit(t, "purpose: platform\n", "purpose: ‸\n"))
	if got := c.complete(t, path, at); slices.Contains(got, "null") {
		t.Errorf("the completions are %q", got)
	}
}

// flags wants one diagnostic, on the line that holds the typo.
func flags(t *testing.T, c *client, path, typo, message string) {
	t.Helper()
	line, found := positionOf(read(t, path), typo).Line, c.open(t, path)
	if len(found) != 1 || found[0].Range.Start.Line != line || !strings.Contains(found[0].Message, message) {
		t.Errorf("for %q: %+v, want one diagnostic with %q on line %d", typo, found, message, line)
	}
}

func openAtCursor(t *testing.T, c *client, schema, text string) (string, position) {
	t.Helper()
	path := place(t, schema, strings.Replace(text, cursor, "", 1))
	c.open(t, path)
	return path, positionOf(modeline+text, cursor)
}

func positionOf(text, part string) position {
	before, _, _ := strings.Cut(text, part)
	return position{strings.Count(before, "\n"), len(before) - strings.LastIndex(before, "\n") - 1}
}

func narrowed(t *testing.T, name string) string {
	t.Helper()
	return testbed.RunRoster(t, "schema", name, "--for", write(t, t.TempDir(), "roster.yaml", fleet))
}

// edit returns the fleet with one change.
func edit(t *testing.T, from, to string) string {
	t.Helper()
	if !strings.Contains(fleet, from) {
		t.Fatalf("%q is not in the fleet", from)
	}
	return strings.Replace(fleet, from, to, 1)
}

func glob(t *testing.T, dir, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("nothing in %s matches %s", dir, pattern)
	}
	must(t, err)
	return paths
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
