package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/testutil"
)

type fateCase struct {
	base, change []edit
	want         string
}

func checkFates(t *testing.T, cases map[string]fateCase) {
	workers := testutil.Workers(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			base := fleet.with(c.base...)
			p := planBetween(t, workers, base, base.with(c.change...))
			got := summary(p)
			for _, r := range p.Resources {
				if r.Fate == "" && r.Reason != "" {
					got += fmt.Sprintf("; %s/%s %s", r.Application, r.Name, r.Reason)
				}
			}
			for _, b := range p.Broken {
				got += "; !" + b.Finding.Rule
			}
			if got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func inShopPolicy(fields string) edit { return replace(shopFile, "true}}", "true}, "+fields+"}") }
func inShopSpec(fields string) edit {
	return replace(shopFile, "  project:", "  "+fields+"\n  project:")
}
func inLogsSpec(fields string) edit {
	return replace(logsFile, "  template:", "  "+fields+"\n  template:")
}
func withSettings(keys string) edit {
	return inRoster("argocdSettings: {}", "argocdSettings: {"+keys+"}")
}

func TestEveryStateOnTheWay(t *testing.T) {
	type edits = []edit
	noFinalizer := replace(shopFile, finalizer, "")
	appOfApps := func(key, child string) edits {
		return edits{
			remove(shopFile), put("apps-chart/Chart.yaml", emptyChart), put("apps-chart/values.yaml", key+": lite"),
			put("apps-chart/templates/shop.yaml", strings.ReplaceAll(child, "KEY", "{{ .Values."+key+" }}")), put("apps/lite/web.yaml", fleet[webFile]),
			put("bootstrap/apps.yaml", application("apps", "apps-chart, helm: {valuesObject: {"+key+": shop}}", "in-cluster", "argocd")),
		}
	}
	byFolder := application("shop", "apps/KEY", "east", "shop")
	const early = "shop/data at-risk syncs-before-update"
	checkFates(t, map[string]fateCase{
		"a removed Application syncs first": {
			edits{noFinalizer}, edits{remove(shopFile), remove(dataFile)}, "destructive; shop kept no-finalizer; " + early + "; shop/web kept orphaned",
		},
		"unless its folder goes too": {
			edits{noFinalizer}, edits{remove(shopFile), remove(dataFile), remove(webFile)},
			"safe; shop kept no-finalizer; shop/web kept orphaned; shop/data kept orphaned",
		},
		"a move to another cluster": {
			nil, edits{replace(shopFile, "name: east", "name: west"), remove(dataFile)}, "destructive; " + early + "; shop/web kept left-on-old-cluster",
		},
		"a new address for one server": {
			edits{put("apps/lite/web.yaml", fleet[webFile]), remove("argocd/cart.yaml"), remove(logsFile)},
			edits{inRoster("east.test", "east.internal.test"), replace(shopFile, "apps/shop", "apps/lite")},
			"destructive; shop/data at-risk server-may-be-the-same; shop/web kept left-on-old-cluster",
		},
		"a value is renamed in an app-of-apps and in its Application": {appOfApps("env", byFolder), appOfApps("stage", byFolder), "destructive; " + early},
		"a safeguard ends while its Application is deleted": {
			edits{syncOptions(dataFile, "Delete=false")}, edits{put(dataFile, fleet[dataFile]), remove(shopFile)},
			"destructive; shop destroyed has-finalizer; shop/web destroyed application-deleted; shop/data at-risk application-may-be-deleted",
		},
		"an Application that exists only on the way takes another's resources along": {
			append(appOfApps("env", application("KEY-copy", "apps/KEY", "east", "shop")), put(shopFile, fleet[shopFile]), replace("bootstrap/apps.yaml", "env: shop", "env: none"),
				put("apps/none/a.yaml", manifest("v1", "ConfigMap", "a")), replace("apps-chart/templates/shop.yaml", "resources-finalizer.argocd.argoproj.io", `{{ if ne .Values.env "none" }}resources-finalizer.argocd.argoproj.io{{ end }}`)),
			edits{
				replace("bootstrap/apps.yaml", "env: none", "stage: none"), put("apps-chart/values.yaml", "stage: lite"),
				func(r repository) {
					r["apps-chart/templates/shop.yaml"] = strings.ReplaceAll(r["apps-chart/templates/shop.yaml"], ".env", ".stage")
				},
			},
			"destructive; shop/web at-risk deleted-by-other-application",
		},
	})
}

func TestCascadesAndTracking(t *testing.T) {
	type edits = []edit
	crd := func(metadata string) edit {
		return put(crdFile, manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition, spec: {group: example.test, scope: Cluster, names: {kind: Database}}", metadata))
	}
	database := put("apps/shop/db.yaml", manifest("example.test/v1", "Database", "db"))
	const takesDatabase = "destructive; cart/databases destroyed pruned; shop/db destroyed crd-deleted"
	owning := inShopPolicy("syncOptions: [CreateNamespace=true], managedNamespaceMetadata: {annotations: {argocd.argoproj.io/tracking-id: 'shop:/Namespace:/shop'}}")
	const withNamespace = "cart/cart destroyed namespace-deleted; shop/web destroyed namespace-deleted; "
	hook := func(annotation string) edit {
		return put("apps/cart/hook.yaml", strings.Replace(fleet[dataFile], "a: b", annotation, 1))
	}
	store := func(name string) edits {
		return edits{
			put("apps/cart/store.yaml", manifest("external-secrets.io/v1", "ClusterSecretStore", name)),
			put("apps/shop/secret.yaml", manifest("external-secrets.io/v1", "ExternalSecret, spec: {secretStoreRef: {kind: ClusterSecretStore, name: "+name+"}}", "key")),
		}
	}
	checkFates(t, map[string]fateCase{
		"a CRD with a namespace":                          {edits{crd("databases, namespace: a"), database}, edits{remove(crdFile)}, takesDatabase},
		"a CRD with the instance label":                   {edits{crd("databases, labels: {app.kubernetes.io/instance: cart}"), database, release("2.14")}, edits{remove(crdFile)}, takesDatabase},
		"which annotations ignore":                        {edits{crd("databases, labels: {app.kubernetes.io/instance: cart}"), database}, edits{remove(crdFile)}, "safe; cart/databases kept never-tracked"},
		"a namespace on a cluster-scoped custom resource": {edits{crd("databases"), database}, edits{replace("apps/shop/db.yaml", "name: db", "name: db, namespace: a")}, "unchanged"},
		"a Namespace takes an Application, and that its workloads": {
			edits{
				put("argocd/team.yaml", manifest("v1", "Namespace", "team")), replace(shopFile, "name: shop,", "name: shop, namespace: team,"),
				withSettings("application.namespaces: team"),
			},
			edits{remove("argocd/team.yaml")},
			"destructive; shop destroyed has-finalizer; root/team destroyed pruned; shop/web destroyed application-deleted; shop/data destroyed application-deleted",
		},
		"an Application stops owning its Namespace": {
			edits{owning}, edits{put(shopFile, fleet[shopFile])}, "destructive; " + withNamespace + "shop/shop destroyed pruned; shop/data destroyed namespace-deleted",
		},
		"a managed Namespace leaves the source": {
			edits{inShopPolicy("managedNamespaceMetadata: {}"), put("apps/shop/n.yaml", manifest("v1", "Namespace", "shop"))},
			edits{remove("apps/shop/n.yaml")}, "safe; shop/shop kept namespace-managed",
		},
		"a new hook has the name of another Application's claim": {nil, edits{hook("helm.sh/hook: pre-install")}, "destructive; shop/data destroyed deleted-by-other-application"},
		"a new hook has the name of a Namespace in use": {
			edits{remove("argocd/cart.yaml"), put(dataFile, manifest("v1", "ConfigMap", "data")), remove(webFile)},
			edits{put("apps/shop/n.yaml", strings.Replace(manifest("v1", "Namespace", "shop"), "a: b", "helm.sh/hook: pre-install", 1))},
			"destructive; shop/shop destroyed becomes-hook; shop/data destroyed namespace-deleted",
		},
		"and is deleted only on failure": {nil, edits{hook("helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-failed")}, "safe"},
		"a hook with generateName": {
			edits{put("apps/shop/run.yaml", "{apiVersion: example.test/v1, kind: Run, metadata: {generateName: a-, annotations: {argocd.argoproj.io/hook: Sync}}}")},
			edits{annotate(webFile, "a: c")}, "safe",
		},
		"Skip is added":              {nil, edits{annotate(dataFile, "argocd.argoproj.io/hook: Skip")}, "safe; shop/data sync-skips"},
		"a skipped object leaves":    {edits{annotate(dataFile, "argocd.argoproj.io/hook: Skip")}, edits{remove(dataFile)}, "destructive; shop/data at-risk synced-before-skip"},
		"an option has inner spaces": {edits{syncOptions(dataFile, "Prune = false")}, edits{remove(dataFile)}, "destructive; shop/data destroyed pruned"},
		"an operation prunes": {
			edits{replace(shopFile, "{automated: {prune: true}}", "{}")}, edits{replace(shopFile, "spec:", "operation: {sync: {prune: true}}\nspec:"), remove(dataFile)},
			"destructive; shop/data destroyed pruned; ?pruning-starts",
		},
		"a deletion is approved": {
			edits{syncOptions(dataFile, "Prune=confirm")}, edits{annotate(shopFile, "argocd.argoproj.io/deletion-approved: '2099-01-01T00:00:00Z'"), remove(dataFile)},
			"destructive; shop/data destroyed pruned; ?deletion-approved",
		},
		"an old approval": {
			edits{syncOptions(dataFile, "Prune=confirm"), annotate(shopFile, "argocd.argoproj.io/deletion-approved: '2020-01-01T00:00:00Z'")},
			edits{remove(dataFile)}, "safe; shop/data kept waits-for-confirmation",
		},
		"an ApplicationSet is pruned as an orphan": {
			edits{remove(northFile), replace(rootFile, "true}}", "true}, syncOptions: [PrunePropagationPolicy=orphan]}")}, edits{remove(logsFile)},
			"safe; logs-east kept applicationset-not-pruned",
		},
		"a secret store is renamed with its users": {store("old"), store("new"), "safe; cart/old destroyed pruned"},
		"and without them":                         {store("old"), store("new")[:1], "destructive; cart/old destroyed pruned; !still-needed"},
	})
}

func TestWhatArgoCDDoesNotApply(t *testing.T) {
	type edits = []edit
	onlyEast := remove(northFile)
	ignoring := func(paths string) edit { return inLogsSpec("ignoreApplicationDifferences: [{" + paths + "}]") }
	withClaim := put("apps/logs/data.yaml", fleet[dataFile])
	toShop := replace(logsFile, "apps/logs", "apps/shop")
	listing := func(file, paths string) edit {
		return annotate(file, "argocd.argoproj.io/manifest-generate-paths: "+paths)
	}
	const unapplied = "incomplete; ?safeguard-not-applied"
	selector := func(value string) edit {
		return put(webFile, strings.Replace(fleet[webFile], "matchLabels", "matchExpressions: [{key: "+value+", operator: DoesNotExist}], matchLabels", 1))
	}
	checkFates(t, map[string]fateCase{
		"an ignored source":     {edits{onlyEast, ignoring("jsonPointers: [/spec/source]")}, edits{toShop}, "safe"},
		"by a jq path":          {edits{onlyEast, ignoring("jqPathExpressions: [.spec.source.path]")}, edits{toShop}, "safe"},
		"a jq path without end": {edits{onlyEast, ignoring("jqPathExpressions: ['def f: f; f']")}, edits{toShop}, "destructive; logs-east/agent destroyed pruned"},
		"a jq path that fills the memory": {
			edits{onlyEast, ignoring(`jqPathExpressions: ['.spec[reduce range(40) as $i ("x"; . + .)]']`)}, edits{toShop}, "destructive; logs-east/agent destroyed pruned",
		},
		"of another Application": {edits{onlyEast, ignoring("name: other, jsonPointers: [/spec/source]")}, edits{toShop}, "destructive; logs-east/agent destroyed pruned"},
		"an ignored sync policy": {
			edits{onlyEast, withClaim, ignoring("jsonPointers: [/spec/syncPolicy]"), replace(logsFile, "prune: true", "prune: false")},
			edits{remove("apps/logs/data.yaml")}, "incomplete; logs-east/data kept no-automated-pruning; ?field-ignored",
		},
		"one that the parent ignores": {
			edits{
				replace(rootFile, "  project:", "  ignoreDifferences: [{group: '*', kind: Application, jsonPointers: [/spec/syncPolicy/automated]}]\n  project:"),
				replace(shopFile, "{automated: {prune: true}}", "{}"),
			},
			edits{remove(dataFile)}, "incomplete; shop/data kept no-automated-pruning; ?field-ignored",
		},
		"an ignored immutable field": {
			edits{selector("b"), inShopSpec("ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/selector]}]")},
			edits{selector("c")}, "safe; shop/web difference-ignored",
		},
		"which another edit applies all the same": {
			edits{selector("b"), inShopSpec("ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/selector]}]")},
			edits{selector("c"), annotate(dataFile, "a: c")}, "broken; !immutable-field",
		},
		"an ignored safeguard": {
			edits{inShopSpec("ignoreDifferences: [{kind: PersistentVolumeClaim, jsonPointers: [/metadata/annotations]}]")},
			edits{syncOptions(dataFile, "Prune=false")}, "incomplete; ?safeguard-not-applied; shop/data difference-ignored",
		},
		"a safeguard outside manifest-generate-paths": {edits{listing(shopFile, "/other")}, edits{syncOptions(dataFile, "Prune=false")}, unapplied},
		"while the Application gets a label": {
			edits{listing(shopFile, "/other")}, edits{syncOptions(dataFile, "Prune=false"), replace(shopFile, "name: shop,", "name: shop, labels: {a: b},")}, unapplied,
		},
		"while the annotation gets its folder": {
			edits{listing(shopFile, "/other")}, edits{syncOptions(dataFile, "Prune=false"), replace(shopFile, "/other", "/other;.")}, "safe",
		},
		"a child's safeguard outside them": {edits{listing(rootFile, "/other")}, edits{replace(shopFile, finalizer, "")}, unapplied},
		"another edit outside them":        {edits{listing(shopFile, "/other")}, edits{annotate(dataFile, "a: c")}, "safe"},
		"an excluded kind leaves":          {edits{withSettings("resource.exclusions: '[{kinds: [PersistentVolumeClaim]}]'")}, edits{remove(dataFile)}, "safe; shop/data kept kind-excluded"},
		"on another cluster": {
			edits{withSettings(`resource.exclusions: '[{kinds: [PersistentVolumeClaim], clusters: ["*west*"]}]'`)}, edits{remove(dataFile)},
			"destructive; shop/data destroyed pruned",
		},
	})
}

func TestTheSettingsInTheTree(t *testing.T) {
	type edits = []edit
	const configFile, repositoryFile = "argocd/cm.yaml", "argocd/repository.yaml"
	config := func(data string) edit {
		return put(configFile, manifest("v1", "ConfigMap, data: {"+data+"}", "argocd-cm, labels: {app.kubernetes.io/part-of: argocd}"))
	}
	params := func(data string) edit {
		return put("argocd/params.yaml", manifest("v1", "ConfigMap, data: {"+data+"}", "argocd-cmd-params-cm"))
	}
	credentials := func(file, secretType, data string) edit {
		return put(file, manifest("v1", "Secret, stringData: {"+data+"}", secretType+", labels: {argocd.argoproj.io/secret-type: "+secretType+"}"))
	}
	private := credentials(repositoryFile, "repository", "url: https://git.test/fleet.git, password: secret-value")
	const excludesClaims, unrestricted = "resource.exclusions: '[{kinds: [PersistentVolumeClaim]}]'", "kustomize.buildOptions: --load-restrictor LoadRestrictionsNone"
	needsOption := put("apps/cart/kustomization.yaml", "resources: [cart.yaml, ../logs/agent.yaml]")
	guardedShop := inShopPolicy("syncOptions: [Prune=false]")
	image := func(version string) edit {
		const spec = "StatefulSet, spec: {template: {spec: {containers: [{image: 'example.test/argocd:%s'}]}}}"
		return put("argocd/controller.yaml", manifest("apps/v1", fmt.Sprintf(spec, version), "argocd-application-controller"))
	}
	checkFates(t, map[string]fateCase{
		"a harmless key":              {edits{config("")}, edits{config("url: https://argocd.test")}, "safe"},
		"a key without a row":         {edits{config("")}, edits{config("resource.prune.always: 'true'")}, "incomplete; ?not-modelled"},
		"another tracking method":     {edits{config("")}, edits{config("application.resourceTrackingMethod: label")}, "incomplete; ?not-modelled"},
		"an exclusion ends":           {edits{config(excludesClaims)}, edits{config("")}, "incomplete; ?exclusion-ends"},
		"an exclusion begins":         {edits{config("")}, edits{config(excludesClaims)}, "safe; shop/data kind-excluded"},
		"and may come too late":       {edits{config("")}, edits{config(excludesClaims), remove(dataFile)}, "destructive; shop/data at-risk syncs-before-update"},
		"a build option is dropped":   {edits{config(unrestricted), needsOption}, edits{config("")}, "broken; !source-render"},
		"and the roster still has it": {edits{config(unrestricted), needsOption, withSettings(unrestricted)}, edits{config("")}, "incomplete; ?stale-setting"},
		"the controller starts to delete": {
			edits{params("applicationsetcontroller.policy: create-update")}, edits{params("applicationsetcontroller.policy: sync")}, "incomplete; ?deletions-start",
		},
		"argocd-cm is deleted":            {edits{config("")}, edits{remove(configFile)}, "broken; root/argocd-cm destroyed pruned; !locked-out"},
		"argocd-cm loses its label":       {edits{config("")}, edits{replace(configFile, "part-of: argocd", "part-of: platform")}, "broken; !locked-out"},
		"the in-cluster address ends":     {edits{config("")}, edits{config("cluster.inClusterEnabled: 'false'")}, "broken; !locked-out"},
		"a repository Secret is deleted":  {edits{private}, edits{remove(repositoryFile)}, "broken; !locked-out"},
		"while a template covers its URL": {edits{private, credentials("argocd/b.yaml", "repo-creds", "url: https://git.test, password: other-value")}, edits{remove(repositoryFile)}, "safe"},
		"one without credentials":         {edits{credentials(repositoryFile, "repository", "url: https://git.test/fleet")}, edits{remove(repositoryFile)}, "safe"},
		"no release is known":             {edits{guardedShop}, edits{remove(dataFile)}, "incomplete; shop/data kept prune-disabled; ?release-unstated"},
		"the image says that it is new":   {edits{guardedShop, image("v3.4.3")}, edits{remove(dataFile)}, "safe; shop/data kept prune-disabled"},
		"the image says that it is old":   {edits{guardedShop, image("v3.3.0")}, edits{remove(dataFile)}, "destructive; shop/data destroyed pruned"},
	})
}

func TestAnEditOutsideTheClosedWorld(t *testing.T) {
	type edits = []edit
	const unknown = "incomplete; ?not-modelled"
	checkFates(t, map[string]fateCase{
		"a field":                         {nil, edits{inShopPolicy("pruneOrphans: true")}, unknown},
		"one that was there all along":    {edits{inShopPolicy("pruneOrphans: true")}, edits{annotate(shopFile, "a: c")}, "safe"},
		"one that has no effect":          {nil, edits{inShopSpec("revisionHistoryLimit: 3")}, "safe"},
		"one that the release lacks":      {edits{release("3.0")}, edits{replace(shopFile, "{prune", "{enabled: false, prune")}, unknown},
		"a sync option":                   {nil, edits{inShopPolicy("syncOptions: [PruneFirst=true]")}, unknown},
		"a mistyped one on a resource":    {nil, edits{syncOptions(dataFile, "Prune=False")}, unknown},
		"an annotation":                   {nil, edits{annotate(dataFile, "argocd.argoproj.io/recreate: always")}, unknown},
		"a field of a project":            {edits{put("argocd/team.yaml", teamProject)}, edits{replace("argocd/team.yaml", "spec: {", "spec: {adoptAll: true, ")}, unknown},
		"a new copy of a resource":        {nil, edits{put("apps/shop/x.yaml", strings.Replace(fleet[webFile], "a: b", "a: c", 1))}, "broken; !repeated-resource"},
		"an equal copy":                   {nil, edits{put("apps/shop/x.yaml", fleet[webFile])}, "unchanged"},
		"a new Application that is empty": {nil, edits{put("argocd/new.yaml", application("new", "apps/new", "east", "new")), put("apps/new/a.yaml", "")}, "safe"},
	})
}

// Each version of the Application renders the next, with a longer value.
func TestAHubThatNeverSettlesIsIncomplete(t *testing.T) {
	grows := application("root", `chart, helm: {valuesObject: {count: "{{ .Values.count }}{{ if .Values.old }}x{{ end }}", old: {{ .Values.old }}}}`, "in-cluster", "argocd")
	base := repository{
		rosterFile: fleet[rosterFile], "chart/Chart.yaml": emptyChart, "chart/templates/a.yaml": manifest("v1", "ConfigMap", "a"),
		rootFile: application("root", "chart, helm: {valuesObject: {count: x, old: true}}", "in-cluster", "argocd"),
	}
	head := base.with(put("chart/templates/root.yaml", grows), replace(rootFile, "old: true", "old: false"))
	if got := summary(planBetween(t, testutil.Workers(t), base, head)); got != "incomplete; ?too-many-versions" {
		t.Errorf("got %s", got)
	}
}
