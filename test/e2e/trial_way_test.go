package e2e

import (
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// onTheWayScenarios destroy something only in a state between the base and the head, and force that state.
func onTheWayScenarios() []scenario {
	lost := []string{"PersistentVolumeClaim data"}
	syncsFirst := map[string]string{lost[0]: "at-risk syncs-before-update"}
	below := func(child application) testbed.Files {
		return merged(oldParent, testbed.Files{"old/shop.yaml": child.yaml()})
	}
	shop := merged(below(application{name: "shop"}), shopBecomes(web, claim))
	withCluster := merged(syncedRoster, rosterWith(pluginCluster))
	withNamespaceByDefault := testbed.Files{"shop/dev/all.yaml": manifests(claim, manifest("Namespace TRIAL"))}
	return []scenario{
		{"an Application is split", shop, []step{{
			files: merged(shopBecomes(web), testbed.Files{
				"old/shop.yaml":  manifests(application{name: "front", path: "shop"}.yaml(), application{name: "storage"}.yaml()),
				"storage/a.yaml": claim,
			}),
			verdict: "destructive", fates: syncsFirst, first: []string{"shop"}, lost: lost,
		}}},
		{"an Application moves to another cluster and loses a claim", merged(withCluster, shop), []step{{
			files:   merged(shopBecomes(web), below(application{name: "shop", server: "REMOTE_SERVER"})),
			verdict: "destructive", fates: syncsFirst, first: []string{"shop"}, lost: lost,
		}}},
		{
			"a safeguard ends and its Application is deleted",
			merged(below(application{name: "shop", finalizer: true}), shopBecomes(web, manifest(lost[0], deleteFalse))),
			[]step{{
				files: merged(shopBecomes(web, claim), testbed.Files{"old/shop.yaml": ""}), verdict: "destructive",
				fates: map[string]string{lost[0]: "at-risk application-may-be-deleted"}, first: []string{"shop", "old"}, lost: lost,
			}},
		},
		{"a value is renamed in an app-of-apps and in its Application", appOfApps("env"), []step{{
			files: changedFiles(appOfApps("env"), appOfApps("stage")), verdict: "destructive", fates: syncsFirst,
			first: []string{"apps", "shop"}, lost: lost,
		}}},
		{"an Application prunes a Namespace that it has only on the way", merged(appOfApps("env"), withNamespaceByDefault), []step{{
			files: changedFiles(appOfApps("env"), appOfApps("stage")), verdict: "destructive",
			fates: map[string]string{lost[0]: "at-risk namespace-deleted"},
			first: []string{"apps", "shop"}, lost: []string{"Deployment web"}, later: lost,
		}}},
		{"an ApplicationSet adopts an Application on the way", adoptingChart("app"), []step{{
			files: changedFiles(adoptingChart("app"), adoptingChart("name")), verdict: "destructive",
			fates: map[string]string{lost[0]: "at-risk application-may-be-deleted"},
			first: []string{"apps"}, lost: []string{"Deployment web"}, later: lost,
		}}},
	}
}

// appOfApps is a chart whose value picks the folder of its child. The default folder has no claim.
func appOfApps(key string) testbed.Files {
	return testbed.Files{
		"root/apps.yaml":           application{name: "apps", source: "helm: {valuesObject: {" + key + ": prod}}"}.yaml(),
		"apps/Chart.yaml":          "{apiVersion: v2, name: apps, version: 1.0.0}\n",
		"apps/values.yaml":         key + ": dev\n",
		"apps/templates/shop.yaml": application{name: "shop", path: "shop/{{ .Values." + key + " }}"}.yaml(),
		"shop/prod/all.yaml":       manifests(web, claim),
		"shop/dev/all.yaml":        web,
	}
}

// adoptingChart has an ApplicationSet whose value names its Application. The default names a plain Application.
func adoptingChart(key string) testbed.Files {
	generated := application{name: "{{ .Values." + key + " }}", finalizer: true}
	return testbed.Files{
		"root/apps.yaml":          application{name: "apps", source: "helm: {valuesObject: {" + key + ": front}}"}.yaml(),
		"root/shop.yaml":          application{name: "shop"}.yaml(),
		"apps/Chart.yaml":         "{apiVersion: v2, name: apps, version: 1.0.0}\n",
		"apps/values.yaml":        key + ": shop\n",
		"apps/templates/set.yaml": generated.generatedBy("set", listOf("one")),
		"front/all.yaml":          web,
		"shop/all.yaml":           claim,
	}
}

// lacksSafeguard is a step's check that the live claim has not been given Prune=false.
func lacksSafeguard(t *testing.T, tr *trial, _ prediction) {
	annotations := tr.hub.Kubectl(t, "get", "pvc", "data", "--namespace="+tr.id, "--output=jsonpath={.metadata.annotations}")
	if strings.Contains(annotations, "Prune=false") {
		t.Errorf("Argo CD has applied the safeguard: %s", annotations)
	}
}

// trackingScenarios are about which objects Argo CD takes for an Application's own, and what it does with them.
func trackingScenarios() []scenario {
	one := func(name string, base, change testbed.Files, verdict string, fates map[string]string) scenario {
		return scenario{name, base, []step{{files: change, verdict: verdict, fates: fates}}}
	}
	const data, gadgets = "PersistentVolumeClaim data", "CustomResourceDefinition gadgets.TRIAL.test"
	namespacedCRD := strings.Replace(manifest(gadgets), "labels:", "namespace: TRIAL, labels:", 1)
	labelling := application{policy: "managedNamespaceMetadata: {labels: {team: shop}}"}
	owning := application{policy: `managedNamespaceMetadata: {annotations: {argocd.argoproj.io/tracking-id: "TRIAL-shop:/Namespace:/TRIAL"}}`}
	manual := application{name: "shop", automated: neverPrunes}
	orphaning := application{name: "old", syncOptions: []string{"PrunePropagationPolicy=orphan"}}
	generated := application{name: "shop", finalizer: true}.generatedBy("set", listOf("shop"))
	cached := application{annotations: []string{"argocd.argoproj.io/manifest-generate-paths: /elsewhere"}}
	return []scenario{
		{"a safeguard is outside manifest-generate-paths", shopWith(cached, claim), []step{{
			files: shopBecomes(manifest(data, pruneFalse)), verdict: "incomplete", then: lacksSafeguard,
		}}},
		one("a CRD with a namespace leaves", shopWith(application{}, namespacedCRD, settings), shopBecomes(settings),
			"destructive", map[string]string{gadgets: "destroyed pruned"}),
		one("a new hook names the Namespace", shopWith(application{}, claim, settings),
			shopBecomes(claim, manifest("ConfigMap settings", edited), manifest("Namespace TRIAL", preInstallHook)),
			"destructive", map[string]string{data: "destroyed namespace-deleted"}),
		{"an object gets the hook Skip, and leaves", shopWith(application{}, claim, settings), []step{
			{files: shopBecomes(manifest(data, skipHook), manifest("ConfigMap settings", edited)), verdict: "safe"},
			{
				files: shopBecomes(settings), verdict: "destructive",
				fates: map[string]string{data: "at-risk synced-before-skip"}, lost: []string{data},
			},
		}},
		one("an option ends in a space", shopWith(application{}, manifest(data, `argocd.argoproj.io/sync-options: "Prune=false "`), settings),
			shopBecomes(settings), "safe", map[string]string{data: "kept prune-disabled"}),
		one("a managed Namespace leaves", shopWith(labelling, manifest("Namespace TRIAL"), claim), shopBecomes(claim),
			"safe", map[string]string{"Namespace TRIAL": "kept namespace-managed"}),
		one("an Application stops owning its Namespace", shopWith(owning, claim), shopWith(application{}, claim, settings),
			"destructive", map[string]string{data: "destroyed namespace-deleted"}),
		one("an operation prunes", shopWith(manual, claim, settings),
			merged(shopBecomes(settings), testbed.Files{shopApplication: manual.yaml() + "operation: {sync: {prune: true}}\n"}),
			"destructive", map[string]string{data: "destroyed pruned"}),
		one("an ApplicationSet is pruned as an orphan",
			testbed.Files{"root/old.yaml": orphaning.yaml(), "old/settings.yaml": settings, "old/set.yaml": generated, shopResources: claim},
			testbed.Files{"old/set.yaml": ""}, "safe", nil),
	}
}
