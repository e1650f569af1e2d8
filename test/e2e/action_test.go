package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const actionRoster = `defaults: {auth: {}}
clusters:
  - {name: east, purpose: stage, server: https://east.example.test}
applicationSets:
  - name: shop
    select: {purpose: [stage, dev]}
    spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
    template:
      metadata: {name: "shop-{{ .name }}"}
      spec:
        project: default
        source: {repoURL: https://git.example.test/fleet, path: shop}
        destination: {server: "{{ .server }}", namespace: shop}
`

// actionDefinition is the part of action.yml that the tests read.
type actionDefinition struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			Run string
			Env map[string]string
		}
	}
}

// pullRequest runs the steps of action.yml as a runner would, with testdata/bin/gh for GitHub.
type pullRequest struct {
	action   actionDefinition
	repo     *testbed.Repository
	temp     string
	comments string
	context  map[string]string // the values of expressions
	target   string
}

type comment struct {
	ID   int               `json:"id"`
	Body string            `json:"body"`
	User map[string]string `json:"user"`
}

// job is what a run of the action left behind.
type job struct {
	testbed.Result
	summary, outputs string
	comments         []comment
}

type inputs map[string]string

const previousCommit = "github.event.merge_group.base_sha || (github.event_name == 'push' && github.event.before) || ''"

func openPullRequest(t *testing.T, temp string) *pullRequest {
	t.Helper()
	p := &pullRequest{repo: testbed.NewRepository(t), temp: temp, comments: tempFile(t, "[]"), target: "main"}
	if err := yaml.Unmarshal([]byte(readFile(t, filepath.Join(testbed.Root(t), "action.yml"))), &p.action); err != nil {
		t.Fatal(err)
	}
	p.context = map[string]string{"runner.temp": temp, "github.token": "bot", "github.event.pull_request.number": "7", previousCommit: ""}
	p.repo.Git(t, "update-ref", "refs/remotes/origin/main", p.repo.Commit(t, testbed.Files{"my fleet/roster.yaml": actionRoster}))
	return p
}

func (p *pullRequest) push(t *testing.T, old, replacement string) {
	t.Helper()
	p.repo.Commit(t, testbed.Files{"my fleet/roster.yaml": replace(t, actionRoster, old, replacement)})
}

// evaluate fills in expressions, and fails on one that the test does not know.
func evaluate(t *testing.T, text string, context map[string]string) string {
	t.Helper()
	return regexp.MustCompile(`\$\{\{ .*? \}\}`).ReplaceAllStringFunc(text, func(expression string) string {
		value, known := context[strings.Trim(expression, "${} ")]
		if !known {
			t.Fatalf("action.yml has the unknown expression %s", expression)
		}
		return value
	})
}

// run runs the step that compares, and requires its exit status.
func (p *pullRequest) run(t *testing.T, status int, with inputs) job {
	t.Helper()
	context := maps.Clone(p.context)
	for name, input := range p.action.Inputs {
		context["inputs."+name] = evaluate(t, input.Default, p.context)
	}
	context["inputs.path"] = "my fleet"
	for name, value := range with {
		context["inputs."+name] = value
	}
	step := p.action.Runs.Steps[len(p.action.Runs.Steps)-1]
	summary, outputs := tempFile(t, ""), tempFile(t, "")
	cmd := p.repo.Command("bash", "-c", step.Run)
	cmd.Env = append(cmd.Env,
		"PATH="+strings.Join([]string{
			filepath.Join(testbed.Root(t), "test", "e2e", "testdata", "bin"), filepath.Dir(testbed.Tool(t, "jq", "jq")), os.Getenv("PATH"),
		}, string(os.PathListSeparator)),
		"COMMENTS="+p.comments, "RUNNER_TEMP="+p.temp, "GITHUB_ACTION_PATH="+testbed.Root(t),
		"GITHUB_STEP_SUMMARY="+summary, "GITHUB_OUTPUT="+outputs, "GITHUB_BASE_REF="+p.target,
		"GITHUB_REPOSITORY=example/fleet", "GITHUB_SERVER_URL=https://github.example.test")
	for name, value := range step.Env {
		cmd.Env = append(cmd.Env, name+"="+evaluate(t, value, context))
	}
	j := job{Result: testbed.Try(t, cmd), summary: readFile(t, summary), outputs: readFile(t, outputs)}
	fromJSON(t, readFile(t, p.comments), &j.comments)
	if j.Status != status {
		t.Fatalf("the status is %d, want %d:\n%s%s", j.Status, status, j.Stdout, j.Stderr)
	}
	return j
}

// requireComment requires that there are so many comments, of which the last holds the report.
func (j job) requireComment(t *testing.T, count int) {
	t.Helper()
	if len(j.comments) != count {
		t.Fatalf("there are %d comments, want %d:\n%s%s", len(j.comments), count, j.Stdout, j.Stderr)
	}
	marker, report, _ := strings.Cut(j.comments[count-1].Body, "\n\n")
	if !strings.HasPrefix(marker, "<!-- roster-diff ") || report != j.summary || report == "" {
		t.Errorf("the comment is:\n%s\nand the summary:\n%s", j.comments[count-1].Body, j.summary)
	}
}

func (j job) requireNoComment(t *testing.T) {
	t.Helper()
	if len(j.comments) > 0 {
		t.Errorf("there are comments: %v", j.comments)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// runnerWith makes a runner's temporary folder, with the program where the action builds Roster.
func runnerWith(t *testing.T, program string) string {
	t.Helper()
	temp := t.TempDir()
	built := filepath.Join(temp, "roster-action", "roster")
	if err := errors.Join(os.Mkdir(filepath.Dir(built), 0o700), os.Symlink(program, built)); err != nil {
		t.Fatal(err)
	}
	return temp
}

func TestAction(t *testing.T) {
	temp := runnerWith(t, testbed.Roster(t))
	for _, step := range openPullRequest(t, temp).action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression becomes shell code: %s", step.Run)
		}
	}

	const stage, prod = "purpose: stage", "purpose: prod"
	scenarios := map[string]func(*testing.T, *pullRequest){
		"one comment follows the commits": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, prod)
			j := p.run(t, 1, nil)
			j.requireComment(t, 1)
			requireText(t, j.summary, "shop-east", "destroy")
			if path := strings.TrimSpace(strings.TrimPrefix(j.outputs, "report=")); readFile(t, path) != j.summary {
				t.Errorf("%s is not the report", path)
			}

			p.push(t, stage, stage)
			j = p.run(t, 0, nil)
			j.requireComment(t, 1)
			if strings.Contains(j.summary, "shop-east") {
				t.Errorf("the report is stale: %s", j.summary)
			}
			p.run(t, 0, inputs{"path": "my fleet/roster.yaml"}).requireComment(t, 2)
		},
		"inputs reach the commands": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, prod)
			p.run(t, 1, inputs{"allow-destroy": "other-*"})
			p.run(t, 0, inputs{"allow-destroy": "other-*\r\n\n  shop-*  \n"})
			p.run(t, 0, inputs{"fail-on": "never"})
			p.run(t, 0, inputs{"base": "HEAD"})
			requireText(t, p.run(t, 2, inputs{"strict": "yes"}).Stdout, "strict must be true or false")

			p.push(t, "https://east", "http://east")
			requireText(t, p.run(t, 0, inputs{"base": "HEAD"}).Stdout, "::warning file=my fleet/roster.yaml,line=3,")
			p.run(t, 1, inputs{"base": "HEAD", "strict": "true"})
		},
		"the hub reaches both commands": func(t *testing.T, p *pullRequest) {
			echo := tempFile(t, "#!/bin/sh\necho \"$@\"\n")
			if err := os.Chmod(echo, 0o700); err != nil {
				t.Fatal(err)
			}
			p.context["runner.temp"] = runnerWith(t, echo)
			j := p.run(t, 0, inputs{"hub": "west"})
			requireText(t, j.Stdout, "validate --format=github --hub=west -- my fleet")
			requireText(t, j.summary, " --hub=west -- my fleet")
		},
		"an invalid roster is annotated and commented on": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, "purpose: \"stgae ``` @team\"")
			j := p.run(t, 1, inputs{"fail-on": "never"})
			j.requireComment(t, 1)
			requireText(t, j.Stdout, "::error file=my fleet/roster.yaml,line=3,")
			verdict, findings, _ := strings.Cut(strings.TrimSuffix(j.summary, "\n"), "\n\n")
			requireText(t, verdict, "invalid")
			requireText(t, findings, "unknown-purpose")
			for line := range strings.Lines(findings) {
				if !strings.HasPrefix(line, "    ") {
					t.Errorf("outside the code block: %s", line)
				}
			}
		},
		"many findings fit a comment": func(t *testing.T, p *pullRequest) {
			var clusters strings.Builder
			for i := range 900 {
				fmt.Fprintf(&clusters, "  - {name: c%d, purpose: é%[1]d, server: https://c%[1]d.example.test}\n", i)
			}
			p.push(t, "clusters:\n", "clusters:\n"+clusters.String())
			j := p.run(t, 1, nil)
			j.requireComment(t, 1)
			if !utf8.ValidString(j.summary) {
				t.Error("the report was cut inside a character")
			}
		},
		"an unknown base is commented on": func(t *testing.T, p *pullRequest) {
			p.target = "release"
			j := p.run(t, 2, nil)
			j.requireComment(t, 1)
			requireText(t, j.summary, "could not compare", "origin/release", "fetch")
		},
		"a read-only token changes no status": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, "purpose: dev")
			j := p.run(t, 0, inputs{"token": "read-only"})
			j.requireNoComment(t)
			requireText(t, j.Stdout, "::warning title=Roster::Could not comment")
			requireText(t, j.summary, "east")
			p.push(t, stage, prod)
			p.run(t, 1, inputs{"token": "read-only"})
		},
		"commenting can be off": func(t *testing.T, p *pullRequest) {
			p.run(t, 0, inputs{"comment": "false"}).requireNoComment(t)
		},
		"other people's comments are left alone": func(t *testing.T, p *pullRequest) {
			copied := p.run(t, 0, nil).comments[0].Body
			var others []comment
			for id := range 40 { // more than a page
				others = append(others, comment{id + 1, copied, map[string]string{"login": "visitor", "type": "User"}})
			}
			p.comments = tempFile(t, toJSON(t, others))
			p.push(t, stage, prod)
			for i, token := range []string{"bot", "bot", "maintainer", "maintainer"} {
				j := p.run(t, 1, inputs{"token": token})
				j.requireComment(t, 41+i/2)
				if toJSON(t, j.comments[:40]) != toJSON(t, others) {
					t.Errorf("%s rewrote a visitor's comment", token)
				}
			}
		},
		"inputs stay text": func(t *testing.T, p *pullRequest) {
			const text = `-"$(touch ran)"; * ` + "`touch ran`"
			p.target = text
			p.run(t, 2, nil)
			p.run(t, 2, inputs{"path": text, "base": text, "hub": text, "allow-destroy": text, "fail-on": text})
			if changes := p.repo.Git(t, "status", "--porcelain"); changes != "" {
				t.Errorf("the work tree changed: %s", changes)
			}
		},
		"a push is compared with the commit before": func(t *testing.T, p *pullRequest) {
			p.target, p.context["github.event.pull_request.number"] = "", ""
			p.context[previousCommit] = p.repo.Git(t, "rev-parse", "HEAD")
			p.push(t, stage, prod)
			p.run(t, 1, nil).requireNoComment(t)

			p.context[previousCommit] = strings.Repeat("0", 40)
			requireText(t, p.run(t, 0, nil).Stdout, "only validated")
			p.push(t, stage, "purpose: stgae")
			p.run(t, 1, nil)
		},
	}
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		t.Run(name, func(t *testing.T) { scenarios[name](t, openPullRequest(t, temp)) })
	}
}

func TestPreCommitHook(t *testing.T) {
	var hooks []struct{ Entry string }
	if err := yaml.Unmarshal([]byte(readFile(t, filepath.Join(testbed.Root(t), ".pre-commit-hooks.yaml"))), &hooks); err != nil {
		t.Fatal(err)
	}
	repo := testbed.NewRepository(t)
	for roster, status := range map[string]int{actionRoster: 0, replace(t, actionRoster, "purpose: stage", "purpose: stgae"): 1} {
		repo.Write(t, testbed.Files{"roster.yaml": roster})
		if result := repo.Roster(t, strings.Fields(strings.TrimPrefix(hooks[0].Entry, "roster "))...); result.Status != status {
			t.Errorf("want the status %d: %+v", status, result)
		}
	}
}

// TestGitLabRecipe runs the script of the documented job.
func TestGitLabRecipe(t *testing.T) {
	_, recipe, _ := strings.Cut(readFile(t, filepath.Join(testbed.Root(t), "docs", "pull-requests.md")), "```yaml\n# .gitlab-ci.yml\n")
	recipe, _, _ = strings.Cut(recipe, "```")
	var jobs map[string]struct{ Script []string }
	if err := yaml.Unmarshal([]byte(recipe), &jobs); err != nil {
		t.Fatal(err)
	}
	for purpose, status := range map[string]int{"dev": 0, "prod": 1} {
		repo := testbed.NewRepository(t)
		base := repo.Commit(t, testbed.Files{"roster.yaml": actionRoster})
		repo.Commit(t, testbed.Files{"roster.yaml": replace(t, actionRoster, "purpose: stage", "purpose: "+purpose)})
		cmd := repo.Command("bash", "-ec", strings.Join(jobs["roster"].Script, "\n"))
		cmd.Env = append(cmd.Env, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base,
			"PATH="+filepath.Dir(testbed.Roster(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
		if result := testbed.Try(t, cmd); result.Status != status {
			t.Errorf("want the status %d: %+v", status, result)
		}
		requireText(t, readFile(t, filepath.Join(repo.Dir, "roster-diff.md")), "east")
	}
}
