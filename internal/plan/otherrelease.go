package plan

import (
	"cmp"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/infer"
)

// This file is for a chart that the tree renders, and that an Application outside the tree renders with other values.
// The tree's releases say nothing about that one.

var hasValuesKey = lazy.Regexp(`(?m)^[^#\n]*\b(values|valuesObject|valueFiles|value_files|parameters)["']?\s*[:=]`)

// isReadByEveryRelease matches a file of a chart, unless it may be the values of one environment.
var isReadByEveryRelease = lazy.Regexp(`(^|/)(templates|crds|files)/`, `(^|/)(Chart|values)\.yaml$`)

// findOtherReleases maps each folder that such an Application names to its file. It leaves out templates and examples,
// which may never be applied.
func (c *coverage) findOtherReleases() map[pattern]string {
	declarations := map[pattern]string{}
	for _, files := range c.repositories {
		for _, file := range files.names {
			if strings.Contains("/"+file, "/templates/") || !c.isUnreached(file) || infer.IsInExample(file) {
				continue
			}
			if !files.mentionsApplications(file) || !hasValuesKey().MatchString(files.text(file)) {
				continue
			}
			folders, _ := namedInDeclaration(files.text(file))
			for _, folder := range folders {
				declarations[folder] = cmp.Or(declarations[folder], file)
			}
		}
	}
	return declarations
}

// otherReleaseOf returns the file of such an Application for a changed file, or "".
func (c *coverage) otherReleaseOf(file string) string {
	if !c.isRead(file) || !c.isChartFile(file) || !isReadByEveryRelease().MatchString(file) {
		return ""
	}
	for _, files := range c.repositories {
		declaration := c.otherReleases()[pattern(files.chartAround(file))]
		if declaration != "" && c.otherRosterOf(File{Path: declaration}, false) == "" {
			return declaration
		}
	}
	return ""
}

func unreachedRelease(declaration string) *hub.Unknown {
	return &hub.Unknown{Subject: hub.AnUnreachedRelease, Name: declaration, Reason: hub.NotReached, Touched: true}
}

// unreachedReleases returns one row for each such Application's file.
func (c *coverage) unreachedReleases(files []File) (all []hub.Unknown) {
	byDeclaration, declarations := lists.GroupBy(files, func(file File) string { return c.otherReleaseOf(file.Path) })
	for _, declaration := range lists.Filter(declarations, func(name string) bool { return name != "" }) {
		row := unreachedRelease(declaration)
		row.Files = lists.Map(byDeclaration[declaration], func(file File) string { return file.Path })
		all = append(all, *row)
	}
	return all
}
