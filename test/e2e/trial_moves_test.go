package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const cartResources = "cart/resources.yaml"

// moveScenarios move something from one holder to another. Those that adopt Roster are in migrationScenarios.
func moveScenarios() []scenario {
	return slices.Concat(resourceMoves(), applicationMoves(), clusterMoves())
}

func resourceMoves() []scenario {
	other := manifest("ConfigMap other")
	cartWith := func(automated string, resources ...string) testbed.Files {
		cart := application{name: "cart", automated: automated}
		return testbed.Files{"root/cart.yaml": cart.yaml(), cartResources: manifests(resources...)}
	}
	return []scenario{
		{
			"a file moves to another Application",
			merged(shopWith(application{automated: prunesAndHeals}, web, settings), cartWith(prunesAndHeals, other)),
			[]step{{
				files: testbed.Files{shopResources: settings, cartResources: manifests(other, web)}, verdict: "destructive",
				fates: map[string]string{"Deployment web": "at-risk held-by-other-application"},
				first: []string{"shop"}, lost: []string{"Deployment web"}, then: appears("Deployment web"),
			}},
		},
		{
			"a Namespace takes another Application's resources along",
			shopWith(application{}, manifest("Namespace TRIAL"), settings),
			// If both Applications create the Namespace at once, shop may end up not tracking it.
			[]step{{files: cartWith(prunes, manifest("StatefulSet database")), verdict: "safe", then: createsAsPredicted}, {
				files: shopBecomes(settings), verdict: "destructive",
				fates: map[string]string{"Namespace TRIAL": "destroyed pruned", "StatefulSet database": "destroyed namespace-deleted"},
			}},
		},
		{
			"Prune=confirm stops holding the sync when another Application adopts its resource",
			merged(shopWith(application{}, web, manifest("Widget held", pruneConfirm), settings), cartWith(prunes, other)),
			[]step{{
				files: testbed.Files{shopResources: settings, cartResources: manifests(other, manifest("Widget held", pruneConfirm))}, verdict: "destructive",
				fates: map[string]string{"Deployment web": "destroyed pruned"}, first: []string{"cart"},
			}},
		},
		{
			"Delete=confirm stops holding the deletion when another Application adopts its resource",
			merged(shopWith(application{finalizer: true}, web, manifest("Widget held", deleteConfirm)), cartWith(prunes, other)),
			[]step{{
				files: testbed.Files{shopApplication: "", cartResources: manifests(other, manifest("Widget held", deleteConfirm))}, verdict: "destructive",
				fates: map[string]string{"Deployment web": "destroyed application-deleted"}, first: []string{"cart"},
			}},
		},
		{"one of two holders is deleted", merged(cartWith(prunes, web), shopBecomes(web)), []step{
			// An Application deletes only what it applied last. Self-healing makes sure that this one did.
			{
				files:   shopWith(application{finalizer: true, automated: prunesAndHeals}, web),
				verdict: "broken", then: appliedLast("shop", "deployment/web", "TRIAL"), // the two share a resource
			},
			{
				files: testbed.Files{shopApplication: ""}, verdict: "destructive",
				fates: map[string]string{"Deployment web": "destroyed deleted-by-other-application"}, then: appears("Deployment web"),
			},
		}},
	}
}

// appliedLast waits until an object's tracking annotation names the holder, which heals itself.
func appliedLast(holder, object, namespace string) func(*testing.T, *trial, prediction) {
	return func(t *testing.T, tr *trial, _ prediction) {
		testbed.Eventually(t, func() error {
			tr.refresh(t, tr.id+"-"+holder)
			tr.awaitIdle(t, false)
			annotations := tr.hub.Kubectl(t, "get", tr.placeholders.Replace(object),
				"--namespace="+tr.placeholders.Replace(namespace), "--output=jsonpath={.metadata.annotations}")
			if !strings.Contains(annotations, `tracking-id":"`+tr.id+"-"+holder+":") {
				return fmt.Errorf("%s has the annotations %s", object, annotations)
			}
			return nil
		})
	}
}

func applicationMoves() []scenario {
	shop := application{name: "shop", finalizer: true}
	parents := testbed.Files{
		"root/old.yaml": application{name: "old"}.yaml(), "old/settings.yaml": settings, "old/shop.yaml": shop.yaml(),
		"root/new.yaml": application{name: "new"}.yaml(), "new/settings.yaml": manifest("ConfigMap other"),
		shopResources: web,
	}
	lost := []string{"Deployment web"}
	return []scenario{
		{"an ApplicationSet replaces a plain Application", parents, []step{{
			files:   testbed.Files{"old/shop.yaml": "", "new/shop.yaml": shop.generatedBy("set", listOf("shop"))},
			verdict: "destructive", fates: map[string]string{"Deployment web": "at-risk application-may-be-deleted"},
			first: []string{"old"}, lost: lost,
		}}},
		{"an Application is copied to a second parent, which drops it again", parents, []step{
			{files: testbed.Files{"root/second.yaml": application{name: "second", automated: prunesAndHeals}.yaml(), "second/all.yaml": manifests(
				manifest("ConfigMap second"), shop.yaml(),
			)}, verdict: "broken", then: appliedLast("second", "application/TRIAL-shop", "argocd")},
			{
				files: testbed.Files{"second/all.yaml": manifest("ConfigMap second")}, verdict: "destructive",
				first: []string{"second"}, lost: lost,
			},
		}},
	}
}

func clusterMoves() []scenario {
	fleet := merged(syncedRoster, rosterWith(pluginCluster, shopEntry), shopBecomes(web))
	return []scenario{
		{"a new server", merged(syncedRoster, rosterWith(pluginCluster), shopWith(application{}, web)), []step{{
			files: shopWith(application{server: "REMOTE_SERVER"}, web), verdict: "safe",
			fates: map[string]string{"Deployment web": "kept left-on-old-cluster"}, then: createsAsPredicted,
		}}},
		{"an entry is removed", fleet, []step{{
			files: rosterWith("", shopEntry), verdict: "safe", fates: map[string]string{"Deployment web": "kept cluster-unregistered"},
		}}},
		// TestFates forces both orders of this one. That stops controllers, which the other trials need.
		{"a cluster is renamed", fleet, []step{{
			files: rosterWith("name: TRIAL-renamed, "+remoteFields+", auth: PLUGIN_LOGIN", shopEntry), verdict: "destructive",
			fates: map[string]string{"Deployment web": "at-risk application-may-be-deleted"},
		}}},
	}
}
