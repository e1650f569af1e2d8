package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// concurrentTrials is enough to keep the hub busy, and few enough that no trial waits long for its turn.
const concurrentTrials = 6

// pollPeriod is how often a trial that waits for the hub refreshes its Applications.
const pollPeriod = 15 * time.Second

// TestPredictions asks `roster diff` about a change, merges it, and compares the UID of every resource with the
// answer. The trials share one hub and run side by side, and each can run alone.
func TestPredictions(t *testing.T) {
	hub := startTrialHub(t)
	var all sync.WaitGroup
	for name, scenarios := range map[string][]scenario{
		"pruning": pruningScenarios(), "cascade": cascadeScenarios(), "moves": moveScenarios(), "migration": migrationScenarios(),
		"refusals": refusalScenarios(), "on the way": onTheWayScenarios(), "tracking": trackingScenarios(),
	} {
		all.Go(func() { t.Run(name, func(t *testing.T) { hub.runScenarios(t, scenarios) }) })
	}
	all.Go(func() { t.Run("random", hub.runRandomFleets) })
	all.Wait()
	hub.finish(t)
}

// finish saves the records. A deletion that came after its trial had ended is still one that was not predicted.
func (h *trialHub) finish(t *testing.T) {
	h.argoCD.AwaitConsequences(t, "")
	for name, tr := range h.passed {
		tr.checkSurvivors(t)
		tr.record.save(t, name)
	}
}

// trialHub is a hub that never polls git, and a remote cluster.
type trialHub struct {
	hub, remote *testbed.Cluster
	argoCD      *testbed.ArgoCD
	login       string // an `auth` for the remote cluster that has nothing to fetch
	slots       chan struct{}

	mutex   sync.Mutex
	started int
	passed  map[string]*trial // by the name of the test
	parent  *testing.T        // repositories and aliases outlive their trial, as its Applications do
}

func startTrialHub(t *testing.T) *trialHub {
	t.Helper()
	h := &trialHub{
		hub: testbed.StartCluster(t, "hub"), remote: testbed.StartCluster(t, "remote"),
		slots: make(chan struct{}, concurrentTrials), passed: map[string]*trial{}, parent: t,
	}
	for _, group := range []string{"example.test", "other.test"} {
		for _, cluster := range []*testbed.Cluster{h.hub, h.remote} {
			cluster.Apply(t, strings.ReplaceAll(testdata(t, "widgets.yaml"), "GROUP", group))
		}
	}
	token := h.remote.AdminToken(t, "argocd")
	h.login = pluginLogin(t, token)
	testbed.StartESO(t, h.hub).AddStore(t, "store", fmt.Sprintf("{fake: {data: [{key: token, value: %q}]}}", token))
	h.argoCD = testbed.StartArgoCD(t, h.hub, testbed.ArgoCDOptions{NoPolling: true})
	return h
}

// runTrial runs a subtest when a slot is free.
func (h *trialHub) runTrial(t *testing.T, name string, run func(*testing.T, *trial)) {
	h.slots <- struct{}{}
	defer func() { <-h.slots }()
	t.Run(name, func(t *testing.T) {
		tr := h.newTrial()
		tr.start(t)
		tr.record = newRecord(t, tr.repo, "fleet",
			tr.id, "trial", h.login, "{exec: {command: login}}", fmt.Sprintf(", tls: {ca: %q}", encode(h.remote.CA)), "")
		run(t, tr)
		if !t.Failed() {
			h.mutex.Lock()
			defer h.mutex.Unlock()
			h.passed[t.Name()] = tr
		}
	})
}

func (h *trialHub) newTrial() *trial {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.started++
	id := fmt.Sprintf("trial%03d", h.started)
	repo := testbed.NewRepository(h.parent)
	return &trial{trialHub: h, history: history{id: id, repo: repo, placeholders: strings.NewReplacer(
		"TRIAL", id, "REPO_URL", repo.URL, "REMOTE_SERVER", h.remote.Alias(h.parent),
		"REMOTE_CA", encode(h.remote.CA), "PLUGIN_LOGIN", h.login,
	)}}
}

// history is a repository whose changes are put to `roster diff`. The roster is in fleet/, and the files in root/
// are applied by hand.
type history struct {
	id           string // it starts every name, and is the value of the label "trial"
	repo         *testbed.Repository
	placeholders *strings.Replacer
}

func (h history) start(t *testing.T) {
	t.Helper()
	h.write(t, testbed.Files{rosterFile: rosterHeader + "purposes: []\n", "root/project.yaml": defaultProject})
	h.repo.Commit(t, nil)
}

// write changes the work tree. It removes a file that has no content.
func (h history) write(t *testing.T, files testbed.Files) {
	t.Helper()
	for name, content := range files {
		if content != "" {
			h.repo.Write(t, testbed.Files{name: h.placeholders.Replace(content)})
		} else if err := os.RemoveAll(filepath.Join(h.repo.Dir, name)); err != nil {
			t.Fatal(err)
		}
	}
}

// prediction is the JSON report of `roster diff`.
type prediction struct {
	Verdict      string
	Applications []struct {
		Name, Change, Workloads, ReasonCode string
		Stays                               bool
	}
	Resources []predictedResource
	Broken    []struct{ Rule, Message string }
	Notes     []string
	Unknown   []struct{ What, Why, ReasonCode string }
}

type predictedResource struct {
	Application, Cluster, Group, Kind, Namespace, Name, Change, Fate, ReasonCode string
}

func (r predictedResource) key() liveKey {
	return liveKey{onHub: r.Cluster == "in-cluster", group: r.Group, kind: r.Kind, namespace: r.Namespace, name: r.Name}
}

func (p prediction) isGreen() bool { return p.Verdict == "safe" || p.Verdict == "unchanged" }

// fateOf returns the worst fate that any Application gives the resource, or "".
func (p prediction) fateOf(key liveKey) string {
	for _, fate := range []string{"destroyed", "at-risk", "kept"} {
		if slices.ContainsFunc(p.Resources, func(r predictedResource) bool { return r.key() == key && r.Fate == fate }) {
			return fate
		}
	}
	return ""
}

// predict writes the files, and asks about them while they are still uncommitted.
func (h history) predict(t *testing.T, files testbed.Files) prediction {
	t.Helper()
	h.write(t, files)
	result := h.repo.Roster(t, "diff", "fleet", "--base=HEAD", "--format=json")
	if result.Stdout == "" {
		t.Fatalf("diff exited with %d: %s", result.Status, result.Stderr)
	}
	var p prediction
	fromJSON(t, result.Stdout, &p)
	t.Logf("%s: predicted %+v", h.id, p)
	if p.isGreen() != (result.Status == 0) {
		t.Errorf("the verdict is %s, and the exit code %d\n%s", p.Verdict, result.Status, result.Stderr)
	}
	return p
}

// trial is one small fleet on the shared hub.
type trial struct {
	*trialHub
	history
	survivors inventory // of the last merge
	record    *record
}

// merge commits the work tree, and lets the named Applications sync before any other sees the commit.
// Then it calls between, and lets the others follow.
func (tr *trial) merge(t *testing.T, files testbed.Files, first []string, between func()) {
	t.Helper()
	tr.repo.Commit(t, nil)
	for _, name := range first {
		tr.refresh(t, tr.id+"-"+name)
		tr.awaitIdle(t, true)
	}
	between()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !strings.HasPrefix(name, "root/") {
			continue
		}
		if files[name] != "" {
			tr.hub.Kubectl(t, "apply", "--validate=false", "--filename="+filepath.Join(tr.repo.Dir, name))
			continue
		}
		// The folder of a subtest may have a comma in its name, which kubectl would split at.
		removed := tempFile(tr.parent, tr.repo.Git(t, "show", "HEAD~:"+name))
		tr.hub.Kubectl(t, "delete", "--wait=false", "--filename="+removed)
	}
}

// trialApplication is an Application, with what tells whether the controller has work left.
type trialApplication struct {
	testbed.Application
	Spec object `json:"spec"`
}

func (tr *trial) applications(t *testing.T) []trialApplication {
	t.Helper()
	apps, err := testbed.Select[trialApplication](tr.hub, testbed.Applications, testbed.Namespace, "trial="+tr.id)
	if err != nil {
		t.Fatal(err)
	}
	return apps
}

func (tr *trial) refresh(t *testing.T, name string) {
	t.Helper()
	testbed.RequestRefresh(t, tr.argoCD.Application(name))
}

func (tr *trial) refreshAll(t *testing.T) {
	t.Helper()
	for _, app := range tr.applications(t) {
		tr.refresh(t, app.Name)
	}
}

// awaitInventory waits until the check passes, and polls for the hub meanwhile. Without polling, Argo CD does not
// return to an Application that it saw before its cluster or project. Every Application will see the latest commit.
func (tr *trial) awaitInventory(t *testing.T, check func(inventory) error) {
	t.Helper()
	lastPoll := time.Now()
	testbed.Eventually(t, func() error {
		err := check(tr.inventory(t))
		if err == nil {
			return nil
		}
		if time.Since(lastPoll) > pollPeriod {
			tr.refreshAll(t)
			lastPoll = time.Now()
		}
		time.Sleep(time.Second)
		for _, app := range tr.applications(t) {
			err = fmt.Errorf("%w\n%s: %+v", err, app.Name, app.Status)
		}
		return err
	})
}

// awaitIdle waits until no Application is refreshing or syncing. It waits for deletions too, unless one may be stuck.
func (tr *trial) awaitIdle(t *testing.T, deletionMayWait bool) {
	t.Helper()
	remind := testbed.Reminder(t)
	testbed.Eventually(t, func() error {
		time.Sleep(300 * time.Millisecond) // many trials poll one API server
		for _, app := range tr.applications(t) {
			state := app.Status.OperationState
			switch {
			case app.DeletionTimestamp != nil:
				if !deletionMayWait {
					return fmt.Errorf("%s is being deleted", app.Name)
				}
			case app.Annotations["argocd.argoproj.io/refresh"] != "" || app.Status.Sync.Status == "":
				remind(tr.argoCD.Application(app.Name))
				return fmt.Errorf("%s is refreshing", app.Name)
			case app.Operation != nil && strings.Contains(state.Message, "waiting for deletion of hook"):
				tr.refresh(t, app.Name) // without polling, nothing tells the controller that an untracked object is gone
				return fmt.Errorf("%s is syncing: %s", app.Name, state.Message)
			case app.Operation != nil && !strings.Contains(state.Message, "pruning confirmation"):
				return fmt.Errorf("%s is syncing: %s", app.Name, state.Message)
			}
		}
		return nil
	})
}

// converge refreshes all the trial's Applications until that changes none of them.
func (tr *trial) converge(t *testing.T, deletionMayWait bool) {
	t.Helper()
	describe := func() (state string) {
		for _, app := range tr.applications(t) {
			state += fmt.Sprintln(app.UID, app.Spec, app.DeletionTimestamp != nil, app.Status.Sync.Revision,
				app.Status.OperationState.SyncResult.Revision)
		}
		return state
	}
	testbed.Eventually(t, func() error {
		before := describe()
		tr.refreshAll(t)
		tr.awaitIdle(t, deletionMayWait)
		tr.argoCD.AwaitConsequences(t, tr.id)
		if describe() != before {
			return errors.New("the Applications keep changing")
		}
		return nil
	})
}

// awaitCreated waits for the Applications and resources that the prediction says are created.
func (tr *trial) awaitCreated(t *testing.T, p prediction) {
	t.Helper()
	tr.awaitInventory(t, func(live inventory) error {
		for _, app := range p.Applications {
			if app.Change == "create" && !live.has("Application "+app.Name) {
				return fmt.Errorf("the Application %s has not been created", app.Name)
			}
		}
		for _, r := range p.Resources {
			isDeleteHook := r.Kind == "Job"
			if _, exists := live[r.key()]; r.Change == "create" && r.ReasonCode == "" && !exists && !isDeleteHook && isWatched(r.Kind) {
				return fmt.Errorf("%s has not been created", r.key())
			}
		}
		return nil
	})
	tr.awaitIdle(t, false)
}

// liveKey identifies an object on the hub or the remote cluster.
type liveKey struct {
	onHub                        bool
	group, kind, namespace, name string
}

func (k liveKey) String() string { return k.kind + " " + k.name }

func (k liveKey) inRecord() string {
	cluster := "remote"
	if k.onHub {
		cluster = "hub"
	}
	return fmt.Sprintf("%s %s %s", cluster, path.Join(k.group, k.kind), path.Join(k.namespace, k.name))
}

// isHubObject reports whether it is an Application or a cluster Secret, which have no fate of their own.
func (k liveKey) isHubObject() bool { return k.kind == "Application" || k.kind == "Secret" }

// inventory has the UID of each of a trial's objects that is not being deleted.
type inventory map[liveKey]string

// lostSince returns the objects of an earlier inventory that are gone, terminating, or created again.
func (now inventory) lostSince(earlier inventory) []liveKey {
	return slices.DeleteFunc(slices.Collect(maps.Keys(earlier)), func(key liveKey) bool { return now[key] == earlier[key] })
}

type watchedKind struct {
	kind     string
	resource testbed.Resource
	onRemote bool
}

var watchedKinds = []watchedKind{
	{"Deployment", testbed.Deployments, true},
	{"StatefulSet", testbed.Resource{Group: "apps", Version: "v1", Resource: "statefulsets"}, false},
	{"Job", testbed.Resource{Group: "batch", Version: "v1", Resource: "jobs"}, false},
	{"ConfigMap", testbed.Resource{Version: "v1", Resource: "configmaps"}, false},
	{"PersistentVolumeClaim", testbed.Claims, true},
	{"PersistentVolume", testbed.Volumes, false},
	{"Namespace", testbed.Resource{Version: "v1", Resource: "namespaces"}, true},
	{"Widget", testbed.Resource{Group: "example.test", Version: "v1", Resource: "widgets"}, true},
	{"Widget", testbed.Resource{Group: "other.test", Version: "v1", Resource: "widgets"}, false},
	{"CustomResourceDefinition", testbed.CRDs, false},
	{"Application", testbed.Applications, false},
	{"Secret", testbed.Secrets, false},
}

func isWatched(kind string) bool {
	return slices.ContainsFunc(watchedKinds, func(w watchedKind) bool { return w.kind == kind })
}

// inventory reads the clusters, and so does not rest on what Roster renders.
func (tr *trial) inventory(t *testing.T) inventory {
	t.Helper()
	live := inventory{}
	read := func(cluster *testbed.Cluster, watched watchedKind, selector string) {
		objects, err := testbed.Select[metav1.PartialObjectMetadata](cluster, watched.resource, "", selector)
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range objects {
			if o.DeletionTimestamp == nil {
				live[liveKey{cluster == tr.hub, watched.resource.Group, watched.kind, o.Namespace, o.Name}] = string(o.UID)
			}
		}
	}
	for _, watched := range watchedKinds {
		selector := "trial=" + tr.id
		if watched.kind == "Namespace" { // one from CreateNamespace=true has no label of its own
			selector = fmt.Sprintf("kubernetes.io/metadata.name in (%[1]s, %[1]s-other)", tr.id)
		}
		read(tr.hub, watched, selector)
		if watched.onRemote {
			read(tr.remote, watched, selector)
		}
	}
	return live
}

// observe says what has become of the resources of an earlier inventory.
func (tr *trial) observe(t *testing.T, earlier inventory) observation {
	t.Helper()
	var seen observation
	now := tr.inventory(t)
	for key, uid := range earlier {
		if !key.isHubObject() {
			seen.note(key.inRecord(), now[key] == uid)
		}
	}
	return seen
}

func (tr *trial) checkSurvivors(t *testing.T) {
	t.Helper()
	for _, key := range tr.inventory(t).lostSince(tr.survivors) {
		t.Errorf("%s: %s lost its UID, which was not predicted", tr.id, key)
	}
}
