package tree

import (
	"path"
	"slices"
	"strconv"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
)

// IsNotDeployed reports whether the roster says that nothing deploys a file.
func (r *Revision) IsNotDeployed(file string) bool {
	return slices.ContainsFunc(r.Fleet.NotDeployed, func(pattern string) bool { return matchesFrom(r.patternFolder(), pattern, file) })
}

// matchesFrom takes a pattern that starts at a folder. One that matches a folder stands for all the files in it.
func matchesFrom(folder, pattern, file string) bool {
	full := path.Join(source.EscapeGlob(folder), pattern)
	return doublestar.MatchUnvalidated(full, file) || doublestar.MatchUnvalidated(full+"/**", file)
}

// checkNotDeployed only warns, since a pattern that matches nothing lets nothing pass.
func (r *Revision) checkNotDeployed() {
	var found finding.List
	onDisk := repo.FromFS(r.Repository.FS)
	for i, pattern := range r.Fleet.NotDeployed {
		files, _ := onDisk.Files() // a folder that cannot be listed is reported where it is read
		if !slices.ContainsFunc(files, func(file string) bool { return matchesFrom(r.patternFolder(), pattern, file) }) {
			found.Add(finding.NoMatch, r.Fleet.Source.Locate("notDeployed", strconv.Itoa(i)), "%q matches no file", pattern).
				Hint("patterns start at the roster's folder and use forward slashes; * stays within a folder and ** crosses folders")
		}
	}
	r.found = append(r.found, found.AsWarnings()...)
}
