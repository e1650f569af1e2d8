package e2e

import (
	"cmp"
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

// The recipes run with --fetch, so every host here is on loopback. The source is in the repository itself.
const actionRoster = `repository: {url: https://127.0.0.1:1/fleet}
defaults: {auth: {}}
clusters:
  - {name: east, purpose: stage, server: https://127.0.0.1:2}
applicationSets:
  - name: shop
    select: {purpose: [stage, dev]}
    spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
    template:
      metadata: {name: "shop-{{ .name }}"}
      spec:
        project: default
        source: {repoURL: https://127.0.0.1:1/fleet, path: shop}
        destination: {server: "{{ .server }}", namespace: shop}
`

const actionWorkload = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}"

// actionDefinition is the part of action.yml that the tests read.
type actionDefinition struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []actionStep }
}

type actionStep struct {
	ID, Run string
	Env     map[string]string
}

// pullRequest runs the steps of action.yml as a runner would, with testdata/bin/gh for GitHub.
type pullRequest struct {
	action   actionDefinition
	repo     *testbed.Repository
	comments string
	context  map[string]string // the values of expressions
	target   string
	event    string
	ref      string // that was pushed
	head     string // the pull request's last commit, if that is not the one checked out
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
	p := &pullRequest{repo: testbed.NewRepository(t), comments: tempFile(t, "[]"), target: "main"}
	p.event = "pull_request"
	if err := yaml.Unmarshal([]byte(readFile(t, filepath.Join(testbed.Root(t), "action.yml"))), &p.action); err != nil {
		t.Fatal(err)
	}
	p.context = map[string]string{"runner.temp": temp, "github.token": "bot", "github.event.pull_request.number": "7", previousCommit: ""}
	p.context["github.event.merge_group.base_ref"], p.context["github.event.repository.default_branch"] = "", "main"
	base := p.repo.Commit(t, testbed.Files{"my fleet/roster.yaml": actionRoster, "shop/web.yaml": actionWorkload})
	p.repo.Git(t, "update-ref", "refs/remotes/origin/main", base)
	return p
}

func (p *pullRequest) push(t *testing.T, old, replacement string) {
	t.Helper()
	p.repo.Commit(t, testbed.Files{"my fleet/roster.yaml": replace(t, actionRoster, old, replacement)})
}

func (p *pullRequest) commitMessage(t *testing.T, message string) {
	t.Helper()
	p.repo.Git(t, "-c", "user.name=Test", "-c", "user.email=test@example.test", "commit", "--allow-empty", "-m", message)
}

// enterQueue makes the later runs those of a merge queue's entry, built on that commit of that branch.
func (p *pullRequest) enterQueue(branch, commit string) {
	p.event, p.target, p.context["github.event.pull_request.number"] = "merge_group", "", ""
	p.context["github.event.merge_group.base_ref"], p.context[previousCommit] = "refs/heads/"+branch, commit
}

// pushed makes the later runs those of a push to that branch, which was at that commit before.
func (p *pullRequest) pushed(branch, before string) {
	p.enterQueue(branch, before)
	p.event, p.ref, p.context["github.event.merge_group.base_ref"] = "push", "refs/heads/"+branch, ""
}

// writtenInputs returns the inputs of the workflow that init writes.
func (p *pullRequest) writtenInputs(t *testing.T) inputs {
	t.Helper()
	const file = ".github/workflows/roster.yml"
	requireStatus(t, p.repo.Roster(t, "init", "--ci", "github"), 0)
	requireStatus(t, testbed.Try(t, p.repo.Command(testbed.Tool(t, "linters", "actionlint"), file)), 0)
	var workflow struct {
		Jobs map[string]struct {
			Steps []struct{ With inputs }
		}
	}
	if err := yaml.Unmarshal([]byte(p.repo.Read(t, file)), &workflow); err != nil {
		t.Fatal(err)
	}
	return workflow.Jobs["roster"].Steps[1].With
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
	return p.runStep(t, "diff", status, with)
}

func (p *pullRequest) runStep(t *testing.T, id string, status int, with inputs) job {
	t.Helper()
	context := maps.Clone(p.context)
	for name, input := range p.action.Inputs {
		context["inputs."+name] = evaluate(t, input.Default, p.context)
	}
	context["inputs.path"] = "my fleet"
	for name, value := range with {
		context["inputs."+name] = value
	}
	context["github.event.pull_request.head.sha"] = ""
	if strings.HasPrefix(p.event, "pull_request") {
		context["github.event.pull_request.head.sha"] = cmp.Or(p.head, p.repo.Git(t, "rev-parse", "HEAD"))
	}
	step := p.action.Runs.Steps[slices.IndexFunc(p.action.Runs.Steps, func(s actionStep) bool { return s.ID == id })]
	summary, outputs := tempFile(t, ""), tempFile(t, "")
	cmd := p.repo.Command("bash", "-c", step.Run)
	cmd.Env = append(cmd.Env,
		"PATH="+strings.Join([]string{
			filepath.Join(testbed.Root(t), "test", "e2e", "testdata", "bin"), filepath.Dir(testbed.Tool(t, "jq", "jq")), os.Getenv("PATH"),
		}, string(os.PathListSeparator)),
		"COMMENTS="+p.comments, "RUNNER_TEMP="+p.context["runner.temp"], "GITHUB_ACTION_PATH="+testbed.Root(t),
		"GITHUB_STEP_SUMMARY="+summary, "GITHUB_OUTPUT="+outputs, "GITHUB_BASE_REF="+p.target,
		"GITHUB_EVENT_NAME="+p.event, "GITHUB_REF="+p.ref,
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

func (j job) output(name string) string {
	_, rest, _ := strings.Cut("\n"+j.outputs, "\n"+name+"=")
	value, _, _ := strings.Cut(rest, "\n")
	return value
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
		"a repository without a roster, and one with only sources": func(t *testing.T, p *pullRequest) {
			const application = `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {project: default,
  source: {repoURL: "https://127.0.0.1:1/team", path: shop}, destination: {name: in-cluster, namespace: shop}, syncPolicy: {automated: {prune: true}}}}`
			fleet := testbed.NewRepository(t)
			fleet.Commit(t, testbed.Files{"shop.yaml": application})
			p.repo.Git(t, "config", "remote.origin.url", "https://127.0.0.1:1/team")
			p.repo.Git(t, "rm", "-qr", "my fleet")
			renameWorkload := func(base testbed.Files, name string) {
				p.repo.Git(t, "update-ref", "refs/remotes/origin/main", p.repo.Commit(t, base))
				p.repo.Commit(t, testbed.Files{"shop/web.yaml": replace(t, actionWorkload, "web", name)})
			}

			renameWorkload(nil, "site")
			requireText(t, p.run(t, 2, inputs{"path": "."}).summary, "found no roster")
			requireText(t, p.run(t, 1, inputs{"path": ".", "fleet": fleet.Dir}).summary, "Destructive", "shop/web")
			p.run(t, 0, inputs{"path": ".", "fleet": fleet.Dir, "fail-on": "never"})

			renameWorkload(testbed.Files{"shop.yaml": application}, "store")
			requireText(t, p.run(t, 1, p.writtenInputs(t)).summary, "Destructive", "There is no roster", "shop/site")
		},
		"one comment follows the commits": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, prod)
			j := p.run(t, 1, nil)
			j.requireComment(t, 1)
			requireText(t, j.summary, "shop-east", "Destroyed")
			if path := j.output("report"); readFile(t, path) != j.summary {
				t.Errorf("%s is not the report", path)
			}

			p.push(t, stage, stage)
			j = p.run(t, 0, nil)
			j.requireComment(t, 1)
			if strings.Contains(j.summary, "shop-east") {
				t.Errorf("the report is stale: %s", j.summary)
			}
			p.push(t, stage, prod)
			p.run(t, 1, inputs{"path": "my fleet/roster.yaml"}).requireComment(t, 2)
		},
		"the uploaded page is linked": func(t *testing.T, p *pullRequest) {
			const url = "https://github.example.test/example/fleet/actions/runs/1/artifacts/2"
			link := func(j job) job {
				p.context["steps.upload.outputs.artifact-url"], p.context["steps.diff.outputs.report"] = url, j.output("report")
				return p.runStep(t, "link", 0, nil)
			}
			link(p.run(t, 0, nil)).requireNoComment(t)

			p.push(t, stage, prod)
			j := p.run(t, 1, nil)
			requireText(t, readFile(t, j.output("page")), "<h1>Destructive.", "shop-east")
			j = link(j)
			requireText(t, j.summary, url)
			requireText(t, j.comments[0].Body, "Destructive", "\n\n[Open the full report]("+url+")\n\n|")
			if page := p.run(t, 1, inputs{"html": "false"}).output("page"); page != "" {
				t.Errorf("html: false wrote %s", page)
			}
		},
		"no change starts no comment": func(t *testing.T, p *pullRequest) {
			j := p.run(t, 0, nil)
			j.requireNoComment(t)
			requireText(t, j.summary, "No changes")
			p.push(t, stage, "purpose: dev")
			p.run(t, 0, nil).requireComment(t, 1)
		},
		"a value that nothing reads does": func(t *testing.T, p *pullRequest) {
			p.repo.Git(t, "rm", "-qr", "shop")
			p.repo.Git(t, "update-ref", "refs/remotes/origin/main", p.repo.Commit(t, testbed.Files{
				"shop/Chart.yaml":         "{apiVersion: v2, name: shop, version: 1.0.0}",
				"shop/templates/web.yaml": actionWorkload,
			}))
			p.repo.Commit(t, testbed.Files{"shop/values.yaml": "replicaCuont: 6\n"})
			j := p.run(t, 0, nil)
			j.requireComment(t, 1)
			requireText(t, j.summary, "No changes", "replicaCuont")
		},
		"the checkout must hold the pull request": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, prod)
			p.event, p.head = "pull_request_target", p.repo.Git(t, "rev-parse", "HEAD")
			p.repo.Git(t, "checkout", "--detach", "origin/main")
			for _, with := range []inputs{nil, {"base": "origin/main", "fail-on": "never"}} {
				j := p.run(t, 2, with)
				j.requireComment(t, 1)
				requireText(t, j.summary, "does not hold this pull request")
			}
			p.event = "pull_request"
			p.run(t, 2, inputs{"base": "origin/main"})
			p.repo.Git(t, "checkout", "--detach", p.head)
			requireText(t, p.run(t, 1, nil).summary, "shop-east")
		},
		"a roster that moves is followed": func(t *testing.T, p *pullRequest) {
			p.repo.Git(t, "mv", "my fleet", "moved")
			p.repo.Commit(t, nil)
			requireText(t, p.run(t, 0, nil).summary, "moved/roster.yaml")
		},
		"the default branch is recorded": func(t *testing.T, p *pullRequest) {
			p.run(t, 0, nil)
			requireText(t, p.repo.Git(t, "symbolic-ref", "refs/remotes/origin/HEAD"), "origin/main")
		},
		"a trailer survives a queue that squashes, and no longer": func(t *testing.T, p *pullRequest) {
			with := p.writtenInputs(t)
			p.push(t, stage, prod)
			requireText(t, p.run(t, 1, with).summary, "Destructive")
			p.commitMessage(t, "Retire the shop\n\nRoster-Allow-Destroy: shop-east")
			p.run(t, 0, with)
			p.run(t, 1, nil)

			p.repo.Git(t, "reset", "--soft", "origin/main")
			p.commitMessage(t, "Move east (#7)\n\n* Retire the shop\n\nRoster-Allow-Destroy: shop-east\n\n* Fix a typo")
			p.enterQueue("main", p.repo.Git(t, "rev-parse", "origin/main"))
			requireText(t, p.run(t, 0, with).summary, "acknowledged")

			// The next entry is built on those ahead of it, which have not reached the branch.
			p.push(t, stage, stage)
			p.enterQueue("main", p.repo.Git(t, "rev-parse", "HEAD"))
			p.push(t, stage, prod)
			requireText(t, p.run(t, 1, with).summary, "Destructive")
		},
		"a queue and a push compare the sources that track their branch": func(t *testing.T, p *pullRequest) {
			const claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s}}"
			roster := replace(t, actionRoster, "path: shop}",
				"path: shop, targetRevision: prod}\n        syncPolicy: {automated: {prune: true}}")
			base := p.repo.Commit(t, testbed.Files{
				"my fleet/roster.yaml": roster,
				"shop/claim.yaml":      fmt.Sprintf(claim, "data"),
			})
			p.repo.Git(t, "update-ref", "refs/remotes/origin/prod", base)
			p.repo.Commit(t, testbed.Files{"shop/claim.yaml": fmt.Sprintf(claim, "renamed")})
			p.enterQueue("prod", base)
			requireText(t, p.run(t, 1, nil).summary, "Destructive", "PersistentVolumeClaim")

			p.repo.Git(t, "checkout", "--detach")
			p.repo.Git(t, "update-ref", "refs/remotes/origin/prod", "HEAD")
			p.pushed("prod", base)
			requireText(t, p.run(t, 1, nil).summary, "Destructive", "PersistentVolumeClaim")
		},
		"what was not checked fails, and can be acknowledged": func(t *testing.T, p *pullRequest) {
			p.push(t, "path: shop", "path: shop, plugin: {name: other}")
			requireText(t, p.run(t, 1, nil).summary, "Incomplete")
			p.run(t, 0, inputs{"allow-unknown": "other\nshop-*"})
			p.run(t, 0, inputs{"fail-on": "at-risk"})
		},
		"what breaks fails, and can be acknowledged": func(t *testing.T, p *pullRequest) {
			p.push(t, "path: shop", "path: store")
			requireText(t, p.run(t, 1, nil).summary, "Broken")
			p.run(t, 1, inputs{"allow-broken": "other"})
			requireText(t, p.run(t, 0, inputs{"allow-broken": "shop-east"}).summary, "acknowledged")
		},
		"inputs reach the commands": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, prod)
			p.run(t, 1, inputs{"allow-destroy": "other-*"})
			p.run(t, 0, inputs{"allow-destroy": "other-*\r\n\n  shop-*  \n"})
			p.run(t, 0, inputs{"fail-on": "never"})
			p.run(t, 0, inputs{"base": "HEAD"})
			requireText(t, p.run(t, 2, inputs{"strict": "yes"}).Stdout, "strict must be true or false")

			p.push(t, "server: https:", "server: http:")
			requireText(t, p.run(t, 0, inputs{"base": "HEAD"}).Stdout, "::warning file=my fleet/roster.yaml,line=4,")
			p.run(t, 1, inputs{"base": "HEAD", "strict": "true"})
		},
		"the hub reaches both commands, and only diff fetches": func(t *testing.T, p *pullRequest) {
			echo := tempFile(t, "#!/bin/sh\necho \"$@\"\n")
			if err := os.Chmod(echo, 0o700); err != nil {
				t.Fatal(err)
			}
			p.context["runner.temp"] = runnerWith(t, echo)
			j := p.run(t, 0, inputs{"hub": "west", "fetch": "false"})
			requireText(t, j.Stdout, "validate --format=github --hub=west -- my fleet")
			requireText(t, j.summary, " --hub=west -- my fleet")

			j = p.run(t, 0, inputs{"allow-host": "localhost\n127.0.0.1:8443"})
			cache := "--cache-dir=" + filepath.Join(p.context["runner.temp"], "roster-downloads")
			requireText(t, j.summary, cache+" --fetch --allow-host=localhost --allow-host=127.0.0.1:8443 --")
			requireText(t, j.Stdout, "validate --format=github "+cache+" -- my fleet")
		},
		"an invalid roster is annotated and commented on": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, "purpose: \"stgae ``` @team\"")
			j := p.run(t, 1, inputs{"fail-on": "never"})
			j.requireComment(t, 1)
			requireText(t, j.Stdout, "::error file=my fleet/roster.yaml,line=4,")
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
				fmt.Fprintf(&clusters, "  - {name: c%d, purpose: é%[1]d, server: https://127.0.0.1:2/c%[1]d}\n", i)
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
			p.push(t, stage, "purpose: dev")
			p.run(t, 0, inputs{"comment": "false"}).requireNoComment(t)
		},
		"other people's comments are left alone": func(t *testing.T, p *pullRequest) {
			p.push(t, stage, "purpose: dev")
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
			p.pushed("main", p.repo.Git(t, "rev-parse", "HEAD"))
			p.push(t, stage, prod)
			p.run(t, 1, nil).requireNoComment(t)
		},
		"an event without a base fails": func(t *testing.T, p *pullRequest) {
			p.pushed("new", strings.Repeat("0", 40))
			requireText(t, p.run(t, 2, nil).summary, "has no base")
			p.event, p.context[previousCommit] = "workflow_dispatch", ""
			requireText(t, p.run(t, 2, nil).summary, "has no base")
			p.run(t, 0, inputs{"base": "origin/main"})
		},
		"a forced push fails": func(t *testing.T, p *pullRequest) {
			p.pushed("main", p.repo.Commit(t, testbed.Files{"shop/more.yaml": replace(t, actionWorkload, "web", "more")}))
			p.repo.Git(t, "reset", "--hard", "HEAD~")
			requireText(t, p.run(t, 2, nil).summary, "rewrote")
			p.pushed("main", strings.Repeat("1", 40)) // the clone lacks it
			requireText(t, p.run(t, 2, nil).summary, "rewrote")
		},
	}
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		t.Run(name, func(t *testing.T) { scenarios[name](t, openPullRequest(t, temp)) })
	}
}

func TestActionsArePinned(t *testing.T) {
	root := testbed.Root(t)
	workflows, err := filepath.Glob(filepath.Join(root, ".github", "workflows", "*.yml"))
	if err != nil || len(workflows) == 0 {
		t.Fatalf("there are no workflows: %v", err)
	}
	pinned := regexp.MustCompile(`^(\./.*|OWNER/roster@COMMIT|\[\[ \$\.Action .*|[\w/-]+@[0-9a-f]{40} # v[\d.]+)$`)
	goRelease := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(readFile(t, filepath.Join(root, "go.mod")))[1]
	for _, file := range append(workflows, root+"/action.yml", root+"/docs/pull-requests.md", root+"/internal/command/ci/github.tmpl") {
		text := readFile(t, file)
		for _, uses := range regexp.MustCompile(`uses: (.*)`).FindAllStringSubmatch(text, -1) {
			if !pinned.MatchString(uses[1]) {
				t.Errorf("%s does not pin %s by commit", file, uses[1])
			}
		}
		if strings.Contains(text, "uses: actions/setup-go") {
			requireText(t, text, "go-version: "+goRelease+".x", "check-latest: true")
		}
	}
}

func TestActionCacheKeysFollowTheFiles(t *testing.T) {
	repo := testbed.NewRepository(t)
	digest := func(files testbed.Files) string {
		repo.Write(t, files)
		outputs := tempFile(t, "")
		cmd := repo.Command("bash", filepath.Join(testbed.Root(t), ".github", "action", "digest.sh"), repo.Dir, "source")
		cmd.Env = append(cmd.Env, "GITHUB_OUTPUT="+outputs)
		if result := testbed.Try(t, cmd); result.Status != 0 {
			t.Fatalf("%+v", result)
		}
		return readFile(t, outputs)
	}
	first := digest(testbed.Files{"source/a b.go": "one"})
	if digest(testbed.Files{"README.md": "text"}) != first {
		t.Error("a file outside the paths changed the digest")
	}
	if digest(testbed.Files{"source/a b.go": "two"}) == first {
		t.Error("an edit did not change the digest")
	}
}

// The downloads that needed credentials are beside the folder public, and must stay out of the Actions cache.
func TestActionCachesOnlyPublicDownloads(t *testing.T) {
	action := readFile(t, filepath.Join(testbed.Root(t), "action.yml"))
	paths := regexp.MustCompile(`path: .*/roster-downloads(.*)`).FindAllStringSubmatch(action, -1)
	if len(paths) != 2 || paths[0][1] != "/public" || paths[1][1] != "/public" {
		t.Errorf("the action restores and saves %q", paths)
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
