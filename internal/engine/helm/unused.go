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
	formatVerb   = regexp.MustCompile(`%\w`)
)

// filesCalls are the uses of .Files in a chart.
type filesCalls struct {
	patterns    []string // of the names that are written out
	areComputed bool     // some name is not
}

func findFilesCalls(files []*loader.BufferedFile) filesCalls {
	var calls filesCalls
	for _, file := range files {
		if filetype.IsDocumentation(file.Name) || !bytes.Contains(file.Data, []byte(".Files")) {
			continue
		}
		for _, call := range filesCall.FindAllSubmatch(file.Data, -1) {
			pattern := formatVerb.ReplaceAllString(strings.ReplaceAll(string(call[1]), "**", "%s"), "{*,*/**/*}")
			calls.patterns = append(calls.patterns, "{,charts/**/}"+pattern)
			calls.areComputed = calls.areComputed || pattern == ""
		}
	}
	return calls
}

// mayRead takes a computed name to be any file's, apart from documentation and what looks like a values file.
func (c filesCalls) mayRead(name string) bool {
	if slices.ContainsFunc(c.patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) }) {
		return true
	}
	looksLikeValues := filetype.IsYAML(name) && (!strings.Contains(name, "/") || strings.Contains(name, "values"))
	return c.areComputed && !looksLikeValues && !filetype.IsDocumentation(name) && !filetype.IsDotfile(name)
}

// splitByUse tells the files that a render depends on from those that only lie in the chart's folder, such as its
// README and the values files of other environments.
func (c *Chart) splitByUse() (used, unused []*loader.BufferedFile) {
	calls := findFilesCalls(c.files)
	for _, file := range c.files {
		if isPartOfChart(file.Name) || calls.mayRead(file.Name) {
			used = append(used, file)
		} else {
			unused = append(unused, file)
		}
	}
	return used, unused
}
