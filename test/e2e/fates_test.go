package e2e

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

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

// thawed belongs to a set that may not delete. When the set goes, its controller disowns the
// Application while the garbage collector deletes it, so that not even the deletion is certain.
const thawed = "thawed-east"

// TestFates predicts each change with `roster diff`, merges it, and holds the hub to the prediction.
// The scenarios touch different Applications, so none is undone, and each can run alone.
func TestFates(t *testing.T) {
	f := startFates(t)
	for _, scenario := range []struct {
		name string
		edit edit
		want map[string]fate
		// then checks what the prediction leaves open. It is set up before the merge.
		then func(*testing.T) func() error
	}{
		{"a cluster stops matching", dropLine("plain: e"), map[string]fate{"plain-east": destroyed}, nil},
		{"preserveResourcesOnDeletion", dropLine("preserved: f"), map[string]fate{"preserved-east": kept}, nil},
		{"a finalizer in the template beats it", dropLine("finalized: g"), map[string]fate{"finalized-east": destroyed}, nil},
		{"applicationsSync without delete", dropLine("frozen: h"), map[string]fate{"frozen-east": stays}, nil},
		{"a set is removed", dropLine("name: retired"), map[string]fate{"retired-east": destroyed}, nil},
		{"a set that preserves is removed", dropLine("name: archived"), map[string]fate{"archived-east": kept}, nil},
		{"a set that never deletes is removed", dropLine("name: thawed"), map[string]fate{thawed: deletedAtRisk}, nil},
		{"an entry is removed", dropLine("name: gone"), map[string]fate{"plain-gone": kept}, nil},
		{"the in-cluster entry is removed", dropLine("name: hub"), map[string]fate{"plain-hub": destroyed}, nil},
		{"a cluster is renamed", change("name: old", "name: new"), map[string]fate{"plain-old": deletedAtRisk, "plain-new": created}, nil},
		{
			"a cluster's Secret is renamed", change("name: moved", "name: moved, secretName: elsewhere"),
			map[string]fate{"plain-moved": updatedAtRisk},
			func(t *testing.T) func() error {
				testbed.Await[corev1.Secret](t, f.secret("moved"))
				return func() error {
					_, err := testbed.Get[corev1.Secret](f.hub.Ref(testbed.Secrets, "elsewhere"))
					return errors.Join(err, f.secret("moved").Gone())
				}
			},
		},
		{
			"a label and its selector change together", both(change("raced: i\n", "raced: j\n"), change("{raced: i}", "{raced: j}")),
			map[string]fate{"raced-east": updatedAtRisk}, nil,
		},
		{
			"a set that is not pruned still deletes", both(dropLine("name: pinned"), dropLine("pinned: k")),
			map[string]fate{"pinned-east": destroyed}, nil,
		},
	} {
		passed := t.Run(scenario.name, func(t *testing.T) {
			f.roster = scenario.edit(t, f.roster)
			f.requirePrediction(t, scenario.want)
			applied := func() error { return nil }
			if scenario.then != nil {
				applied = scenario.then(t)
			}
			f.merge(t, scenario.want, applied)
		})
		if !passed {
			return // the fleet is in no known state
		}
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
	f.roster = strings.NewReplacer(
		"EAST_SERVER", f.remote.URL, "GONE_SERVER", f.remote.Alias(t), "RENAMED_SERVER", f.remote.Alias(t),
		"MOVED_SERVER", f.remote.Alias(t), "WORKLOADS_URL", f.workloads.URL,
	).Replace(testdata(t, "fates.yaml"))
	f.repo.Commit(t, testbed.Files{"roster.yaml": f.roster})
	f.app = f.hub.ArgoCD.ApplyRoster(t, "roster", f.repo)
	f.awaitSynced(t)

	f.running = map[string]testbed.Ref{
		"plain-hub": f.hub.Cluster.Ref(testbed.Deployments, "plain-hub", "shop"),
		"plain-old": f.workload("plain-renamed"),
	}
	for _, name := range []string{
		"plain-gone", "plain-moved", "plain-east", "preserved-east", "finalized-east", "frozen-east", "raced-east", "pinned-east",
		"retired-east", "archived-east", thawed,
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
func (f *fates) requirePrediction(t *testing.T, want map[string]fate) {
	t.Helper()
	f.repo.Write(t, testbed.Files{"roster.yaml": f.roster})
	result := f.repo.Roster(t, "diff", "--base=HEAD", "--format=json")
	var report struct {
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
}

// merge commits the roster. Every Application and workload must survive that the prediction does not give up.
func (f *fates) merge(t *testing.T, predicted map[string]fate, applied func() error) {
	t.Helper()
	var survivors, casualties []testbed.Ref
	atRisk := map[testbed.Ref]func() error{}
	for name, workload := range f.running {
		app, prediction := f.hub.ArgoCD.Application(name), predicted[name]
		switch {
		case prediction == deletedAtRisk && name == thawed:
			atRisk[app] = testbed.Survive(t, app)
			delete(f.running, name)
		case prediction.Change == "delete" && !prediction.Stays:
			casualties = append(casualties, app)
			delete(f.running, name)
		case prediction == updatedAtRisk:
			atRisk[app] = testbed.Survive(t, app)
		default:
			survivors = append(survivors, app)
		}
		switch prediction.Workloads {
		case "destroyed":
			casualties = append(casualties, workload)
		case "at-risk":
			atRisk[workload] = testbed.Survive(t, workload)
		default:
			survivors = append(survivors, workload)
		}
	}
	testbed.Survive(t, casualties...) // all there, so that being gone means something
	survive := testbed.Survive(t, survivors...)

	// Not Synced, which Roster's Application never is while it holds a set that it may not prune.
	f.push(t, f.roster)
	commit := f.repo.Git(t, "rev-parse", "HEAD")
	testbed.Await(t, f.app, func(app testbed.Application) error {
		if state := app.Status.OperationState; state.SyncResult.Revision != commit || state.Phase != "Succeeded" {
			return fmt.Errorf("the last sync is %+v", state)
		}
		return nil
	})
	f.awaitRegistrations(t)
	testbed.Eventually(t, applied)
	for _, casualty := range casualties {
		testbed.Eventually(t, casualty.Gone)
	}
	for name, prediction := range predicted {
		if prediction.Change != "delete" {
			f.awaitDeployed(t, name)
		}
	}
	// Argo CD deletes workloads before their Application, so with that gone there is little to wait for.
	period := time.Second
	if len(casualties) == 0 {
		period = settle
	}
	testbed.Consistently(t, period, survive)

	// A race decides these, so either outcome is right.
	for ref, survived := range atRisk {
		if err := survived(); err != nil {
			t.Logf("at risk, and lost: %v", err)
		} else {
			t.Logf("at risk, and survived: %s", ref)
		}
	}
	for name, prediction := range predicted {
		if prediction == updatedAtRisk { // it may have lost late, and the next scenario counts on it
			f.awaitDeployed(t, name)
		}
	}
}

// awaitRegistrations waits until ESO has given east's Secret the roster's labels, for the sets to see.
func (f *fates) awaitRegistrations(t *testing.T) {
	t.Helper()
	testbed.Await(t, f.secret("east"), func(secret corev1.Secret) error {
		for key, value := range secret.Labels {
			if slices.Contains([]string{"plain", "preserved", "finalized", "frozen", "raced", "pinned"}, key) && !strings.Contains(f.roster, "      "+key+": "+value+"\n") {
				return fmt.Errorf("the label %s is still there", key)
			}
		}
		return nil
	})
}
