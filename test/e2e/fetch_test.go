package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// remoteSources is a fleet's repository, and the three servers that its Applications read from.
type remoteSources struct {
	*testbed.Repository
	charts, registry, git *sourceServer

	upstream       *testbed.Repository // what the git server serves
	gitURL         string
	chartDir       string // what the chart repository serves
	private        bool
	home, ca, helm string
}

func startRemoteSources(t *testing.T, private bool) *remoteSources {
	s := &remoteSources{
		Repository: testbed.NewRepository(t),
		upstream:   testbed.NewRepository(t),
		chartDir:   t.TempDir(),
		private:    private,
		home:       t.TempDir(),
		helm:       testbed.Tool(t, "helm-3", "helm"),
	}
	gitRoot := t.TempDir()
	for _, name := range []string{"apps.git", "other.git"} {
		if err := os.Symlink(s.upstream.Dir, filepath.Join(gitRoot, name)); err != nil {
			t.Fatal(err)
		}
	}
	s.charts = startFileServer(t, private, s.chartDir)
	s.registry = startOCIRegistry(t, private)
	s.git = startGitServer(t, private, gitRoot)
	s.gitURL = s.git.URL + "/apps.git"

	if private {
		s.ca = s.charts.caFile(t) // httptest has one certificate for all its servers
		s.mustRun(t, s.helm, "registry", "login", s.registry.host(), "--username", fetchUser, "--password", fetchPassword)
	}
	s.publishChart(t, "1.0.0", "ConfigMap")
	if private {
		s.mustRun(t, s.helm, "repo", "add", "private", s.charts.URL, "--username", fetchUser, "--password", fetchPassword)
		stored := tempFile(t, fmt.Sprintf("https://%s:%s@%s\n", fetchUser, fetchPassword, s.git.host()))
		s.mustRun(t, "git", "config", "--global", "credential.helper", "store --file="+stored)
	}
	s.upstream.Commit(t, testbed.Files{
		"plain/settings.yaml":     "{apiVersion: v1, kind: ConfigMap, metadata: {name: plain}}",
		"base/settings.yaml":      "{apiVersion: v1, kind: ConfigMap, metadata: {name: base}}",
		"base/kustomization.yaml": "resources: [settings.yaml]",
	})
	s.upstream.Git(t, "tag", "v1.0.0")
	s.Write(t, testbed.Files{"roster.yaml": `
repository: {url: https://git.example.test/fleet, revision: main}
roots: [apps/*.yaml]
clusters: [{name: hub, purpose: platform, inCluster: true}]
`})
	return s
}

// run starts a program with a home folder, which is where all credentials and the cache are.
func (s *remoteSources) run(t *testing.T, home, program string, args ...string) testbed.Result {
	t.Helper()
	cmd := s.Command(program, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	if s.private {
		cmd.Env = append(cmd.Env, "SSL_CERT_FILE="+s.ca, "GIT_SSL_CAINFO="+s.ca)
	}
	result := testbed.Try(t, cmd)
	if strings.Contains(result.Stdout+result.Stderr, fetchPassword) {
		t.Fatalf("the output has the password:\n%s%s", result.Stdout, result.Stderr)
	}
	return result
}

func (s *remoteSources) mustRun(t *testing.T, program string, args ...string) {
	t.Helper()
	requireStatus(t, s.run(t, s.home, program, args...), 0)
}

func (s *remoteSources) roster(t *testing.T, args ...string) testbed.Result {
	t.Helper()
	return s.run(t, s.home, testbed.Roster(t), args...)
}

// publishChart adds a version of the chart "web" to both the chart repository and the registry.
// It renders one object, whose name has the value "prefix" and the version.
func (s *remoteSources) publishChart(t *testing.T, version, kind string) {
	chart := testbed.NewRepository(t)
	chart.Write(t, testbed.Files{
		"web/Chart.yaml":  "apiVersion: v2\nname: web\nversion: " + version,
		"web/values.yaml": "prefix: web",
		"web/templates/object.yaml": "apiVersion: v1\nkind: " + kind +
			"\nmetadata:\n  name: {{ .Values.prefix }}-{{ .Chart.Version }}\n",
	})
	s.mustRun(t, s.helm, "package", filepath.Join(chart.Dir, "web"), "--destination", s.chartDir)
	s.mustRun(t, s.helm, "repo", "index", s.chartDir)
	s.mustRun(t, s.helm, "push", filepath.Join(s.chartDir, "web-"+version+".tgz"), "oci://"+s.registry.host()+"/charts",
		fmt.Sprintf("--plain-http=%t", !s.private))
}

func (s *remoteSources) writeApplication(t *testing.T, name, source string) {
	s.Write(t, testbed.Files{"apps/" + name + ".yaml": fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: %[1]s}
  syncPolicy: {automated: {prune: true}}
  source: {%s}
`, name, source)})
}

func remoteChartSource(url, version string) string {
	return fmt.Sprintf("repoURL: %q, chart: web, targetRevision: %q", url, version)
}

func remotePathSource(url, revision, path string) string {
	return fmt.Sprintf("repoURL: %q, targetRevision: %q, path: %q", url, revision, path)
}

// takeRequests returns how many requests the servers have had since the last call.
func (s *remoteSources) takeRequests() (all int32) {
	for _, server := range []*sourceServer{s.charts, s.registry, s.git} {
		all += server.requests.Swap(0)
	}
	return all
}

func (s *remoteSources) wantNoRequests(t *testing.T) {
	t.Helper()
	if requests := s.takeRequests(); requests > 0 {
		t.Errorf("the servers had %d requests, want none", requests)
	}
}

func (s *remoteSources) wantRendered(t *testing.T, application, name string, flags ...string) {
	t.Helper()
	result := s.roster(t, append([]string{"render", "--app", application, "-o", "json"}, flags...)...)
	requireStatus(t, result, 0)
	var list struct {
		Items []struct{ Metadata struct{ Name string } }
	}
	if err := json.Unmarshal([]byte(result.Stdout), &list); err != nil {
		t.Fatalf("%v in %s", err, result.Stdout)
	}
	if len(list.Items) != 1 || list.Items[0].Metadata.Name != name {
		t.Errorf("%s renders %v, want only %s\n%s", application, list.Items, name, result.Stderr)
	}
}

func wantNotRendered(t *testing.T, result testbed.Result, causes ...string) {
	t.Helper()
	hasCause := slices.ContainsFunc(causes, func(cause string) bool { return strings.Contains(result.Stderr, cause) })
	if result.Status == 0 || result.Stdout != "" || !hasCause {
		t.Errorf("want a failure with one of %q, got status %d:\n%s%s", causes, result.Status, result.Stdout, result.Stderr)
	}
}

func TestFetch(t *testing.T) {
	t.Run("public", func(t *testing.T) { testFetch(t, startRemoteSources(t, false)) })
	t.Run("private", func(t *testing.T) { testFetch(t, startRemoteSources(t, true)) })
}

func testFetch(t *testing.T, s *remoteSources) {
	const fleetURL = "https://git.example.test/fleet"
	registryURL := s.registry.host() + "/charts"
	umbrella := "apiVersion: v2\nname: umbrella\nversion: 0.1.0\ndependencies: [{name: web, version: 1.0.0, repository: %q}]"
	s.Write(t, testbed.Files{
		"umbrella/Chart.yaml":        fmt.Sprintf(umbrella, s.charts.URL),
		"oci-umbrella/Chart.yaml":    fmt.Sprintf(umbrella, "oci://"+registryURL),
		"overlay/kustomization.yaml": fmt.Sprintf("namePrefix: my-\nresources: [%q]", s.gitURL+"//base?ref=v1.0.0"),
		"file/kustomization.yaml":    fmt.Sprintf("resources: [%q]", s.charts.URL+"/object.yaml"),
	})
	served := testbed.Repository{Dir: s.chartDir}
	served.Write(t, testbed.Files{
		"values.yaml": "prefix: remote",
		"object.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: file}}",
	})
	remoteValues := fmt.Sprintf(", helm: {valueFiles: [%q]}", s.charts.URL+"/values.yaml")
	applications := []struct{ name, source, object string }{
		{"chart", remoteChartSource(s.charts.URL, "1.x"), "web-1.0.0"},
		{"oci-chart", remoteChartSource(registryURL, "1.x"), "web-1.0.0"},
		{"artifact", remotePathSource("oci://"+registryURL+"/web", "1.0.0", "."), "web-1.0.0"},
		{"values", remoteChartSource(s.charts.URL, "1.0.0") + remoteValues, "remote-1.0.0"},
		{"dependency", remotePathSource(fleetURL, "main", "umbrella"), "web-1.0.0"},
		{"oci-dependency", remotePathSource(fleetURL, "main", "oci-umbrella"), "web-1.0.0"},
		{"git", remotePathSource(s.gitURL, "main", "plain"), "plain"},
		{"remote-base", remotePathSource(fleetURL, "main", "overlay"), "my-base"},
		{"remote-file", remotePathSource(fleetURL, "main", "file"), "file"},
	}
	for _, app := range applications {
		t.Run(app.name, func(t *testing.T) {
			s.writeApplication(t, app.name, app.source)
			defer os.Remove(filepath.Join(s.Dir, "apps", app.name+".yaml"))
			cache := "--cache-dir=" + t.TempDir()
			s.takeRequests()
			wantNotRendered(t, s.roster(t, "render", "--app", app.name, cache), "has not been downloaded")
			s.wantNoRequests(t)
			if s.private {
				stranger := s.run(t, t.TempDir(), testbed.Roster(t), "render", "--app", app.name, "--fetch")
				wantNotRendered(t, stranger, "401 Unauthorized", "requires credentials")
			}
			s.wantRendered(t, app.name, app.object, cache, "--fetch")
			s.takeRequests()
			s.wantRendered(t, app.name, app.object, cache)
			s.wantNoRequests(t)
		})
	}

	t.Run("ranges move only with --fetch", func(t *testing.T) {
		ranges := applications[:2]
		for _, app := range ranges {
			s.writeApplication(t, app.name, app.source)
		}
		requireStatus(t, s.roster(t, "validate", "--fetch"), 0)
		s.publishChart(t, "1.1.0", "ConfigMap")
		for _, app := range ranges {
			s.wantRendered(t, app.name, "web-1.0.0")
		}
		for _, app := range ranges {
			s.wantRendered(t, app.name, "web-1.1.0", "--fetch")
		}
	})
}

// wantVerdict compares the work tree with the last commit. Each run has an empty cache.
func (s *remoteSources) wantVerdict(t *testing.T, verdict string, flags ...string) (report string) {
	t.Helper()
	s.takeRequests()
	args := []string{"diff", "--base=main", "--format=json", "--cache-dir=" + t.TempDir()}
	result := s.roster(t, append(args, flags...)...)
	var plan struct{ Verdict string }
	if err := json.Unmarshal([]byte(result.Stdout), &plan); err != nil || plan.Verdict != verdict {
		t.Errorf("the verdict with %v is %q, want %s:\n%s%s", flags, plan.Verdict, verdict, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

func TestFetchInADiff(t *testing.T) {
	s := startRemoteSources(t, true)
	s.publishChart(t, "0.9.0", "PersistentVolumeClaim")
	s.writeApplication(t, "chart", remoteChartSource(s.charts.URL, "0.9.0"))
	s.writeApplication(t, "git", remotePathSource(s.gitURL, "main", "plain"))
	s.Commit(t, nil)
	change := func(name string, test func(t *testing.T)) {
		t.Run(name, test)
		s.Git(t, "reset", "--hard")
		s.Git(t, "clean", "--force")
	}

	change("an upgrade drops a claim", func(t *testing.T) {
		s.writeApplication(t, "chart", remoteChartSource(s.charts.URL, "1.0.0"))
		s.wantVerdict(t, "incomplete")
		s.wantNoRequests(t)
		if report := s.wantVerdict(t, "destructive", "--fetch"); !strings.Contains(report, "web-0.9.0") {
			t.Errorf("the report does not name the claim:\n%s", report)
		}
	})
	change("a new Application uses a repository of the base", func(t *testing.T) {
		s.writeApplication(t, "new", remotePathSource(s.gitURL, "v1.0.0", "base"))
		s.wantVerdict(t, "safe", "--fetch")
	})
	change("a new host", func(t *testing.T) {
		s.writeApplication(t, "new", remoteChartSource(s.registry.host()+"/charts", "1.0.0"))
		s.wantVerdict(t, "incomplete", "--fetch")
		if requests := s.registry.requests.Load(); requests > 0 {
			t.Errorf("the new host had %d requests", requests)
		}
		s.wantVerdict(t, "safe", "--fetch", "--allow-host="+s.registry.host())
	})
	change("a new private repository on a host of the base", func(t *testing.T) {
		s.writeApplication(t, "new", remotePathSource(s.git.URL+"/other.git", "main", "base"))
		if report := s.wantVerdict(t, "incomplete", "--fetch"); !strings.Contains(report, "no credentials were sent") {
			t.Errorf("the report does not give the cause:\n%s", report)
		}
		s.wantVerdict(t, "safe", "--fetch", "--allow-host="+s.git.host())
	})
	change("a repository on the runner's disk", func(t *testing.T) {
		s.writeApplication(t, "new", remotePathSource(s.upstream.URL, "main", "base"))
		s.wantVerdict(t, "incomplete", "--fetch")
	})
}
