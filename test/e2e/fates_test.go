package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// fate is what `roster diff` says of an Application.
type fate struct {
	Change, Workloads string
	Stays             bool // the Application itself does, though no set makes it
}

var (
	destroyed     = fate{Change: "delete", Workloads: "destroyed"}
	kept          = fate{Change: "delete", Workloads: "kept"}
	stays         = fate{Change: "delete", Workloads: "kept", Stays: true}
	deletedAtRisk = fate{Change: "delete", Workloads: "at-risk"}
	updatedAtRisk = fate{Change: "update", Workloads: "at-risk"}
	created       = fate{Change: "create"}
)

// TestFates predicts each change with `roster diff`, merges it, and holds the hub to the prediction.
// An at-risk change is merged once in each order, and must lose its workload in one and keep it in another.
// The scenarios touch different Applications, so none is undone, and each can run alone.
func TestFates(t *testing.T) {
	f := startFates(t)
	scenarios := []struct {
		name  string
		edit  edit
		want  map[string]fate
		order order // for an at-risk change
	}{
		{"a cluster stops matching", dropLine("plain: e"), map[string]fate{"plain-east": destroyed}, order{}},
		{"preserveResourcesOnDeletion", dropLine("preserved: f"), map[string]fate{"preserved-east": kept}, order{}},
		{"a finalizer in the template beats it", dropLine("finalized: g"), map[string]fate{"finalized-east": destroyed}, order{}},
		{"applicationsSync without delete", dropLine("frozen: h"), map[string]fate{"frozen-east": stays}, order{}},
		{"a set is removed", dropLine("name: retired"), map[string]fate{"retired-east": destroyed}, order{}},
		{"a set that preserves is removed", dropLine("name: archived"), map[string]fate{"archived-east": kept}, order{}},
		{
			"a set that never deletes is removed, and the garbage collector is first", dropLine("name: thawed"),
			map[string]fate{"thawed-east": deletedAtRisk}, f.garbageCollectorFirst("thawed-east"),
		},
		{
			"a set that never deletes is removed, and its controller is first", dropLine("name: disowned"),
			map[string]fate{"disowned-east": deletedAtRisk}, f.disownedFirst("disowned", "disowned-east"),
		},
		{"an entry is removed", dropLine("name: gone"), map[string]fate{"plain-gone": kept}, order{}},
		{"the in-cluster entry is removed", dropLine("name: hub"), map[string]fate{"plain-hub": destroyed}, order{}},
		{
			"a cluster is renamed, and the new name is first", change("name: old", "name: new"),
			map[string]fate{"plain-old": deletedAtRisk, "plain-new": created}, f.newNameFirst("old", "new"),
		},
		{
			"a cluster is renamed, and the deletion is first", change("name: former", "name: latter"),
			map[string]fate{"plain-former": deletedAtRisk, "plain-latter": created}, f.unregisteredFirst("plain-former"),
		},
		{
			"a Secret is renamed between two reconciliations", renameSecret("moved"),
			map[string]fate{"plain-moved": updatedAtRisk}, f.allAtOnce("plain-moved", "renamed-moved"),
		},
		{
			"a Secret is renamed, and the deletion is first", renameSecret("lapsed"),
			map[string]fate{"plain-lapsed": updatedAtRisk}, f.unregisteredFirst("plain-lapsed"),
		},
		{
			"a Secret is renamed, and arrives during a reconciliation", renameSecret("overtaken"),
			map[string]fate{"plain-overtaken": updatedAtRisk}, f.secretDuringReconcile("overtaken", "renamed-overtaken"),
		},
		{
			"a label and its selector change, and the selector is first", relabel("raced: i", "raced: j"),
			map[string]fate{"raced-east": updatedAtRisk}, f.selectorFirst("raced-east"),
		},
		{
			"a label and its selector change between two reconciliations", relabel("settled: p", "settled: q"),
			map[string]fate{"settled-east": updatedAtRisk}, f.allAtOnce("settled-east", "cluster-east"),
		},
		{
			"a set that is not pruned still deletes", both(dropLine("name: pinned"), dropLine("pinned: k")),
			map[string]fate{"pinned-east": destroyed}, order{},
		},
	}
	for _, scenario := range scenarios {
		passed := t.Run(scenario.name, func(t *testing.T) {
			f.roster = scenario.edit(t, f.roster)
			verdict := f.requirePrediction(t, scenario.want)
			f.merge(t, verdict, scenario.want, scenario.order)
		})
		if !passed {
			return // the fleet is in no known state
		}
	}
	if len(f.record.Steps) == 1+len(scenarios) { // -run may have left some out
		f.record.save(t, t.Name())
	}
}

// edit changes the text of a roster.
type edit func(t *testing.T, roster string) string

func change(old, replacement string) edit {
	return func(t *testing.T, roster string) string { return replace(t, roster, old, replacement) }
}

func both(first, second edit) edit {
	return func(t *testing.T, roster string) string { return second(t, first(t, roster)) }
}

func renameSecret(cluster string) edit {
	return change("name: "+cluster, "name: "+cluster+", secretName: renamed-"+cluster)
}

// relabel changes one of east's labels, and the selector that matches it.
func relabel(old, replacement string) edit {
	return both(change(old+"\n", replacement+"\n"), change("{"+old+"}", "{"+replacement+"}"))
}

// dropLine removes the first line that holds the text.
func dropLine(text string) edit {
	return func(t *testing.T, roster string) string {
		lines := strings.SplitAfter(roster, "\n")
		i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) })
		if i < 0 {
			t.Fatalf("%q is missing from: %s", text, roster)
		}
		return strings.Join(slices.Delete(lines, i, i+1), "")
	}
}

// fates is a fleet that syncs testdata/fates.yaml.
type fates struct {
	fleet
	running map[string]testbed.Ref // each Application's workload
	record  *record
}

func startFates(t *testing.T) *fates {
	t.Helper()
	f := &fates{fleet: fleet{
		vault: testbed.StartVault(t), remote: testbed.StartCluster(t, "remote"),
		repo: testbed.NewRepository(t), workloads: testbed.NewRepository(t),
	}}
	f.hub = testbed.StartHub(t, "hub", f.vault)
	f.vault.Put(t, "remote", map[string]string{"token": f.remote.AdminToken(t, "argocd"), "ca": string(f.remote.CA)})
	f.workloads.Commit(t, testbed.Files{"shop/deployment.yaml": testdata(t, "deployment.yaml")})
	f.roster = strings.NewReplacer("EAST_SERVER", f.remote.URL, "WORKLOADS_URL", f.workloads.URL).Replace(testdata(t, "fates.yaml"))
	for strings.Contains(f.roster, `"ALIAS"`) {
		f.roster = replace(t, f.roster, `"ALIAS"`, strconv.Quote(f.remote.Alias(t)))
	}
	f.repo.Commit(t, testbed.Files{"roster.yaml": f.roster})
	f.record = newRecord(t, f.repo, ".", f.workloads.URL, "https://git.example.test/workloads")
	f.app = f.hub.ArgoCD.ApplyRoster(t, "roster", f.repo)
	f.awaitSynced(t)

	f.running = map[string]testbed.Ref{
		"plain-hub": f.hub.Cluster.Ref(testbed.Deployments, "plain-hub", "shop"),
		"plain-old": f.workload("plain-renamed"),
	}
	for _, name := range []string{
		"plain-gone", "plain-former", "plain-moved", "plain-lapsed", "plain-overtaken", "plain-steady", "plain-east",
		"preserved-east", "finalized-east", "frozen-east", "raced-east", "settled-east", "pinned-east",
		"retired-east", "archived-east", "thawed-east", "disowned-east",
	} {
		f.running[name] = f.workload(name)
	}
	for name := range f.running {
		f.awaitDeployed(t, name)
	}
	return f
}

func (f *fates) awaitDeployed(t *testing.T, name string) {
	t.Helper()
	testbed.Await(t, f.hub.ArgoCD.Application(name), testbed.SyncedTo(f.workloads.Git(t, "rev-parse", "HEAD")))
}

// requirePrediction asks about the roster while it is still uncommitted.
func (f *fates) requirePrediction(t *testing.T, want map[string]fate) (verdict string) {
	t.Helper()
	f.repo.Write(t, testbed.Files{"roster.yaml": f.roster})
	result := f.repo.Roster(t, "diff", "--base=HEAD", "--format=json", "--fail-on=at-risk")
	var report struct {
		Verdict      string
		Applications []struct {
			Name string
			fate
		}
	}
	fromJSON(t, result.Stdout, &report)
	got, wantStatus := map[string]fate{}, 0
	for _, app := range report.Applications {
		got[app.Name] = app.fate
		if app.Workloads == "destroyed" || app.Workloads == "at-risk" {
			wantStatus = 1
		}
	}
	if !maps.Equal(got, want) || result.Status != wantStatus {
		t.Fatalf("predicted %v with status %d, want %v with %d\n%s", got, result.Status, want, wantStatus, result.Stderr)
	}
	return report.Verdict
}

// merge commits the roster. Every Application and workload must survive that the prediction does not give up.
// For one that is at risk, the order decides.
func (f *fates) merge(t *testing.T, verdict string, predicted map[string]fate, order order) {
	t.Helper()
	var survivors, casualties []testbed.Ref
	expect := func(ref testbed.Ref, deleted bool) {
		if deleted {
			casualties = append(casualties, ref)
		} else {
			survivors = append(survivors, ref)
		}
	}
	workloads := map[string]func() error{}
	for name, workload := range f.running {
		workloads[name] = testbed.Survive(t, workload)
		app, prediction := f.hub.ArgoCD.Application(name), predicted[name]
		removed := prediction.Change == "delete" && !prediction.Stays
		if prediction.Workloads == "at-risk" {
			expect(app, order.deletesApplication)
			expect(workload, order.deletesWorkload)
		} else {
			expect(app, removed)
			expect(workload, prediction.Workloads == "destroyed")
		}
		if removed {
			delete(f.running, name)
		}
	}
	lost := testbed.Lose(t, casualties...)
	survive := testbed.Survive(t, survivors...)

	push := func() { f.push(t, f.roster) }
	if order.force == nil {
		push()
	} else {
		order.force(t, push)
	}
	f.awaitSyncFinished(t)
	f.awaitRegistrations(t)
	testbed.Eventually(t, lost)
	for name, prediction := range predicted {
		if prediction.Change != "delete" {
			f.awaitDeployed(t, name)
		}
	}
	// Argo CD deletes workloads before their Application, and every Application is either lost or must survive.
	f.hub.AwaitHandled(t, f.app)
	testbed.Require(t, survive)

	seen := observation{Verdict: verdict}
	for name, isSame := range workloads {
		seen.note("workloads of "+name, isSame() == nil)
	}
	f.record.add(t, seen)
}

// awaitSyncFinished does not wait for Synced, which Roster's Application never is while it holds an ApplicationSet
// that it may not prune.
func (f *fates) awaitSyncFinished(t *testing.T) {
	t.Helper()
	commit := f.repo.Git(t, "rev-parse", "HEAD")
	testbed.Await(t, f.app, func(app testbed.Application) error {
		if state := app.Status.OperationState; state.SyncResult.Revision != commit || state.Phase != "Succeeded" {
			return fmt.Errorf("the last sync is %+v", state)
		}
		return nil
	})
}

// awaitRegistrations waits until ESO has given east's Secret the roster's labels, for the sets to see.
func (f *fates) awaitRegistrations(t *testing.T) {
	t.Helper()
	selected := []string{"plain", "preserved", "finalized", "frozen", "raced", "settled", "pinned"}
	testbed.Await(t, f.secret("east"), func(secret corev1.Secret) error {
		for key, value := range secret.Labels {
			if slices.Contains(selected, key) && !strings.Contains(f.roster, "      "+key+": "+value+"\n") {
				return fmt.Errorf("the label %s is still there", key)
			}
		}
		return nil
	})
}
