// Package ci writes the job that runs roster diff on each pull request.
package ci

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
)

// Check is one run of diff.
type Check struct {
	Job  string // its name
	Path string // the roster or its folder, from the top of the repository; "." also without a roster
	Hub  string // to generate for, or ""
}

// Source says where the job gets Roster.
type Source struct {
	Repository string // a URL
	Tag        string // of a release, or ""
	Commit     string // or "" if the build does not say
}

// Ref pins the source as closely as the build allows.
func (s Source) Ref() string { return cmp.Or(s.Commit, s.Tag, "main") }

// Action is the repository as `uses` names it.
func (s Source) Action() (string, error) {
	address, err := url.Parse(s.Repository)
	if err != nil {
		return "", err
	}
	return strings.Trim(address.Path, "/"), nil
}

// File is a CI system's settings, with the checks in them.
type File struct {
	Name    string // from the top of the repository
	Content []byte
}

//go:embed *.tmpl
var templates embed.FS

// job is what the templates read.
type job struct {
	Source
	Checks []Check
	Stage  string // in GitLab
}

func (j job) render(name string) ([]byte, error) {
	functions := template.FuncMap{"yaml": asYAML, "shell": asShellWord}
	t, err := template.New(name).Delims("[[", "]]").Funcs(functions).ParseFS(templates, name)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = t.Execute(&text, j)
	return text.Bytes(), err
}

func asYAML(value string) (string, error) {
	text, err := yaml.Marshal(value)
	return strings.TrimSpace(string(text)), err
}

var plainWord = lazy.Regexp(`^[\w./:@-]+$`)

func asShellWord(value string) string {
	if plainWord().MatchString(value) {
		return value
	}
	return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}

// GitHub returns a new workflow.
func GitHub(repository fs.FS, from Source, checks []Check) (File, error) {
	const name = ".github/workflows/roster.yml"
	if _, err := fs.Lstat(repository, name); err == nil {
		return File{}, fmt.Errorf("%s exists already; remove it to write it again", name)
	}
	content, err := job{Source: from, Checks: checks}.render("github.tmpl")
	return File{name, content}, err
}

// GitLab returns the pipeline with the jobs at its end. What it had stays as it is.
func GitLab(repository fs.FS, from Source, checks []Check) (File, error) {
	const name = ".gitlab-ci.yml"
	before, err := source.ReadFile(repository, name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return File{}, err
	}
	existing, err := readPipeline(before)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w; correct it, and run this again", name, err)
	}
	for _, check := range checks {
		if _, isTaken := existing.Jobs[check.Job]; isTaken {
			return File{}, fmt.Errorf("%s has the job %s already; remove it to write it again", name, check.Job)
		}
	}
	jobs, err := job{Source: from, Checks: checks, Stage: existing.stage()}.render("gitlab.tmpl")
	if err != nil {
		return File{}, err
	}
	after := appended(before, jobs)
	if result, err := readPipeline(after); err != nil || len(result.Jobs) != len(existing.Jobs)+len(checks) {
		return File{}, fmt.Errorf("cannot add a job to the end of %s; "+
			"move it away, run this again, and join the two by hand", name)
	}
	return File{name, after}, nil
}

// appended keeps the file's line ends.
func appended(before, jobs []byte) []byte {
	if len(before) == 0 {
		return jobs
	}
	added := "\n" + string(jobs)
	if !bytes.HasSuffix(before, []byte("\n")) {
		added = "\n" + added
	}
	if bytes.Contains(before, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return slices.Concat(before, []byte(added))
}

// pipeline is a GitLab pipeline. Its values stay nodes, since they may have tags such as !reference.
type pipeline struct {
	Stages []yaml.Node          `yaml:"stages"`
	Jobs   map[string]yaml.Node `yaml:",inline"`
}

// readPipeline takes the last document, since a first one only declares inputs.
func readPipeline(data []byte) (last pipeline, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var document pipeline
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return last, nil
		} else if err != nil {
			return last, err
		}
		last = document
	}
}

// stage returns one that the pipeline has. A pipeline with a job only in .pre or .post would not start.
func (p pipeline) stage() string {
	names := lists.Map(p.Stages, func(stage yaml.Node) string { return stage.Value })
	ordinary := lists.Filter(names, func(name string) bool { return name != "" && !strings.HasPrefix(name, ".") })
	if len(ordinary) == 0 || slices.Contains(ordinary, "test") {
		return "test"
	}
	return ordinary[0]
}
