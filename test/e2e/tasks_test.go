package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// TestTasks runs the tasks in docs/tasks.md whose result only a hub can show.
func TestTasks(t *testing.T) {
	s := startSite(t)
	t.Run("a first token, and its rotation", s.testTokens)
	t.Run("a takeover from a shared ApplicationSet", s.testSharedApplicationSet)
}

// follow runs a block of the manual, with kubectl pointed at a cluster.
func (s *site) follow(t *testing.T, cluster *testbed.Cluster, script string) string {
	t.Helper()
	path := []string{filepath.Dir(testbed.Tool(t, "kubernetes", "kubectl")), filepath.Dir(testbed.Tool(t, "services", "vault")), os.Getenv("PATH")}
	cmd := s.workloads.Command("bash", "-eo", "pipefail", "-c", script)
	cmd.Env = append(s.vault.Environment(), "HOME="+t.TempDir(), "KUBECONFIG="+cluster.Kubeconfig(t, "default"), "PATH="+strings.Join(path, ":"))
	result := testbed.Try(t, cmd)
	requireStatus(t, result, 0)
	return result.Stdout
}

func (s *site) testTokens(t *testing.T) {
	asWest := strings.NewReplacer("stage-east", "west", "prod-east", "west").Replace
	s.follow(t, s.remote, asWest(testbed.Blocks(t, "credentials.md", "Create a token", "sh")[0]))

	// This is the starter roster, whose refreshInterval is an hour. The site's own ApplicationSet deploys to prod.
	repo := testbed.NewRepository(t)
	requireStatus(t, repo.Roster(t, "init"), 0)
	roster, _, _ := strings.Cut(repo.Read(t, "roster.yaml"), "applicationSets:")
	roster = replace(t, replace(t, roster, "https://stage-east.example.test", s.remote.Alias(t)), "purpose: stage", "purpose: prod")
	repo.Commit(t, testbed.Files{"roster.yaml": asWest(roster)})
	owner{s.hub.ArgoCD.ApplyRoster(t, "tokens", repo), repo}.awaitSynced(t)
	m := &move{site: s, name: "west", secret: s.hub.Ref(testbed.Secrets, "cluster-west")}
	survive := m.survive(t)

	m.token = s.remote.AdminToken(t, "west-rotated")
	s.follow(t, s.remote, fmt.Sprintf("printf %%s %s | vault kv patch secret/clusters/west token=-", m.token))
	refreshed := s.follow(t, s.hub.Cluster, asWest(testbed.Blocks(t, "tasks.md", "Rotate a credential", "sh")[0]))
	if !regexp.MustCompile(`\d\d:\d\d:\d\dZ$`).MatchString(refreshed) {
		t.Errorf("the page's commands print no time: %s", refreshed)
	}
	testbed.Await(t, m.secret, hasToken(m.token))
	m.requireRedeploy(t, "argocd-manager")
	testbed.Require(t, survive)
}

func (s *site) testSharedApplicationSet(t *testing.T) {
	m := &move{site: s, name: "prod-east", server: s.remote.Alias(t), secret: s.hub.Ref(testbed.Secrets, "prod-east")}
	m.storeToken(t, "first")
	repo := testbed.NewExample(t, "takeover")
	const registration = "hub/clusters/prod-east.yaml"
	manifest := replace(t, repo.Read(t, registration), "https://prod-east.example.test", m.server)
	manifest = replace(t, manifest, `"}'`, `", "tlsClientConfig": {"caData": "`+encode(s.remote.CA)+`"}}'`)
	repo.Commit(t, testbed.Files{registration: manifest})
	s.hub.Cluster.Apply(t, repo.Read(t, "bootstrap/root.yaml"))
	root, clusters := owner{s.hub.ArgoCD.Application("root"), repo}, owner{s.hub.ArgoCD.Application("platform-clusters"), repo}
	externalSecret, settings := s.hub.Ref(testbed.ExternalSecrets, "prod-east"), s.hub.ArgoCD.Application("platform-settings")
	survive := m.survive(t, externalSecret, clusters.app, settings)

	repo.Git(t, "remote", "add", "origin", repo.URL)
	requireStatus(t, repo.Roster(t, "import", ".", "--output-file", "fleet/roster.yaml"), 0)
	repo.Commit(t, nil)
	repo.Edit(t, testbed.Blocks(t, "tasks.md", "Take over from a shared ApplicationSet", "diff")[0])
	root.push(t, nil)
	clusters.awaitSynced(t)
	testbed.Await(t, externalSecret, func(o testbed.Conditioned) error {
		if o.Annotations["argocd.argoproj.io/sync-options"] != "Delete=false" {
			return fmt.Errorf("Roster has not written it: %v", o.Annotations)
		}
		return nil
	})

	repo.Git(t, "rm", "-rq", "hub/clusters")
	repo.Commit(t, nil)
	clusters.awaitSynced(t)
	owner{settings, repo}.awaitSynced(t)
	s.hub.AwaitHandled(t, clusters.app)
	testbed.Require(t, survive)
}

// TestAddingAStandby follows docs/tasks.md. Each hub syncs the same root, which has an Application for Roster on each.
func TestAddingAStandby(t *testing.T) {
	vault, remote := testbed.StartVault(t), testbed.StartCluster(t, "prod")
	east, west := testbed.StartHub(t, "hub", vault), testbed.StartHub(t, "hub-west", vault)
	for name, c := range map[string]*testbed.Cluster{"prod-east": remote, "hub": east.Cluster, "hub-west": west.Cluster} {
		vault.Put(t, "clusters/"+name, map[string]string{"server": c.URL, "token": c.AdminToken(t, "argocd"), "ca": string(c.CA)})
	}
	repo := testbed.NewExample(t, "repository")
	roster := regexp.MustCompile(`(?m)^  - {name: (stage-east|prod-[^e]).*\n`).ReplaceAllString(repo.Read(t, "fleet/roster.yaml"), "")
	repo.Commit(t, testbed.Files{"fleet/roster.yaml": replace(t, roster, `server: "https://${name}.example.test"`,
		`server: {key: "clusters/${name}", property: server}`+"\n"+`  tls: {ca: {key: "clusters/${name}", property: ca}}`)})
	sync := func(hub *testbed.Hub, applications ...string) {
		t.Helper()
		isSynced := testbed.SyncedTo(repo.Git(t, "rev-parse", "HEAD"))
		for _, name := range applications {
			app := hub.ArgoCD.Application(name)
			testbed.Await[testbed.Application](t, app)
			testbed.Eventually(t, func() error { return isSynced(testbed.Refresh(t, app)) })
		}
	}
	prodOn := func(hub *testbed.Hub) testbed.Ref { return hub.Ref(testbed.Secrets, "cluster-prod-east") }
	east.Cluster.Apply(t, repo.Read(t, "bootstrap/root.yaml"))
	sync(east, "root", "roster", "shop-prod-east")
	survive := testbed.Survive(t, remote.Ref(testbed.Deployments, "shop", "web"), prodOn(east), east.Ref(testbed.Secrets, "cluster-hub"))

	for _, edit := range testbed.Blocks(t, "tasks.md", "Add a standby", "diff") {
		repo.Edit(t, edit)
		repo.Commit(t, nil)
		sync(east, "root", "roster")
	}
	testbed.Await[corev1.Secret](t, east.Ref(testbed.Secrets, "cluster-hub-west"))
	sync(east, "roster-west")
	testbed.Await(t, prodOn(west), isPaused(true))
	west.Cluster.Apply(t, repo.Read(t, "bootstrap/root.yaml"))
	sync(west, "root", "roster-west")
	testbed.Await(t, prodOn(east), isPaused(false))

	east.Stop()
	requireStatus(t, repo.Roster(t, "failover", "fleet", "--to", "hub-west", "--hub", "hub-west"), 0)
	repo.Commit(t, nil)
	sync(west, "roster-west")
	testbed.Await(t, prodOn(west), isPaused(false))
	sync(west, "shop-prod-east")

	east.Start(t)
	sync(east, "roster")
	testbed.Await(t, prodOn(east), isPaused(true))
	testbed.Await(t, prodOn(west), isPaused(false))
	testbed.Require(t, survive)
}

// TestRenovate has Renovate extract the charts of docs/tasks.md, and those in every other form that a roster may have.
func TestRenovate(t *testing.T) {
	repo := testbed.NewExample(t, "repository")
	repo.Edit(t, testbed.Blocks(t, "tasks.md", "Roll a chart version through the environments", "diff")[0])
	repo.Commit(t, testbed.Files{
		"renovate.json": checkoutFile(t, "deploy/renovate.json"),
		"other/roster.yml": `applicationSets:
  - name: one
    template: {spec: {source: {repoURL: "https://charts.example.test/more", chart: dns, targetRevision: 2.0.0}}}
  - name: several
    template:
      spec:
        sources:
          - {repoURL: registry.example.test/charts, chart: mesh, targetRevision: 3.0.0}
          - {repoURL: "oci://registry.example.test/charts/logs", path: ., targetRevision: 4.0.0}
          - {repoURL: "https://git.example.test/fleet", ref: values, targetRevision: v5.0.0}
`,
	})
	report := filepath.Join(t.TempDir(), "report.json")
	cmd := repo.Command(testbed.Tool(t, "node", "node"), testbed.Tool(t, "renovate", "renovate"), "--platform=local", "--dry-run=extract",
		"--enabled-managers=custom.jsonata", "--report-type=file", "--report-path="+report)
	cmd.Env = append(cmd.Env, "HOME="+t.TempDir(), "RENOVATE_BASE_DIR="+t.TempDir())
	requireStatus(t, testbed.Try(t, cmd), 0)

	var extracted struct {
		Repositories map[string]struct {
			PackageFiles map[string][]struct {
				Deps []struct {
					DepType, Datasource, DepName, CurrentValue string
					RegistryURLs                               []string
				}
			}
		}
	}
	fromJSON(t, readFile(t, report), &extracted)
	var got []string
	for _, file := range extracted.Repositories["local"].PackageFiles["jsonata"] {
		for _, dep := range file.Deps {
			got = append(got, fmt.Sprint(dep))
		}
	}
	want := []string{
		"{addons-stage helm ingress 1.0.0 [https://charts.example.test/]}",
		"{addons-prod helm ingress 1.0.0 [https://charts.example.test/]}",
		"{one helm dns 2.0.0 [https://charts.example.test/more]}",
		"{several docker registry.example.test/charts/mesh 3.0.0 []}",
		"{several docker registry.example.test/charts/logs 4.0.0 []}",
	}
	if !slices.Equal(got, want) {
		t.Errorf("Renovate extracts\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
