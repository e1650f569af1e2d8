// Package revisions finds the files that a repository URL and a revision name: the revision that is being
// evaluated, a tag or branch of the same clone, or a download.
package revisions

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// Clone opens the tags, branches and commits of one git checkout, each once.
type Clone struct {
	checkout gitfs.Checkout // "" outside git
	opened   parallel.Results[string, repo.Repository]
	readHead sync.Once
	head     string

	mutex sync.Mutex
	trees []*gitfs.Tree
}

// NewClone takes the top folder of a checkout, or "" if there is none. Close the clone when done.
func NewClone(checkout gitfs.Checkout) *Clone { return &Clone{checkout: checkout} }

// Close ends the git processes behind the revisions that were opened.
func (c *Clone) Close() {
	for _, tree := range c.trees {
		_ = tree.Close() // it was only read from
	}
}

// Head is the commit that is checked out, or "".
func (c *Clone) Head(ctx context.Context) string {
	if c.checkout != "" { // both sides of a diff share the result, so the end of one side's work must not end it
		c.readHead.Do(func() { c.head, _ = c.checkout.Commit(context.WithoutCancel(ctx), "HEAD") }) // a new repository has none
	}
	return c.head
}

func (c *Clone) open(ctx context.Context, revision string) (repo.Repository, error) {
	// Both sides of a diff share the result, so the end of one side's work must not end it.
	return c.opened.Get(revision, func() (repo.Repository, error) { return c.read(context.WithoutCancel(ctx), revision) })
}

func (c *Clone) read(ctx context.Context, revision string) (repo.Repository, error) {
	commit, err := c.resolve(ctx, revision)
	if err != nil {
		return repo.Repository{}, err
	}
	if commit == "" {
		return repo.Repository{}, &repo.Unavailable{Cause: repo.RevisionMissing, What: revision}
	}
	tree, err := c.checkout.OpenAsCheckedOut(ctx, commit)
	if err != nil {
		return repo.Repository{}, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.trees = append(c.trees, tree)
	if missing := tree.MissingSubmodules(); len(missing) > 0 {
		what := revision + " with its submodule " + missing[0]
		return repo.Repository{}, &repo.Unavailable{Cause: repo.RevisionMissing, What: what}
	}
	return repo.Repository{FS: tree, Commit: commit, Files: sync.OnceValues(tree.Files)}, nil
}

var commitHash = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

// resolve returns "" if the clone lacks the revision. It prefers the remote's branch, since that is what
// Argo CD reads, and a local one may be behind.
func (c *Clone) resolve(ctx context.Context, revision string) (string, error) {
	if c.checkout == "" || strings.ContainsAny(revision, ":@{") {
		return "", nil
	}
	var candidates []string
	switch branch := strings.TrimPrefix(revision, "refs/heads/"); {
	case strings.ContainsAny(revision, "~^"): // a version range, which git would read as an ancestor
	case strings.HasPrefix(branch, "refs/"), commitHash.MatchString(revision):
		candidates = []string{revision}
	default:
		candidates = []string{"refs/tags/" + revision, "refs/remotes/origin/" + branch, "refs/heads/" + branch}
	}
	for _, ref := range candidates {
		if commit, err := c.checkout.Commit(ctx, ref); commit != "" || err != nil {
			return commit, err
		}
	}
	tag, err := c.newestTagIn(ctx, "", revision)
	if tag == "" {
		return "", err
	}
	return c.checkout.Commit(ctx, "refs/tags/"+tag)
}

// newestTagIn returns the tag that has the prefix, and then the highest version in a range such as 1.2.*, or "".
func (c *Clone) newestTagIn(ctx context.Context, prefix, versions string) (string, error) {
	if !repo.IsRange(versions) || c.checkout == "" {
		return "", nil
	}
	tags, err := c.checkout.Tags(ctx)
	return repo.NewestIn(tags, prefix, versions), err
}

// Resolver is the repo.Opener of one revision that is being evaluated.
type Resolver struct {
	Current   repo.Repository
	URLs      []string // repository.url and repository.aliases of the roster
	Revision  string   // repository.revision
	Branches  Branches
	Clone     *Clone
	Downloads *download.Client
	// IsUnmerged, if it is set, hides a tag or branch that holds commits of a pull request. The default branch is never hidden.
	IsUnmerged func(commit string) bool

	// Fleet, if it is set, opens the repository that holds the roster. Current is then one that holds only sources.
	Fleet *Resolver

	own      parallel.Memo[string, bool]
	unmerged parallel.Memo[string, bool] // by commit
	remote   sync.Map                    // the URLs of other repositories that were asked for
}

// Branches says which branches the revision that is being evaluated stands for.
type Branches struct {
	// Targets has the branch that a change is merged into. For a base that is a bare commit, it has each branch
	// that this may be.
	Targets []string
	// OnlyTargets is set in a repository with a branch for each environment. Otherwise the revision also
	// stands for HEAD, the default branch and repository.revision.
	OnlyTargets bool
	// DefaultIsGuessed is set if git does not record the default branch.
	DefaultIsGuessed bool
}

// Current names a branch that the revision stands for, as a targetRevision.
func (b Branches) Current() string {
	if b.OnlyTargets {
		return b.Targets[0]
	}
	return "HEAD"
}

// Open implements repo.Opener.
func (r *Resolver) Open(ctx context.Context, url, revision string) (repo.Repository, error) {
	if !r.IsOwn(url) && r.Fleet != nil && r.Fleet.IsOwn(url) {
		opened, err := r.Fleet.Open(ctx, url, revision)
		opened.Current = false
		return opened, err
	}
	if !r.IsOwn(url) {
		r.remote.LoadOrStore(url, true)
		if strings.HasPrefix(url, "oci://") {
			return r.Downloads.Artifact(ctx, url, revision)
		}
		return r.Downloads.Git(ctx, url, revision)
	}
	if r.IsCurrent(revision) {
		return r.Current, nil
	}
	if revision == "" || revision == "HEAD" {
		_, defaults := r.Current.Identify()
		return r.Clone.open(ctx, defaults[0])
	}
	opened, err := r.Clone.open(ctx, revision)
	if err != nil || r.IsUnmerged == nil || r.IsDefault(revision) {
		return opened, err
	}
	if r.unmerged.Get(opened.Commit, func() bool { return r.IsUnmerged(opened.Commit) }) {
		return repo.Repository{}, &repo.Unavailable{Cause: repo.RevisionMissing, What: revision}
	}
	return opened, nil
}

// WithTagPrefix returns the revision that a source with a tagPrefix names. Only this repository's tags can be
// listed, so a range in another one is unavailable.
func (r *Resolver) WithTagPrefix(ctx context.Context, url, prefix, revision string) (string, error) {
	if _, notExact := semver.NewVersion(revision); notExact == nil {
		return prefix + revision, nil
	}
	if !repo.IsRange(revision) {
		return revision, nil // Argo CD then reads it as a branch
	}
	if r.IsOwn(url) {
		if tag, err := r.Clone.newestTagIn(ctx, prefix, revision); tag != "" || err != nil {
			return tag, err
		}
	}
	return "", &repo.Unavailable{Cause: repo.RevisionMissing, What: prefix + revision}
}

// IsCurrent reports whether a revision of this repository names the one that is being evaluated.
func (r *Resolver) IsCurrent(revision string) bool {
	branch := strings.TrimPrefix(revision, "refs/heads/")
	return slices.Contains(r.Branches.Targets, branch) || !r.Branches.OnlyTargets && r.IsDefault(branch)
}

// IsDefault reports whether a revision is HEAD, the default branch or repository.revision.
func (r *Resolver) IsDefault(revision string) bool {
	_, defaults := r.Current.Identify()
	return revision == "" || revision == "HEAD" || revision == r.Revision || slices.Contains(defaults, revision)
}

// IsOwn reports whether a URL is repository.url or a git remote, in SSH or HTTPS form.
func (r *Resolver) IsOwn(url string) bool {
	return r.own.Get(url, func() bool {
		remotes, _ := r.Current.Identify()
		return url == ThisRepository && r.Fleet == nil || slices.ContainsFunc(slices.Concat(r.URLs, remotes), func(own string) bool {
			return own != "" && repo.NormalizeURL(own) == repo.NormalizeURL(url)
		})
	})
}

// ThisRepository is the URL of a root's source. No real repository can have it.
const ThisRepository = "(this repository)"

// RemoteURLs lists the other repositories that have been asked for.
func (r *Resolver) RemoteURLs() []string {
	var urls []string
	for url := range r.remote.Range {
		urls = append(urls, url.(string))
	}
	return urls
}
