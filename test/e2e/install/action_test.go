package install

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// testAction runs the steps of the action that get Roster.
func (r *release) testAction(t *testing.T) {
	fleet := testbed.NewExample(t, "repository")
	run(t, fleet.Dir, testbed.Roster(t), "init", "--ci", "github")
	released := strings.TrimSpace(run(t, testbed.Root(t), "git", "rev-parse", "HEAD"))
	contains(t, fleet.Read(t, ".github/workflows/roster.yml"), "uses: "+repositoryName+"@"+released+" # "+version)

	later, unpublished, tagObject := strings.Repeat("a", 40), strings.Repeat("b", 40), strings.Repeat("c", 40)
	refs := later + "\trefs/heads/main\n" + released + "\trefs/tags/v0\n" +
		tagObject + "\trefs/tags/" + version + "\n" + released + "\trefs/tags/" + version + "^{}\n" + unpublished + "\trefs/tags/v0.0.1\n"
	ca, checksums := newAuthority(t), read(t, r.dist, "checksums.txt")
	workflow := r.server.URL + "/" + repositoryName + "/.github/workflows/release.yml@refs/tags/" + version
	const signature, compiled, refused = "checksums.txt.sigstore.json", "devel", ""
	signed := testbed.Files{"example/roster/info/refs": refs, asset(signature): ca.sign(t, checksums, workflow, released)}

	for name, c := range map[string]struct {
		repository, ref string
		files           testbed.Files
		gets, says      string
	}{
		"its tag":               {ref: version, gets: version},
		"its commit":            {ref: released, gets: version},
		"a moving tag":          {ref: "v0", gets: version},
		"another letter case":   {repository: "example/Roster", ref: version, gets: version},
		"a later commit":        {ref: later, gets: compiled, says: "has no release"},
		"a branch":              {ref: "main", gets: compiled, says: "has no release"},
		"a tag with no release": {ref: "v0.0.1", gets: compiled, says: "has no release"},
		"a private repository":  {repository: "example/private", ref: version, gets: compiled, says: "cannot be read"},

		"another archive":       {repositoryName, version, testbed.Files{asset(r.archive): "other"}, refused, "checksum that was signed"},
		"other checksums":       {repositoryName, version, testbed.Files{asset("checksums.txt"): checksums + "\n"}, refused, "its signature"},
		"a failed download":     {repositoryName, version, testbed.Files{asset("checksums.txt"): "500"}, refused, "Could not download"},
		"a server that is down": {repositoryName, version, testbed.Files{"example/roster/info/refs": "500"}, refused, "Could not list"},
		"another workflow": {repositoryName, version,
			testbed.Files{asset(signature): ca.sign(t, checksums, strings.Replace(workflow, "release.yml", "test.yml", 1), released)}, refused, "its signature"},
		"another tag":    {repositoryName, version, testbed.Files{asset(signature): ca.sign(t, checksums, workflow+"-rc.1", released)}, refused, "its signature"},
		"another commit": {repositoryName, version, testbed.Files{asset(signature): ca.sign(t, checksums, workflow, later)}, refused, "its signature"},
		"another authority": {repositoryName, version,
			testbed.Files{asset(signature): newAuthority(t).sign(t, checksums, workflow, released)}, refused, "its signature"},
	} {
		t.Run(name, func(t *testing.T) {
			files := maps.Clone(signed)
			maps.Copy(files, c.files)
			r.publish(t, files)
			temp := t.TempDir()
			log, passes := getRoster(t, cmp.Or(c.repository, repositoryName), c.ref, "RUNNER_TEMP="+temp, "GITHUB_SERVER_URL="+r.server.URL,
				"TRUSTED_ROOT="+write(t, t.TempDir(), "root.json", ca.trustedRoot()))
			contains(t, log, c.says)
			binary := filepath.Join(temp, "roster-action", "roster")
			if _, err := os.Stat(binary); passes != (c.gets != refused) || passes != (err == nil) {
				t.Fatalf("the steps pass: %t, and the binary has the error %v:\n%s", passes, err, log)
			}
			if passes {
				contains(t, run(t, temp, binary, "version"), "roster "+c.gets+" ")
			}
		})
	}
}

// getRoster runs the action's own steps up to the comparison, with no cache. It skips those that call other actions.
func getRoster(t *testing.T, repository, ref string, environment ...string) (log string, passes bool) {
	var action struct {
		Runs struct {
			Steps []struct {
				ID, If, Run string
				Env         map[string]string
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(read(t, testbed.Root(t), "action.yml")), &action))
	values := map[string]string{"github.action_repository": repository, "github.action_ref": ref, "inputs.cache": "false"}
	for _, step := range action.Runs.Steps {
		if step.ID == "diff" {
			break
		}
		if step.Run == "" || !holds(step.If, values) {
			continue
		}
		outputs := write(t, t.TempDir(), "outputs", "")
		cmd := exec.Command("bash", "-c", step.Run)
		cmd.Env = append(os.Environ(), "GITHUB_ACTION_PATH="+testbed.Root(t), "GITHUB_OUTPUT="+outputs, "RUNNER_OS=Linux",
			"RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[goEnv(t, "GOHOSTARCH")],
			"PATH="+standIn(t, "cosign")+":"+os.Getenv("PATH"), "REAL_COSIGN="+testbed.Tool(t, "releaser", "cosign"))
		cmd.Env = append(cmd.Env, environment...)
		for name, value := range step.Env {
			if expression, isExpression := strings.CutPrefix(value, "${{"); isExpression {
				value = values[strings.Trim(expression, " }")]
			}
			cmd.Env = append(cmd.Env, name+"="+value)
		}
		result := testbed.Try(t, cmd)
		log += result.Stdout + result.Stderr
		if result.Status != 0 {
			return log, false
		}
		for line := range strings.Lines(read(t, outputs)) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			values["steps."+step.ID+".outputs."+name] = value
		}
	}
	return log, true
}

// holds evaluates comparisons that are joined by &&.
func holds(condition string, values map[string]string) bool {
	for _, parts := range regexp.MustCompile(`(\S+) ([=!])= '(.*?)'`).FindAllStringSubmatch(condition, -1) {
		if isEqual := values[parts[1]] == parts[3]; isEqual != (parts[2] == "=") {
			return false
		}
	}
	return true
}
