package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	rosterFile     = "fleet/roster.yaml"
	monitoringFile = "argocd/monitoring.yaml"
)

// validated saves a text, and returns the findings of validate in the form of editor.findings.
func validated(t *testing.T, dir, name, text string) (all []string) {
	t.Chdir(dir)
	saved := readText(t, name)
	writeText(t, name, text)
	defer writeText(t, name, saved)
	out, stderr, _ := run("validate", "fleet", "--format", "json")
	var findings []struct {
		File, Severity, Message, Hint, Rule string
		Line, Column                        int
	}
	if err := json.Unmarshal([]byte(out), &findings); err != nil {
		t.Fatalf("%v: %s%s", err, out, stderr)
	}
	for _, f := range findings {
		message := strings.TrimSpace(f.Message + "\n" + f.Hint)
		all = append(all, fmt.Sprintf("%s:%d:%d: %s: %s [%s]", f.File, max(1, f.Line), max(1, f.Column), f.Severity, message, f.Rule))
	}
	slices.Sort(all)
	return all
}

func writeText(t *testing.T, file, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func wantEqual(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func wantFinding(t *testing.T, findings []string, start, rule string) {
	t.Helper()
	if !slices.ContainsFunc(findings, func(f string) bool { return strings.HasPrefix(f, start) && strings.HasSuffix(f, "["+rule+"]") }) {
		t.Errorf("no %s at %s in %q", rule, start, findings)
	}
}

// A quick fix must give the saved text back.
func TestLSPShowsWhatValidateFinds(t *testing.T) {
	e := startEditor(t, exampleRepository(t))
	for _, c := range []struct {
		file, from, to, rule string
		hasFix               bool
	}{
		{rosterFile, "stage-east, purpose: stage,", "stage-east,", "missing-purpose", false},
		{rosterFile, "purpose: stage,", "purpose: stgae,", "unknown-purpose", true},
		{rosterFile, "select: {purpose: [prod, stage]}", "select: workloads", "unknown-selector", false},
		{rosterFile, "shop-{{ .name }}", "shop-{{ .naem }}", "template-error", true},
		{rosterFile, ".labels.purpose", ".labels.purpos", "template-error", true},
		{rosterFile, "https://${name}", "https://${nam}", "unknown-placeholder", true},
		{rosterFile, "name: stage-east", "name: 'stage east '", "invalid-name", false},
		{rosterFile, "defaults:", "defaults:\n  refreshInterval: 1 hour", "invalid-duration", false},
		{rosterFile, "path: charts/shop", "path: charts/shpo", "source-render", false},
		{rosterFile, "stage, labels: {monitoring: enabled", "stage, labels: {monitoring: enabeld", "label-near-miss", true},
		{rosterFile, "stage, labels: {monitoring:", "stage, labels: {monitorng:", "label-near-miss", true},
		{rosterFile, "CreateNamespace=true", "CreateNamspace=true", "unknown-sync-option", true},
		{rosterFile, "defaults:", "defaultz:", "unknown-key", true},
		{rosterFile, "name: prod-west", "name: prod-east", "duplicate-name", false},
		{monitoringFile, "CreateNamespace=true", "CreateNamspace=true", "unknown-sync-option", true},
		{monitoringFile, "project: default", "project: feet", "missing-project", false},
		{monitoringFile, "{{ .metadata.labels.purpose }}", "{{ .nme }}", "unrendered-tag", false},
		{"bootstrap/root.yaml", "path: argocd", "path: argo", "source-render", false},
		{"charts/shop/templates/web.yaml", "kind: Deployment", "kind: {{ fail `no` }}", "source-render", false},
		{"monitoring/base/kustomization.yaml", "agent.yaml", "agents.yaml", "source-render", false},
		{"monitoring/base/agent.yaml", "metadata:", "metadata:\n  annotations: {argocd.argoproj.io/sync-options: Prune=flase}", "unknown-sync-option", false},
	} {
		t.Run(c.to, func(t *testing.T) {
			e.edit(c.file, c.from, c.to)
			shown := e.findings(c.file)
			wantFinding(t, shown, "", c.rule)
			wantEqual(t, "findings", shown, validated(t, e.dir, c.file, e.texts[c.file]))
			if c.hasFix {
				wantEqual(t, "quick fixes", e.quickFixes(c.file), []string{e.saved(c.file)})
			}
			e.set(c.file, e.saved(c.file))
			wantEqual(t, "findings after an undo", e.findings(c.file), nil)
		})
	}
}

func TestLSPFixesTheRightWord(t *testing.T) {
	e := startEditor(t, exampleRepository(t))
	for _, c := range [][3]string{
		{"shop-{{ .name }}", "a.names.{{ .names }}", "a.names.{{ .name }}"},
		{"https://${name}", "https://nam.${nam}", "https://nam.${name}"},
		{"releaseName: shop", "values: |\n              a: nam\n              b: {{ .nam }}", "values: |\n              a: nam\n              b: {{ .name }}"},
		{"purpose: stage,", "purpose: stage, purpsoe: prod,", ""}, // which would repeat a key
	} {
		e.edit(rosterFile, c[0], c[1])
		var want []string
		if c[2] != "" {
			want = []string{strings.Replace(e.saved(rosterFile), c[0], c[2], 1)}
		}
		if len(e.findings(rosterFile)) == 0 {
			t.Errorf("%s is no finding", c[1])
		}
		wantEqual(t, c[1], e.quickFixes(rosterFile), want)
	}
}

func TestLSPFollowsAFileThatIsOpenUnderTwoNames(t *testing.T) {
	e := startEditor(t, exampleRepository(t))
	if err := os.Symlink("fleet", filepath.Join(e.dir, "link")); err != nil {
		t.Fatal(err)
	}
	e.edit(rosterFile, "purpose: stage,", "purpose: stgae,")
	wantFinding(t, e.findings(rosterFile), rosterFile, "unknown-purpose")
	e.set("link/roster.yaml", e.saved(rosterFile))
	e.close("link/roster.yaml")
	e.set(rosterFile, e.saved(rosterFile))
	wantEqual(t, "findings", e.findings(rosterFile), nil)
}

func TestLSPChecksIncludedFiles(t *testing.T) {
	dir := t.TempDir() // which is no git checkout
	if err := os.CopyFS(dir, os.DirFS("../../examples/per-folder")); err != nil {
		t.Fatal(err)
	}
	e := startEditor(t, dir)
	const unsaved = "clusters/new/cluster.yaml"
	at := e.set(unsaved, "name: new\r\nannotations: {a: 🙂🙂}\r\npurpose: ‸\r\n")
	wantEqual(t, "purposes", e.completions(unsaved, at), []string{"platform", "prod", "stage", "dev"})

	e.set(unsaved, "{annotations: {a: 🙂🙂}, name: new, purpose: prd}\r\n")
	wantFinding(t, e.findings(unsaved), unsaved+":1:46: error", "unknown-purpose")
	wantEqual(t, "quick fixes", e.quickFixes(unsaved), []string{"{annotations: {a: 🙂🙂}, name: new, purpose: prod}\r\n"})

	at = e.set(unsaved, "name: n‸ew\npurpose: prod\nlabels: {region: east}\n")
	if got := e.hover(unsaved, at); !strings.HasPrefix(got, "Runs on new:\n") {
		t.Errorf("the hover is %q", got)
	}

	e.set("roster.yaml", e.saved("roster.yaml"))
	e.set(unsaved, "name: prod-east\n")
	wantFinding(t, e.findings(unsaved), "", "duplicate-name")
	e.close(unsaved)
	wantEqual(t, "findings after closing", e.findings("roster.yaml"), nil)
}

func TestLSPNeedsNoRoster(t *testing.T) {
	dir := exampleRepository(t)
	for _, name := range []string{"fleet", "argocd/fleet.yaml"} {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	writeText(t, filepath.Join(dir, "team/roster.yaml"), "oncall: [a, b]\n")
	e := startEditor(t, dir)
	e.set("team/roster.yaml", e.saved("team/roster.yaml"))
	wantEqual(t, "another tool's file", e.findings("team/roster.yaml"), nil)
	e.edit(monitoringFile, "CreateNamespace", "CreateNamspace")
	wantFinding(t, e.findings(monitoringFile), monitoringFile, "unknown-sync-option")
}

func TestLSPHover(t *testing.T) {
	const (
		all  = "  prod-east\n  prod-north\n  prod-south\n  prod-west\n  stage-east"
		runs = "Runs on stage-east:\n  monitoring-stage-east, from ApplicationSet monitoring\n  shop-stage-east, from ApplicationSet shop"
	)
	e := startEditor(t, exampleRepository(t))
	for _, c := range [][4]string{
		{rosterFile, "select:", "se‸lect:", "Matches 5 of 6 clusters:\n" + all},
		{rosterFile, "[prod, stage]}", "[st‸age]}", "Matches 1 of 6 clusters:\n  stage-east"},
		{rosterFile, "[prod, stage]}", "[stage], exclude: [stage-‸east]}", "Matches no cluster."},
		{rosterFile, "defaults:", "selectors:\n  hu‸bs: {purpose: platform}\ndefaults:", "Matches 1 of 6 clusters:\n  hub"},
		{rosterFile, "name: stage-east", "name: stage‸-east", runs},
		{rosterFile, "name: stage-east", "name: stage‸-east, unknown: key", runs + "\nThis is from before the error in the text."},
		{rosterFile, "name: hub", "name: h‸ub", "Runs on hub:\n  root\n  roster"},
		{rosterFile, "store:", "st‸ore:", ""},
		{monitoringFile, "monitoring: enabled", "monit‸oring: enabled", "Matches 5 of 6 clusters:\n" + all},
		{monitoringFile, "monitoring: enabled", "purpose: st‸age", "Matches 1 of 6 clusters:\n  stage-east"},
		{monitoringFile, "project:", "pro‸ject:", ""},
	} {
		if got := e.hover(c[0], e.edit(c[0], c[1], c[2])); got != c[3] {
			t.Errorf("%s: the hover is %q, want %q", c[2], got, c[3])
		}
		e.close(c[0])
	}
}

func TestLSPCompletion(t *testing.T) {
	const (
		last       = "  - {name: prod-west, purpose: prod, labels: {monitoring: enabled}}\n"
		purposes   = "platform prod stage dev"
		allLabels  = "argocd-active argocd.argoproj.io/secret-type monitoring purpose"
		parameters = "index .metadata.labels `argocd-active`|.metadata.labels.monitoring|.metadata.labels.purpose|.name|.nameNormalized|.server"
	)
	e := startEditor(t, exampleRepository(t))
	for _, c := range [][4]string{
		{rosterFile, last, "  - {name: new, purpose: ‸", purposes},
		{rosterFile, last, "  - name: new\n    purpose: pr‸\n", purposes},
		{rosterFile, last, "  - name: new\n    purpose: ‸\npurposes: [platform, prod, edge]\n", "platform prod edge"},
		{rosterFile, last, "  - {name: new,\n     labels: {‸", "monitoring"},
		{rosterFile, last, "  - name: new\n    labels:\n      mon‸\n", "monitoring"},
		{rosterFile, last, "  - name: new\n    labels:\n      a: b\n      ‸\n", "a monitoring"},
		{rosterFile, last, "  - {name: a, labels: {ha: 'true'}}\n  - {name: b, labels: {ha: ‸}}\n", `"true"`},
		{rosterFile, last, "  - {name: a, labels: {ha: 'true'}}\n  - {name: b, labels: {ha: \"‸\"}}\n", "true"},
		{rosterFile, last, "  - {name: a, labels: {tier: ‸}}\nlabelRules: {tier: {values: [gold, iron]}}\n", "gold iron"},
		{rosterFile, last, "  - {name: a, labels: {tier: ‸}}\nlabelRules: {tier: {values: [gold]}, 't*': {values: [other]}}\n", "gold"},
		{rosterFile, last, "  - {name: a, server: \"https://${‸", "name purpose labels.monitoring"},
		{rosterFile, last, "  - {name: a} # purpose: ‸", ""},
		{rosterFile, "applicationSets:\n  - name: shop\n    select: {purpose: [prod, stage]}",
			"selectors: {all: {}, hubs: {purpose: platform}}\napplicationSets:\n  - name: shop\n    select: ‸", "all hubs"},
		{rosterFile, "[prod, stage]}", "[prod, ‸", purposes},
		{rosterFile, "[prod, stage]}", "prod, exclude: [‸]}", "hub prod-east prod-north prod-south prod-west stage-east"},
		{rosterFile, " {purpose: [prod, stage]}", "\n      matchExpressions:\n      - key: ‸", allLabels},
		{rosterFile, " {purpose: [prod, stage]}", "\n      matchExpressions:\n      - operator: In\n        key: monitoring\n        values: [‸", "enabled"},
		{rosterFile, "project: shop", "project: ‸", ""},
		{monitoringFile, "monitoring: enabled", "‸", allLabels},
		{monitoringFile, "monitoring: enabled", "purpose: ‸", "dev platform prod stage"},
		{monitoringFile, "monitoring: enabled", "argocd-active: ‸", `"false" "true"`},
	} {
		wantEqual(t, c[2], e.completions(c[0], e.edit(c[0], c[1], c[2])), strings.Fields(c[3]))
		e.close(c[0])
	}
	for _, c := range [][4]string{
		{rosterFile, "shop-{{ .name }}", "shop-{{ .‸ }}", parameters},
		{rosterFile, `shop-{{ .name }}"`, "shop-{{ .na‸", parameters},
		{rosterFile, "shop-{{ .name }}", "{{ upper ‸ }}", "(index .metadata.labels `argocd-active`)|.name"},
		{rosterFile, "applicationSets:", "applicationSets:\n  - name: new\n    apps: [{team: a}]\n    template: {metadata: {name: '{{ .‸'}}", ".name|.team"},
		{rosterFile, "applicationSets:", "applicationSets:\n  - name: new\n    spec: {goTemplate: false}\n    template: {metadata: {name: '{{‸'}}", "metadata.labels.purpose"},
		{monitoringFile, "{{ .name }}", "{{ .‸", parameters},
		{monitoringFile, "[CreateNamespace=true]\n", "[]\n---\nkind: ApplicationSet\nspec:\n  goTemplate: true\n" +
			"  generators: [{list: {elements: [{app: a}]}}]\n  template:\n    metadata: {name: \"{{ .‸", ".app"},
	} {
		got := e.completions(c[0], e.edit(c[0], c[1], c[2]))
		for want := range strings.SplitSeq(c[3], "|") {
			if !slices.Contains(got, want) {
				t.Errorf("%s: no %s in %q", c[2], want, got)
			}
		}
		e.close(c[0])
	}
}

func TestLSPKeepsTheLastGoodAnswersInHalfTypedYAML(t *testing.T) {
	e := startEditor(t, exampleRepository(t))
	for _, file := range []string{rosterFile, monitoringFile} {
		e.edit(file, "CreateNamespace", "CreateNamspace")
		typo := e.findings(file)[0]
		var line int
		if _, err := fmt.Sscanf(strings.TrimPrefix(typo, file), ":%d", &line); err != nil {
			t.Fatal(err)
		}
		whole := e.texts[file]
		selector := strings.NewReplacer("select:", "se‸lect:", "selector:", "se‸lector:")
		e.set(file, "a: [\n"+whole)
		at := e.set(file, "a: [b,\n  c\n"+selector.Replace(whole))

		findings := e.findings(file)
		wantFinding(t, findings, fmt.Sprintf("%s:%d:", file, line+2), "unknown-sync-option")
		if len(findings) != 2 {
			t.Errorf("want the syntax error and the earlier finding, got %q", findings)
		}
		if got := e.hover(file, at); !strings.HasPrefix(got, "Matches 5 of 6 clusters") {
			t.Errorf("%s: the hover is %q", file, got)
		}
		e.set(file, e.saved(file))
		wantEqual(t, "findings after an undo", e.findings(file), nil)
	}
}

// The chart would run for 1,000 seconds of CPU time, so the test ends only if the next edit stops it.
func TestLSPCancelsAnOlderCheck(t *testing.T) {
	e := startEditor(t, exampleRepository(t), "--render-cpu-seconds=1000")
	const template = "charts/shop/templates/web.yaml"
	e.edit(template, "kind: Deployment", "{{ range until 50000 }}{{ range until 50000 }}{{ end }}{{ end }}")
	at := e.set(rosterFile, strings.Replace(e.saved(rosterFile), "purpose: stage,", "purpose: ‸stage,", 1))
	if len(e.completions(rosterFile, at)) == 0 {
		t.Error("a completion must not wait for the renders")
	}
	e.set(template, e.saved(template))
	wantEqual(t, "findings", e.findings(template), nil)
}

func TestLSPSeesWhatChangesOnDisk(t *testing.T) {
	e := startEditor(t, exampleRepository(t))
	e.set(rosterFile, e.saved(rosterFile))
	wantEqual(t, "findings", e.findings(rosterFile), nil)
	writeText(t, filepath.Join(e.dir, monitoringFile), strings.Replace(e.saved(monitoringFile), "CreateNamespace", "CreateNamspace", 1))
	e.notify("workspace/didChangeWatchedFiles", params{"changes": []params{{"uri": e.uri(monitoringFile), "type": 2}}})
	wantFinding(t, e.findings(rosterFile), monitoringFile, "unknown-sync-option")
	e.close(rosterFile)
	wantEqual(t, "findings with no file open", e.findings(rosterFile), nil)
}

func TestLSPNeverDownloads(t *testing.T) {
	var requests atomic.Int32
	charts := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer charts.Close()
	e := startEditor(t, exampleRepository(t), "--cache-dir", t.TempDir())
	const file = "argocd/remote.yaml"
	e.set(file, `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: remote}
spec:
  project: default
  source: {repoURL: "`+charts.URL+`", chart: remote, targetRevision: 1.0.0}
  destination: {name: hub, namespace: remote}
`)
	if got := e.hover(rosterFile, e.edit(rosterFile, "name: hub", "name: h‸ub")); !strings.Contains(got, "remote") || requests.Load() > 0 {
		t.Errorf("%d requests, and the hover is %q", requests.Load(), got)
	}
}

func TestLSPNeverFillsAPartialClone(t *testing.T) {
	shell := newShell(t)
	shell.run(t, `cd examples/repository && git init -qb main && git add . && git commit -qm Old && git tag old &&
		echo '# new' >>charts/shop/Chart.yaml && git commit -qam New && git config uploadpack.allowFilter true &&
		git clone -q --filter=blob:none "file://$PWD" ../partial && cd ../partial`)
	e := startEditor(t, shell.dir)
	e.edit(rosterFile, "targetRevision: HEAD", "targetRevision: old")
	e.set(rosterFile, strings.Replace(e.texts[rosterFile], "CreateNamespace", "CreateNamspace", 1))
	wantFinding(t, e.findings(rosterFile), rosterFile, "unknown-sync-option")
	if objects := shell.run(t, "git rev-list --objects --missing=print old"); !strings.Contains(objects, "?") {
		t.Error("git has downloaded the old chart")
	}
}

func TestLSPExitCode(t *testing.T) {
	for want, shutsDown := range []bool{true, false} {
		e := startEditor(t, t.TempDir())
		e.notify("textDocument/didOpen", params{"textDocument": 1})
		e.notify("$/unknown", params{})
		if _, err := e.conn.Call(t.Context(), "textDocument/rename", params{}, nil); err == nil {
			t.Error("an unknown request got an answer")
		}
		if shutsDown {
			e.call("shutdown", nil, nil)
		}
		e.notify("exit", nil)
		if got := <-e.exit; got != want {
			t.Errorf("the exit code is %d, want %d", got, want)
		}
	}
}
