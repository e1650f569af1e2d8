package repo

import (
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// Names lists a repository's files as Files does. In a commit, that does not count as walking into its submodules.
func (r Repository) Names() ([]string, error) {
	if commit, isInGit := r.FS.(*gitfs.Tree); isInGit {
		return commit.Files()
	}
	return r.Files()
}
