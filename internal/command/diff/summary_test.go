package diff_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/testutil"
)

var highlightNames = map[plan.HighlightKind]string{
	plan.UnreadValue: "unread", plan.NoLongerRead: "no longer read", plan.NewChartVersion: "chart", plan.NewImage: "image",
	plan.NewReplicas: "replicas", plan.Restart: "restart", plan.ConfigWithoutRestart: "no restart", plan.LeftUnmanaged: "unmanaged",
	plan.AwaitsPrune: "awaits prune", plan.NotApplied: "not applied", plan.NewStoreKey: "store key",
}

func highlights(p *plan.Plan) string {
	_, distinct := lists.GroupBy(p.Summary, func(h plan.Highlight) string {
		at := strings.TrimSuffix(fmt.Sprintf("%s:%d", h.Position.File, h.Position.Line), ":0")
		words := append([]string{highlightNames[h.Kind], h.Resource.Name, h.Subject, h.From, h.To, h.Property, at}, h.Workloads...)
		return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	})
	return strings.Join(distinct, "; ")
}

func checkHighlights(t *testing.T, start repository, cases map[string]summaryCase) {
	workers := testutil.Workers(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := start.with(c.base...)
			p := planBetween(t, workers, base, base.with(c.change...))
			if got := highlights(p); got != c.want {
				t.Errorf("got  %s\nwant %s\n%s", got, c.want, summary(p))
			}
		})
	}
}

func TestTheSummary(t *testing.T) {
	type edits = []edit
	const configFile, secretFile = "apps/shop/config.yaml", "apps/shop/secret.yaml"
	var (
		config     = put(configFile, "{apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {level: info}}")
		editConfig = replace(configFile, "info", "debug")
		readConfig = inContainer("envFrom: [{configMapRef: {name: config, optional: true}}]")
		newImage   = replace(webFile, "image: one", "image: two")
		inSpec     = func(fields string) edit { return replace(webFile, "selector:", fields+", selector:") }
		fetches    = put(secretFile, "{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: db}, "+
			"spec: {secretStoreRef: {name: vault}, data: [{secretKey: a, remoteRef: {key: shop/db, property: user}}]}}")
		remote = put(shopFile, withSource("shop", "repoURL: https://charts.test, chart: shop, targetRevision: 1.0.0", "east", "shop"))
	)
	checkHighlights(t, fleet, map[string]summaryCase{
		"an image":                   {nil, edits{newImage}, "image web main one two; restart web"},
		"a renamed container":        {nil, edits{replace(webFile, "name: main", "name: web")}, "restart web"},
		"a new container":            {nil, edits{inPod("initContainers: [{name: wait, image: three}]")}, "image web wait three; restart web"},
		"an operator's image":        {edits{put(configFile, "{apiVersion: db.test/v1, kind: DB, metadata: {name: db}, spec: {imageName: a, instances: 3}}")}, edits{replace(configFile, "a, instances: 3", "b, instances: 1")}, "image db a b; replicas db instances 3 1"},
		"replicas restart nothing":   {edits{inSpec("replicas: 6")}, edits{replace(webFile, "replicas: 6, ", "")}, "replicas web replicas 6"},
		"a workload without pods":    {edits{inSpec("replicas: 0")}, edits{newImage}, "image web main one two"},
		"a paused one":               {edits{inSpec("paused: true")}, edits{newImage}, "image web main one two"},
		"its own metadata":           {nil, edits{annotate(webFile, "a: c")}, ""},
		"a ConfigMap":                {edits{config, readConfig}, edits{editConfig}, "no restart config Deployment shop/web"},
		"with a restart":             {edits{config, readConfig}, edits{editConfig, newImage}, "image web main one two; restart web"},
		"with Reloader":              {edits{config, readConfig, annotate(webFile, `reloader.stakater.com/auto: "true"`)}, edits{editConfig}, "restart web"},
		"with Reloader for Secrets":  {edits{config, readConfig, annotate(webFile, `secret.reloader.stakater.com/auto: "true"`)}, edits{editConfig}, "no restart config Deployment shop/web"},
		"that no pod reads":          {edits{config}, edits{editConfig, newImage}, "image web main one two; restart web; no restart config"},
		"only its labels":            {edits{config, readConfig}, edits{replace(configFile, "{name: config}", "{name: config, labels: {a: b}}")}, ""},
		"left unmanaged":             {edits{syncOptions(dataFile, "Prune=false")}, edits{remove(dataFile)}, "unmanaged data"},
		"left for a manual prune":    {edits{replace(shopFile, "prune: true", "prune: false")}, edits{remove(dataFile)}, "awaits prune data"},
		"an ignored image":           {edits{inShopSpec("ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/template]}]")}, edits{newImage}, "not applied web"},
		"a store key":                {edits{fetches}, edits{replace(secretFile, "user", "login")}, "store key db vault shop/db login"},
		"a moved one is not new":     {edits{fetches}, edits{move(secretFile, "apps/cart/secret.yaml")}, ""},
		"a chart that is not here":   {edits{remote}, edits{replace(shopFile, "1.0.0", "2.0.0")}, "chart shop 1.0.0 2.0.0"},
		"workloads that are unknown": {edits{remote, replace(shopFile, finalizer, "")}, edits{remove(shopFile)}, "unmanaged"},
	})
}

func TestValuesThatNothingReads(t *testing.T) {
	type edits = []edit
	const valuesFile, templateFile = "chart/prod.yaml", "chart/templates/a.yaml"
	prints := func(expression string) edit {
		return put(templateFile, "apiVersion: example.test/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  a: |\n    "+expression+"\n")
	}
	values := func(text string) edit { return put(valuesFile, text) }
	subchart := edits{
		put("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: db, alias: sql, version: 1.0.0, condition: sql.on}]}"),
		put("chart/charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}"),
		put("chart/charts/db/templates/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: db}, data: {a: '{{ .Values.size }}{{ .Values.global.zone }}'}}"),
	}
	start := fleet.with(
		put("chart/Chart.yaml", chartMetadata), values("web: {replicas: 6}\n"), prints("{{ .Values.web.replicas }}"),
		replace(shopFile, "path: apps/shop", "path: chart, helm: {valueFiles: [prod.yaml]}"),
	)
	typo := values("web:\n  replicas: 6\n  replicaCuont: 9\n")
	checkHighlights(t, start, map[string]summaryCase{
		"a mistyped key":         {nil, edits{typo}, "unread web.replicaCuont chart/prod.yaml:3"},
		"a key at another depth": {nil, edits{values("web: {replicas: 6}\nreplicas: 9\n")}, "unread replicas chart/prod.yaml:2"},
		"a map is one warning":   {nil, edits{values("web: {replicas: 6}\nwbe: {a: 1, b: 2}\n")}, "unread wbe chart/prod.yaml:2"},
		"an old one is not news": {edits{typo}, edits{replace(valuesFile, "9", "8")}, ""},
		"below with":             {edits{prints("{{ with .Values.web }}{{ .replicas }}{{ end }}")}, edits{typo}, "unread web.replicaCuont chart/prod.yaml:3"},
		"in a list": {edits{prints("{{ range .Values.jobs }}{{ .name }}{{ .size }}{{ end }}"), values("jobs:\n- name: a\n")},
			edits{values("jobs:\n- name: a\n- name: b\n  szie: 2\n")}, "unread jobs[].szie chart/prod.yaml:4"},
		"in a map of any keys": {edits{prints("{{ range .Values.jobs }}{{ .size }}{{ end }}"), values("jobs:\n  a: {size: 1}\n")},
			edits{values("jobs:\n  a: {size: 1}\n  nightly: {size: 1, szie: 2}\n")}, "unread jobs.nightly.szie chart/prod.yaml:3"},
		"inline":      {nil, edits{replace(shopFile, "helm: {", "helm: {valuesObject: {web: {replicaCuont: 1}}, ")}, "unread web.replicaCuont argocd/shop.yaml:6"},
		"a parameter": {nil, edits{replace(shopFile, "helm: {", "helm: {parameters: [{name: web.replicaCuont, value: '1'}], ")}, "unread web.replicaCuont argocd/shop.yaml:6"},
		"in one entry of a parent's values": {edits{
			replace(rootFile, "path: argocd", "path: root"), remove(shopFile), remove("argocd/cart.yaml"), put("root/Chart.yaml", chartMetadata),
			put("other/Chart.yaml", chartMetadata), put("other/templates/a.yaml", "# {{ .Values.size }}"),
			put("root/templates/shop.yaml", strings.Replace(fleet[shopFile], "path: apps/shop", "path: chart, helm: {valueFiles: [prod.yaml], valuesObject: {{ toJson .Values.shop }}}", 1)),
			put("root/templates/cart.yaml", strings.Replace(fleet["argocd/cart.yaml"], "path: apps/cart", "path: other, helm: {valuesObject: {{ toJson .Values.cart }}}", 1)),
			put("root/values.yaml", "cart: {}\nshop: {}\n"),
		}, edits{put("root/values.yaml", "cart:\n  size: 1\nshop:\n  size: 1\n")}, "unread size root/values.yaml:4"},
		"the chart stops reading it": {nil, edits{prints("{{ .Values.web.count | default 1 }}")}, "no longer read web.replicas chart/prod.yaml:1"},
		"or moves it": {nil, edits{prints("{{ .Values.server.replicas }}"), put("chart/values.yaml", "server: {replicas: 1}")},
			"no longer read web chart/prod.yaml:1"},
		"outside its subchart": {subchart, edits{values("web: {replicas: 6}\nsize: 2\n")}, "unread size chart/prod.yaml:2"},
		"within it": {subchart, edits{values("web: {replicas: 6}\nsql: {size: 2, 'on': true, szie: 1}\nglobal: {zone: a}\n")},
			"unread sql.szie chart/prod.yaml:2; no restart db"},

		"a switch turns its template off": {edits{prints("{{ if .Values.on }}{{ .Values.web.replicaCuont }}{{ end }}")}, edits{typo}, ""},
		"also where it is not named":      {edits{prints("{{ if .Values.on }}{{ with .Values.web }}{{ toYaml . }}{{ end }}{{ end }}")}, edits{typo}, ""},
		"a map is printed":                {edits{prints("{{ with .Values.web }}{{ toJson . }}{{ end }}")}, edits{typo}, ""},
		"a key is computed":               {edits{prints("{{ index .Values.web .Release.Name }}")}, edits{typo}, ""},
		"it holds an anchor":              {nil, edits{values("common:\n  size: &size 6\nweb: {replicas: *size}\n")}, ""},
		"on the next line":                {nil, edits{values("common:\n  &web\n  replicas: 6\nweb: *web\n")}, ""},
		"an alias is no anchor":           {nil, edits{values("web: &web {replicas: 6}\nwbe: *web\n")}, "unread wbe chart/prod.yaml:2"},
		"a parent hands all its values down": {edits{
			replace(rootFile, "path: argocd", "path: root"), put("root/Chart.yaml", chartMetadata), put("root/values.yaml", "zone: a"),
			put("root/templates/shop.yaml", strings.Replace(fleet[shopFile], "path: apps/shop", "path: chart, helm: {valueFiles: [prod.yaml], valuesObject: {{ toJson .Values }}}", 1)),
			put("root/templates/cart.yaml", "{{- if .Values.cart }}\n"+fleet["argocd/cart.yaml"]+"{{- end }}"), remove(shopFile), remove("argocd/cart.yaml"),
		}, edits{put("root/values.yaml", "zone: a\ncart: true")}, ""},
		"another value reads it": {edits{prints("{{ tpl .Values.web.text . }}"), values("web: {text: a}")},
			edits{values("web: {text: '{{ if false }}{{ .Values.zone }}{{ end }}'}\nzone: a")}, ""},
		"another chart reads it": {edits{
			put("other/Chart.yaml", chartMetadata), put("other/templates/a.yaml", "# {{ .Values.web.replicaCuont }}"),
			replace("argocd/cart.yaml", "path: apps/cart", "path: other, helm: {valueFiles: [../chart/prod.yaml]}"),
		}, edits{typo}, ""},
		"or may": {edits{put("chart/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: db, version: 1.0.0, repository: https://charts.test}]}")},
			edits{values("web: {replicas: 6}\ndb: {size: 1}\nglobal: {zone: a}\n")}, ""},
	})
}

func TestEachRowNamesTheEditedFile(t *testing.T) {
	workers := testutil.Workers(t)
	rootChart := fleet.with(
		replace(rootFile, "path: argocd", "path: root"), put("root/Chart.yaml", chartMetadata), put("root/values.yaml", "shop: true"),
		put("root/templates/shop.yaml", "{{- if .Values.shop }}\n"+fleet[shopFile]+"{{- end }}"), put("root/templates/cart.yaml", fleet["argocd/cart.yaml"]),
	)
	unrelated := []edit{annotate(webFile, "a: c"), annotate("apps/cart/cart.yaml", "a: c")}
	for want, sides := range map[string][2]repository{
		dataFile:           {fleet, fleet.with(append(unrelated, remove(dataFile))...)},
		shopFile:           {fleet, fleet.with(append(unrelated, remove(shopFile))...)},
		northFile:          {fleet, fleet.with(append(unrelated, replace(northFile, `"on"`, `"off"`))...)},
		"root/values.yaml": {rootChart, rootChart.with(append(unrelated, put("root/values.yaml", "shop: false"))...)},
	} {
		harmed := lists.Filter(planBetween(t, workers, sides[0], sides[1]).Resources, (*plan.Resource).Fails)
		got := lists.SortedSet(lists.FlatMap(harmed, func(r *plan.Resource) []string { return r.Files }))
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}

func TestARowNamesOnlyTheFilesOfItsHub(t *testing.T) {
	hubRoot := func(values string) string {
		return strings.Replace(fleet[rootFile], "path: argocd", "path: root, helm: {valueFiles: ["+values+"]}", 1)
	}
	base := fleet.with(
		remove(shopFile), remove("argocd/cart.yaml"), remove(logsFile), remove(northFile),
		inRoster("purposes:", "otherHubs: {lab: {roots: [lab/*.yaml]}}\npurposes:"), put(rootFile, hubRoot("main.yaml")), put("lab/root.yaml", hubRoot("lab.yaml")),
		put("root/Chart.yaml", chartMetadata), put("root/main.yaml", "shop: true"), put("root/lab.yaml", "shop: true"),
		put("root/templates/shop.yaml", "{{- if .Values.shop }}\n"+application("shop", "apps/shop", "in-cluster", "shop")+"{{- end }}"),
		put("root/templates/cart.yaml", application("cart", "apps/cart", "in-cluster", "shop")),
	)
	p := planBetween(t, testutil.Workers(t), base, base.with(put("root/main.yaml", "shop: false"), put("root/lab.yaml", "shop: false")))
	got := lists.Map(lists.Filter(p.Resources, (*plan.Resource).Fails), func(r *plan.Resource) string { return r.Hub + " " + strings.Join(r.Files, " ") })
	if want := []string{"lab root/lab.yaml", "main root/main.yaml"}; !slices.Equal(lists.SortedSet(got), want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
