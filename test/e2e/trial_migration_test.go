package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// Entries for the remote cluster, as the fields of a YAML map.
const (
	unmanagedFields = `purpose: prod, server: "REMOTE_SERVER", labels: {trial: TRIAL}`
	remoteFields    = unmanagedFields + `, tls: {ca: "REMOTE_CA"}`

	pluginCluster    = "name: TRIAL, " + remoteFields + ", auth: PLUGIN_LOGIN"
	storedCluster    = "name: TRIAL, " + remoteFields + ", store: {name: store}, auth: {token: {key: token}}"
	unmanagedCluster = "name: TRIAL, " + unmanagedFields + ", managed: false"
	clusterSecret    = "Secret cluster-TRIAL"
)

var (
	rosterApplication = application{
		name: "roster", path: "fleet", source: "plugin: {name: roster}", namespace: "argocd", automated: prunesAndHeals,
	}
	syncedRoster = testbed.Files{"root/roster.yaml": rosterApplication.yaml()}

	// onEachCluster has the finalizer, so that nothing survives by Roster's safer default.
	onEachCluster = application{name: "shop-{{ .name }}", path: "shop", server: "{{ .server }}", finalizer: true}
	shopEntry     = "{name: TRIAL-shop, select: {labels: {trial: TRIAL}}, " +
		"spec: {syncPolicy: {preserveResourcesOnDeletion: false}}, template: " + onEachCluster.template() + "}"
	preservingShopEntry = strings.Replace(shopEntry, "spec: {syncPolicy: {preserveResourcesOnDeletion: false}}, ", "", 1)
)

func rosterWith(cluster string, applicationSets ...string) testbed.Files {
	roster := rosterHeader + "purposes: [prod]\n"
	if cluster != "" {
		roster += "clusters: [{" + cluster + "}]\n"
	}
	if len(applicationSets) > 0 {
		roster += "applicationSets: [" + strings.Join(applicationSets, ", ") + "]\n"
	}
	return testbed.Files{rosterFile: roster}
}

// handwrittenSet is shopEntry as a manifest in the folder of the Application "old".
func handwrittenSet(finalizer bool, annotations ...string) testbed.Files {
	app := onEachCluster
	app.finalizer, app.annotations = finalizer, annotations
	return testbed.Files{"old/shop.yaml": app.generatedBy("shop", "{clusters: {selector: {matchLabels: {trial: TRIAL}}}}")}
}

var oldParent = testbed.Files{
	"root/old.yaml": application{name: "old", automated: prunesAndHeals}.yaml(), "old/settings.yaml": settings,
}

// migrationScenarios follow docs/migration.md, and take each shortcut that it warns of.
func migrationScenarios() []scenario {
	return slices.Concat(adoptionScenarios(), handoverScenarios(), recipeScenarios())
}

func adoptionScenarios() []scenario {
	handwritten := merged(syncedRoster, rosterWith(pluginCluster), oldParent, handwrittenSet(true), shopBecomes(web))
	removeFile := testbed.Files{"old/shop.yaml": ""}
	move := merged(rosterWith(pluginCluster, shopEntry), removeFile)
	atRisk, lost := map[string]string{"Deployment web": "at-risk application-may-be-deleted"}, []string{"Deployment web"}
	return []scenario{
		{"an ApplicationSet moves into the roster in one step", handwritten, []step{
			{files: move, verdict: "destructive", fates: atRisk, first: []string{"old"}, lost: lost},
		}},
		{"an ApplicationSet moves out of the roster in one step", merged(handwritten, move), []step{{
			files: merged(rosterWith(pluginCluster), handwrittenSet(true)), verdict: "destructive", fates: atRisk,
			first: []string{"roster"}, lost: lost,
		}}},
		{"an ApplicationSet moves under Prune=false", handwritten, []step{
			{files: handwrittenSet(true, pruneFalse), verdict: "safe", keepsOnHub: true},
			{files: move, verdict: "safe", first: []string{"old"}, keepsOnHub: true, then: allSynced},
			{files: rosterWith(pluginCluster, preservingShopEntry), verdict: "safe", keepsOnHub: true, then: allSynced},
		}},
		{"an ApplicationSet moves while it preserves resources", handwritten, []step{
			{files: handwrittenSet(false), verdict: "safe", keepsOnHub: true, then: finalizerIsGone},
			{
				files: merged(rosterWith(pluginCluster, preservingShopEntry), removeFile), verdict: "safe",
				first: []string{"old"}, lost: []string{"Application TRIAL-shop-TRIAL"}, then: appears("Application TRIAL-shop-TRIAL"),
			},
		}},
	}
}

func handoverScenarios() []scenario {
	fleetOf := func(cluster string) testbed.Files {
		return merged(syncedRoster, rosterWith(cluster, shopEntry), shopBecomes(web))
	}
	handOver := rosterWith(unmanagedCluster, shopEntry)
	inOneStep := []step{{
		files: handOver, verdict: "destructive", fates: map[string]string{"Deployment web": "at-risk application-may-be-deleted"},
		lost: []string{clusterSecret, "Application TRIAL-shop-TRIAL"},
	}}
	return []scenario{
		{"an ExternalSecret becomes unmanaged in one step", fleetOf(storedCluster), inOneStep},
		{"a Secret becomes unmanaged in one step", fleetOf(pluginCluster), inOneStep},
		{"an ExternalSecret is handed over", fleetOf(storedCluster), []step{
			{
				files: rosterWith(storedCluster+", "+orphan, shopEntry), verdict: "safe", keepsOnHub: true,
				then: func(t *testing.T, tr *trial, _ prediction) {
					testbed.Await(t, tr.hub.Ref(testbed.Secrets, testbed.Namespace, "cluster-"+tr.id), hasOwners(0))
				},
			},
			{files: handOver, verdict: "safe", keepsOnHub: true, then: func(t *testing.T, tr *trial, p prediction) {
				testbed.Eventually(t, tr.hub.Ref(testbed.ExternalSecrets, testbed.Namespace, "cluster-"+tr.id).Gone)
				allSynced(t, tr, p)
			}},
		}},
		{"a Secret is handed over", fleetOf(pluginCluster), []step{
			{files: rosterWith(pluginCluster+", syncOptions: [Prune=false]", shopEntry), verdict: "safe", keepsOnHub: true},
			{files: handOver, verdict: "safe", keepsOnHub: true, then: func(t *testing.T, tr *trial, p prediction) {
				tr.hub.Kubectl(t, "annotate", "secret", "cluster-"+tr.id, "--namespace=argocd", "argocd.argoproj.io/tracking-id-")
				allSynced(t, tr, p)
			}},
		}},
	}
}

// allSynced shows that no Application still wants to prune something.
func allSynced(t *testing.T, tr *trial, _ prediction) {
	synced := testbed.SyncedTo(tr.repo.Git(t, "rev-parse", "HEAD"))
	for _, app := range tr.applications(t) {
		testbed.Eventually(t, func() error { return synced(testbed.Refresh(t, tr.argoCD.Application(app.Name))) })
	}
}

func finalizerIsGone(t *testing.T, tr *trial, _ prediction) {
	testbed.Await(t, tr.argoCD.Application(tr.placeholders.Replace("TRIAL-shop-TRIAL")), func(app testbed.Application) error {
		if len(app.Finalizers) > 0 {
			return fmt.Errorf("it has the finalizers %v", app.Finalizers)
		}
		return nil
	})
}

// TestMigrationVerdicts puts each step of the procedures that TestMigration runs to `roster diff`, with the whole
// tree under roots. It needs no hub.
func TestMigrationVerdicts(t *testing.T) {
	registration := strings.NewReplacer("NAME", "TRIAL", "purpose: prod", "purpose: prod\n          trial: TRIAL").
		Replace(testdata(t, "handwritten.yaml"))
	guarded := replace(t, registration, "\nmetadata:\n", "\nmetadata:\n  annotations: {"+pruneFalse+"}\n")
	imported := testbed.Files{rosterFile: rosterHeader + testbed.RunRoster(t, "import", tempFile(t, strings.ReplaceAll(registration, "TRIAL", "east")))}
	clusters := application{name: "clusters", namespace: "argocd", automated: prunesAndHeals}
	switched := rosterApplication
	switched.name = clusters.name

	workloads := merged(oldParent, handwrittenSet(true), shopBecomes(web))
	handwritten := merged(workloads, testbed.Files{
		"root/clusters.yaml": clusters.yaml(), "clusters/east.yaml": registration, "clusters/other.yaml": manifest("ConfigMap other"),
	})
	removeRegistration := testbed.Files{"clusters/east.yaml": ""}
	inRoster := func(cluster string) testbed.Files { return merged(workloads, syncedRoster, rosterWith(cluster)) }
	passes := func(files testbed.Files) step { return step{files: files, verdict: "safe"} }
	fails := func(files testbed.Files) step { return step{files: files, verdict: "destructive"} }

	for _, s := range []scenario{
		{"in place", handwritten, []step{
			passes(imported), passes(testbed.Files{"root/clusters.yaml": switched.yaml()}),
			{files: testbed.Files{"clusters": ""}, verdict: "incomplete"}, // no root reaches those files any more
		}},
		{"from another Application", handwritten, []step{
			passes(imported), passes(testbed.Files{"clusters/east.yaml": guarded}), passes(removeRegistration), passes(syncedRoster),
		}},
		{"from another Application, unguarded", handwritten, []step{passes(imported), fails(removeRegistration)}},
		{"Secret to ExternalSecret", inRoster(pluginCluster), []step{
			passes(rosterWith(pluginCluster + ", syncOptions: [Prune=false]")), passes(rosterWith(storedCluster)),
		}},
		{"Secret to ExternalSecret, unguarded", inRoster(pluginCluster), []step{fails(rosterWith(storedCluster))}},
		{"ExternalSecret to Secret", inRoster(storedCluster), []step{
			passes(rosterWith(storedCluster + ", " + orphan)), passes(rosterWith(pluginCluster + ", syncOptions: [Replace=true]")),
			passes(rosterWith(pluginCluster)),
		}},
		{"ExternalSecret to Secret, unguarded", inRoster(storedCluster), []step{fails(rosterWith(pluginCluster))}},
		{"an ApplicationSet is copied into the roster, and its file is removed later", inRoster(pluginCluster), []step{
			passes(rosterWith(pluginCluster, shopEntry)), fails(testbed.Files{"old/shop.yaml": ""}),
		}},
	} {
		t.Run(s.name, func(t *testing.T) {
			h := history{id: "east", repo: testbed.NewRepository(t), placeholders: strings.NewReplacer(
				"TRIAL", "east", "REPO_URL", "https://git.example.test/fleet", "REMOTE_SERVER", "https://east.example.test",
				`, tls: {ca: "REMOTE_CA"}`, "", "PLUGIN_LOGIN", "{exec: {command: login}}",
			)}
			h.start(t)
			h.write(t, s.base)
			for _, next := range s.steps {
				h.repo.Commit(t, nil)
				h.requirePrediction(t, next)
			}
		})
	}
}
