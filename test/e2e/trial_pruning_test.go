package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const (
	shopApplication = "root/shop.yaml"
	shopResources   = "shop/resources.yaml"
)

var (
	web      = manifest("Deployment web")
	claim    = manifest("PersistentVolumeClaim data")
	settings = manifest("ConfigMap settings")

	// everyKind has one resource for each rule that holds whatever the others are.
	everyKind = manifests(
		web, claim, manifest("Widget custom"), manifest("Namespace TRIAL-other"),
		manifest("Widget prune-false", pruneFalse), manifest("Widget delete-false", deleteFalse),
		manifest("Widget helm-keep", helmKeep), manifest("CustomResourceDefinition gadgets.TRIAL.test"),
		manifest("Widget pre-sync", preSyncHook), manifest("Widget pre-install", preInstallHook),
		manifest("Widget extraneous", ignoreExtraneous),
	)
)

func syncsByHand(t *testing.T, tr *trial, _ prediction) {
	tr.argoCD.Application(tr.id+"-shop").Patch(t, `{"operation":{"sync":{"prune":true}}}`)
}

// shopWith is a fleet of one Application, named shop.
func shopWith(app application, resources ...string) testbed.Files {
	app.name = "shop"
	return testbed.Files{shopApplication: app.yaml(), shopResources: manifests(resources...), "shop/README.md": readme}
}

func shopBecomes(resources ...string) testbed.Files {
	return testbed.Files{shopResources: manifests(resources...)}
}

// pruningScenarios change what an Application's source holds.
func pruningScenarios() []scenario {
	return slices.Concat(leavingScenarios(), guardScenarios(), recreationScenarios())
}

func leavingScenarios() []scenario {
	return []scenario{
		{"every kind leaves the source", shopWith(application{}, everyKind, settings), []step{{
			files: shopBecomes(settings), verdict: "destructive",
			fates: map[string]string{
				"Deployment web": "destroyed pruned", "PersistentVolumeClaim data": "destroyed pruned",
				"Widget custom": "destroyed pruned", "Namespace TRIAL-other": "destroyed pruned",
				"Widget delete-false": "destroyed pruned", "Widget helm-keep": "destroyed pruned",
				"Widget extraneous": "destroyed pruned", "Widget prune-false": "kept prune-disabled",
				"Widget pre-sync": "kept hook-not-pruned", "Widget pre-install": "kept hook-not-pruned",
				"CustomResourceDefinition gadgets.TRIAL.test": "kept never-tracked",
			},
			then: syncsByHand, // the automated sync does not always prune what has IgnoreExtraneous
		}}},
		{"IgnoreExtraneous waits for the next sync", shopWith(application{}, manifest("Widget old", ignoreExtraneous), settings), []step{{
			files: shopBecomes(settings), verdict: "destructive", fates: map[string]string{"Widget old": "destroyed pruned"},
			then: func(t *testing.T, tr *trial, p prediction) {
				tr.pick(t, tr.inventory(t), []string{"Widget old"})
				syncsByHand(t, tr, p)
			},
		}}},
		{"the live annotation counts", shopWith(application{}, web, manifest("Widget old", pruneFalse), settings), []step{
			{files: shopBecomes(manifest("Deployment web", pruneFalse), manifest("Widget old"), settings), verdict: "safe"},
			{
				files: shopBecomes(settings), verdict: "destructive",
				fates: map[string]string{"Deployment web": "kept prune-disabled", "Widget old": "destroyed pruned"},
			},
		}},
		{"Prune=confirm holds the whole sync", shopWith(application{}, web, manifest("Widget held", pruneConfirm), settings), []step{{
			files: shopBecomes(settings, manifest("Widget added")), verdict: "safe", waits: true,
			fates: map[string]string{"Deployment web": "kept waits-for-confirmation", "Widget held": "kept waits-for-confirmation"},
			then: func(t *testing.T, tr *trial, _ prediction) {
				if tr.inventory(t).has("Widget added") {
					t.Error("the addition did not wait")
				}
			},
		}}},
		{
			"Prune=confirm does not hold a later wave",
			shopWith(application{}, manifest("Widget late", `argocd.argoproj.io/sync-wave: "1"`), manifest("Widget held", pruneConfirm), settings),
			[]step{{files: shopBecomes(settings), verdict: "destructive", waits: true, lost: []string{"Widget late"}}},
		},
		{"Prune=false on the Application", shopWith(application{syncOptions: []string{"Prune=false"}}, web, settings), []step{{
			files: shopBecomes(settings), verdict: "safe", fates: map[string]string{"Deployment web": "kept prune-disabled"},
		}}},
		{"Prune=confirm on the Application", shopWith(application{syncOptions: []string{"Prune=confirm"}}, web, settings), []step{{
			files: shopBecomes(settings), verdict: "safe", waits: true,
			fates: map[string]string{"Deployment web": "kept waits-for-confirmation"},
		}}},
	}
}

func guardScenarios() []scenario {
	refused := map[string]string{"Deployment web": "kept empty-source-refused"}
	return []scenario{
		{"an empty source is refused", shopWith(application{}, web), []step{{files: shopBecomes(), verdict: "broken", fates: refused}}},
		{"a source with only a hook is refused", shopWith(application{}, web, manifest("ConfigMap hook", preSyncHook)), []step{{
			files: shopBecomes(manifest("ConfigMap hook", preSyncHook)), verdict: "safe", fates: refused,
		}}},
		{"allowEmpty", shopWith(application{automated: prunesToEmpty}, web), []step{{
			files: shopBecomes(), verdict: "destructive", fates: map[string]string{"Deployment web": "destroyed pruned"},
		}}},
		{"a missing path", shopWith(application{automated: prunesToEmpty}, web), []step{{
			files: testbed.Files{"shop": ""}, verdict: "broken", then: refuses("source-render", "path does not exist"),
		}}},
		{"automation is disabled", shopWith(application{}, web, settings), []step{
			{files: shopWith(application{automated: disabled}, web, settings), verdict: "safe"},
			{files: shopBecomes(settings), verdict: "safe", fates: map[string]string{"Deployment web": "kept no-automated-pruning"}},
		}},
		{"pruning ends in the same commit", shopWith(application{}, web, settings), []step{{
			files: shopWith(application{automated: neverPrunes}, settings), verdict: "destructive",
			fates: map[string]string{"Deployment web": "at-risk syncs-before-update"},
			first: []string{"shop"}, lost: []string{"Deployment web"},
		}}},
		{"a new namespace without pruning", shopWith(application{automated: neverPrunes}, web), []step{{
			files: shopWith(application{automated: neverPrunes, namespace: "TRIAL-other"}, web), verdict: "safe",
			fates: map[string]string{"Deployment web": "kept no-automated-pruning"}, then: createsAsPredicted,
		}}},
		{"a new namespace with pruning", shopWith(application{}, web), []step{{
			files: shopWith(application{namespace: "TRIAL-other"}, web), verdict: "destructive",
			fates: map[string]string{"Deployment web": "destroyed pruned"},
		}}},
	}
}

func recreationScenarios() []scenario {
	inAPI := func(apiVersion, resource string) string {
		return strings.Replace(manifest(resource), "example.test/v1", apiVersion, 1)
	}
	unchanged := manifest("Widget unchanged", forceReplace)
	hook := manifest("Widget hook", preSyncHook)
	return []scenario{
		{
			"a new version, group or kind",
			shopWith(application{}, web, manifest("Widget version"), manifest("Widget group")),
			[]step{{
				files:   shopBecomes(manifest("StatefulSet web"), inAPI("example.test/v2", "Widget version"), inAPI("other.test/v1", "Widget group")),
				verdict: "destructive", fates: map[string]string{"Deployment web": "destroyed pruned", "Widget group": "destroyed pruned"},
			}},
		},
		{"Force and Replace", shopWith(application{}, web, unchanged), []step{{
			files: shopBecomes(manifest("Deployment web", forceReplace), unchanged), verdict: "destructive",
			fates: map[string]string{"Deployment web": "destroyed force-replaced", "Widget unchanged": "at-risk force-replaced"},
			lost:  []string{"Widget unchanged"},
		}}},
		{"Force and Replace end", shopWith(application{}, unchanged), []step{{
			files: shopBecomes(manifest("Widget unchanged", edited)), verdict: "destructive", lost: []string{"Widget unchanged"},
		}}},
		{"Force on the Application is ignored", shopWith(application{syncOptions: []string{"Force=true", "Replace=true"}}, manifest("Widget one")), []step{{
			files: shopBecomes(manifest("Widget one", edited)), verdict: "safe",
		}}},
		{"every sync creates a hook again", shopWith(application{}, hook, settings), []step{{
			files: shopBecomes(hook, manifest("ConfigMap settings", edited)), verdict: "destructive", lost: []string{"Widget hook"},
		}}},
		{"a resource becomes a hook", shopWith(application{}, manifest("Widget hook"), settings), []step{{
			files: shopBecomes(hook, settings), verdict: "destructive", fates: map[string]string{"Widget hook": "destroyed becomes-hook"},
		}}},
		{"a resource becomes a delete hook", shopWith(application{}, manifest("Widget hook"), settings), []step{{
			files:   shopBecomes(manifest("Widget hook", "argocd.argoproj.io/hook: PostDelete"), settings),
			verdict: "destructive", lost: []string{"Widget hook"},
		}}},
	}
}
