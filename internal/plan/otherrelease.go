package plan

import (
	"cmp"
	"path"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/infer"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// This file is for a chart that the tree renders, and that an Application outside the tree renders with other values.
// The tree's releases say nothing about that one.

// isReadByEveryRelease matches a file of a chart, unless it may be the values of one environment.
var isReadByEveryRelease = lazy.Regexp(`(^|/)(templates|crds|files)/`, `(^|/)(Chart|values)\.yaml$`)

// findOtherReleases maps each folder that such an Application names to its file. It leaves out templates and examples,
// which may never be applied.
func (c *coverage) findOtherReleases() map[string]string {
	declarations := map[string]string{}
	for _, files := range c.repositories {
		for _, file := range files.names {
			if strings.Contains("/"+file, "/templates/") || !c.isUnreached(file) || infer.IsInExample(file) {
				continue
			}
			for _, folder := range c.chartsWithValuesIn(files, file) {
				declarations[folder] = cmp.Or(declarations[folder], file)
			}
		}
	}
	return declarations
}

// chartsWithValuesIn returns the folders of this revision to which the Applications in a file pass values.
func (c *coverage) chartsWithValuesIn(files *repository, file string) (folders []string) {
	if !filetype.IsYAML(file) || !files.mentionsApplications(file) {
		return nil
	}
	documents, _ := source.Parse(file, []byte(files.text(file)), new(finding.List))
	for _, obj := range lists.Map(documents, tree.ObjectIn) {
		applications := []*hub.Application{hub.NewApplication(obj, "", hub.Origin{}, nil)}
		if obj["kind"] == argocd.KindApplicationSet {
			applications = templatesOf(argocd.ReadApplicationSetSpec(obj["spec"]))
		}
		for _, from := range lists.FlatMap(applications, func(a *hub.Application) []argocd.Source { return a.Spec().AllSources() }) {
			if from.Helm != nil && c.head().mayBeHere(from) {
				folders = append(folders, path.Clean(from.Path))
			}
		}
	}
	return folders
}

// otherReleaseOf returns the file of such an Application for a changed file, or "".
func (c *coverage) otherReleaseOf(file string) string {
	if !isReadByEveryRelease().MatchString(file) {
		return ""
	}
	for _, chart := range lists.SortedSet(c.chartsReading[file]) {
		declaration := c.otherReleases()[chart]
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
