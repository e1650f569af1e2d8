package helm

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/argocd-roster/roster/internal/core/filetype"
)

// isPartOfChart reports a file that Helm itself makes use of. It passes any other to the templates, as .Files.
func isPartOfChart(name string) bool {
	if inSubchart := subchartFile.FindStringSubmatch(name); inSubchart != nil {
		return isPartOfChart(inSubchart[1])
	}
	top, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{
		"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock", "values.yaml", "values.schema.json",
		".helmignore", "charts", "crds", "templates",
	}, top)
}

var (
	subchartFile = regexp.MustCompile(`^charts/[^/]+/(.+)$`)
	filesCall    = regexp.MustCompile(`\.Files\b(?:\.\w+\s+\(?(?:printf\s+)?"([^"]+)")?`)
	anyPath      = regexp.MustCompile(`%\w|\*\*`)
)

// Use says what a chart does with one of its files.
type Use int

// The uses.
const (
	Used      Use = iota
	MaybeUsed     // a template computes a name that may be this file's, as when it picks one for each environment
	Unused        // it only lies in the chart's folder, as its README does
)

// filesCalls are the uses of .Files in a chart.
type filesCalls struct {
	written, formatted []string // the patterns of the names that are written out, and of those made with printf
	areComputed        bool     // some name is neither
}

func findFilesCalls(files []*loader.BufferedFile) filesCalls {
	var calls filesCalls
	for _, file := range files {
		if filetype.IsDocumentation(file.Name) || !bytes.Contains(file.Data, []byte(".Files")) {
			continue
		}
		for _, call := range filesCall.FindAllSubmatch(file.Data, -1) {
			name := string(call[1])
			pattern := "{,charts/**/}" + anyPath.ReplaceAllString(name, "{*,*/**/*}")
			switch {
			case name == "":
				calls.areComputed = true
			case strings.Contains(name, "%"):
				calls.formatted = append(calls.formatted, pattern)
			default:
				calls.written = append(calls.written, pattern)
			}
		}
	}
	return calls
}

func (c filesCalls) useOf(name string) Use {
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }
	looksLikeValues := filetype.IsYAML(name) && (!strings.Contains(name, "/") || strings.Contains(name, "values"))
	switch {
	case isPartOfChart(name) || slices.ContainsFunc(c.written, matches):
		return Used
	case filetype.IsDocumentation(name) || filetype.IsDotfile(name):
		return Unused
	case slices.ContainsFunc(c.formatted, matches) || c.areComputed && !looksLikeValues:
		return MaybeUsed
	}
	return Unused
}

// uses returns the use of each file by its path in the repository, and the files that a render may depend on.
func (c *Chart) uses() (map[string]Use, []*loader.BufferedFile) {
	calls, uses := findFilesCalls(c.files), map[string]Use{}
	var used []*loader.BufferedFile
	for _, file := range c.files {
		use := calls.useOf(file.Name)
		uses[c.origins[file.Name]] = use
		if use != Unused {
			used = append(used, file)
		}
	}
	return uses, used
}
