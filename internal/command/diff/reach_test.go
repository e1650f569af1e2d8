package diff_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/testutil"
)

type summaryCase struct {
	base, change []edit
	want         string
}

func checkSummaries(t *testing.T, cases map[string]summaryCase) {
	t.Helper()
	workers := testutil.Workers(t)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		base := fleet.with(cases[name].base...)
		if got := summary(planBetween(t, workers, base, base.with(cases[name].change...))); got != cases[name].want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, cases[name].want)
		}
	}
}

const (
	kustomizationFile = "apps/shop/kustomization.yaml"
	dataPruned        = "destructive; shop/data destroyed pruned"
)

func encrypted(data, kind string) string {
	return "'ENC[AES256_GCM,data:" + data + ",iv:aQ==,tag:dA==,type:" + kind + "]'"
}

// asChart makes the shop a chart, whose claim a value turns on.
func asChart(more ...edit) []edit {
	return append([]edit{
		put("apps/shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"), put("apps/shop/values.yaml", "disk: true\n"),
		move(webFile, "apps/shop/templates/web.yaml"), remove(dataFile),
		put("apps/shop/templates/data.yaml", "{{ if .Values.disk }}"+claim+"{{ end }}"),
	}, more...)
}

func TestJsonnet(t *testing.T) {
	type edits = []edit
	program := edits{
		remove(dataFile), put("apps/shop/main.jsonnet", "if (import 'site.libsonnet').disk then [std.parseYaml(importstr 'claim.txt')] else []"),
		put("apps/shop/claim.txt", claim), put("vendor/site.libsonnet", "{disk: true}"),
		replace(shopFile, "path: apps/shop", "path: apps/shop, directory: {jsonnet: {libs: [vendor]}}"),
	}
	checkSummaries(t, map[string]summaryCase{
		"a library drops a claim":  {program, edits{put("vendor/site.libsonnet", "{disk: false}")}, dataPruned},
		"a closer file shadows it": {program, edits{put("apps/shop/site.libsonnet", "{disk: false}")}, dataPruned},
		"a comment":                {program, edits{put("vendor/site.libsonnet", "{disk: true} // yes")}, "unchanged"},
		"an error":                 {program, edits{put("vendor/site.libsonnet", "{}")}, "broken"},
		"a recursion without end":  {program, edits{put("vendor/site.libsonnet", "local f(n) = 1 + f(n); {disk: f(1)}")}, "broken"},
		"an import from outside":   {program, edits{put("vendor/site.libsonnet", "{disk: importstr '/etc/hostname'}")}, "incomplete; ?render-stopped"},
	})
}

func TestPluginsThatWrapARenderer(t *testing.T) {
	type edits = []edit
	usePlugin := replace(shopFile, "path: apps/shop", "path: apps/shop, plugin: {name: wrap}")
	overlay, dropClaim := put(kustomizationFile, "resources: [web.yaml, data.yaml]"), put(kustomizationFile, "resources: [web.yaml]")
	define := func(script string) edit {
		return put("argocd/plugin.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: cmp}\ndata:\n  plugin.yaml: |\n"+
			"    kind: ConfigManagementPlugin\n    metadata: {name: wrap}\n    spec: {generate: {command: [sh, -c, '"+script+"']}}\n")
	}
	declare := func(tool string) edit { return setting("plugins: {wrap: {rendersAs: " + tool + "}}") }
	checkSummaries(t, map[string]summaryCase{
		"Kustomize":           {edits{usePlugin, overlay, define("kustomize build")}, edits{dropClaim}, dataPruned},
		"a harmless edit":     {edits{usePlugin, overlay, define("kustomize build")}, edits{annotate(webFile, "a: c")}, "safe"},
		"Helm":                {asChart(usePlugin, define("helm template shop .")), edits{put("apps/shop/values.yaml", "disk: false")}, dataPruned},
		"argocd-vault-plugin": {edits{usePlugin, define("argocd-vault-plugin generate .")}, edits{remove(dataFile)}, dataPruned},
		"one in the roster":   {edits{usePlugin, overlay, declare("kustomize")}, edits{dropClaim}, dataPruned},
		"one that does more":  {edits{usePlugin, overlay, define("kustomize build | envsubst")}, edits{dropClaim}, "incomplete; ?unsupported-source"},
		"one that starts to":  {edits{usePlugin, overlay, define("kustomize build")}, edits{define("kustomize build | yq .")}, "incomplete; ?unsupported-source"},
		"one that is edited":  {edits{usePlugin, define("helmfile -e prod template")}, edits{define("helmfile -e dev template")}, "incomplete; ?unsupported-source"},
		"a variable of the sidecar": {
			asChart(usePlugin, define("helm template . --set env=$ENV")), edits{annotate("apps/shop/templates/web.yaml", "a: c")}, "incomplete; ?unsupported-source",
		},
		"a change cannot declare its own plugin": {
			edits{usePlugin, overlay}, edits{declare("kustomize"), annotate(webFile, "a: c")}, "incomplete; ?unsupported-source",
		},
	})
}

func TestEncryptedFiles(t *testing.T) {
	type edits = []edit
	secret := func(name, data string) edit {
		return put("apps/shop/key.enc.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: "+name+"}, stringData: {a: "+encrypted(data, "str")+"}, sops: {mac: a}}")
	}
	ksops := edits{
		inRoster("argocdSettings: {}", "argocdSettings: {kustomize.buildOptions: --enable-alpha-plugins --enable-exec}"),
		put(kustomizationFile, "{resources: [web.yaml, data.yaml], generators: [keys.yaml]}"), secret("key", "YQ=="),
		put("apps/shop/keys.yaml", "{apiVersion: viaduct.ai/v1, kind: ksops, metadata: {name: keys}, files: [key.enc.yaml]}"),
	}
	values := func(text string) edit { return put("apps/shop/secrets.yaml", text+"\nsops: {mac: a}\n") }
	helmSecrets := func(text string) []edit {
		return asChart(values(text), replace(shopFile, "path: apps/shop", "path: apps/shop, helm: {valueFiles: ['secrets://secrets.yaml']}"))
	}
	password, size, disk := "password: "+encrypted("YQ==", "str"), "size: "+encrypted("YQ==", "str"), "disk: "+encrypted("YQ==", "bool")
	editWeb := annotate("apps/shop/templates/web.yaml", "a: c")
	checkSummaries(t, map[string]summaryCase{
		"a claim beside KSOPS": {ksops, edits{replace(kustomizationFile, ", data.yaml", "")}, dataPruned},
		"a new value":          {ksops, edits{secret("key", "Yg==")}, "safe"},

		"a claim beside helm-secrets": {helmSecrets(password), edits{put("apps/shop/values.yaml", "disk: false")}, dataPruned},
		"a new password":              {helmSecrets(password), edits{values(strings.Replace(password, "YQ", "Yg", 1))}, "unchanged"},
		"an edit beside a setting":    {helmSecrets(size), edits{editWeb}, "safe"},
		"a new setting":               {helmSecrets(size), edits{values(strings.Replace(size, "YQ", "Yg", 1))}, "incomplete; ?unsupported-source"},
		"an edit beside a setting that is tested": {
			append(helmSecrets(size), put("apps/shop/templates/big.yaml", `{{ if eq .Values.size "big" }}{{ end }}`)), edits{editWeb}, "incomplete; ?unsupported-source",
		},
		"an edit beside a switch": {helmSecrets(disk), edits{editWeb}, "incomplete; ?unsupported-source"},
	})
}

func TestAnUnknownPartHidesNoKnownPart(t *testing.T) {
	type edits = []edit
	remoteBase := edits{put(kustomizationFile, "resources: [web.yaml, data.yaml, 'https://files.test/v1/a.yaml']")}
	generator := edits{
		inRoster("argocdSettings: {}", "argocdSettings: {kustomize.buildOptions: --enable-alpha-plugins --enable-exec}"),
		put(kustomizationFile, "{resources: [web.yaml, data.yaml], generators: [make.yaml]}"),
		put("apps/shop/make.yaml", "{apiVersion: example.test/v1, kind: Make, metadata: {name: make}, count: 1}"),
	}
	umbrella := asChart(appendTo("apps/shop/Chart.yaml", "dependencies: [{name: db, version: 1.0.0, repository: https://charts.test}]"))
	unusedOption := edits{
		inRoster("argocdSettings: {}", "argocdSettings: {kustomize.buildOptions: --enable-alpha-plugins --network}"),
		put(kustomizationFile, "resources: [web.yaml, data.yaml]"),
	}
	dropClaim, editWeb := replace(kustomizationFile, ", data.yaml", ""), annotate(webFile, "a: c")
	checkSummaries(t, map[string]summaryCase{
		"an edit beside a remote file": {remoteBase, edits{editWeb}, "safe"},
		"a claim beside it":            {remoteBase, edits{dropClaim}, dataPruned},
		"another version of it":        {remoteBase, edits{replace(kustomizationFile, "v1", "v2")}, "incomplete; ?not-downloaded"},
		"a label for it":               {remoteBase, edits{appendTo(kustomizationFile, "\ncommonLabels: {a: b}")}, "broken; ?not-downloaded"},

		"a claim beside a generator": {generator, edits{dropClaim}, dataPruned},
		"the generator's settings":   {generator, edits{replace("apps/shop/make.yaml", "count: 1", "count: 0")}, "incomplete; ?unsupported-source"},

		"a folder that it names": {
			append(slices.Clone(generator), replace("apps/shop/make.yaml", "count: 1", "chart: ../cart")),
			edits{annotate("apps/cart/cart.yaml", "a: c")}, "incomplete; ?unsupported-source",
		},

		"a second version under an alias": {
			append(slices.Clone(umbrella), replace("apps/shop/Chart.yaml", "}]", "}, {name: db, alias: new, version: 2.0.0, condition: on2, repository: https://charts.test}]")),
			edits{appendTo("apps/shop/values.yaml", "on2: false")}, "incomplete; ?not-downloaded",
		},
		"a template that reads its defaults": {
			append(slices.Clone(umbrella), put("apps/shop/templates/db.yaml", "{{ with .Values }}{{ if .db.enabled }}{{ end }}{{ end }}")),
			edits{annotate("apps/shop/templates/web.yaml", "a: c")}, "incomplete; ?not-downloaded",
		},
		"an umbrella's own template": {umbrella, edits{annotate("apps/shop/templates/web.yaml", "a: c")}, "safe"},
		"its own value":              {umbrella, edits{put("apps/shop/values.yaml", "disk: false")}, dataPruned},
		"its dependency's value":     {umbrella, edits{appendTo("apps/shop/values.yaml", "db: {disk: false}")}, "incomplete; ?not-downloaded"},
		"a global value":             {umbrella, edits{appendTo("apps/shop/values.yaml", "global: {a: b}")}, "incomplete; ?not-downloaded"},
		"its dependency's version":   {umbrella, edits{replace("apps/shop/Chart.yaml", "db, version: 1", "db, version: 2")}, "incomplete; ?not-downloaded"},

		"an option that nothing uses": {unusedOption, edits{editWeb}, "safe"},
	})
}

func TestAGeneratorThatCannotRun(t *testing.T) {
	type edits = []edit
	const clusters, agent = `{clusters: {selector: {matchLabels: {logs: "on"}}}}`, "apps/logs/agent.yaml"
	const sample = "logs-(unknown-team-of-logs)"
	generatedBy := func(generator, name string, more ...edit) []edit {
		return append(edits{
			replace(logsFile, clusters, generator), replace(logsFile, "{{name}}", name), replace(logsFile, "{{server}}", "https://east.test"),
			put("apps/logs/data.yaml", claim),
		}, more...)
	}
	byPlugin := generatedBy("{plugin: {configMapRef: {name: teams}}}", "{{team}}")
	previews := generatedBy("{pullRequest: {github: {owner: a, repo: b}}}", "{{number}}", replace(logsFile, "path:", `targetRevision: "{{head_sha}}", path:`))
	withChart := func(settings, template string, more ...edit) []edit {
		return slices.Concat(byPlugin, more, edits{
			replace(logsFile, "path: apps/logs", "path: chart, helm: "+settings), put("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}"),
			put("chart/templates/a.yaml", template+"\n"+manifest("v1", "ConfigMap", "a")),
			remove(agent), remove("apps/logs/data.yaml"),
		})
	}
	const inValues, unchecked = `{values: "tenant: {id: '{{team}}'}"}`, "incomplete; ?needs-network"
	editChart, goTemplate := edits{annotate("chart/templates/a.yaml", "a: c")}, replace(logsFile, "  generators:", "  goTemplate: true\n  generators:")
	computed := generatedBy("{plugin: {configMapRef: {name: teams}}}", "{{ .team }}", goTemplate, replace(logsFile, "namespace: logs", `namespace: "a-{{ lower .team }}"`))
	checkSummaries(t, map[string]summaryCase{
		"a chart that prints a parameter": {withChart(inValues, "# {{ .Values.tenant.id }}"), editChart, "safe"},
		"one that tests it":               {withChart(inValues, `{{ if eq .Values.tenant.id "a" }}{{ end }}`), editChart, unchecked},
		"one that tests its map":          {withChart(inValues, `{{ if has "a" (values .Values.tenant) }}{{ end }}`), editChart, unchecked},
		"one that tests the release":      {withChart("{skipCrds: true}", `{{ if hasPrefix "a" .Release.Name }}{{ end }}`), editChart, unchecked},
		"one that tests the namespace": {
			withChart("{skipCrds: true}", `{{ if eq .Release.Namespace "a" }}{{ end }}`, replace(logsFile, "namespace: logs", `namespace: "{{team}}"`)), editChart, unchecked,
		},
		"a field that is computed":     {computed, edits{replace(logsFile, "a-{{", "b-{{")}, unchecked},
		"a field that only prints one": {withChart(inValues, ""), edits{replace(logsFile, "tenant: {", "tenant: {a: b, ")}, "safe"},
		"an edit beside that":          {computed, edits{annotate(agent, "a: c")}, "safe"},
		"a field that is computed from a stored value": {
			edits{
				inRoster("server: https://east.test", "server: {key: east}, store: {name: vault}"), remove(northFile), goTemplate, replace(logsFile, "{{name}}", "{{ .name }}"),
				replace(logsFile, `server: "{{server}}", namespace: logs`, `name: east, namespace: "a-{{ sha1sum .server }}"`),
			},
			edits{replace(logsFile, "a-{{", "b-{{")}, "incomplete; ?stored-value",
		},

		"a harmless edit": {byPlugin, edits{annotate(agent, "a: c")}, "safe"},
		"a claim":         {byPlugin, edits{remove("apps/logs/data.yaml")}, "destructive; " + sample + "/data destroyed pruned"},
		"its settings": {
			append(slices.Clone(byPlugin), remove("apps/logs/data.yaml")), edits{replace(logsFile, "name: teams", "name: others")},
			"destructive; " + sample + " at-risk names-may-change; " + sample + "/agent at-risk application-may-be-deleted; ?needs-network",
		},
		"it joins a known one":        {nil, edits{replace(logsFile, clusters, "{matrix: {generators: ["+clusters+", {plugin: {configMapRef: {name: a}}}]}}")}, "incomplete; ?needs-network"},
		"a pull request's own commit": {previews, edits{remove("apps/logs/data.yaml")}, "unchanged"},
	})
}

func TestARepeatedKeyInARootCanBeFixed(t *testing.T) {
	const project = "  project: default\n"
	checkSummaries(t, map[string]summaryCase{
		"a root": {[]edit{replace(rootFile, project, project+project)}, []edit{replace(rootFile, project, "")}, "unchanged"},
	})
}

func TestTheScopeOfAParentThatIsAllInTheRepository(t *testing.T) {
	type edits = []edit
	failing := func(more ...edit) []edit {
		return append(edits{
			put("argocd/team.yaml", application("team", "team", "in-cluster", "argocd")), put("team/broken.yaml", "apiVersion: v1\nkind: [\nmetadata:"),
			put("team/web.yaml", application("web", "apps/shop", "west", "shop")),
		}, more...)
	}
	editShop, editCart := edits{annotate(webFile, "a: c")}, edits{annotate("apps/cart/cart.yaml", "a: c")}
	const unchecked = "incomplete; ?render-failed"
	checkSummaries(t, map[string]summaryCase{
		"a folder that its child names": {failing(), editShop, unchecked},
		"another folder":                {failing(), editCart, "safe"},
		"a grandchild's folder": {
			failing(put("team/more.yaml", application("more", "more", "in-cluster", "argocd")), put("more/a.yaml", application("a", "apps/cart", "west", "a"))),
			editCart, unchecked,
		},
		"a path from a template": {failing(replace("team/web.yaml", "apps/shop", "'{{ .path }}'")), editCart, unchecked},
		"a path from a patch": {
			failing(put("team/kustomization.yaml", "{resources: [broken.yaml], patches: [{patch: '[{op: replace, path: /spec/source/path, value: x}]'}]}")),
			editCart, unchecked,
		},
		"a remote part": {failing(put("team/kustomization.yaml", "resources: [gone.yaml, 'https://files.test/a.yaml']")), editCart, unchecked},
	})
}
