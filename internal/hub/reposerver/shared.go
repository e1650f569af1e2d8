package reposerver

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine/kustomize"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// Shared is the work that the revisions of one run have in common. The zero value is ready.
type Shared struct {
	kustomizations kustomize.Decoder
	documents      parallel.Results[Key, []*kube.Resource] // by the digest of a rendered document
	gathered       parallel.Memo[sharedKey, firstGathered]
}

type sharedKey struct {
	version fleet.Version
	subject any
}

// firstGathered is a gathered value of any type, with the revision that needed it first.
type firstGathered struct {
	value any
	by    *repository
	files *gitfs.Tree
}

// The subjects that are gathered. Each holds all that its result depends on, apart from files and Argo CD's release.
type (
	folderAt        string
	fileAt          string
	patternAt       string
	chartAt         string
	pluginAt        string
	directoryOf     Key
	kustomizationOf Key
)

// gatherOnce calls compute once for each subject of a repository. It takes another revision's result in place of that,
// if the two revisions agree on every name which that one looked at. So a diff gathers twice only what the change touches.
func gatherOnce[T any](r *repository, subject any, compute func() gathered[T]) gathered[T] {
	return r.gathered.Get(subject, func() any {
		files, isInGit := r.fsys.(*gitfs.Tree)
		if !isInGit || !r.current {
			return compute()
		}
		first := r.shared.gathered.Get(sharedKey{r.version, subject}, func() firstGathered { return firstGathered{compute(), r, files} })
		result := first.value.(gathered[T])
		differs := func(name string) bool { return !files.HasSame(first.files, name) }
		// An error may be that the other revision was cancelled, and a URL may name either revision.
		isOnlyOfFiles := result.err == nil && len(result.inputs.remotes) == 0
		if first.by == r || isOnlyOfFiles && !slices.ContainsFunc(result.inputs.looked, differs) {
			return first.value
		}
		return compute()
	}).(gathered[T])
}
