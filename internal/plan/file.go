package plan

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// File is a file that a change creates, updates or deletes.
type File struct {
	Path         string
	Change       Change
	Account      Account
	Applications []string // that read it, or may

	Why     Why
	Subject string // what Why names

	hubs []string // that are known to read it
}

// Account says how a changed file was checked. Its values are promised to scripts.
type Account string

// The accounts. MayBeRead and Unclaimed make the verdict incomplete.
const (
	MayBeRead   Account = "may-be-read"
	Read        Account = "read"
	NotDeployed Account = "not-deployed"
	LeftOut     Account = "left-out"
	Unclaimed   Account = "unclaimed"
)

// Why explains an account, and decides nothing.
type Why int

// The explanations, each with its subject.
const (
	InBlindSpot         Why = iota // why that is one
	ReadByRoster                   // none
	ReadByRoots                    // none
	ReadByGenerator                // the ApplicationSet
	ReadByApplications             // none
	ReadByOtherRoster              // its file
	DeclaredNotDeployed            // none
	LeftOutOfFolder                // the source's folder
	ManifestLeftOut                // the source's folder
	TrackedElsewhere               // the Application, which tracks another revision
	PickedByNoRow                  // the ApplicationSet
	NamedByUnreached               // the file that names it
	ForUnlistedCluster             // the ApplicationSet
	PickedByName                   // none
	UsableByArgoCD                 // none
	UnusableByArgoCD               // none
)

// ChangedFiles lists the files that differ between two revisions, sorted and without their accounts.
func ChangedFiles(base, head repo.Repository) ([]File, error) {
	before, baseErr := open(base)
	after, headErr := open(head)
	if err := cmp.Or(baseErr, headErr); err != nil {
		return nil, err
	}
	var files []File
	for _, name := range lists.SortedSet(before.names, after.names) {
		inBase, inHead := before.has(name), after.has(name)
		switch {
		case inBase && inHead && sameContent(base.FS, head.FS, name):
		case inBase && inHead:
			files = append(files, File{Path: name, Change: Update})
		case inHead:
			files = append(files, File{Path: name, Change: Create})
		default:
			files = append(files, File{Path: name, Change: Delete})
		}
	}
	return files, nil
}

func sameContent(base, head fs.FS, name string) bool {
	// A commit's files are compared without reading them, since a partial clone would have to fetch them.
	baseTree, isBaseInGit := base.(*gitfs.Tree)
	headTree, isHeadInGit := head.(*gitfs.Tree)
	if isBaseInGit && isHeadInGit {
		return baseTree.ObjectID(name) == headTree.ObjectID(name) && baseTree.IsExecutable(name) == headTree.IsExecutable(name)
	}
	if isSymlink(base, name) || isSymlink(head, name) {
		before, _ := fs.ReadLink(base, name) // a regular file has no target, and so differs
		after, _ := fs.ReadLink(head, name)
		return before == after
	}
	before, baseErr := source.ReadFile(base, name)
	after, headErr := source.ReadFile(head, name)
	if errors.Is(baseErr, source.ErrTooLarge) && errors.Is(headErr, source.ErrTooLarge) {
		before, baseErr = fs.ReadFile(base, name)
		after, headErr = fs.ReadFile(head, name)
	}
	return bytes.Equal(before, after) && (baseErr == nil) == (headErr == nil)
}

func isSymlink(fsys fs.FS, name string) bool {
	info, err := fs.Lstat(fsys, name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
