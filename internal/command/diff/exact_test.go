package diff_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/testutil"
)

const (
	chartValues   = "charts/shop/values.yaml"
	chartTemplate = "charts/shop/templates/all.yaml"
)

// withChart gives shop a chart with one template.
func withChart(template string) repository {
	return fleet.with(
		replace(shopFile, "apps/shop", "charts/shop"), remove(webFile), remove(dataFile),
		put("charts/shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}"),
		put(chartValues, "{host: east, unused: 1, map: {a: 1, b: 2, c: 3, d: 4, e: 5, f: 6}, text: '{{ randAlpha 9 }}'}"),
		put(chartTemplate, template),
	)
}

// engines are the ways in which a chart is rendered.
var engines = map[string][]edit{
	"Helm 3": nil,
	"Helm 4": {replace(rosterFile, "purposes:", "argocdVersion: '3.6'\npurposes:")},
	"Kustomize": {
		replace(shopFile, "charts/shop", "."), put("kustomization.yaml", "helmCharts: [{name: shop}]"),
		replace(rosterFile, "argocdSettings: {}", "argocdSettings: {kustomize.buildOptions: --enable-helm}"),
	},
}

// unstableValues has every function of Helm that gives another result each time.
const unstableValues = `randAlphaNum 9) (randAlpha 9) (randNumeric 9) (randAscii 9) (randBytes 9) (randInt 0 999999) uuidv4
	(shuffle "abcdefghijkl") (bcrypt "a") (htpasswd "a" "b") (encryptAES "a" "b") (tpl .Values.text .)
	(now | date "15:04:05.000000") (date "05.000000" "no date") (dateInZone "05.000000" nil "UTC") (ago 0) (keys .Values.map) (values .Values.map)
	(genPrivateKey "ecdsa") (genSelfSignedCertWithKey "a" nil nil 1 (genPrivateKey "ed25519")).Cert
	(genSignedCertWithKey "a" nil nil 1 (genCAWithKey "a" 1 (genPrivateKey "ecdsa")) (genPrivateKey "ecdsa")).Cert`

func TestARandomValueNeitherHidesAnEditNorIsOne(t *testing.T) {
	// A Job's template is immutable, so any difference in it breaks the sync.
	job := withChart(`{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {containers: [{args: [` +
		`"{{ .Values.host }} {{ list (` + unstableValues + ` | toString | sha256sum }}"]}]}}}}`)
	workers := testutil.Workers(t)
	for engine, edits := range engines {
		base := job.with(edits...)
		if got := summary(planBetween(t, workers, base, base.with(replace(chartValues, "unused: 1", "unused: 2")))); got != "unchanged" {
			t.Errorf("%s, a value that nothing reads: %s", engine, got)
		}
		p := planBetween(t, workers, base, base.with(replace(chartValues, "east", "west")))
		if p.Verdict() != plan.Broken || len(p.Resources) != 1 || !strings.Contains(p.Resources[0].Diff, object.UnstableEdited) {
			t.Errorf("%s, a value on the line of a random one: %s, %+v", engine, summary(p), p.Resources)
		}
	}
}

func TestAnEditDoesNotVanish(t *testing.T) {
	type edits = []edit
	const forced = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: " +
		"{argocd.argoproj.io/sync-options: Force=true}}, spec: {storageClassName: CLASS, " + claimSpec + "}}"
	var (
		twice = fleet.with(put("apps/shop/a.yaml", strings.Replace(forced, "CLASS", "a", 1)), put(dataFile, strings.Replace(forced, "CLASS", "b", 1)))
		chart = withChart(manifest("v1", "ConfigMap", "a"))
		large = put("charts/shop/demo.gif", strings.Repeat("x", 5<<20+1))
		deep  = withChart(manifest("apps/v1", "Deployment", "a")).with(put("charts/shop/files/"+strings.Repeat("d/", 26)+"x.txt", ""))
		roots = fleet.with(put("bootstrap/a.yaml", manifest("v1", "ConfigMap", "a")), put("bootstrap/b.yaml", manifest("v1", "ConfigMap", "a")))
	)
	cases := map[string]struct {
		base   repository
		change edits
		want   string
	}{
		"the copy that is applied":   {twice, edits{replace(dataFile, "Name: b", "Name: c")}, "destructive; shop/data destroyed force-recreated"},
		"the copy that is discarded": {twice, edits{replace("apps/shop/a.yaml", "Name: a", "Name: c")}, "unchanged"},
		"a second copy under roots":  {roots, edits{annotate("bootstrap/b.yaml", "a: c")}, "incomplete; ?declared-twice"},
		"another object beside it":   {roots, edits{annotate(webFile, "a: c")}, "safe"},
		"the password of a hash": {
			withChart(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "{{ htpasswd "a" .Values.host }}"}}`),
			edits{replace(chartValues, "east", "west")}, "safe",
		},
		"a claim with a random name": {
			withChart(manifest("v1", "PersistentVolumeClaim", "a{{ randAlpha 5 | lower }}")), edits{replace(chartValues, "unused: 1", "unused: 2")},
			"destructive; shop/NAME destroyed random-name",
		},
		"a file that Helm refuses":     {chart, edits{large}, "broken"},
		"which .helmignore leaves out": {chart.with(put("charts/shop/.helmignore", "*.gif")), edits{large}, "unchanged"},
		"and which Helm 4.3 takes":     {chart.with(replace(rosterFile, "purposes:", "argocdVersion: 3.6.7\npurposes:")), edits{large}, "unchanged"},
		"a file past a limit's cut":    {deep, edits{remove(chartTemplate)}, "incomplete; ?render-stopped"},
		"a README beside it":           {deep, edits{put("charts/shop/README.md", "x")}, "unchanged"},
	}
	workers := testutil.Workers(t)
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		c := cases[name]
		p := planBetween(t, workers, c.base, c.base.with(c.change...))
		if len(p.Resources) > 0 {
			c.want = strings.Replace(c.want, "NAME", p.Resources[0].Name, 1)
		}
		if got := summary(p); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
