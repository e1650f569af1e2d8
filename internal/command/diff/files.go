package diff

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// filePair is the files of both revisions.
type filePair struct {
	base, head fs.FS
	names      []string // sorted, of either revision
	edited     []string // those of them that the change edits, apart from the roster's own
}

func (c *comparison) revisions() []*tree.Revision { return []*tree.Revision{c.base, c.head} }

func (c *comparison) listFiles() filePair {
	pair := filePair{base: c.base.Repository.FS, head: c.head.Repository.FS}
	if c.SameFiles || c.base.Repository.Files == nil {
		return pair
	}
	for _, revision := range c.revisions() {
		names, err := revision.Repository.Files()
		if err != nil && !errors.Is(err, fs.ErrPermission) {
			c.fail(err)
		}
		pair.names = append(pair.names, names...)
	}
	pair.names = lists.SortedSet(pair.names)
	outsideRoster := c.base.OutsideRoster(c.head.OutsideRoster(pair.names))
	pair.edited = slices.DeleteFunc(outsideRoster, func(name string) bool { return !pair.edits(name) })
	return pair
}

// edits reports whether the change adds, alters or removes a file. One that cannot be read counts as absent.
func (p filePair) edits(name string) bool {
	// A commit's files are compared without reading them, since a partial clone would have to fetch them.
	baseTree, isBaseInGit := p.base.(*gitfs.Tree)
	headTree, isHeadInGit := p.head.(*gitfs.Tree)
	if isBaseInGit && isHeadInGit {
		return baseTree.ObjectID(name) != headTree.ObjectID(name)
	}
	before, _ := source.ReadFile(p.base, name)
	after, _ := source.ReadFile(p.head, name)
	return !bytes.Equal(before, after)
}

// editsBelow reports whether the change edits a file whose path starts with the prefix. Documentation and
// workflows do not count.
func (p filePair) editsBelow(prefix string) bool {
	return slices.ContainsFunc(p.edited, func(name string) bool {
		return strings.HasPrefix(name, prefix) && !strings.HasSuffix(name, ".md") && !strings.HasPrefix(name, ".github/")
	})
}
