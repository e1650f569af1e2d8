package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/internal/testutil"
)

var fencedBlock = regexp.MustCompile("(?ms)^```(console|yaml|diff)\n(.*?)^```")

// The pages are run from top to bottom, in a folder beside the examples. A yaml block that starts with "# NAME" is
// saved under that name. In a console block, a line that starts with "$ " is a command, and the lines below it are its
// output. If the last of those is "…", the rest is left out.
func TestTheCommandsInTheManualAreReal(t *testing.T) {
	for _, page := range []string{"../../README.md", "../../docs/tutorial.md"} {
		shell := newShell(t)
		testutil.Golden(t, page, shell.follow(t, readText(t, page)))
		if shell.commands == 0 {
			t.Errorf("%s has no commands", page)
		}
	}
}

// Each task starts from its own copy of an example. A diff block is a pull request, and the one before it is merged.
func TestTheTasksWorkAsWritten(t *testing.T) {
	const page, chartsInManual = "../../docs/tasks.md", "https://charts.example.test"
	charts := chartRepository(t, "ingress", "1.0.0", "1.1.0")
	tasks := strings.Split(strings.ReplaceAll(readText(t, page), chartsInManual, charts), "\n## ")
	exampleLink := regexp.MustCompile(`\(\.\./(examples/\w+)\)`)
	for i, task := range tasks[1:] {
		example := "examples/repository"
		if link := exampleLink.FindStringSubmatch(task); link != nil {
			example = link[1]
		}
		shell := newShell(t)
		shell.run(t, "cd "+example+" && git init -qb main && git add . && git commit -qm Start")
		tasks[1+i] = shell.follow(t, task)
	}
	testutil.Golden(t, page, strings.ReplaceAll(strings.Join(tasks, "\n## "), charts, chartsInManual))
}

// chartRepository serves the versions of a chart that has one Deployment, whose image has the chart's version.
func chartRepository(t *testing.T, name string, versions ...string) (url string) {
	files, entries := fstest.MapFS{}, ""
	for _, version := range versions {
		deployment := "{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + "}, spec: {selector: {matchLabels: {a: b}}, " +
			"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: '" + name + ":" + version + "'}]}}}}"
		files[version+".tgz"] = &fstest.MapFile{Data: packedChart(t, name, version, deployment)}
		entries += "{name: " + name + ", version: " + version + ", urls: [" + version + ".tgz]}, "
	}
	files["index.yaml"] = &fstest.MapFile{Data: []byte("{apiVersion: v1, entries: {" + name + ": [" + entries + "]}}")}
	server := httptest.NewServer(http.FileServerFS(files))
	t.Cleanup(server.Close)
	return server.URL
}

// follow does what a part of the manual says, and returns it with the real outputs.
func (s *shell) follow(t *testing.T, text string) string {
	return fencedBlock.ReplaceAllStringFunc(text, func(block string) string {
		switch parts := fencedBlock.FindStringSubmatch(block); parts[1] {
		case "yaml":
			s.save(t, parts[2])
		case "diff":
			s.run(t, "git add . && git commit -q --allow-empty -m Merge")
			s.edit(t, parts[2])
		default:
			return "```console\n" + s.replay(t, parts[2]) + "```"
		}
		return block
	})
}

// edit applies hunks that each start with "# FILE". One with only added lines is a new file.
func (s *shell) edit(t *testing.T, block string) {
	for _, hunk := range strings.Split("\n"+block, "\n# ")[1:] {
		name, lines, _ := strings.Cut(strings.TrimSuffix(hunk, "\n")+"\n", "\n")
		var before, after string
		for line := range strings.Lines(lines) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		file, text := filepath.Join(s.dir, name), "\n"
		if before != "" {
			text += readText(t, file)
		}
		if strings.Count(text, "\n"+before) != 1 {
			t.Fatalf("%s does not have these lines once:\n%s", name, before)
		}
		writeText(t, file, strings.Replace(text, "\n"+before, "\n"+after, 1)[1:])
	}
}

// shell keeps the working directory from one command to the next.
type shell struct {
	dir, dirFile string
	commands     int
}

func newShell(t *testing.T) *shell {
	s := &shell{dir: filepath.Join(t.TempDir(), "roster"), dirFile: filepath.Join(t.TempDir(), "dir")}
	if err := os.CopyFS(filepath.Join(s.dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *shell) save(t *testing.T, block string) {
	firstLine, _, _ := strings.Cut(block, "\n")
	if name, isFile := strings.CutPrefix(firstLine, "# "); isFile {
		if err := os.WriteFile(filepath.Join(s.dir, name), []byte(block), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func (s *shell) replay(t *testing.T, block string) string {
	var replayed strings.Builder
	for _, step := range strings.Split("\n"+block, "\n$ ")[1:] {
		lines := strings.Split(strings.TrimSuffix(step, "\n"), "\n")
		output := slices.Collect(strings.Lines(s.run(t, lines[0])))
		if shown := len(lines) - 2; lines[len(lines)-1] == "…" && shown < len(output) {
			output = append(output[:shown], "…\n")
		}
		replayed.WriteString("$ " + lines[0] + "\n" + strings.Join(output, ""))
	}
	return replayed.String()
}

// run requires the exit code 0, or 1 if the command's comment says so.
func (s *shell) run(t *testing.T, command string) string {
	cmd := exec.Command("sh", "-c", command+"\ncode=$?; pwd >\"$0\"; exit $code", s.dirFile)
	cmd.Dir = s.dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Dir(s.dirFile), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.test", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.test",
		"GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z",
	}
	output, _ := cmd.CombinedOutput()
	want := 0
	if strings.HasSuffix(command, "# exit code 1") {
		want = 1
	}
	if got := cmd.ProcessState.ExitCode(); got != want {
		t.Fatalf("%s: the exit code is %d:\n%s", command, got, output)
	}
	s.dir = strings.TrimSpace(readText(t, s.dirFile))
	s.commands++
	return string(output)
}

func readText(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor := regexp.MustCompile(`[^\w -]`)
	pages, _ := filepath.Glob("../../docs/*.md")
	index := readText(t, "../../README.md")
	for _, page := range pages {
		if !strings.Contains(index, "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md", "../../SECURITY.md") {
		for _, parts := range link.FindAllStringSubmatch(readText(t, page), -1) {
			target := page
			if parts[1] != "" {
				target = filepath.Join(filepath.Dir(page), parts[1])
			}
			_, err := os.Stat(target)
			isTarget := func(title []string) bool {
				return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == parts[2]
			}
			if err != nil || parts[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(readText(t, target), -1), isTarget) {
				t.Errorf("%s: %s leads nowhere", page, parts[0])
			}
		}
	}
	for _, name := range matchesIn(t, "../..", ".go", `docs/([a-z-]+\.md)`) {
		if !slices.Contains(pages, "../../docs/"+name) {
			t.Errorf("the code refers to docs/%s", name)
		}
	}
}

func TestEveryExampleValidatesStrictly(t *testing.T) {
	rosters, _ := filepath.Glob("../../examples/*/roster.yaml")
	for _, roster := range rosters {
		if out, stderr, status := run("validate", "--strict", roster); status != 0 || !strings.Contains(stderr, "is valid") {
			t.Errorf("%s: %s%s", roster, out, stderr)
		}
	}
}
