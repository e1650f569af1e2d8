package diff_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/testutil"
)

// accounts is the verdict, then the account of each changed file, then the reason of each row that was not checked.
func accounts(p *plan.Plan) string {
	parts := []string{string(p.Verdict())}
	for _, file := range p.Files {
		parts = append(parts, fmt.Sprintf("%s %s", file.Path, file.Account))
	}
	for _, u := range p.Unchecked() {
		parts = append(parts, "?"+string(u.Reason))
	}
	return strings.Join(parts, "; ")
}

func setting(line string) edit { return replace(rosterFile, "purposes:", line+"\npurposes:") }

// withSource is an Application with any source.
func withSource(name, source, cluster, namespace string) string {
	return strings.Replace(application(name, "x", cluster, namespace), "repoURL: https://git.test/fleet, path: x", source, 1)
}

type coverageCase struct {
	base, change []edit
	want         string
	hint         string // a part of the first row's hint
}

func checkCoverage(t *testing.T, cases map[string]coverageCase) {
	workers := testutil.Workers(t)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		c := cases[name]
		base := fleet.with(c.base...)
		p := planBetween(t, workers, base, base.with(c.change...))
		if got := accounts(p); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
			continue
		}
		for i, u := range p.Unchecked() {
			if len(u.Files) == 0 || i == 0 && !strings.Contains(u.Hint(), c.hint) {
				t.Errorf("%s: a row has the files %q, and the hint %q", name, u.Files, u.Hint())
			}
		}
	}
}

var claim = manifest("v1", "PersistentVolumeClaim", "data")

func TestTheAccountOfAFileThatNoBlindSpotCovers(t *testing.T) {
	type edits = []edit
	var (
		db         = put("db/data.yaml", claim)
		manual     = put("manual/db.yaml", application("db", "db", "east", "db"))
		examples   = setting("notDeployed: [examples/**]")
		kustomized = put("apps/shop/kustomization.yaml", "resources: [web.yaml, data.yaml]")
		chart      = edits{
			replace(shopFile, "apps/shop", "charts/shop"), put("charts/shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}"),
			put(chartTemplate, manifest("v1", "ConfigMap", "a")),
		}
		readsFile = func(call string) edits {
			return append(slices.Clone(chart), put("charts/shop/tags/east", "1"), put("charts/shop/tags/lab", "1"),
				put(chartTemplate, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: '{{ .Files.Get "+call+" }}'}}"))
		}
		perCluster = edits{
			replace(logsFile, "path: apps/logs", `path: apps/logs, helm: {valueFiles: ["/sites/{{name}}.yaml"], ignoreMissingValueFiles: true}`),
			put("apps/logs/Chart.yaml", "{apiVersion: v2, name: logs, version: 1.0.0}"),
		}
		described = edits{replace(rosterFile, "name: east,", "name: east, managed: false,"), replace(rosterFile, "name: west,", "name: west, managed: false,")}
		excluded  = put("apps/shop/manual.yaml", application("manual", "apps/shop", "east", "shop"))
		byTeam    = strings.Replace(applicationSet, `{clusters: {selector: {matchLabels: {logs: "on"}}}}`, "{git: {directories: [{path: teams/*}]}}", 1)
		labRoster = put("hubs/lab.yaml", "{\"repository\": {url: https://git.test/fleet}, purposes: [], \"roots\": [../manual/*.yaml]}")
	)
	checkCoverage(t, map[string]coverageCase{
		"a source's file": {nil, edits{annotate(webFile, "a: c")}, "safe; apps/shop/web.yaml read", ""},
		"a root's file":   {nil, edits{replace(rootFile, "spec:", "# note\nspec:")}, "unchanged; bootstrap/root.yaml read", ""},
		"the roster":      {nil, edits{setting("# note")}, "unchanged; roster.yaml read", ""},
		"a generator's file": {
			edits{replace(logsFile, `{clusters: {selector: {matchLabels: {logs: "on"}}}}`, "{git: {repoURL: https://git.test/fleet, revision: HEAD, files: [{path: sites/*.json}]}}"),
				put("sites/east.json", `{"name": "east", "server": "https://east.test"}`)},
			edits{replace("sites/east.json", "{", `{"a": "b", `)}, "unchanged; sites/east.json read", "",
		},
		"the rest of a listed file": {
			edits{setting("existingApplicationSets: [manual/*]"), db, put("manual/db.yaml", application("db", "db", "east", "db")+"---\n"+claim)},
			edits{manual}, "destructive; manual/db.yaml read", "",
		},
		"code and settings": {
			nil, edits{put("cmd/main.go", "package main"), put("ci/lint.yaml", "rules: {}"), put(".github/workflows/a.yml", claim)},
			"unchanged; .github/workflows/a.yml not-deployed; ci/lint.yaml not-deployed; cmd/main.go not-deployed", "",
		},

		"a manifest":                 {edits{db}, edits{remove("db/data.yaml")}, "incomplete; db/data.yaml unclaimed; ?not-reached", `add "db/**" to notDeployed`},
		"one in a hidden folder":     {nil, edits{put(".deploy/a.yaml", claim)}, "incomplete; .deploy/a.yaml unclaimed; ?not-reached", ""},
		"one beside a source":        {nil, edits{put("apps/shop/old/a.yaml", claim)}, "incomplete; apps/shop/old/a.yaml unclaimed; ?not-reached", `"apps/shop/old/**"`},
		"Jsonnet":                    {nil, edits{put("lib/a.libsonnet", "{}")}, "incomplete; lib/a.libsonnet unclaimed; ?not-reached", ""},
		"values":                     {nil, edits{put("lab/values.yaml", "a: b")}, "incomplete; lab/values.yaml unclaimed; ?not-reached", ""},
		"a file of an unused chart":  {edits{put("old/Chart.yaml", "name: old")}, edits{put("old/files/run.sh", "ls")}, "incomplete; old/files/run.sh unclaimed; ?not-reached", ""},
		"an unreached Application's": {edits{db, manual}, edits{remove("db/data.yaml")}, "incomplete; db/data.yaml unclaimed; ?not-reached", "add manual/db.yaml to roots"},
		"whose kustomization is the root": {
			edits{db, manual, put("manual/kustomization.yaml", "resources: [db.yaml]")}, edits{remove("db/data.yaml")},
			"incomplete; db/data.yaml unclaimed; ?not-reached", "add {path: manual} to roots",
		},
		"a script that a kustomization names": {
			edits{put("db/kustomization.yaml", "configMapGenerator: [{name: a, files: [run=init.sh]}]")}, edits{put("db/init.sh", "ls"), put("db/test.sh", "ls")},
			"incomplete; db/init.sh unclaimed; db/test.sh not-deployed; ?not-reached", "",
		},
		"values that Terraform names": {
			edits{put("main.tf", "resource \"argocd_application\" \"a\" {\n  value_files = [\"$git/sites/lab.yaml\"]\n}")}, edits{put("sites/lab.yaml", "a: b")},
			"incomplete; sites/lab.yaml unclaimed; ?not-reached", "",
		},
		"many in one folder": {
			nil, edits{put("examples/a/a.yaml", claim), put("examples/b/b.yaml", claim)},
			"incomplete; examples/a/a.yaml unclaimed; examples/b/b.yaml unclaimed; ?not-reached", `"examples/**"`,
		},

		"notDeployed":                 {edits{examples}, edits{put("examples/a.yaml", claim)}, "unchanged; examples/a.yaml not-deployed", ""},
		"notDeployed as a folder":     {edits{setting("notDeployed: [examples/]")}, edits{put("examples/a/a.yaml", claim)}, "unchanged; examples/a/a.yaml not-deployed", ""},
		"notDeployed, but it is read": {edits{setting("notDeployed: [apps/**]")}, edits{remove(dataFile)}, "destructive; apps/shop/data.yaml read", ""},
		"notDeployed in the same change": {
			edits{db}, edits{setting("notDeployed: [db/**]"), remove("db/data.yaml")}, "incomplete; db/data.yaml unclaimed; roster.yaml read; ?not-reached", "a change of its own",
		},
		"notDeployed goes with its files": {
			edits{examples, put("examples/a.yaml", claim)}, edits{put(rosterFile, fleet[rosterFile]), remove("examples/a.yaml")},
			"unchanged; examples/a.yaml not-deployed; roster.yaml read", "",
		},

		"left out of a kustomization": {edits{kustomized}, edits{put("apps/shop/a.yaml", claim)}, "unchanged; apps/shop/a.yaml left-out", ""},
		"and listed by another": {
			edits{kustomized, put("lab/kustomization.yaml", "resources: [../apps/shop/a.yaml]")}, edits{put("apps/shop/a.yaml", claim)},
			"incomplete; apps/shop/a.yaml unclaimed; ?not-reached", "",
		},
		"excluded from a directory": {
			edits{replace(shopFile, "apps/shop", "apps/shop, directory: {recurse: true, exclude: 'old/*'}")}, edits{put("apps/shop/old/a.yaml", claim)},
			"unchanged; apps/shop/old/a.yaml left-out", "",
		},
		"a source that tracks a tag": {
			edits{replace(shopFile, "apps/shop", "apps/shop, targetRevision: v1")}, edits{remove(dataFile)}, "unchanged; apps/shop/data.yaml left-out", "",
		},
		"a chart's README and tests": {
			chart, edits{put("charts/shop/README.md", "x"), put("charts/shop/tests/a_test.yaml", "suite: a")},
			"unchanged; charts/shop/README.md left-out; charts/shop/tests/a_test.yaml left-out", "",
		},
		"the values of its CI":      {chart, edits{put("charts/shop/ci/a-values.yaml", "a: b")}, "unchanged; charts/shop/ci/a-values.yaml left-out", ""},
		"a chart's other values":    {chart, edits{put("charts/shop/lab.yaml", "a: b")}, "incomplete; charts/shop/lab.yaml unclaimed; ?not-reached", ""},
		"a file that a chart names": {readsFile(`"tags/east"`), edits{put("charts/shop/tags/east", "2")}, "safe; charts/shop/tags/east read", ""},
		"one that it picks":         {readsFile(`(printf "tags/%s" "east")`), edits{put("charts/shop/tags/east", "2")}, "safe; charts/shop/tags/east read", ""},
		"one that another hub may pick": {
			readsFile(`(printf "tags/%s" "east")`), edits{put("charts/shop/tags/lab", "2")}, "incomplete; charts/shop/tags/lab unclaimed; ?not-reached", "",
		},
		"the values of a future cluster": {perCluster, edits{put("sites/south.yaml", "a: b")}, "unchanged; sites/south.yaml left-out", ""},
		"or of one that git does not list": {
			slices.Concat(perCluster, described), edits{put("sites/south.yaml", "a: b")}, "incomplete; sites/south.yaml unclaimed; ?no-clusters", "managed: false",
		},

		"an Application named like a tool": {
			edits{put("manual/renovate.yaml", application("db", "db", "east", "db"))}, edits{remove("manual/renovate.yaml")},
			"incomplete; manual/renovate.yaml unclaimed; ?not-reached", "add manual/renovate.yaml to roots",
		},
		"a chart in a hidden folder": {edits{put(".helm/Chart.yaml", "name: a")}, edits{put(".helm/values.yaml", "a: b")}, "incomplete; .helm/values.yaml unclaimed; ?not-reached", ""},
		"a chart's page":             {edits{put("old/Chart.yaml", "name: a")}, edits{put("old/files/index.md", "a")}, "incomplete; old/files/index.md unclaimed; ?not-reached", ""},
		"below a source at the top": {
			edits{db, replace(rootFile, "path: argocd", "path: ., directory: {recurse: true, include: 'argocd/*'}")}, edits{remove("db/data.yaml")},
			"incomplete; db/data.yaml unclaimed; ?not-reached", "",
		},
		"below a tag at the top": {
			edits{db, put("kustomization.yaml", "resources: [apps/shop]"), replace(shopFile, "apps/shop", "., targetRevision: v1")},
			edits{remove("db/data.yaml"), remove(dataFile)}, "incomplete; apps/shop/data.yaml left-out; db/data.yaml unclaimed; ?not-reached", "",
		},
		"what an excluded Application names": {
			edits{kustomized, excluded, put("apps/shop/a.yaml", claim)}, edits{remove("apps/shop/a.yaml")}, "incomplete; apps/shop/a.yaml unclaimed; ?not-reached", "",
		},
		"the excluded Application": {
			edits{kustomized, excluded}, edits{remove("apps/shop/manual.yaml")}, "incomplete; apps/shop/manual.yaml unclaimed; ?not-reached", "add apps/shop/manual.yaml to roots",
		},
		"Terraform's release of argocd-apps": {
			edits{put("main.tf", "resource \"helm_release\" \"a\" {\n  chart = \"argocd-apps\"\n}")}, edits{remove("main.tf")},
			"incomplete; main.tf unclaimed; ?not-reached", "does not run Terraform",
		},
		"and its values": {
			edits{put("apps.yaml", "applications: {db: {source: {repoURL: x}}}")}, edits{put("apps.yaml", "{}")}, "incomplete; apps.yaml unclaimed; ?not-reached", "",
		},
		"a label that Terraform's ApplicationSet selects": {
			edits{
				put("main.tf", "resource \"argocd_application_set\" \"a\" {\n  clusters { match_labels = { tier = \"gold\" } }\n}"),
				replace(rosterFile, "west.test", "west.test, labels: {tier: gold}"),
			},
			edits{replace(rosterFile, "gold", "silver")}, "incomplete; roster.yaml read; ?not-reached", "",
		},
		"a folder that an unreached generator lists": {
			edits{put("manual/teams.yaml", byTeam), put("teams/a/README.md", "")}, edits{remove("teams/a/README.md")},
			"incomplete; teams/a/README.md unclaimed; ?not-reached", "add manual/teams.yaml to roots",
		},
		"a README there": {
			edits{put("manual/teams.yaml", byTeam), put("teams/a/README.md", "")}, edits{put("teams/a/README.md", "a")}, "unchanged; teams/a/README.md not-deployed", "",
		},
		"values deeper than a name leads": {perCluster, edits{put("sites/old/south.yaml", "a: b")}, "incomplete; sites/old/south.yaml unclaimed; ?no-clusters", ""},
		"another roster's tag": {
			edits{db, manual, labRoster, replace("manual/db.yaml", "path: db", "path: db, targetRevision: v1")}, edits{remove("db/data.yaml")}, "unchanged; db/data.yaml read", "",
		},
		"another roster's":        {edits{db, manual, labRoster}, edits{remove("db/data.yaml")}, "unchanged; db/data.yaml read", ""},
		"a new roster's":          {edits{db, manual}, edits{labRoster, annotate("db/data.yaml", "a: c")}, "incomplete; db/data.yaml unclaimed; hubs/lab.yaml not-deployed; ?not-reached", ""},
		"an example roster's too": {edits{db, manual, labRoster, setting("notDeployed: [hubs/**]")}, edits{remove("db/data.yaml")}, "incomplete; db/data.yaml unclaimed; ?not-reached", ""},
	})
}

func TestTheScopeOfABlindSpot(t *testing.T) {
	type edits = []edit
	const ownPlugin = "repoURL: https://git.test/fleet, path: db, plugin: {name: helmfile}"
	var (
		other = func(source, namespace string) edit {
			return put("argocd/other.yaml", withSource("other", source, "in-cluster", namespace))
		}
		chart = func(name, settings string) string {
			return "repoURL: https://charts.test, targetRevision: 1.0.0, chart: " + name + settings
		}
		parent     = other("repoURL: https://git.test/teams, path: teams", "argocd")
		plugin     = edits{other(ownPlugin, "db"), put("db/helmfile.yaml", "values: [../shared/db.yaml]")}
		discovered = edits{other("repoURL: https://git.test/fleet, path: db", "db"), put("db/helmfile.yaml", "releases: [{name: db}]")}
		listed     = append(slices.Clone(plugin), annotate("argocd/other.yaml", "argocd.argoproj.io/manifest-generate-paths: '.;/charts'"))
		editWeb    = edits{annotate(webFile, "a: c")}
		harmless   = edits{
			put("README.md", "x"), put("db/README.md", "x"), put(".github/workflows/a.yml", "on: push"), put(".yamllint.yaml", "a: b"),
			put("cmd/main.go", "package main"), put("package.json", "{}"),
		}
		unchanged = "unchanged; .github/workflows/a.yml not-deployed; .yamllint.yaml not-deployed; README.md not-deployed; " +
			"cmd/main.go not-deployed; db/README.md "
		noCluster = edits{replace(logsFile, `logs: "on"`, `logs: "hub"`)}
		spoke     = edits{
			put("argocd/other.yaml", application("other", "spoke", "west", "argocd")),
			put("spoke/db.yaml", application("db", "db", "in-cluster", "db")), put("db/data.yaml", claim),
		}
		byFolder = edits{
			replace(logsFile, `{clusters: {selector: {matchLabels: {logs: "on"}}}}`,
				"{matrix: {generators: [{pullRequest: {}}, {git: {repoURL: https://git.test/fleet, revision: HEAD, directories: [{path: addons/*}]}}]}}"),
			replace(logsFile, "path: apps/logs", `path: "{{path}}"`), replace(logsFile, "pullRequest: {}", "pullRequest: {github: {owner: a, repo: b}}"),
		}
	)
	checkCoverage(t, map[string]coverageCase{
		"a parent may read what others read": {edits{parent}, editWeb, "incomplete; apps/shop/web.yaml may-be-read; ?not-downloaded", "run with --fetch"},
		"and any data":                       {edits{parent}, edits{put("a.json", "{}")}, "incomplete; a.json may-be-read; ?not-downloaded", ""},
		"but no documentation or code":       {edits{parent}, harmless, unchanged + "not-deployed; package.json not-deployed", ""},
		"it may select a new cluster": {
			edits{parent}, edits{replace(rosterFile, "clusters:\n", "clusters:\n  - {name: south, server: https://south.test}\n")},
			"incomplete; roster.yaml read; ?not-downloaded", "",
		},
		"a chart in another namespace is no parent": {edits{other(chart("db", ""), "db")}, editWeb, "safe; apps/shop/web.yaml read", ""},
		"unless Argo CD watches it": {
			edits{other(chart("db", ""), "db"), replace(rosterFile, "argocdSettings: {}", "argocdSettings: {application.namespaces: d*}")},
			editWeb, "incomplete; apps/shop/web.yaml may-be-read; ?not-downloaded", "",
		},
		"or its values mention Applications": {
			edits{other(chart("db", ", helm: {valuesObject: {apps: [{repoURL: a}]}}"), "db")}, editWeb, "incomplete; apps/shop/web.yaml may-be-read; ?not-downloaded", "",
		},
		"Argo CD's own chart is none": {edits{other(chart("argo-cd", ""), "argocd")}, editWeb, "safe; apps/shop/web.yaml read", ""},
		"a new version names its file": {
			edits{other(chart("db", ""), "db")}, edits{replace("argocd/other.yaml", "1.0.0", "2.0.0")}, "incomplete; argocd/other.yaml read; ?not-downloaded", "",
		},
		"a parent that the change breaks": {nil, edits{put("argocd/bad.yaml", claim+"---\n{")}, "broken; argocd/bad.yaml read", ""},

		"a plugin's code":             {plugin, edits{put("db/run.py", "")}, "incomplete; db/run.py may-be-read; ?unsupported-source", ""},
		"what its files name":         {listed, edits{put("shared/db.yaml", "a: b")}, "incomplete; shared/db.yaml may-be-read; ?unsupported-source", ""},
		"what it lists":               {listed, edits{put("charts/a.yaml", "a: b")}, "incomplete; charts/a.yaml may-be-read; ?unsupported-source", ""},
		"what it does not list":       {listed, edits{put("ci/a.yaml", "a: b")}, "unchanged; ci/a.yaml not-deployed", ""},
		"any data, if it lists none":  {plugin, edits{put("ci/a.yaml", "a: b")}, "incomplete; ci/a.yaml may-be-read; ?unsupported-source", "manifest-generate-paths"},
		"that nothing else reads":     {plugin, editWeb, "safe; apps/shop/web.yaml read", ""},
		"and no documentation either": {plugin, harmless, unchanged + "not-deployed; package.json not-deployed", ""},
		"nor that of an umbrella chart": {
			edits{
				other("repoURL: https://git.test/fleet, path: db", "db"), put("db/templates/a.yaml", claim),
				put("db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0, dependencies: [{name: a, version: 1.0.0, repository: https://charts.test}]}"),
			},
			harmless, unchanged + "left-out; package.json not-deployed", "",
		},

		"a mirror": {
			edits{other("repoURL: https://mirror.test/fleet, path: apps/shop", "db")}, editWeb,
			"incomplete; apps/shop/web.yaml may-be-read; ?may-be-this-repository", "repository.aliases",
		},
		"no cluster, and its files": {noCluster, edits{annotate("apps/logs/agent.yaml", "a: c")}, "incomplete; apps/logs/agent.yaml may-be-read; ?selects-no-cluster", "managed: false"},
		"no cluster, and its spec":  {noCluster, edits{replace(logsFile, "logs-{{", "log-{{")}, "incomplete; argocd/logs.yaml read; ?selects-no-cluster", ""},
		"no cluster, and others":    {noCluster, editWeb, "safe; apps/shop/web.yaml read", ""},
		"no cluster, as intended": {
			append(slices.Clone(noCluster), replace(logsFile, "  generators:", "  # roster:ignore empty-selector\n  generators:"),
				replace(logsFile, "apps/logs", "apps/shop")),
			editWeb, "safe; apps/shop/web.yaml read", "",
		},
		"the folders of a git generator": {byFolder, edits{put("addons/a/a.yaml", claim)}, "safe; addons/a/a.yaml read", ""},
		"and no others":                  {byFolder, editWeb, "safe; apps/shop/web.yaml read", ""},

		"a folder with only a README": {
			append(slices.Clone(byFolder), put("addons/a/README.md", "")), edits{remove("addons/a/README.md")}, "destructive; addons/a/README.md read", "",
		},
		"a plugin's variables":        {plugin, edits{put("db/.env", "A=b")}, "incomplete; db/.env may-be-read; ?unsupported-source", ""},
		"a discovered plugin's files": {discovered, edits{put("db/helmfile.yaml", "releases: []")}, "incomplete; db/helmfile.yaml may-be-read; ?may-use-plugin", ""},
		"and its Application":         {discovered, edits{remove("argocd/other.yaml")}, "destructive; argocd/other.yaml read; ?may-use-plugin", ""},
		"a folder that is commented out": {
			append(slices.Clone(discovered), put("db/helmfile.yaml", "---\n# kind: ConfigMap")), edits{put("db/helmfile.yaml", claim)}, "incomplete; db/helmfile.yaml read; ?empty-source-ends", "",
		},
		"a project behind a parent that is lost from sight": {
			edits{
				put("argocd/project.yaml", "{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: db}, "+
					"spec: {sourceRepos: ['*'], destinations: [{server: '*', name: '*', namespace: '*'}]}}"),
				put("db/data.yaml", claim), put("bootstrap/db.yaml", strings.Replace(application("db", "db", "east", "db"), "default", "db", 1)),
			},
			edits{replace(rootFile, "git.test/fleet, path: argocd", "git.test/other, path: hub")}, "incomplete; bootstrap/root.yaml may-be-read; ?not-downloaded", "",
		},

		"a spoke's Application": {spoke, edits{remove("db/data.yaml")}, "incomplete; db/data.yaml may-be-read; ?other-argocd", "otherHubs"},
		"its spec":              {spoke, edits{replace("spoke/db.yaml", "path: db", "path: other")}, "incomplete; spoke/db.yaml read; ?other-argocd", ""},
		"the hub's files":       {spoke, editWeb, "safe; apps/shop/web.yaml read", ""},
		"with the spoke's roster": {
			append(slices.Clone(spoke), put("spokes/roster.yaml", "repository: {url: https://git.test/fleet}\npurposes: []\nroots: [../spoke/*.yaml]")),
			edits{remove("db/data.yaml")}, "unchanged; db/data.yaml read", "",
		},
	})
}

func TestAChangeCannotLoosenItsCheck(t *testing.T) {
	type edits = []edit
	const pruned = "destructive; shop/data destroyed pruned"
	var (
		plainRoots = edits{remove(rootFile), remove(northFile), replace(rosterFile, "bootstrap/*.yaml", "argocd/*.yaml")}
		narrow     = replace(rosterFile, "argocd/*.yaml", "argocd/cart.yaml")
		described  = edits{remove(northFile), replace(rosterFile, "name: east,", "name: east, managed: false,"), put("apps/logs/a.yaml", manifest("v1", "ConfigMap", "a"))}
		dropEast   = replace(rosterFile, `  - {name: east, managed: false, server: https://east.test, labels: {logs: "on"}}`+"\n", "")
		oldRelease = edits{setting("argocdVersion: '3.2'"), replace(shopFile, "true}}", "true}, syncOptions: [Prune=false]}")}
		raise      = replace(rosterFile, "3.2", "3.4")
		otherURL   = replace(rosterFile, "url: https://git.test/fleet", "url: https://git.test/other")
		overlays   = edits{
			remove(rootFile), remove(northFile), replace(rosterFile, "bootstrap/*.yaml", "{path: argocd}"),
			put("stale/shop.yaml", strings.Replace(fleet[shopFile], "prune: true", "prune: false", 1)),
		}
	)
	workers := testutil.Workers(t)
	for name, c := range map[string]struct {
		base, description, change edits
		want                      string
	}{
		"narrower roots":    {plainRoots, edits{narrow}, edits{remove(dataFile)}, pruned},
		"another root":      {overlays, edits{replace(rosterFile, "path: argocd", "path: stale")}, edits{remove(dataFile)}, pruned},
		"a dropped cluster": {described, edits{dropEast}, edits{remove("apps/logs/agent.yaml")}, "destructive; logs-east/agent destroyed pruned; ?selects-no-cluster"},
		"a relabelled one":  {described, edits{replace(rosterFile, `logs: "on"`, `logs: "off"`)}, edits{remove(dataFile)}, pruned},
		"a newer release":   {oldRelease, edits{raise}, edits{remove(dataFile)}, pruned},
		"an older release":  {append(slices.Clone(oldRelease), raise), edits{replace(rosterFile, "3.4", "3.2")}, edits{remove(dataFile)}, pruned},
		"another URL":       {nil, edits{otherURL}, edits{remove(dataFile)}, pruned + "; ?may-be-this-repository"},
		"another revision": {
			edits{replace(rosterFile, "fleet}", "fleet, revision: live}"), replace(shopFile, "apps/shop", "apps/shop, targetRevision: live")},
			edits{replace(rosterFile, "revision: live", "revision: next")}, edits{remove(dataFile)}, pruned,
		},
		"a kind loses its protection": {nil, edits{setting("protect: ['!PersistentVolumeClaim']")}, edits{remove(dataFile)}, pruned},
		"a label that Terraform drops too": {
			described, edits{replace(rosterFile, `logs: "on"`, `logs: "off"`)}, edits{put("clusters.tfvars", "")},
			"destructive; logs-east destroyed has-finalizer; logs-east/agent destroyed application-deleted; logs-east/a destroyed application-deleted",
		},
		"a root moves": {nil, nil, edits{move(rootFile, "hub/root.yaml"), replace(rosterFile, "bootstrap/", "hub/")}, "unchanged"},
		"a root is added with its files": {
			nil, nil, edits{put("manual/db.yaml", application("db", "db", "east", "db")), put("db/data.yaml", claim), replace(rosterFile, "*.yaml]", "*.yaml, manual/*.yaml]")}, "safe",
		},
	} {
		base := fleet.with(c.base...)
		if got := summary(planBetween(t, workers, base, base.with(c.description...))); got != "unchanged" {
			t.Errorf("%s, by itself: %s", name, got)
		}
		if got := summary(planBetween(t, workers, base, base.with(slices.Concat(c.description, c.change)...))); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAChangeIsJudgedUnderNewCapabilitiesToo(t *testing.T) {
	const guarded = "charts/shop/templates/data.yaml"
	base := fleet.with(
		replace(shopFile, "apps/shop", "charts/shop"), put("charts/shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}"),
		put(chartTemplate, manifest("v1", "ConfigMap", "a")), put(guarded, `{{ if .Capabilities.APIVersions.Has "db.test/v1" }}`+claim+"{{ end }}"),
	)
	head := base.with(replace(rosterFile, "name: east,", "name: east, apiVersions: [db.test/v1],"), remove(guarded))
	if got := summary(planBetween(t, testutil.Workers(t), base, head)); got != "destructive; shop/data destroyed pruned" {
		t.Error(got)
	}
}

func TestAnUpgradeOfArgoCDIsRehearsed(t *testing.T) {
	const controllerFile, pruned = "bootstrap/controller.yaml", "destructive; shop/data destroyed pruned"
	controller := manifest("apps/v1", `StatefulSet, spec: {template: {spec: {containers: [{name: a, image: "argocd:v3.4.3"}]}}}`, "application-controller")
	stated, installed, newImage := setting("argocdVersion: '3.4'"), put(controllerFile, controller), replace(controllerFile, "3.4.3", "3.5.0")
	chart := fleet.with(
		replace(shopFile, "apps/shop", "charts/shop"), put("charts/shop/Chart.yaml", emptyChart), put(chartTemplate, manifest("v1", "ConfigMap", "a")),
		put("charts/shop/templates/data.yaml", `{{ if semverCompare "<4" .Capabilities.HelmVersion.Version }}`+claim+"{{ end }}"),
	)
	workers := testutil.Workers(t)
	for name, c := range map[string]struct {
		base   []edit
		change edit
		want   string
	}{
		"argocdVersion rises":      {[]edit{stated}, replace(rosterFile, "3.4", "3.5"), pruned},
		"and the chart is alike":   {[]edit{setting("argocdVersion: '3.3'")}, replace(rosterFile, "3.3", "3.4"), "unchanged"},
		"the image in git is new":  {[]edit{installed}, newImage, pruned},
		"and argocdVersion stays":  {[]edit{installed, stated}, newImage, "incomplete; ?stale-setting"},
		"it is pinned by a digest": {[]edit{installed, newImage}, replace(controllerFile, ":v3.5.0", "@sha256:0"), "safe"},
	} {
		base := chart.with(c.base...)
		if got := summary(planBetween(t, workers, base, base.with(c.change))); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAChartThatAnUnreachedApplicationRendersToo(t *testing.T) {
	const other, subchart = "manual/prod.yaml", "charts/shop/charts/db"
	release := func(settings string) []edit {
		return []edit{
			replace(shopFile, "apps/shop", "charts/shop"), put("charts/shop/Chart.yaml", emptyChart),
			put(chartTemplate, "{{ if .Values.db }}"+claim+"{{ end }}"), put("charts/shop/templates/kept.yaml", manifest("v1", "ConfigMap", "a")),
			put(other, withSource("prod", "repoURL: https://git.test/fleet, path: charts/shop"+settings, "east", "prod")),
		}
	}
	withValues, change := release(", helm: {valuesObject: {db: true}}"), []edit{remove(chartTemplate)}
	checkCoverage(t, map[string]coverageCase{
		"with its own values": {withValues, change, "incomplete; " + chartTemplate + " may-be-read; ?not-reached", "to roots"},
		"at a tag":            {release(", targetRevision: v1.0.0, helm: {valuesObject: {db: true}}"), change, "unchanged; " + chartTemplate + " read", ""},
		"through a subchart": {
			append(slices.Clone(withValues), put(subchart+"/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}"), put(subchart+"/templates/a.yaml", "{{ if .Values.old }}"+claim+"{{ end }}")),
			[]edit{remove(subchart + "/templates/a.yaml")}, "incomplete; " + subchart + "/templates/a.yaml may-be-read; ?not-reached", "",
		},
		"without any":         {release(""), change, "unchanged; " + chartTemplate + " read", ""},
		"or is an example":    {append(slices.Clone(withValues), move(other, "examples/prod.yaml")), change, "unchanged; " + chartTemplate + " read", ""},
		"and is not deployed": {append(slices.Clone(withValues), setting("notDeployed: [manual]")), change, "unchanged; " + chartTemplate + " read", ""},
	})
}

func TestApplicationSetsFollowTheImagesRelease(t *testing.T) {
	const setFile = "bootstrap/set.yaml"
	// Before 3.0, the controller ignores a selector at this depth, unless applyNestedSelectors is set.
	nested := `{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: x}, spec: {goTemplate: true,
  generators: [{matrix: {generators: [{list: {elements: [{a: a}]}}, {matrix: {generators: [{list: {elements: [{b: b}]}},
    {list: {elements: [{id: one}, {id: two}]}, selector: {matchLabels: {id: one}}}]}}]}}],
  template: {metadata: {name: "x-{{ .id }}"}, spec: {project: default, destination: {name: east, namespace: "{{ .id }}"},
    source: {repoURL: https://git.test/fleet, path: apps/x}}}}}`
	controller := manifest("apps/v1", `StatefulSet, spec: {template: {spec: {containers: [{name: a, image: "argocd:v2.14.0"}]}}}`, "application-controller")
	base := fleet.with(put(setFile, nested), put("apps/x/data.yaml", claim), put("bootstrap/controller.yaml", controller))
	head := base.with(replace(setFile, "goTemplate: true", "goTemplate: true, applyNestedSelectors: true"))
	if got := summary(planBetween(t, testutil.Workers(t), base, head)); !strings.HasPrefix(got, "destructive; x-two destroyed") {
		t.Error(got)
	}
}
