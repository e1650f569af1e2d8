// Package engine holds what the renderers below it have in common.
//
// Each renderer works in two steps. The parent process gathers every file that a render needs into a
// request. A worker then renders the request, and can read nothing else.
package engine

import (
	"context"

	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
)

// Output is a worker's answer to a request.
type Output struct {
	Documents []Document
	Failure   *Failure
}

// Document is one rendered object.
type Document struct {
	JSON []byte
	File string // where it comes from, as a path in the source's repository, or "" if that is not known
	Line int    // or 0
}

// Failure is a problem in the input, for which Argo CD would fail to render it too.
type Failure struct {
	Message string
	File    string // to blame, as a path in the source's repository, or ""
	Line    int
	TooLong bool // the cause is one of Roster's limits, so Argo CD may well render it
}

func (f *Failure) Error() string { return f.Message }

// Unsupported is the error for input that Argo CD can render and Roster cannot. The result is unknown.
type Unsupported struct {
	What string // such as "the Kustomize option --enable-exec"
	Hint string // how to make it checkable, or ""
}

func (u *Unsupported) Error() string { return "Roster cannot render " + u.What }

// Remote supplies what a source needs from outside its own repository. Its errors are *repo.Unavailable.
type Remote interface {
	repo.Opener
	Chart(ctx context.Context, repoURL, name, version string) (*download.Chart, error)
	File(ctx context.Context, url string) ([]byte, error)
}
