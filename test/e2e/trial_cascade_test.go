package e2e

import (
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// cascadeScenarios delete Applications.
func cascadeScenarios() []scenario {
	const deleted = "destroyed application-deleted"
	finalized := application{finalizer: true}
	removeShop := testbed.Files{shopApplication: ""}
	eachApp := application{name: "{{ .app }}", path: "shop"}
	eachFolder := application{name: "{{ .app }}"}
	generates := func(template application, apps ...string) testbed.Files {
		return testbed.Files{"root/set.yaml": template.generatedBy("set", listOf(apps...))}
	}
	return []scenario{
		{"every kind, with the finalizer", shopWith(finalized, everyKind), []step{{
			files: removeShop, verdict: "destructive",
			fates: map[string]string{
				"Deployment web": deleted, "PersistentVolumeClaim data": deleted, "Widget custom": deleted,
				"Namespace TRIAL-other": deleted, "Widget prune-false": deleted, "Widget extraneous": deleted,
				"Widget pre-sync": deleted, "Widget pre-install": deleted,
				"Widget delete-false": "kept delete-disabled", "Widget helm-keep": "kept helm-keeps",
				"CustomResourceDefinition gadgets.TRIAL.test": "kept never-tracked",
			},
		}}},
		{"Delete=confirm holds the whole deletion", shopWith(finalized, web, manifest("Widget held", deleteConfirm)), []step{{
			files: removeShop, verdict: "safe", waits: true,
			fates: map[string]string{"Deployment web": "kept waits-for-confirmation", "Widget held": "kept waits-for-confirmation"},
		}}},
		{"Delete=confirm on what Helm keeps holds nothing", shopWith(finalized, web, manifest("Widget held", deleteConfirm, helmKeep)), []step{{
			files: removeShop, verdict: "destructive", lost: []string{"Deployment web"},
		}}},
		{"Delete=false on the Application", shopWith(application{finalizer: true, syncOptions: []string{"Delete=false"}}, web), []step{{
			files: removeShop, verdict: "safe", fates: map[string]string{"Deployment web": "kept delete-disabled"},
		}}},
		{
			"each child's finalizer decides",
			testbed.Files{
				"root/parent.yaml":     application{name: "parent", finalizer: true}.yaml(),
				"parent/children.yaml": manifests(application{name: "shop", finalizer: true}.yaml(), application{name: "cart"}.yaml()),
				shopResources:          web, "cart/cart.yaml": manifest("Deployment cart"),
			},
			[]step{{
				files: testbed.Files{"root/parent.yaml": ""}, verdict: "destructive",
				fates: map[string]string{"Deployment web": deleted, "Deployment cart": "kept orphaned"},
				lost:  []string{"Application TRIAL-shop", "Application TRIAL-cart"},
			}},
		},
		{
			"preserving resources does not stop delete hooks",
			merged(generates(eachFolder, "pre", "post"), testbed.Files{
				"pre/resources.yaml":  manifests(web, manifest("Job pre", "helm.sh/hook: pre-delete")),
				"post/resources.yaml": manifests(settings, manifest("Job post", "helm.sh/hook: post-delete")),
			}),
			[]step{{
				files: testbed.Files{"root/set.yaml": ""}, verdict: "destructive", waits: true, // the Jobs never finish
				fates: map[string]string{"Deployment web": "kept orphaned"},
				then: func(t *testing.T, tr *trial, p prediction) {
					appears("Job pre", "Job post")(t, tr, p)
					if count := strings.Count(toJSON(t, p.Applications), "delete-hook-runs"); count != 2 {
						t.Errorf("%d Applications are at risk from a hook, want 2", count)
					}
				},
			}},
		},
		{"a renamed Application adopts its workload", merged(generates(eachApp, "old"), shopBecomes(web, claim)), []step{{
			files: generates(eachApp, "new"), verdict: "safe",
			then: func(t *testing.T, tr *trial, _ prediction) {
				testbed.Await(t, tr.argoCD.Application(tr.id+"-new"), testbed.SyncedTo(tr.repo.Git(t, "rev-parse", "HEAD")))
			},
		}}},
		{
			"a renamed Helm release starts a second copy",
			merged(generates(eachApp, "old"), testbed.Files{
				"shop/Chart.yaml":           "{apiVersion: v2, name: shop, version: 1.0.0}",
				"shop/templates/claim.yaml": manifest("PersistentVolumeClaim {{ .Release.Name }}"),
			}),
			[]step{{
				files: generates(eachApp, "new"), verdict: "safe", fates: map[string]string{"PersistentVolumeClaim TRIAL-old": "kept orphaned"},
				then: func(t *testing.T, tr *trial, p prediction) {
					appears("PersistentVolumeClaim TRIAL-new")(t, tr, p)
					requireText(t, strings.Join(p.Notes, "\n"), "second copy")
				},
			}},
		},
	}
}
