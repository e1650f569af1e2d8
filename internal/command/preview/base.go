package preview

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/registry"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Base is the revision that a change is compared with.
type Base struct {
	*Revision
	Note string // how it differs from what was asked for

	// Lost is set when there is a roster, but no valid one: nothing can then be said of the change.
	Lost bool

	closer io.Closer
}

// Close releases the commit behind the base.
func (b *Base) Close() {
	if b.closer != nil {
		_ = b.closer.Close() // only read from
	}
}

// OpenBase reads a folder, or the merge base with a git ref, as far as the sidecar does.
func OpenBase(head workspace.Workspace, base string, options generator.Options) (*Base, error) {
	_, inGit := workspace.Checkout(head.Root)
	if _, err := os.Stat(base); err == nil {
		// A folder may share its name with a branch. It is meant if it holds a roster, or there is no such branch.
		file := rosterIn(base, head.File)
		if commit, _ := gitfs.Checkout(head.Root).Commit(base); file != "" || commit == "" || !inGit {
			return folderBase(head, file, options)
		}
	}
	if !inGit {
		return nil, fmt.Errorf("--base %s is not a folder, and %s is not in a git checkout", base, head.Show(head.File))
	}
	return commitBase(head, base, options)
}

// rosterIn takes the base for a copy of the whole repository, of the roster's folder, or of the roster.
func rosterIn(base, headFile string) string {
	for _, candidate := range []string{filepath.Join(base, headFile), filepath.Join(base, path.Base(headFile)), base} {
		if file, err := workspace.FileAt(candidate); err == nil {
			return file
		}
	}
	return ""
}

func firstImport() *Base {
	return &Base{
		Revision: &Revision{Result: &generator.Result{}, Registry: registry.New(nil)},
		Note:     "The base has no roster, so this is a first import. What is on the hub already is not compared.",
	}
}

func folderBase(head workspace.Workspace, file string, options generator.Options) (*Base, error) {
	if file == "" {
		return firstImport(), nil
	}
	w, err := workspace.OpenCopy(file, head)
	if err != nil {
		return nil, err
	}
	repository := OnDisk(w)
	repository.Identify = OnDisk(head).Identify
	revision, err := Generate(repository, w.File, options)
	if err != nil {
		return nil, err
	}
	return &Base{Revision: revision, Lost: !revision.Valid()}, nil
}

func commitBase(head workspace.Workspace, ref string, options generator.Options) (*Base, error) {
	checkout := gitfs.Checkout(head.Root)
	commit, err := checkout.MergeBase(ref)
	if err != nil {
		return nil, err
	}
	base, err := baseAt(head, commit, options)
	if err != nil || !base.Lost {
		return base, err
	}
	// The sidecar applies nothing from an invalid roster, so the hub still runs the last valid one.
	const furthest = 50
	earlier, err := checkout.Ancestors(commit, furthest)
	for _, commit := range earlier {
		base.Close()
		if base, err = baseAt(head, commit, options); err != nil {
			return nil, err
		}
		if !base.Lost {
			base.Note = fmt.Sprintf("The base is invalid, so this is compared with %.8s, the last commit that Argo CD could apply. %s", commit, base.Note)
			break
		}
	}
	return base, err
}

func baseAt(head workspace.Workspace, commit string, options generator.Options) (*Base, error) {
	checkout, file := gitfs.Checkout(head.Root), head.File
	tree, err := checkout.Open(commit)
	if err != nil {
		return nil, err
	}
	// A roster that was moved is no first import, and taking it for one would hide what it deletes.
	if _, err := tree.Lstat(file); errors.Is(err, fs.ErrNotExist) {
		if file, err = checkout.EarlierName(commit, file); file == "" || err != nil {
			return firstImport(), errors.Join(err, tree.Close())
		}
	}
	revision, err := Generate(appset.Repository{FS: tree, Files: sync.OnceValues(tree.Files), Identify: OnDisk(head).Identify}, file, options)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("in the base, %.8s: %w", commit, err), tree.Close())
	}
	return &Base{Revision: revision, Lost: !revision.Valid(), closer: tree}, nil
}
