package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// safePath is a change that would destroy workloads, and that the report finds a safe path for.
type safePath struct {
	name         string
	base, change testbed.Files
	// rebased is the change as the report asks for it after the first step, where that edits what the change does too.
	rebased    func(firstStep, change testbed.Files) testbed.Files
	first      []string // the Applications that see the second step before the others, which is the worse order
	keepsOnHub bool
}

// TestSafePaths merges the patch of --safeguard-patch on a real hub, and then the change. No workload may lose its UID.
// It also follows the advice for a retirement, after which the workloads must be gone.
func TestSafePaths(t *testing.T) {
	hub := startTrialHub(t)
	var all sync.WaitGroup
	for _, path := range safePaths() {
		all.Go(func() { hub.runTrial(t, path.name, func(t *testing.T, tr *trial) { tr.follow(t, path) }) })
	}
	all.Go(func() { hub.runScenarios(t, retirementScenarios()) })
	all.Wait()
	hub.finish(t)
}

func (tr *trial) follow(t *testing.T, path safePath) {
	tr.deploy(t, path.base)
	before := tr.inventory(t)
	tr.write(t, path.change)
	patch := filepath.Join(t.TempDir(), "first.patch")
	result := tr.repo.Roster(t, "diff", "fleet", "--base=HEAD", "--safeguard-patch", patch)
	if !strings.HasPrefix(result.Stdout, "Destructive.") || !strings.Contains(result.Stdout, "Safe path:") {
		t.Fatalf("%s\n%s", result.Stdout, result.Stderr)
	}
	tr.repo.Git(t, "add", "--all")
	tr.repo.Git(t, "reset", "--hard")

	firstStep := testbed.Files{}
	if !strings.Contains(result.Stderr, "was not written") {
		tr.repo.Git(t, "apply", patch)
		for name := range strings.SplitSeq(tr.repo.Git(t, "diff", "--name-only"), "\n") {
			content, err := os.ReadFile(filepath.Join(tr.repo.Dir, name))
			if err != nil {
				t.Fatal(err)
			}
			firstStep[name] = string(content)
		}
		tr.runStep(t, step{files: firstStep, verdict: "safe", keepsOnHub: true})
	}
	second := path.change
	if path.rebased != nil {
		second = path.rebased(firstStep, path.change)
	}
	tr.runStep(t, step{files: second, verdict: "safe", first: path.first, keepsOnHub: path.keepsOnHub})
	for _, key := range tr.inventory(t).lostSince(before) {
		if !key.isHubObject() {
			t.Errorf("%s lost its UID", key)
		}
	}
	for key := range tr.inventory(t) {
		if _, wasThere := before[key]; !wasThere && !key.isHubObject() {
			t.Errorf("%s is a second copy", key)
		}
	}
}

const shopFile = "old/shop.yaml"

// rebasedWith makes a textual edit to shopFile of the first step, and takes the other files from the change.
func rebasedWith(replacements ...string) func(_, _ testbed.Files) testbed.Files {
	return func(firstStep, change testbed.Files) testbed.Files {
		return merged(change, testbed.Files{shopFile: strings.NewReplacer(replacements...).Replace(firstStep[shopFile])})
	}
}

func safePaths() []safePath {
	const (
		onTrial   = "{clusters: {selector: {matchLabels: {trial: TRIAL}}}}"
		onTierOne = "{clusters: {selector: {matchLabels: {trial: TRIAL, tier: one}}}}"
	)
	shop := application{name: "shop", path: "shop", finalizer: true}
	store := application{name: "store", path: "shop", finalizer: true}
	plain := merged(oldParent, shopBecomes(web, claim), testbed.Files{shopFile: shop.yaml()})
	chart := testbed.Files{
		"shop/Chart.yaml":         "{apiVersion: v2, name: shop, version: 1.0.0}\n",
		"shop/templates/web.yaml": manifest("Deployment {{ .Release.Name }}-web"),
	}
	plainChart := merged(oldParent, chart, testbed.Files{shopFile: shop.yaml()})
	fleetOf := func(cluster, generator string, source testbed.Files) testbed.Files {
		return merged(syncedRoster, rosterWith(cluster), oldParent, source, testbed.Files{shopFile: onEachCluster.generatedBy("shop", generator)})
	}
	withTier := func(label string) string {
		return strings.Replace(pluginCluster, "labels: {", "labels: {"+label+", ", 1)
	}
	newParent := testbed.Files{"root/new.yaml": application{name: "new", namespace: "argocd", automated: prunesAndHeals}.yaml(), "new/other.yaml": manifest("ConfigMap other")}
	releaseNamed := func(name string) string {
		renamed := shop
		renamed.source = "helm: {releaseName: " + name + "}"
		return renamed.yaml()
	}
	replaced := func(files testbed.Files, old, replacement string) testbed.Files {
		return testbed.Files{shopFile: strings.ReplaceAll(files[shopFile], old, replacement)}
	}
	fleet, chartFleet := fleetOf(pluginCluster, onTrial, shopBecomes(web)), fleetOf(pluginCluster, onTrial, chart)
	tiered := fleetOf(withTier("tier: one"), onTierOne, shopBecomes(web))
	return []safePath{
		{name: "an Application is renamed", base: plain, change: testbed.Files{shopFile: store.yaml()}},
		{
			name: "an Application is renamed with its release", base: plainChart, change: testbed.Files{shopFile: store.yaml()},
			rebased: rebasedWith("-shop, namespace: argocd", "-store, namespace: argocd"),
		},
		{
			name: "a release is renamed", base: plainChart, change: testbed.Files{shopFile: releaseNamed("store")}, keepsOnHub: true,
			rebased: func(_, _ testbed.Files) testbed.Files { return testbed.Files{shopFile: releaseNamed("TRIAL-shop")} },
		},
		{
			name: "a name template changes", base: chartFleet, change: replaced(chartFleet, "shop-{{ .name }}", "store-{{ .name }}"),
			rebased: rebasedWith(`-shop-{{ .name }}", labels`, `-store-{{ .name }}", labels`),
		},
		{
			name: "a resource moves", first: []string{"shop"}, keepsOnHub: true,
			base:   merged(plain, testbed.Files{"root/cart.yaml": application{name: "cart"}.yaml(), cartResources: manifest("ConfigMap other")}),
			change: merged(shopBecomes(web), testbed.Files{cartResources: manifests(manifest("ConfigMap other"), claim)}),
		},
		{
			name: "an Application moves", base: merged(plain, newParent), first: []string{"old"}, keepsOnHub: true,
			change: testbed.Files{shopFile: "", "new/shop.yaml": shop.yaml()},
		},
		{
			name: "an Application becomes an ApplicationSet", base: plain, keepsOnHub: true,
			change: testbed.Files{shopFile: application{name: "{{ .app }}", path: "shop", finalizer: true}.generatedBy("shops", listOf("shop"))},
		},
		{
			name: "an Application becomes an ApplicationSet under another name", base: plain,
			change: testbed.Files{shopFile: application{name: "{{ .app }}", path: "shop", finalizer: true}.generatedBy("shops", listOf("store"))},
		},
		{
			name: "an ApplicationSet moves into the roster", base: fleet, first: []string{"old"}, keepsOnHub: true,
			change: merged(rosterWith(pluginCluster, shopEntry), testbed.Files{shopFile: ""}),
		},
		{
			name: "a cluster is renamed", base: chartFleet, first: []string{"roster"},
			change: rosterWith(strings.Replace(pluginCluster, "name: TRIAL,", "name: TRIAL-eu, secretName: cluster-TRIAL,", 1)),
		},
		{
			name: "a label's value is renamed", base: tiered, first: []string{"roster"}, keepsOnHub: true,
			change:  merged(rosterWith(withTier("tier: gold")), replaced(tiered, "tier: one", "tier: gold")),
			rebased: rebasedWith(),
		},
		{
			name: "a label's key is renamed", base: tiered, first: []string{"roster"},
			change:  merged(rosterWith(withTier("level: one")), replaced(tiered, "tier: one", "level: one")),
			rebased: rebasedWith("tier: one", "level: one"),
		},
		{name: "a Secret is handed over", base: fleet, change: rosterWith(unmanagedCluster), keepsOnHub: true},
		{
			name: "an ExternalSecret is handed over", base: fleetOf(storedCluster, onTrial, shopBecomes(web)),
			change: rosterWith(unmanagedCluster), keepsOnHub: true,
		},
	}
}

// retirementScenarios take the steps that the report gives for workloads that would be left running.
func retirementScenarios() []scenario {
	deleted := map[string]string{"Deployment web": "destroyed application-deleted"}
	preserving := merged(syncedRoster, rosterWith(pluginCluster, preservingShopEntry), shopBecomes(web))
	unselected := strings.Replace(pluginCluster, "labels: {trial: TRIAL}", "labels: {}", 1)
	withFinalizer := application{name: "shop", finalizer: true}.yaml()
	return []scenario{
		{"an Application is retired", merged(oldParent, shopBecomes(web), testbed.Files{"old/shop.yaml": application{name: "shop"}.yaml()}), []step{
			{files: testbed.Files{"old/shop.yaml": withFinalizer}, verdict: "safe", keepsOnHub: true},
			{files: testbed.Files{"old/shop.yaml": ""}, verdict: "destructive", fates: deleted},
		}},
		{"a cluster is retired", preserving, []step{
			{files: rosterWith(pluginCluster, shopEntry), verdict: "safe", keepsOnHub: true},
			{files: rosterWith(unselected, shopEntry), verdict: "destructive", fates: deleted},
		}},
	}
}
