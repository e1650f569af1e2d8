package reposerver

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
)

// place is where a values file or a file parameter is.
type place struct {
	repository *repository // nil for a URL, and for a file that Roster cannot reach
	name       string      // a path from the repository's root, or the URL
	isURL      bool
	// isEncrypted is set for a file that helm-secrets decrypts, and isOptional if that may be missing.
	isEncrypted, isOptional bool
}

func (p place) isPattern() bool { return p.repository != nil && strings.ContainsAny(p.name, "*?[") }

// locate finds the file that a field names, and reports what is wrong with the name.
func (p *sourcePreparation) locate(ctx context.Context, written string, field ...string) place {
	from, folder, name := p.from.repository, p.folder, p.expand(written)
	ref, below, _ := strings.Cut(written, "/")
	encrypted := helmSecrets().FindStringSubmatch(name)
	if encrypted != nil {
		name = encrypted[2]
	} else if index := p.referenced(ref); index >= 0 {
		lender := p.request.Sources[index]
		if lender.Chart != "" {
			return place{name: written} // checkReferences has reported it
		}
		from, folder, name = p.openReferenced(ctx, index).repository, ".", "/"+p.expand(below)
	} else if parsed, err := url.Parse(name); err == nil && parsed.Scheme != "" {
		if parsed.Scheme == "http" || parsed.Scheme == "https" {
			return place{name: name, isURL: true}
		}
		// Such a URL works only if argocd-cm allows its scheme and a Helm plugin handles it.
		p.report(blame(&engine.Unsupported{What: "a values file with the scheme " + parsed.Scheme + "://"}, field...))
		return place{name: name}
	}
	if from == nil || folder == "" {
		return place{name: ref + " " + name}
	}
	if path.IsAbs(name) {
		folder = "."
	}
	joined := path.Join(folder, name)
	if !fs.ValidPath(joined) {
		p.report(blame(readFailure("values file", written, source.ErrOutside), field...))
		return place{name: name}
	}
	return place{repository: from, name: joined, isEncrypted: encrypted != nil, isOptional: encrypted != nil && encrypted[1] != ""}
}

// helmSecrets matches how that plugin names a file in the repository. A key's path may come first, and a ? before the
// file makes it optional.
var helmSecrets = lazy.Regexp(`^secrets(?:://|\+(?:age|gpg)-import[\w-]*://[^?]+\?)(\?)?([^/:][^:]*)$`)

// resolve follows symlinks, so that two names for one file count once.
func (p *sourcePreparation) resolve(at place) place {
	if at.repository != nil {
		read := at.repository.file(at.name)
		p.inputs.add(read.inputs)
		at.name = read.value.name
	}
	return at
}

// referenced returns the index of the source that a name such as $values stands for, or -1.
func (p *preparation) referenced(name string) int {
	ref, isRef := strings.CutPrefix(name, "$")
	if !isRef || ref == "" || len(p.request.Sources) < 2 {
		return -1
	}
	return slices.IndexFunc(p.request.Sources, func(s argocd.Source) bool { return s.Ref == ref })
}

// openReferenced opens the repository of a source that lends its files. A problem with it is that source's.
func (p *sourcePreparation) openReferenced(ctx context.Context, index int) opened {
	lender := &sourcePreparation{preparation: p.preparation, index: index}
	at := addressOf(p.request.Sources[index])
	if at.url == "" {
		return opened{} // validate reports it
	}
	lender.from = lender.open(ctx, at)
	if lender.from.err != nil {
		lender.report(blame(lender.from.err, addressField(at, lender.from.err)))
	} else {
		lender.report(lender.from.checkSymlinks())
	}
	return lender.from
}

// checkReferences applies the rules for $ref to the paths in the Application, before any override.
func (p *sourcePreparation) checkReferences(ctx context.Context) {
	if !p.request.MultipleSources || p.source.Helm == nil {
		return
	}
	revisions := map[string]opened{}
	for i, name := range p.source.Helm.ValueFiles {
		p.report(blame(p.checkReference(ctx, name, revisions), "helm", "valueFiles", strconv.Itoa(i)))
	}
	for i, parameter := range p.source.Helm.FileParameters {
		p.report(blame(p.checkReference(ctx, parameter.Path, revisions), "helm", "fileParameters", strconv.Itoa(i)))
	}
}

// checkReference takes the revision of each repository that the source's earlier paths refer to.
func (p *sourcePreparation) checkReference(ctx context.Context, name string, earlier map[string]opened) error {
	if !strings.HasPrefix(name, "$") {
		return nil
	}
	ref, _, _ := strings.Cut(name, "/")
	index := p.referenced(ref)
	if index < 0 {
		return failuref("%s is not the ref of another source", ref)
	}
	lender := p.request.Sources[index]
	if lender.Chart != "" {
		return failuref("%s is a chart, and Argo CD takes values files only from git", ref)
	}
	url, lent := checkoutName(lender.RepoURL), p.server.open(ctx, addressOf(lender))
	if url == checkoutName(p.source.RepoURL) && differ(lent, p.from) {
		return failuref("%s is this source's own repository at another revision, %q", ref, lender.TargetRevision)
	}
	// The repo server has one checkout for a repository, so it cannot read each file at its own revision.
	if differ(lent, earlier[url]) {
		return &engine.Unsupported{What: "values files from two revisions of one repository", Hint: "use one revision"}
	}
	earlier[url] = lent
	return nil
}

// differ reports whether two revisions are known to be different commits.
func differ(a, b opened) bool {
	return a.repository != nil && b.repository != nil && a.repository != b.repository && a.revision != b.revision
}

// checkoutName is equal for the URLs that share a checkout in the repo server. Those for SSH and HTTPS do not.
func checkoutName(url string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(url)), ".git")
}

// glob returns a pattern's matches, in the order in which Argo CD passes them to Helm.
func (p *sourcePreparation) glob(pattern place) ([]place, error) {
	found := gatherOnce(pattern.repository, patternAt(pattern.name), func() gathered[[]string] {
		return gather(pattern.repository, func(fsys fs.FS, _ *inputs) ([]string, error) {
			following := &followingFS{fsys: fsys}
			matches, err := doublestar.Glob(following, pattern.name)
			if following.listed > limit.Files {
				err = fmt.Errorf("%w: more than %d folders", source.ErrSprawling, limit.Files)
			}
			return matches, err
		})
	})
	p.inputs.add(found.inputs)
	if found.err != nil {
		return nil, readFailure("pattern", pattern.name, found.err)
	}
	return lists.Map(found.value, func(name string) place { return place{repository: pattern.repository, name: name} }), nil
}

// followingFS follows symlinks within the repository, as the operating system does for Argo CD.
type followingFS struct {
	fsys   fs.FS
	listed int // symlinks can multiply a few folders without end
}

func follow[T any](f *followingFS, name string, read func(fs.FS, string) (T, error)) (none T, _ error) {
	resolved, err := source.RealPath(f.fsys, name)
	if err != nil {
		return none, err
	}
	return read(f.fsys, resolved)
}

func (f *followingFS) Open(name string) (fs.File, error)     { return follow(f, name, fs.FS.Open) }
func (f *followingFS) Stat(name string) (fs.FileInfo, error) { return follow(f, name, fs.Stat) }

func (f *followingFS) ReadDir(name string) ([]fs.DirEntry, error) {
	f.listed++
	if f.listed > limit.Files {
		return nil, source.ErrSprawling
	}
	return follow(f, name, fs.ReadDir)
}
