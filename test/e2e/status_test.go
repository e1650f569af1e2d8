package e2e

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const statusRole = "deploy/status-role.yaml"

// patientTimeout is the flag for a `status --wait` that must succeed.
var patientTimeout = "--timeout=" + testbed.Patience.String()

// TestStatus runs `roster status` as an account that has deploy/status-role.yaml and nothing else.
// Each scenario leaves the hub healthy, and can run alone.
func TestStatus(t *testing.T) {
	w := startWatched(t)
	for _, scenario := range []struct {
		name string
		run  func(*watched, *testing.T)
	}{
		{"a healthy hub", (*watched).testHealthy},
		{"a context", (*watched).testContext},
		{"each rule of the Role is needed", (*watched).testRole},
		{"a corrupt value in the store", (*watched).testCorrupt},
		{"a roster ahead of the hub", (*watched).testAhead},
		{"an unknown cluster Secret", (*watched).testStranger},
		{"a deletion stuck on a paused cluster", (*watched).testStuck},
		{"the calls do not grow with the fleet", (*watched).testCalls},
	} {
		passed := t.Run(scenario.name, func(t *testing.T) {
			w.restore(t)
			scenario.run(w, t)
		})
		if !passed {
			return
		}
	}
}

// watched is a fleet whose workloads can become Healthy without nodes, and a login to look at it.
type watched struct {
	*fleet
	token      string // of the account with the Role
	kubeconfig string
	expires    time.Time // about when east's token does
	secrets    []string  // what no output may hold
}

type statusReport struct {
	OK          bool
	Clusters    []clusterStatus
	Unknown     []struct{ Secret, Name string } `json:"unknownSecrets"`
	Terminating []struct {
		Name       string
		Finalizers []string
	}
}

type clusterStatus struct {
	Name, ExternalSecret, Secret string
	Expires                      time.Time
	Paused                       bool
	Applications, Healthy        int
	Problems, Warnings           []string
}

func (r statusReport) cluster(t *testing.T, name string) clusterStatus {
	t.Helper()
	i := slices.IndexFunc(r.Clusters, func(c clusterStatus) bool { return c.Name == name })
	if i < 0 {
		t.Fatalf("%s is missing from %+v", name, r)
	}
	return r.Clusters[i]
}

func startWatched(t *testing.T) *watched {
	t.Helper()
	f := &fleet{vault: testbed.StartVault(t), remote: testbed.StartCluster(t, "remote"), repo: testbed.NewRepository(t)}
	f.hub = testbed.StartHub(t, "hub", f.vault)
	w := &watched{fleet: f, expires: time.Now().Add(time.Hour)}

	f.eastToken = f.remote.AdminToken(t, "east")
	f.storeEast(t, f.eastToken)
	admin := f.remote.Admin
	f.westConfig = fmt.Sprintf(`{"tlsClientConfig":{"caData":%q,"certData":%q,"keyData":%q}}`, encode(f.remote.CA), encode(admin.Cert), encode(admin.Key))
	f.storeWest(t, f.westConfig)

	f.roster = strings.NewReplacer("WEST_SERVER", f.remote.Alias(t), "REPOSITORY_URL", f.repo.URL).Replace(testdata(t, "status.yaml"))
	f.repo.Commit(t, testbed.Files{"roster.yaml": f.roster, "settings/map.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}"})
	f.app = f.hub.ArgoCD.ApplyRoster(t, "roster", f.repo)

	f.hub.Cluster.Apply(t, checkoutFile(t, statusRole))
	w.token = w.account(t, "roster-status")
	w.kubeconfig = w.login(t, w.token)
	w.secrets = []string{w.token, f.eastToken, encode(admin.Key), "PRIVATE KEY"}
	return w
}

// account returns the token of a new ServiceAccount that is bound to the Role of the same name, if there is one.
func (w *watched) account(t *testing.T, name string) string {
	t.Helper()
	c, in := w.hub.Cluster, "--namespace="+testbed.Namespace
	c.Kubectl(t, "create", "serviceaccount", name, in)
	c.Kubectl(t, "create", "rolebinding", name, in, "--role="+name, "--serviceaccount="+testbed.Namespace+":"+name)
	return c.Kubectl(t, "create", "token", name, in)
}

func (w *watched) login(t *testing.T, token string) string {
	t.Helper()
	return tokenKubeconfig(t, w.hub.Cluster.URL, w.hub.Cluster.CA, map[string]string{"current": token})
}

// tokenKubeconfig has a context for each token. The one named "current" is.
func tokenKubeconfig(t *testing.T, server string, ca []byte, tokens map[string]string) string {
	t.Helper()
	config := clientcmdapi.NewConfig()
	config.CurrentContext = "current"
	config.Clusters["hub"] = &clientcmdapi.Cluster{Server: server, CertificateAuthorityData: ca}
	for name, token := range tokens {
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{Token: token}
		config.Contexts[name] = &clientcmdapi.Context{Cluster: "hub", AuthInfo: name}
	}
	text, err := clientcmd.Write(*config)
	if err != nil {
		t.Fatal(err)
	}
	return tempFile(t, string(text))
}

// status requires that exit status, and no credential in the output. A later --kubeconfig wins.
func (w *watched) status(t *testing.T, want int, args ...string) testbed.Result {
	t.Helper()
	result := w.repo.Roster(t, append([]string{"status", "--kubeconfig", w.kubeconfig}, args...)...)
	requireStatus(t, result, want)
	for _, secret := range w.secrets {
		if strings.Contains(result.Stdout+result.Stderr, secret) {
			t.Errorf("the output holds a credential: %+v", result)
		}
	}
	return result
}

func (w *watched) report(t *testing.T, want int, args ...string) (report statusReport) {
	t.Helper()
	fromJSON(t, w.status(t, want, append(args, "--output=json")...).Stdout, &report)
	if report.OK != (want == 0) {
		t.Errorf("ok is %t with the status %d", report.OK, want)
	}
	return report
}

func (w *watched) restore(t *testing.T) {
	t.Helper()
	w.sync(t, w.roster)
	// status cannot miss an Application that its set has yet to make.
	for _, name := range []string{"settings-east", "settings-west"} {
		testbed.Await[testbed.Application](t, w.hub.ArgoCD.Application(name))
	}
	w.status(t, 0, "--wait", patientTimeout)
}

func (w *watched) testHealthy(t *testing.T) {
	report := w.report(t, 0)
	if len(report.Clusters) != 3 || len(report.Unknown) > 0 || len(report.Terminating) > 0 {
		t.Errorf("the report is %+v", report)
	}
	for name, externalSecret := range map[string]string{"hub": "", "east": "ready", "west": "ready"} {
		if c := report.cluster(t, name); c.ExternalSecret != externalSecret || c.Secret != "ok" || c.Applications != 1 || c.Healthy != 1 || len(c.Problems) > 0 {
			t.Errorf("%s is %+v", name, c)
		}
	}

	// The API server issues a token for an hour, and the testbed a certificate for a year.
	east, west := report.cluster(t, "east"), report.cluster(t, "west")
	if east.Expires.Sub(w.expires).Abs() > time.Minute {
		t.Errorf("the token expires at %s, want about %s", east.Expires, w.expires)
	}
	block, _ := pem.Decode(w.remote.CA)
	ca, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		t.Fatal(err)
	}
	if west.Expires.Sub(ca.NotAfter).Abs() > time.Minute || len(west.Warnings) > 0 {
		t.Errorf("west is %+v, and its certificates expire at %s", west, ca.NotAfter)
	}

	table := w.status(t, 0).Stdout
	t.Logf("the table is:\n%s", table)
	requireText(t, strings.Join(strings.Fields(table), " "), "west ready ok "+west.Expires.Format(time.DateOnly)+" 1/1", "warning: east: its token expires at")
	w.status(t, 1, "--strict")
}

func (w *watched) testContext(t *testing.T) {
	both := tokenKubeconfig(t, w.hub.Cluster.URL, w.hub.Cluster.CA, map[string]string{"current": w.account(t, "roleless"), "watcher": w.token})
	requireText(t, w.status(t, 2, "--kubeconfig", both).Stderr, "deploy/status-role.yaml")
	w.status(t, 0, "--kubeconfig", both, "--context=watcher")
	requireText(t, w.status(t, 2, "--kubeconfig", both, "--context=absent").Stderr, "absent")

	// Waiting mends no refusal.
	if refused := w.status(t, 2, "--kubeconfig", both, "--wait", "--timeout=20s"); strings.Contains(refused.Stderr, "waiting") {
		t.Errorf("it waited: %s", refused.Stderr)
	}
}

func (w *watched) testRole(t *testing.T) {
	var role rbacv1.Role
	if err := yaml.UnmarshalStrict([]byte(checkoutFile(t, statusRole)), &role); err != nil {
		t.Fatal(err)
	}
	for i, rule := range role.Rules {
		if !slices.Equal(rule.Verbs, []string{"list"}) || len(rule.APIGroups) != 1 {
			t.Errorf("a rule allows more than listing in one group: %+v", rule)
		}
		for j, resource := range rule.Resources {
			less := role.DeepCopy()
			less.Name = "no-" + resource
			if less.Rules[i].Resources = slices.Delete(less.Rules[i].Resources, j, j+1); len(rule.Resources) == 1 {
				less.Rules = slices.Delete(less.Rules, i, i+1)
			}
			w.hub.Cluster.Apply(t, toYAML(t, less))
			kubeconfig := w.login(t, w.account(t, less.Name))
			if resource == "applicationsets" { // status does without, and says what it could not compare
				requireText(t, w.status(t, 0, "--kubeconfig", kubeconfig, "--wait").Stdout, "selectors were not compared")
				continue
			}
			requireText(t, w.status(t, 2, "--kubeconfig", kubeconfig).Stderr, "cannot list "+resource+" ")
		}
	}
}

func (w *watched) testCorrupt(t *testing.T) {
	const canary = "canary7Qz"
	w.secrets = append(w.secrets, canary)
	for config, cause := range map[string]string{
		`{"bearerToken":"` + canary: "JSON",
		fmt.Sprintf(`{"bearerToken":%q,"tlsClientConfig":{"caData":%q}}`, canary, w.remote.CA): "caData",
	} {
		w.storeWest(t, config)
		// The condition says only that it failed, so the cause can have come from nowhere but an event.
		testbed.Eventually(t, func() error {
			if table := w.repo.Roster(t, "status", "--kubeconfig", w.kubeconfig).Stdout; !strings.Contains(table, cause) {
				return fmt.Errorf("%q is missing from: %s", cause, table)
			}
			return nil
		})
		if condition := testbed.Await(t, w.externalSecret("west"), notReady).Condition("Ready"); strings.Contains(condition.Message, cause) {
			t.Errorf("the condition gives the cause too: %s", condition.Message)
		}
		t.Logf("the table is:\n%s", w.status(t, 1).Stdout)
		report := w.report(t, 1)
		if west := report.cluster(t, "west"); west.ExternalSecret != "failing" || west.Secret != "ok" || len(report.cluster(t, "east").Problems) > 0 {
			t.Errorf("the report is %+v", report)
		}
	}
	w.storeWest(t, w.westConfig)
}

func (w *watched) testAhead(t *testing.T) {
	ahead := replace(t, w.roster, "tier: gold", "tier: tin") + w.spareClusters(1)
	w.repo.Write(t, testbed.Files{"roster.yaml": ahead})

	start := time.Now()
	report := w.report(t, 1, "--wait", "--timeout=3s")
	if waited := time.Since(start); waited < 3*time.Second || waited > 20*time.Second {
		t.Errorf("a timeout of 3s took %s", waited)
	}
	east, spare := report.cluster(t, "east"), report.cluster(t, "spare-0")
	if east.ExternalSecret != "outdated" || east.Secret != "outdated" || spare.ExternalSecret != "missing" || spare.Secret != "missing" {
		t.Errorf("the report is %+v", report)
	}
	requireText(t, strings.Join(east.Problems, "\n"), `label tier is "gold", and the roster says "tin"`)

	// The hub gets the commit only once --wait has said what it is waiting for.
	cmd := w.repo.Command(testbed.Roster(t), "status", "--kubeconfig", w.kubeconfig, "--wait", patientTimeout, "--output=json")
	var stdout strings.Builder
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() }) // fails when it has exited, as it should have
	progress := bufio.NewReader(stderr)
	first, _ := progress.ReadString('\n')
	requireText(t, first, "waiting: 2 problems, such as east")
	w.push(t, ahead)
	rest, _ := io.ReadAll(progress)
	if err := cmd.Wait(); err != nil {
		t.Fatalf("%v: %s%s", err, rest, &stdout)
	}
	if fromJSON(t, stdout.String(), &report); !report.OK || testbed.Await[corev1.Secret](t, w.secret("east")).Labels["tier"] != "tin" {
		t.Errorf("it stopped waiting too soon: %s", &stdout)
	}
}

// spareClusters are entries that no set selects, so nothing connects to them.
func (w *watched) spareClusters(count int) string {
	var entries strings.Builder
	for i := range count {
		fmt.Fprintf(&entries, "  - {name: spare-%[1]d, purpose: dev, server: '%[2]s/%[1]d', refreshInterval: 1h, auth: {config: {key: clusters/west, property: config}}}\n", i, w.remote.URL)
	}
	return entries.String()
}

func (w *watched) testStranger(t *testing.T) {
	const canary = "stranger4Kp"
	w.secrets = append(w.secrets, canary)
	w.hub.Cluster.Apply(t, fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {name: by-hand, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster}}
stringData: {name: legacy, server: %s/legacy, config: '{"bearerToken":"%s"}'}
`, w.remote.URL, canary))
	if unknown := w.report(t, 0).Unknown; !slices.Contains(unknown, struct{ Secret, Name string }{"by-hand", "legacy"}) {
		t.Errorf("the unknown Secrets are %+v", unknown)
	}
	requireText(t, w.status(t, 0).Stdout, `warning: by-hand: this Secret registers "legacy"`)
	w.hub.Cluster.Kubectl(t, "delete", "secret", "by-hand", "--namespace="+testbed.Namespace)
}

func (w *watched) testStuck(t *testing.T) {
	const finalizer = "resources-finalizer.argocd.argoproj.io"
	w.sync(t, w.roster+"    skipReconcile: true\n")
	west := testbed.Await(t, w.secret("west"), isPaused(true))
	w.status(t, 0, "--wait", patientTimeout)

	w.hub.Cluster.Apply(t, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: doomed, namespace: argocd, finalizers: [%s]}
spec:
  project: default
  source: {repoURL: %q, targetRevision: main, path: settings}
  destination: {server: %q, namespace: doomed}
`, finalizer, w.repo.URL, west.Data["server"]))
	w.hub.Cluster.Kubectl(t, "delete", "application", "doomed", "--namespace="+testbed.Namespace, "--wait=false")

	report := w.report(t, 1, "--wait", "--timeout=3s")
	if stuck := report.Terminating; len(stuck) != 1 || stuck[0].Name != "doomed" || !slices.Equal(stuck[0].Finalizers, []string{finalizer}) || !report.cluster(t, "west").Paused {
		t.Errorf("the report is %+v", report)
	}
	requireText(t, w.status(t, 1).Stdout, "(paused)", "doomed: the Application is Terminating", finalizer)

	// The remedy in docs/tasks.md.
	doomed := w.hub.ArgoCD.Application("doomed")
	doomed.Patch(t, `{"metadata":{"finalizers":null}}`)
	testbed.Eventually(t, doomed.Gone)
	w.status(t, 0)
}

func (w *watched) testCalls(t *testing.T) {
	target, err := url.Parse(w.hub.Cluster.URL)
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(w.hub.Cluster.CA)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}

	calls := func(clusters int) []string {
		var mutex sync.Mutex
		var seen []string
		proxy := httptest.NewTLSServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
			mutex.Lock()
			seen = append(seen, request.Method+" "+request.URL.Path)
			mutex.Unlock()
			forward.ServeHTTP(response, request)
		}))
		defer proxy.Close()
		ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw})
		report := w.report(t, 0, "--kubeconfig", tokenKubeconfig(t, proxy.URL, ca, map[string]string{"current": w.token}))
		if len(report.Clusters) != clusters {
			t.Errorf("%d clusters are reported, want %d", len(report.Clusters), clusters)
		}
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Sorted(slices.Values(seen))
	}

	small := calls(3)
	w.sync(t, w.roster+w.spareClusters(27))
	w.status(t, 0, "--wait", patientTimeout)
	large := calls(30)
	want := []string{
		"GET /api/v1/namespaces/argocd/events",
		"GET /api/v1/namespaces/argocd/secrets",
		"GET /apis/argoproj.io/v1alpha1/namespaces/argocd/applications",
		"GET /apis/external-secrets.io/v1/namespaces/argocd/externalsecrets",
	}
	if !slices.Equal(small, want) || !slices.Equal(large, want) {
		t.Errorf("the calls are %q for 3 clusters, and %q for 30", small, large)
	}
}
