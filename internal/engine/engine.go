// Package engine holds what the renderers below it have in common.
//
// Each renderer works in two steps. The parent process gathers every file that a render needs into a
// request. A worker then renders the request, and can read nothing else.
package engine

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
)

// Output is a worker's answer to a request.
type Output struct {
	Documents []Document
	Failure   *Failure
	Reads     Reads
	// ForMissing is a digest of what a chart passes to the dependencies that Roster does not have. It is nil if its values
	// turn all of those off.
	ForMissing []byte
}

// Gap is a part of a source that Roster cannot render, while it can render the rest.
type Gap struct {
	Cause error    // an *Unsupported or a *repo.Unavailable
	Names []string // of the missing charts, and the URLs of the missing files
	Input []byte   // a digest of all that can affect the part, or nil if anything in the source can
	Files []string // those of the source's repository that can affect the part
	// Values are the paths of a chart's values that are unknown. Input holds only if the chart just prints them.
	Values [][]string
	// RunsProgram is set if a program makes the part, and so may read files that nothing names.
	RunsProgram bool
}

// Reads is what a render depends on, apart from its request's files and settings.
type Reads struct {
	MissedAPIs []string // that a chart tested for, and did not find in its capabilities
	AnyAPI     bool     // a chart may have used any of them
	Seed       bool     // it may have used a random value, the clock or the order of a map's keys
}

// TestsAPIs reports whether a CRD on the cluster could change the render.
func (r Reads) TestsAPIs() bool { return r.AnyAPI || len(r.MissedAPIs) > 0 }

// Misses reports whether the render could differ if the cluster served an API.
func (r Reads) Misses(api string) bool { return r.AnyAPI || slices.Contains(r.MissedAPIs, api) }

// And joins what two renders read.
func (r Reads) And(other Reads) Reads {
	return Reads{slices.Concat(r.MissedAPIs, other.MissedAPIs), r.AnyAPI || other.AnyAPI, r.Seed || other.Seed}
}

// Document is one rendered object.
type Document struct {
	JSON   []byte
	Digest [sha256.Size]byte // of JSON, or zero if the engine has not worked it out
	File   string            // where it comes from, as a path in the source's repository, or "" if that is not known
	Line   int               // or 0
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
