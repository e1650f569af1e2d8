package diff_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/testutil"
)

// remedies has each remedy's kind, then its first edits, and after a bar those that the change itself needs.
func remedies(p *plan.Plan) string {
	edits := func(all []plan.Edit) string {
		return strings.Join(lists.Map(all, func(e plan.Edit) string {
			return strings.TrimSpace(fmt.Sprintf("%s %s/%s %s %s", e.Kind, e.ObjectKind, e.Name, e.Value, e.NewValue))
		}), ", ")
	}
	return strings.Join(lists.Map(p.Remedies, func(r plan.Remedy) string {
		parts := []string{string(r.Kind), edits(r.First)}
		if len(r.Then) > 0 {
			parts = append(parts, "|", edits(r.Then))
		}
		if r.Kind == plan.SafePath && len(r.First) > 0 && r.Patch == "" {
			parts = append(parts, "(no patch)")
		}
		if r.IsPartial {
			parts = append(parts, "(partial)")
		}
		if r.Kind == plan.NoSafePath {
			parts = append(parts, r.Applications...)
		}
		for _, id := range r.ByHand {
			parts = append(parts, "by hand "+id.Kind+"/"+id.Name)
		}
		return strings.Join(strings.Fields(strings.Join(append(parts, r.Clusters...), " ")), " ")
	}), "; ")
}

// patched applies a patch with git.
func (r repository) patched(t *testing.T, patch string) repository {
	t.Helper()
	git := exec.Command("git", "apply", "-")
	git.Dir, git.Stdin = r.write(t), strings.NewReader(patch)
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, output, patch)
	}
	result := repository{}
	for name := range r {
		data, err := os.ReadFile(filepath.Join(git.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		result[name] = string(data)
	}
	return result
}

const (
	chartMetadata = "{apiVersion: v2, name: shop, version: 1.0.0}\n"
	releaseVolume = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: '{{ .Release.Name }}-data'}, spec: {" + claimSpec + "}}\n"
	byParameter   = `{{ if eq (print (.app) "-" (.name)) "store-east" }}shop-east{{ else }}{{ .app }}-{{ .name }}{{ end }}`
	shopsEntry    = `applicationSets:
  - name: shops
    select: {labels: {logs: "on"}}
    spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
    template:
      metadata: {name: "shop-{{ .name }}"}
      spec:
        project: default
        source: {repoURL: https://git.test/fleet, path: chart}
        destination: {server: "{{ .server }}", namespace: shops}
        syncPolicy: {automated: {prune: true}}
`
)

func TestRemedies(t *testing.T) {
	type edits = []edit
	all := func(each ...edit) edit {
		return func(r repository) {
			for _, e := range each {
				e(r)
			}
		}
	}
	var (
		chart       = all(put("chart/Chart.yaml", chartMetadata), put("chart/templates/data.yaml", releaseVolume))
		shopIsChart = all(chart, replace(shopFile, "apps/shop", "chart"))
		shopsSet    = all(chart, func(r repository) { r[rosterFile] += shopsEntry })
		renameShop  = replace(shopFile, "name: shop,", "name: store,")
		otherParent = all(put("bootstrap/other.yaml", application("other", "other", "in-cluster", "argocd")), put("other/a.yaml", manifest("v1", "ConfigMap", "a")))
		syncsRoster = put("bootstrap/roster.yaml", application("roster", "., plugin: {name: roster}", "in-cluster", "argocd"))
		noFinalizer = replace(shopFile, finalizer, "")
		plainToSet  = func(name string) edit {
			return put(shopFile, strings.NewReplacer(
				"name: logs,", "name: shops,", `{clusters: {selector: {matchLabels: {logs: "on"}}}}`, "{list: {elements: [{name: east}]}}",
				"logs-{{name}}", name, "apps/logs", "apps/shop", `server: "{{server}}", namespace: logs`, `name: "{{name}}", namespace: shop`,
			).Replace(applicationSet))
		}
		logsEntry = strings.NewReplacer("shops", "logs", "shop-", "logs-", "path: chart", "path: apps/logs").Replace(shopsEntry)
		stored    = replace(rosterFile, "name: east,", "name: east, store: {name: vault}, auth: {token: {key: east}},")
	)
	workers := testutil.Workers(t)
	for name, c := range map[string]struct {
		base, change edits
		want         string
	}{
		"an Application is renamed": {nil, edits{renameShop}, "safe-path remove-finalizer Application/shop"},
		"with its Helm release": {edits{shopIsChart}, edits{renameShop},
			"safe-path pin-release Application/shop shop, remove-finalizer Application/shop | pin-release Application/store shop"},
		"only the release": {edits{shopIsChart, put("chart/templates/a.yaml", manifest("v1", "ConfigMap", "a"))},
			edits{replace(shopFile, "path: chart", "path: chart, helm: {releaseName: store}")}, "safe-path | pin-release Application/shop shop"},
		"a parent is renamed": {nil, edits{replace(rootFile, "name: root,", "name: top,")}, "safe-path remove-finalizer Application/root"},
		"a name template": {nil, edits{replace(logsFile, "logs-{{name}}", "{{name}}-logs")},
			"safe-path preserve-resources ApplicationSet/logs | preserve-resources ApplicationSet/logs"},
		"an ApplicationSet is renamed": {nil, edits{replace(logsFile, "name: logs,", "name: logging,")},
			"safe-path preserve-resources ApplicationSet/logs | preserve-resources ApplicationSet/logging"},
		"a name template in the roster, with releases": {edits{shopsSet}, edits{replace(rosterFile, "shop-{{ .name }}", "{{ .name }}-shop")},
			"safe-path pin-release ApplicationSet/shops shop-{{ .name }}, preserve-resources ApplicationSet/shops | " +
				"pin-release ApplicationSet/shops shop-{{ .name }}, preserve-resources ApplicationSet/shops"},
		"a resource moves":     {nil, edits{move(dataFile, "apps/cart/data.yaml")}, "safe-path disable-prune PersistentVolumeClaim/data"},
		"an Application moves": {edits{otherParent}, edits{move(shopFile, "other/shop.yaml")}, "safe-path disable-prune Application/shop"},
		"a resource leaves a chart": {
			edits{shopIsChart, put("chart/templates/a.yaml", "{{- if true }}\n"+manifest("apps/v1", "Deployment", "a")+"{{- end }}\n")},
			edits{remove("chart/templates/a.yaml"), put("apps/cart/a.yaml", manifest("apps/v1", "Deployment", "a"))},
			"safe-path disable-prune Deployment/a (no patch)",
		},
		"into an ApplicationSet":       {nil, edits{plainToSet("shop")}, "safe-path disable-prune Application/shop"},
		"into one, under another name": {nil, edits{plainToSet("shop-{{name}}")}, "safe-path remove-finalizer Application/shop"},
		"into the roster": {edits{syncsRoster}, edits{remove(logsFile), func(r repository) { r[rosterFile] += logsEntry }},
			"safe-path disable-prune ApplicationSet/logs"},
		"out of the roster": {edits{syncsRoster, remove(logsFile), func(r repository) { r[rosterFile] += logsEntry }},
			edits{replace(rosterFile, logsEntry, ""), put(logsFile, applicationSet)}, "safe-path disable-prune ApplicationSet/logs"},
		"a cluster is renamed": {nil, edits{replace(northFile, "name: north,", "name: nord,")},
			"safe-path preserve-resources ApplicationSet/logs | preserve-resources ApplicationSet/logs"},
		"with the releases on it": {edits{shopsSet, remove(logsFile)}, edits{replace(northFile, "name: north,", "name: nord,")},
			`safe-path pin-release ApplicationSet/shops {{ if eq .name "nord" }}shop-north{{ else }}shop-{{ .name }}{{ end }}, preserve-resources ApplicationSet/shops | ` +
				`pin-release ApplicationSet/shops {{ if eq .name "nord" }}shop-north{{ else }}shop-{{ .name }}{{ end }}, preserve-resources ApplicationSet/shops`},
		"a label's value": {edits{shopsSet, remove(northFile)},
			edits{func(r repository) { r[rosterFile] = strings.ReplaceAll(r[rosterFile], `"on"`, "enabled") }, replace(logsFile, `"on"`, "enabled")},
			"safe-path widen-selector ApplicationSet/logs on enabled, widen-selector ApplicationSet/shops on enabled | " +
				"widen-selector ApplicationSet/logs on enabled, widen-selector ApplicationSet/shops on enabled"},
		"a label's key": {edits{remove(northFile)}, edits{replace(rosterFile, "logs:", "logging:"), replace(logsFile, "{logs:", "{logging:")},
			"safe-path preserve-resources ApplicationSet/logs | preserve-resources ApplicationSet/logs"},
		"a Secret is handed over": {edits{syncsRoster}, edits{replace(rosterFile, "name: east,", "name: east, managed: false,")},
			"safe-path disable-prune cluster/east"},
		"an ExternalSecret is handed over": {edits{syncsRoster, stored},
			edits{replace(rosterFile, "store: {name: vault}, auth: {token: {key: east}},", "managed: false,")}, "safe-path orphan-secret cluster/east"},

		"a cluster changes its purpose": {edits{shopsSet, remove(logsFile), replace(rosterFile, "purposes: []", "purposes: [prod, stage]\ndefaults: {purpose: prod}"), replace(rosterFile, `{labels: {logs: "on"}}`, "{purpose: prod}")},
			edits{replace(rosterFile, "defaults: {purpose: prod}", "defaults: {purpose: stage}")}, "no-safe-path shop-east shop-west"},
		"a deletion":            {nil, edits{remove(dataFile)}, "no-safe-path shop"},
		"a renamed resource":    {nil, edits{replace(dataFile, "name: data", "name: files")}, "no-safe-path shop"},
		"a retirement, deleted": {nil, edits{remove(shopFile)}, "no-safe-path shop"},
		"a rename and a deletion": {edits{put("apps/cart/data.yaml", manifest("v1", "PersistentVolumeClaim", "cart"))},
			edits{renameShop, remove("apps/cart/data.yaml")}, "safe-path remove-finalizer Application/shop (partial); no-safe-path cart"},
		"a move that changes an immutable field": {nil,
			edits{renameShop, func(r repository) { r[webFile] = strings.ReplaceAll(r[webFile], "app: one", "app: two") }}, "no-safe-path shop"},

		"one move that fails does not hide another": {nil, edits{
			renameShop, func(r repository) { r[webFile] = strings.ReplaceAll(r[webFile], "app: one", "app: two") },
			replace("argocd/cart.yaml", "name: cart,", "name: basket,"),
		}, "safe-path remove-finalizer Application/cart (partial); no-safe-path shop"},
		"a rename that drops a resource": {nil, edits{renameShop, remove(dataFile)}, "safe-path remove-finalizer Application/shop (partial); no-safe-path shop"},
		"a second copy":                  {edits{shopIsChart, noFinalizer}, edits{renameShop}, "safe-path pin-release Application/shop shop | pin-release Application/store shop"},
		"a renamed parameter": {
			edits{shopsSet, replace(rosterFile, "shop-{{ .name }}", "{{ .app }}-{{ .name }}"), replace(rosterFile, "    select:", "    apps: [{app: shop}]\n    select:"), remove(northFile)},
			edits{replace(rosterFile, "app: shop}", "app: store}")},
			`safe-path pin-release ApplicationSet/shops ` + byParameter + `, preserve-resources ApplicationSet/shops | pin-release ApplicationSet/shops ` + byParameter + `, preserve-resources ApplicationSet/shops`,
		},
		"in a kustomization": {edits{put("argocd/kustomization.yaml", "resources: [shop.yaml, cart.yaml]")}, edits{renameShop}, "safe-path remove-finalizer Application/shop"},
		"beside a secret":    {edits{replace(shopFile, "\nspec:", "\nspec: # password: hunter2-hunter2")}, edits{renameShop}, "safe-path remove-finalizer Application/shop (no patch)"},

		"a retirement with a guard":  {edits{syncOptions(dataFile, "Delete=false"), remove(webFile)}, edits{remove(shopFile)}, "retirement allow-delete PersistentVolumeClaim/data"},
		"a retirement, left running": {edits{noFinalizer}, edits{remove(shopFile)}, "retirement add-finalizer Application/shop"},
		"a rename is no retirement":  {edits{noFinalizer}, edits{renameShop}, ""},
		"under a manual parent":      {edits{replace(rootFile, "{prune: true}", "{}")}, edits{remove(shopFile)}, "retirement by hand Application/shop"},
		"a cluster is retired":       {nil, edits{remove(northFile)}, "retirement north"},
		"and its resources preserved": {edits{inLogsSpec("syncPolicy: {preserveResourcesOnDeletion: true}")}, edits{remove(northFile)},
			"retirement stop-preserving ApplicationSet/logs north"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := fleet.with(c.base...)
			p := planBetween(t, workers, base, base.with(c.change...))
			if got := remedies(p); got != c.want {
				t.Fatalf("got  %s\nwant %s\n%s", got, c.want, summary(p))
			}
			if patch := p.SafeguardPatch(); patch != "" {
				if first := planBetween(t, workers, base, base.patched(t, patch)); first.Verdict() != plan.Safe {
					t.Errorf("the first step is %s", summary(first))
				}
			}
		})
	}
}
