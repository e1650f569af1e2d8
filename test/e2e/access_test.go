package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// storeToken leaves a newline after the token, as `echo` does.
func (r *releases) storeToken(t *testing.T, program, token string) {
	t.Helper()
	r.vault.Put(t, "programs/"+program, map[string]string{"token": token + "\n"})
}

func (r *releases) accessSecret(t *testing.T, name string) map[string][]byte {
	t.Helper()
	return testbed.Await[corev1.Secret](t, r.hub.Cluster.Ref(testbed.Secrets, programs, name)).Data
}

// requireAccount asks the API server whom a kubeconfig logs in as.
func (r *releases) requireAccount(t *testing.T, kubeconfig, account string) {
	t.Helper()
	result := testbed.Try(t, r.repo.Command(testbed.Tool(t, "kubernetes", "kubectl"),
		"--kubeconfig", kubeconfig, "--cache-dir", t.TempDir(), "auth", "whoami", "--output=jsonpath={.status.userInfo.username}"))
	if want := "system:serviceaccount:kube-system:" + account; result.Status != 0 || result.Stdout != want {
		t.Errorf("want to be %s, got %+v", want, result)
	}
}

func (r *releases) testFiles(t *testing.T) {
	files := r.accessSecret(t, "tokens")
	for _, cluster := range []string{"east", "west"} {
		token := map[string]string{"current": string(files[cluster+"_token"])}
		r.requireAccount(t, tokenKubeconfig(t, r.remote.URL, files[cluster+"_cacert"], token), "scheduler")
	}
}

func (r *releases) testKubeconfig(t *testing.T) {
	for _, cluster := range []string{"east", "west"} {
		r.requireAccount(t, tempFile(t, string(r.accessSecret(t, "login-"+cluster)["kubeconfig"])), "trainer")
	}
}

func (r *releases) testStatus(t *testing.T) {
	requireRows := func(exit int, tokens string) {
		t.Helper()
		var report struct {
			Access   []struct{ Namespace, Secret, ExternalSecret string }
			Releases []struct{ Application, Sync string }
		}
		fromJSON(t, r.status(t, exit, "--output=json").Stdout, &report)
		var rows []string
		for _, a := range report.Access {
			rows = append(rows, a.Namespace+"/"+a.Secret+" "+a.ExternalSecret)
		}
		for _, release := range report.Releases {
			rows = append(rows, release.Application+" "+release.Sync)
		}
		slices.Sort(rows)
		want := []string{
			"agent-east Synced", "agent-west Synced",
			"programs/login-east ready", "programs/login-west ready", "programs/tokens " + tokens,
			"watcher-east Synced",
		}
		if !slices.Equal(rows, want) {
			t.Errorf(" got %q\nwant %q", rows, want)
		}
	}
	table := r.status(t, 0, "--wait", patientTimeout).Stdout
	t.Logf("the table is:\n%s", table)
	requireText(t, table, "tokens", "login-west", "watcher")
	requireRows(0, "ready")

	r.storeToken(t, "scheduler", "")
	testbed.Eventually(t, func() error {
		// The cause is in an event, in the program's namespace.
		if table = r.repo.Roster(t, "status", "--kubeconfig", r.kubeconfig).Stdout; !strings.Contains(table, "empty") {
			return fmt.Errorf("the cause is missing from: %s", table)
		}
		return nil
	})
	testbed.Await(t, r.hub.Cluster.Ref(testbed.ExternalSecrets, programs, "tokens"), notReady)
	t.Logf("the table is:\n%s", table)
	requireRows(1, "failing")
	if kept := string(r.accessSecret(t, "tokens")["east_token"]); kept != r.schedulerToken {
		t.Errorf("the Secret lost its last good token, and holds %q", kept)
	}

	r.storeToken(t, "scheduler", r.schedulerToken)
	r.status(t, 0, "--wait", patientTimeout)
}
