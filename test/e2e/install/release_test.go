package install

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const repositoryName = "Example/roster"

// release is a snapshot, and a server on loopback in GitHub's place.
type release struct {
	dist, unpacked string
	archive        string // for this machine
	server         *httptest.Server
	site           *testbed.Repository // only a folder, which the server serves
}

// TestRelease builds a snapshot in dist/, and uses it in each way that a user does. The archives for macOS are left
// out, since each platform compiles every dependency anew.
func TestRelease(t *testing.T) {
	if !runsAsRoot(t) {
		return
	}
	r := &release{dist: filepath.Join(testbed.Root(t), "dist"), unpacked: t.TempDir(), site: testbed.NewRepository(t)}
	r.archive = "roster_" + version + "_linux_" + goEnv(t, "GOHOSTARCH") + ".tar.gz"
	r.server = httptest.NewServer(http.HandlerFunc(r.serve))
	defer r.server.Close()
	b := buildah{storage: t.TempDir()}
	b.assembleBuilder(t)
	run(t, testbed.Root(t), "env", "PATH="+standIn(t, "docker")+":"+os.Getenv("PATH"),
		"BUILDAH="+strings.Join(b.command(offlineBuild(t)...).Args[1:], "\n"),
		"make", "dist", "SKIP=sign", "VERSION="+version, "PLATFORMS=linux/amd64 linux/arm64",
		"GITHUB_SERVER_URL="+r.server.URL, "GITHUB_REPOSITORY="+repositoryName)
	run(t, r.unpacked, "tar", "-xzf", filepath.Join(r.dist, r.archive))
	testbed.UseRelease(t, r.unpacked)

	for arch := range machines {
		t.Run("the archive and the image for "+arch, func(t *testing.T) {
			archive := "roster_" + version + "_linux_" + arch + ".tar.gz"
			contains(t, run(t, r.dist, "sha256sum", "--check", "--strict", "checksums.txt"), archive+": OK\n"+archive+".spdx.json: OK")
			contains(t, read(t, r.dist, archive+".spdx.json"), "pkg:golang/helm.sh/helm/v4@")
			root := b.check(t, "ghcr.io/example/roster:"+version+"-"+arch, arch)
			if read(t, root, binaryPath) != run(t, r.dist, "tar", "-xzOf", archive, "roster") {
				t.Error("the image has another binary than the archive")
			}
		})
	}
	t.Run("a new fleet", func(t *testing.T) { startsAFleet(t, testbed.Roster(t)) })
	t.Run("a cluster is registered", func(t *testing.T) { registersACluster(t, filepath.Join(r.unpacked, "deploy")) })
	t.Run("the action", r.testAction)
	t.Run("the GitLab job", r.testGitLabJob)
}

// standIn returns a folder with one program that takes another's place.
func standIn(t *testing.T, name string) string {
	return filepath.Join(testbed.Root(t), "test", "e2e", "install", "testdata", name)
}

// serve redirects the download of a release's file, as GitHub does. A file that holds "500" fails.
func (r *release) serve(w http.ResponseWriter, request *http.Request) {
	if strings.Contains(request.URL.Path, "/releases/") && !request.URL.Query().Has("asset") {
		http.Redirect(w, request, request.URL.Path+"?asset", http.StatusFound)
		return
	}
	content, err := os.ReadFile(filepath.Join(r.site.Dir, strings.ToLower(request.URL.Path)))
	switch {
	case err != nil:
		http.NotFound(w, request)
	case string(content) == "500":
		w.WriteHeader(http.StatusInternalServerError)
	default:
		_, _ = w.Write(content)
	}
}

// publish replaces what the server has. It gets the snapshot's files, and then the given ones.
func (r *release) publish(t *testing.T, files testbed.Files) {
	must(t, os.RemoveAll(filepath.Join(r.site.Dir, "example")))
	r.site.Write(t, testbed.Files{asset("checksums.txt"): read(t, r.dist, "checksums.txt"), asset(r.archive): read(t, r.dist, r.archive)})
	r.site.Write(t, files)
}

func asset(name string) string { return "example/roster/releases/download/" + version + "/" + name }

func (r *release) testGitLabJob(t *testing.T) {
	r.publish(t, nil)
	contains(t, runGitLabJob(t, "replicas: 3", "replicas: 4", 0), "Safe")
	contains(t, runGitLabJob(t, "enabled: true", "enabled: false", 1), "Destructive")
	r.publish(t, testbed.Files{asset(r.archive): read(t, r.dist, r.archive) + "\x00"})
	if report := runGitLabJob(t, "replicas: 3", "replicas: 4", 1); report != "" {
		t.Errorf("the job ran an archive with another checksum: %s", report)
	}
}

func TestGitLabJobWithoutARelease(t *testing.T) {
	contains(t, runGitLabJob(t, "enabled: true", "enabled: false", 1, "ROSTER_REPOSITORY="+testbed.Root(t)), "Destructive")
}

// runGitLabJob runs the job that init writes, for a fork whose own main has an edit. It returns the report, or "".
func runGitLabJob(t *testing.T, from, to string, status int, variables ...string) string {
	t.Helper()
	project, fork, job := testbed.NewExample(t, "repository"), testbed.NewRepository(t), testbed.NewRepository(t)
	run(t, project.Dir, testbed.Roster(t), "init", "--ci", "gitlab")
	project.Commit(t, nil)
	fork.Git(t, "pull", project.URL, "main")
	fork.Commit(t, testbed.Files{"values/prod.yaml": strings.Replace(fork.Read(t, "values/prod.yaml"), from, to, 1)})
	job.Git(t, "remote", "add", "origin", fork.URL)
	job.Git(t, "fetch", "origin")
	job.Git(t, "checkout", "--detach", "origin/main")

	var jobs map[string]struct {
		Variables    map[string]string
		BeforeScript []string `json:"before_script"`
		Script       []string
	}
	must(t, yaml.Unmarshal([]byte(job.Read(t, ".gitlab-ci.yml")), &jobs))
	cmd := exec.Command("bash", "-ec", strings.Join(append(jobs["roster"].BeforeScript, jobs["roster"].Script...), "\n"))
	cmd.Dir = job.Dir
	cmd.Env = append(os.Environ(), "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main", "CI_MERGE_REQUEST_PROJECT_URL="+project.URL, "TMPDIR="+t.TempDir())
	for name, value := range jobs["roster"].Variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	cmd.Env = append(cmd.Env, variables...)
	if result := testbed.Try(t, cmd); result.Status != status {
		t.Errorf("want the exit code %d: %+v", status, result)
	}
	report, _ := os.ReadFile(filepath.Join(job.Dir, "roster-diff.md"))
	return string(report)
}
