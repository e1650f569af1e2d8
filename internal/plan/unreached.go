package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// declaration is a file with Applications that the tree does not have.
type declaration struct {
	file     string
	patterns []pattern
	// listsFolders is set for an ApplicationSet that may make an Application for each folder that a pattern matches.
	listsFolders bool
}

// isUnreached reports a file that something outside the tree may apply. That goes for one that a source leaves out too.
func (c *coverage) isUnreached(file string) bool {
	return !c.isRead(file) && !c.isPartOfRoster(file) && !c.isDeclaredNotDeployed(File{Path: file}) && c.pinnedReaderOf(file) == ""
}

// findDeclarations also takes the values files of the Applications in a chart that is rendered, since other values
// may give other Applications on another hub.
func (c *coverage) findDeclarations() (all []declaration) {
	for _, files := range c.repositories {
		for _, file := range files.names {
			isRenderedTemplate := c.isRead(file) && strings.Contains("/"+file, "/templates/")
			isInTree := c.isRead(file) || c.isPartOfRoster(file)
			if isInTree && !isRenderedTemplate || !files.mentionsApplications(file) {
				continue
			}
			if !isRenderedTemplate && !c.isUnreached(file) {
				continue
			}
			text := files.text(file)
			folders, named := namedInDeclaration(text)
			if !isRenderedTemplate {
				named = append(folders, named...)
			}
			all = append(all, declaration{file, slices.DeleteFunc(named, pattern.isVague), hasDirectoriesGenerator().MatchString(text)})
		}
	}
	return all
}

// findListers maps each file and folder that an unreached kustomization names to that kustomization.
func (c *coverage) findListers() map[string]string {
	listers := map[string]string{}
	for _, files := range c.repositories {
		for _, file := range files.names {
			if !argocd.IsKustomization(file) || !c.isUnreached(file) {
				continue
			}
			for _, word := range wordsIn(files.text(file)) {
				if named := path.Join(path.Dir(file), word); named != path.Dir(file) && listers[named] == "" {
					listers[named] = file
				}
			}
		}
	}
	return listers
}

// namerOf returns an unreached kustomization or Application that names a file, or "".
func (c *coverage) namerOf(file string) string {
	if lister := c.listers()[file]; lister != "" {
		return lister
	}
	if lister := c.listers()[path.Dir(file)]; lister != "" && argocd.IsKustomization(file) {
		return lister
	}
	isData := filetype.IsData(file) || argocd.IsKustomization(file)
	isInput := isData && (!isDocsOrTooling(file) || c.isChartFile(file))
	folders := c.changedFolders(file)
	if !isInput && len(folders) == 0 {
		return ""
	}
	for _, d := range c.declarations() {
		if d.file != file && (isInput && anyCovers(d.patterns, file) || d.listsFolders && anyMatches(d.patterns, folders)) {
			return d.file
		}
	}
	return ""
}

// These match YAML and Terraform.
var (
	hasClusterGenerator     = lazy.Regexp(`(?is)application_?set.*\bclusters["']?\s*[:={]`)
	hasDirectoriesGenerator = lazy.Regexp(`\bdirectories\b|\bdirectory\s*\{\s*path\b`)
)

// unreachedSelectors returns the unreached ApplicationSets that may select a cluster by what the change edits.
func (c *coverage) unreachedSelectors() (all []hub.Unknown) {
	parameters := lists.SortedSet(lists.FlatMap(c.Clusters, (*Cluster).parameters))
	if len(parameters) == 0 {
		return nil
	}
	head, seen := c.repositories[len(c.repositories)-1], map[string]bool{}
	for _, d := range c.declarations() {
		text := head.text(d.file)
		isMentioned := func(parameter string) bool { return strings.Contains(text, parameter) }
		maySelect := hasClusterGenerator().MatchString(text) && slices.ContainsFunc(parameters, isMentioned)
		if maySelect && !seen[d.file] && !c.isRead(d.file) && c.otherRosterOf(File{Path: d.file}, false) == "" {
			seen[d.file] = true
			all = append(all, hub.Unknown{Subject: hub.AFile, Name: d.file, Files: []string{d.file}, Reason: hub.NotReached, Touched: true})
		}
	}
	return all
}
