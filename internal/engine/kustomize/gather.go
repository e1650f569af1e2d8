package kustomize

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"syscall"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
)

// gatherer fills a request. It goes on after an error, so that the caller sees every file that the source reads.
type gatherer struct {
	ctx     context.Context
	in      Input
	options options
	request Request

	failure error // the first *engine.Failure
	unknown error // the first *engine.Unsupported or *repo.Unavailable

	visited  map[visit]*kustomization
	all      []*kustomization // in the order of their visits
	loaded   []string         // each use of a file, by its path in the request
	gap      gap
	mounts   map[string]*repository // by the reference to a remote base
	bytes    int
	remotes  int
	tooLarge bool

	builtGenerators bool // a kustomization builds the configs of generators
}

func newGatherer(ctx context.Context, in Input, options options) *gatherer {
	request := Request{
		Files: map[string][]byte{}, Links: map[string]string{}, URLs: map[string][]byte{}, Edited: map[string][]byte{},
		Unrestricted: options.unrestricted,
	}
	return &gatherer{ctx: ctx, in: in, options: options, request: request, visited: map[visit]*kustomization{}, mounts: map[string]*repository{}}
}

// repository is the source's own repository, or that of a remote base.
type repository struct {
	fsys         fs.FS
	mount        string // its folder in the request
	unrestricted bool   // never in a remote base, whatever the build options say
	url          string // of a remote base, as it was written
}

func (r *repository) mounted(name string) string { return path.Join(r.mount, name) }

func (g *gatherer) stopped() bool { return g.tooLarge || g.ctx.Err() != nil }

func (g *gatherer) noteUnknown(err error) { g.unknown = cmp.Or(g.unknown, err) }

// fail blames the line of a kustomization that has the reference. For a remote base, it blames the local
// line that leads to it.
func (g *gatherer) fail(k *kustomization, reference string, failure engine.Failure) {
	if g.failure != nil {
		return
	}
	if k.url != "" {
		failure.Message = fmt.Sprintf("in the remote base %s: %s", mask.URL(k.url), failure.Message)
		failure.File, failure.Line = "", 0
	}
	for k.url != "" {
		k, reference = k.parent, k.reference
	}
	if failure.File == "" {
		failure.File, failure.Line = k.file, lineOf(k.text, reference)
	}
	g.failure = &failure
}

// lineOf returns the first line that has the text outside a comment, or 0.
func lineOf(data []byte, text string) int {
	for i, line := range bytes.Split(data, []byte("\n")) {
		code, _, _ := bytes.Cut(line, []byte("#"))
		if text != "" && bytes.Contains(code, []byte(text)) {
			return i + 1
		}
	}
	return 0
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// failToRead explains an error of the file system.
func (g *gatherer) failToRead(k *kustomization, reference string, err error) {
	switch {
	case isMissing(err):
		g.fail(k, reference, engine.Failure{Message: k.describe(reference) + " does not exist"})
	case errors.Is(err, source.ErrOutside) && path.IsAbs(reference) && k.unrestricted:
		g.noteUnknown(&engine.Unsupported{
			What: "a kustomization that reads " + reference + " on the repo server",
			Hint: "move the file into the repository",
		})
	case errors.Is(err, source.ErrOutside):
		g.fail(k, reference, engine.Failure{Message: fmt.Sprintf("%s %v", reference, source.ErrOutside)})
	case errors.Is(err, source.ErrTooLarge):
		g.fail(k, reference, engine.Failure{Message: fmt.Sprintf("%s %v", k.describe(reference), err), TooLong: true})
	case errors.Is(err, source.ErrSprawling):
		g.fail(k, reference, engine.Failure{Message: err.Error(), TooLong: true})
	default:
		g.noteUnknown(&engine.Unsupported{What: fmt.Sprintf("%s, which it cannot read (%v)", k.describe(reference), err)})
	}
}

// resolve returns the real path of a local reference, and whether it is a folder. Like Kustomize, it drops
// the .. elements before it follows any symlink.
func (g *gatherer) resolve(k *kustomization, reference string) (resolved string, isFolder bool, err error) {
	if path.IsAbs(reference) {
		return "", false, source.ErrOutside
	}
	named := path.Join(k.dir, reference)
	resolved, err = source.RealPath(k.fsys, named)
	if err != nil {
		return "", false, err
	}
	info, err := fs.Stat(k.fsys, resolved)
	if err != nil {
		return "", false, err
	}
	if resolved != named {
		g.request.Links[k.mounted(named)] = k.mounted(resolved)
	}
	return resolved, info.IsDir(), nil
}

// findFolder resolves a reference that must be a folder.
func (g *gatherer) findFolder(k *kustomization, reference string) (dir string, found bool) {
	dir, isFolder, err := g.resolve(k, reference)
	if err != nil {
		g.failToRead(k, reference, err)
		return "", false
	}
	if !isFolder {
		g.fail(k, reference, engine.Failure{Message: k.describe(reference) + " is a file, and must be a folder"})
	}
	return dir, isFolder
}

// file gathers a reference that must be a file or its URL.
func (g *gatherer) file(k *kustomization, reference string) {
	if reference == "" || g.stopped() {
		return
	}
	if isHTTP(reference) {
		_, err := g.download(k, reference)
		g.noteUnknown(err)
		return
	}
	resolved, isFolder, err := g.resolve(k, reference)
	switch {
	case err != nil:
		g.failToRead(k, reference, err)
	case isFolder:
		g.fail(k, reference, engine.Failure{Message: k.describe(reference) + " is a folder, and must be a file"})
	default:
		g.load(k, reference, resolved)
	}
}

// fileIfPresent leaves it to Kustomize to say whether a missing file matters.
func (g *gatherer) fileIfPresent(k *kustomization, reference string) {
	if _, isFolder, err := g.resolve(k, reference); isHTTP(reference) || err == nil && !isFolder {
		g.file(k, reference)
	}
}

// load adds a file to the request, if the load restrictor allows it. It returns nil after an error.
func (g *gatherer) load(k *kustomization, reference, resolved string) []byte {
	isBelow := k.dir == "." || strings.HasPrefix(resolved, k.dir+"/")
	if !isBelow && !k.unrestricted {
		message := fmt.Sprintf("%s is not in or below %s, which needs --load-restrictor LoadRestrictionsNone", resolved, k.dir)
		g.fail(k, reference, engine.Failure{Message: message})
		return nil
	}
	if data, known := g.request.Files[k.mounted(resolved)]; known {
		g.loaded = append(g.loaded, k.mounted(resolved))
		return data
	}
	data, err := source.ReadFile(k.fsys, resolved)
	if err != nil {
		g.failToRead(k, reference, err)
		return nil
	}
	g.add(k, k.mounted(resolved), data)
	return data
}

func (g *gatherer) add(k *kustomization, name string, data []byte) {
	g.bytes -= len(g.request.Files[name])
	g.request.Files[name], g.loaded = data, append(g.loaded, name)
	g.count(k, data)
}

func (g *gatherer) count(k *kustomization, data []byte) {
	g.bytes += len(data)
	if g.bytes > limit.InputBytes || len(g.request.Files) > limit.Files {
		g.exceed(k, "", "the kustomization reads more than %d files or %s", limit.Files, limit.Size(limit.InputBytes))
	}
}

// exceed reports a limit, and stops the gathering.
func (g *gatherer) exceed(k *kustomization, reference, format string, args ...any) {
	g.fail(k, reference, engine.Failure{Message: fmt.Sprintf(format, args...), TooLong: true})
	g.tooLarge = true
}
