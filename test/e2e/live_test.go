package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// TestLive brings a hub to the state before the last step of a sequence that destroys a workload. Git alone
// sees no harm in that step, and `diff --live` must. The sequences share the hub, and each has its own roster.
func TestLive(t *testing.T) {
	f := &fleet{vault: testbed.StartVault(t), remote: testbed.StartCluster(t, "remote")}
	f.hub = testbed.StartHub(t, "hub", f.vault)
	f.eastToken = f.remote.AdminToken(t, "argocd")
	f.hub.Cluster.Apply(t, checkoutFile(t, statusRole))
	w := &watched{fleet: f}
	kubeconfig := w.login(t, w.account(t, "roster-status"))

	// They mostly wait, so they need not be limited to one for each core, as with t.Parallel.
	var running sync.WaitGroup
	for name, run := range map[string]func(*sequence, *testing.T){
		"preserved": (*sequence).testPreservingHasNotArrived,
		"widened":   (*sequence).testLabelHasNotArrived,
		"refused":   (*sequence).testCommitWasRefused,
		"frozen":    (*sequence).testLeftoverApplication,
		"pinned":    (*sequence).testLeftoverApplicationSet,
		"moved":     (*sequence).testLeftoverCopy,
		"paused":    (*sequence).testTerminatingOnPausedCluster,
		"shared":    (*sequence).testSecretThatGitDoesNotKnow,
	} {
		running.Go(func() {
			t.Run(name, func(t *testing.T) { run(newSequence(t, *f, name, kubeconfig), t) })
		})
	}
	running.Wait()
}

// sequence is a roster with one cluster, one ApplicationSet and one Application, all of the same name.
type sequence struct {
	fleet
	name, server, kubeconfig string
}

func newSequence(t *testing.T, shared fleet, name, kubeconfig string) *sequence {
	t.Helper()
	s := &sequence{fleet: shared, name: name, server: shared.remote.Alias(t), kubeconfig: kubeconfig}
	s.repo = testbed.NewRepository(t)
	s.roster = strings.NewReplacer(
		"NAME", name, "SERVER", s.server, "SPARE", shared.remote.Alias(t), "REPOSITORY_URL", s.repo.URL,
	).Replace(testdata(t, "live.yaml"))
	s.storeToken(t, s.eastToken)
	return s
}

func (s *sequence) storeToken(t *testing.T, token string) {
	t.Helper()
	s.vault.Put(t, s.name, map[string]string{"token": token, "ca": string(s.remote.CA)})
}

// start deploys the workload. It is a CronJob, which is protected, and Healthy without nodes.
func (s *sequence) start(t *testing.T, parameters ...testbed.Parameter) {
	t.Helper()
	s.repo.Commit(t, testbed.Files{"roster.yaml": s.roster, "shop/job.yaml": `
apiVersion: batch/v1
kind: CronJob
metadata: {name: shop}
spec:
  schedule: "@yearly"
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: shop, image: "shop:1"}]}}}}
`})
	s.app = s.hub.ArgoCD.ApplyRoster(t, "roster-"+s.name, s.repo, parameters...)
	testbed.Await(t, s.application(), testbed.SyncedTo(s.repo.Git(t, "rev-parse", "HEAD")))
}

func (s *sequence) application() testbed.Ref { return s.hub.ArgoCD.Application(s.name) }

func (s *sequence) edit(t *testing.T, old, replacement string) {
	t.Helper()
	s.roster = replace(t, s.roster, old, replacement)
}

func (s *sequence) preserve(t *testing.T) { s.edit(t, "OnDeletion: false", "OnDeletion: true") }
func (s *sequence) relabel(t *testing.T)  { s.edit(t, ": old}", ": new}") }

func (s *sequence) awaitLabel(t *testing.T, want string) {
	t.Helper()
	testbed.Await(t, s.secret(s.name), func(secret corev1.Secret) error {
		if got := secret.Labels[s.name]; got != want {
			return fmt.Errorf("the label is %q", got)
		}
		return nil
	})
}

func (s *sequence) run(t *testing.T, want int, args ...string) testbed.Result {
	t.Helper()
	result := s.repo.Roster(t, append(args, "--kubeconfig", s.kubeconfig)...)
	requireStatus(t, result, want)
	if strings.Contains(result.Stdout+result.Stderr, s.eastToken) {
		t.Errorf("the output holds a credential: %+v", result)
	}
	return result
}

// requireOnlyLiveFails checks the uncommitted roster. The reason must be given for this sequence's own workload.
func (s *sequence) requireOnlyLiveFails(t *testing.T, reason string) {
	t.Helper()
	record := newRecord(t, s.repo, ".")
	s.repo.Write(t, testbed.Files{"roster.yaml": s.roster})
	requireStatus(t, s.repo.Roster(t, "diff", "--base=HEAD", "--fail-on=at-risk"), 0)

	result := s.run(t, 1, "diff", "--base=HEAD", "--live", "--format=json")
	var report struct {
		Applications []struct{ Name, ReasonCode string }
		Resources    []struct{ Application, Kind, Fate, ReasonCode string }
	}
	fromJSON(t, result.Stdout, &report)
	var reasons []string
	for _, a := range report.Applications {
		if a.Name == s.name {
			reasons = append(reasons, a.ReasonCode)
		}
	}
	isHarmed := false
	for _, r := range report.Resources {
		if r.Application == s.name && r.Kind == "CronJob" && (r.Fate == "destroyed" || r.Fate == "at-risk") {
			isHarmed, reasons = true, append(reasons, r.ReasonCode)
		}
	}
	if !isHarmed || !slices.Contains(reasons, reason) {
		t.Errorf("want the workload harmed for the reason %s, got: %s", reason, result.Stdout)
	}
	record.add(t, observation{Verdict: "destructive", Live: listHub(t, s.hub.Cluster, s.name)})
	record.save(t, t.Name())
}

func (s *sequence) testPreservingHasNotArrived(t *testing.T) {
	s.start(t)
	s.repo.Git(t, "checkout", "--detach") // the hub follows main, so this commit stands for one that it has not polled
	s.preserve(t)
	s.repo.Commit(t, testbed.Files{"roster.yaml": s.roster})
	preserving := s.roster
	s.relabel(t)
	s.requireOnlyLiveFails(t, "has-finalizer")

	// status --wait holds the next step back until the finalizer is gone.
	s.repo.Write(t, testbed.Files{"roster.yaml": preserving})
	requireText(t, s.run(t, 1, "status", "--wait", "--timeout=10s").Stdout, "still has the resources finalizer")
	s.repo.Git(t, "checkout", "-B", "main")
	testbed.Refresh(t, s.app)
	s.run(t, 0, "status", "--wait", patientTimeout)
	if finalizers := testbed.Await[testbed.Application](t, s.application()).Finalizers; len(finalizers) > 0 {
		t.Errorf("status --wait returned with the finalizers %v", finalizers)
	}
}

func (s *sequence) testLabelHasNotArrived(t *testing.T) {
	s.edit(t, "[old]", "[old, new]")
	s.start(t)
	s.storeToken(t, "") // ESO then leaves the Secret as it is
	testbed.Await(t, s.externalSecret(s.name), notReady)
	s.relabel(t)
	testbed.Await(t, s.app, testbed.SyncedTo(s.push(t, s.roster).Status.Sync.Revision))
	s.awaitLabel(t, "old")
	s.edit(t, "[old, new]", "[new]")
	s.requireOnlyLiveFails(t, "deleted-in-between")
}

func (s *sequence) testCommitWasRefused(t *testing.T) {
	s.start(t, testbed.Parameter{Name: "strict", String: "true"})
	s.preserve(t)
	insecure := replace(t, s.roster, "-spare, server: \"https:", "-spare, server: \"http:")
	requireText(t, comparisonError(t, s.push(t, insecure)), "plain-http")
	s.relabel(t)
	s.requireOnlyLiveFails(t, "has-finalizer")
}

func (s *sequence) testLeftoverApplication(t *testing.T) {
	s.edit(t, "OnDeletion: false", "OnDeletion: false, applicationsSync: create-update")
	s.start(t)
	s.relabel(t)
	s.sync(t, s.roster)
	s.awaitLabel(t, "new")
	s.edit(t, "OnDeletion: false, applicationsSync: create-update", "OnDeletion: true")
	s.requireOnlyLiveFails(t, "has-finalizer")
}

func (s *sequence) testLeftoverApplicationSet(t *testing.T) {
	s.edit(t, "    select:", "    syncOptions: [Prune=false]\n    select:")
	s.start(t)
	s.roster, _, _ = strings.Cut(s.roster, "applicationSets:")
	s.push(t, s.roster)
	s.relabel(t)
	s.requireOnlyLiveFails(t, "has-finalizer")
}

func (s *sequence) testLeftoverCopy(t *testing.T) {
	s.start(t)
	s.edit(t, "namespace: "+s.name, "namespace: elsewhere")
	s.sync(t, s.roster)
	testbed.Eventually(t, func() error {
		namespaces := s.hub.Cluster.Kubectl(t, "get", "application", s.name, "--namespace="+testbed.Namespace,
			"--output=jsonpath={.status.resources[*].namespace}")
		if len(strings.Fields(namespaces)) != 2 {
			return fmt.Errorf("the Application tracks resources in %q", namespaces)
		}
		return nil
	})
	s.edit(t, "prune: false", "prune: true")
	s.requireOnlyLiveFails(t, "leftover-pruned")
}

func (s *sequence) testTerminatingOnPausedCluster(t *testing.T) {
	s.start(t)
	resumed := s.roster
	s.edit(t, ", labels:", ", skipReconcile: true, labels:")
	paused := s.roster
	s.sync(t, paused)
	testbed.Await(t, s.secret(s.name), isPaused(true))

	// An Application that is stuck would fail the status of the other sequences.
	t.Cleanup(func() { s.application().Patch(t, `{"metadata":{"finalizers":null}}`) })
	s.relabel(t)
	s.sync(t, s.roster)
	testbed.Await(t, s.application(), isTerminating)

	// The ApplicationSet may now try to create the Application while the old one is there. That makes it Degraded,
	// and Roster's Application with it, so this does not wait for Healthy.
	s.push(t, paused)
	s.awaitLabel(t, "old")
	s.roster = resumed
	s.requireOnlyLiveFails(t, "deletion-resumes")
}

func (s *sequence) testSecretThatGitDoesNotKnow(t *testing.T) {
	s.start(t)
	s.hub.Cluster.Apply(t, fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {name: shared-by-hand, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster}}
stringData: {name: legacy, server: %q, config: '{"bearerToken":%q,"tlsClientConfig":{"caData":%q}}'}
`, s.server, s.eastToken, encode(s.remote.CA)))
	s.edit(t, fmt.Sprintf("  - {name: %[1]s, server: %[2]q, labels: {%[1]s: old}}\n", s.name, s.server), "")
	s.requireOnlyLiveFails(t, "has-finalizer")
}
