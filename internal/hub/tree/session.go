package tree

import (
	"context"
	"crypto/sha256"

	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
	"github.com/argocd-roster/roster/internal/repo/progress"
	"github.com/argocd-roster/roster/internal/repo/revisions"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Session is what the revisions of one run share: workers, downloads, the git clone, and finished renders.
type Session struct {
	Workers   *worker.Pool
	Downloads *download.Cache
	Progress  *progress.Line // or nil
	// Seed is what charts are rendered with. Set it before the first render, unless the objects are to be applied.
	Seed gotmpl.Seed
	// Kept, if it is set, shares renders with other sessions that have the same Seed.
	Kept *KeptRenders

	checkout gitfs.Checkout // or ""
	clone    *revisions.Clone
	shared   parallel.Memo[*download.Client, *reposerver.Shared]
	crds     parallel.Memo[[sha256.Size]byte, *kube.Resource] // of the roster's charts
	renders  parallel.Results[renderKey, finishedRender]
}

type renderKey struct {
	job   reposerver.Key
	again bool // the second render, which shows what is random
}

// NewSession returns a session for the repository whose top folder is root, or for none if that is "".
// Close it when done.
func NewSession(root string, workers *worker.Pool, downloads *download.Cache) *Session {
	var checkout gitfs.Checkout
	if top, inGit := workspace.Checkout(root); root != "" && inGit && top == root {
		checkout = gitfs.Checkout(root)
	}
	return &Session{Workers: workers, Downloads: downloads, checkout: checkout, clone: revisions.NewClone(checkout)}
}

// Close releases the revisions that were read from git.
func (s *Session) Close() { s.clone.Close() }

// finishedRender is a job's result, which every Application with the same job shares.
type finishedRender struct {
	resources []*kube.Resource
	problem   *reposerver.Problem
	gap       *reposerver.Gap
	reads     engine.Reads
}

// render runs a job, unless it has a problem, or one with the same input has been run already.
func (s *Session) render(ctx context.Context, server *reposerver.Server, job *reposerver.Job, again bool) (finishedRender, error) {
	if job.Problem != nil {
		return finishedRender{problem: job.Problem}, nil
	}
	key := renderKey{job.Key, again}
	return s.renders.Get(key, func() (finishedRender, error) {
		if kept, isKept := s.Kept.get(key); isKept {
			return kept, nil
		}
		seed := s.Seed
		if again {
			seed = seed.Other()
		}
		result, err := server.Render(ctx, job, seed)
		if err != nil {
			return finishedRender{}, err
		}
		finished := finishedRender{result.Resources, result.Problem, result.Gap, result.Reads}
		s.Kept.put(key, finished)
		return finished, nil
	})
}

// sharedFor keeps the download policies apart. A restricted client evaluates the base to learn its hosts, and would
// otherwise wait for the very work that asked it.
func (s *Session) sharedFor(downloads *download.Client) *reposerver.Shared {
	return s.shared.Get(downloads, func() *reposerver.Shared { return &reposerver.Shared{} })
}
