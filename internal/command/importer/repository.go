package importer

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// repository is the git checkout, or else the folder, that holds the paths to import.
type repository struct {
	repo.Repository
	workspace       workspace.Workspace
	files           []string          // all of them, sorted
	scope           []string          // the paths to import, from its root
	texts           map[string]string // of the files that mention Argo CD
	rosterIsOutside bool
	manifests       func() []object.Object
	folder          string // that the roster will be in
}

// openRepository returns nil if the input is only standard input.
func openRepository(ctx context.Context, options Options) (*repository, error) {
	paths := slices.DeleteFunc(slices.Clone(options.Paths), func(name string) bool { return name == "-" || !isOnDisk(name) })
	if len(paths) == 0 {
		return nil, nil
	}
	w, err := workspace.Around(paths[0])
	if err != nil {
		return nil, err
	}
	r := &repository{Repository: repo.OnDisk(ctx, w), workspace: w, texts: map[string]string{}}
	r.manifests = sync.OnceValue(r.readManifests)
	for _, name := range paths {
		if inside, isInside := w.Within(name); isInside {
			r.scope = append(r.scope, inside)
		}
	}
	// A roster that is printed is taken to be saved in the working directory, or else at the root.
	folder, isInside := w.Within(filepath.Dir(options.OutputFile))
	r.folder, r.rosterIsOutside = cmp.Or(folder, "."), !isInside && options.OutputFile != ""
	r.files, err = r.Files()
	for _, file := range lists.Filter(r.files, r.isInScope) {
		if !slices.Contains([]string{".yaml", ".yml", ".json", ".tpl"}, path.Ext(file)) {
			continue
		}
		if text := r.read(file); strings.Contains(text, "argoproj.io/") {
			r.texts[file] = text
		}
	}
	return r, err
}

// isOnDisk is false for a pipe, as from process substitution.
func isOnDisk(name string) bool {
	info, err := os.Stat(name)
	return err == nil && (info.IsDir() || info.Mode().IsRegular())
}

func isBelow(file, folder string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

func (r *repository) isInScope(file string) bool {
	return slices.ContainsFunc(r.scope, func(folder string) bool {
		isHidden := strings.Contains("/"+strings.TrimPrefix(path.Dir(file)+"/", folder+"/"), "/.") && file != folder
		return isBelow(file, folder) && !isHidden
	})
}

func (r *repository) has(file string) bool { return lists.InSorted(r.files, file) }

func (r *repository) read(file string) string {
	data, _ := source.ReadFile(r.FS, file) // reading the registrations reports a file that cannot be read
	return source.Decode(data)
}

func (r *repository) documents(file string) (documents []object.Object, parses bool) {
	var problems finding.List
	nodes, _ := source.Parse(file, []byte(r.texts[file]), &problems)
	for _, n := range nodes {
		document, _ := n.Convert(source.AsKubernetes).(object.Object)
		documents = append(documents, document)
		for _, item := range object.Get[[]any](document, "items") {
			documents = append(documents, object.Get[object.Object](item))
		}
	}
	return documents, len(slices.DeleteFunc(problems, finding.DuplicateKey.Is)) == 0
}

// url returns the URL by which Argo CD knows the repository. That is a git remote, unless this is a fork, whose
// sources find their folders here under another URL.
func (r *repository) url() string {
	remotes, _ := r.Identify()
	remotes = lists.Filter(remotes, func(remote string) bool { return strings.Contains(remote, ":") })
	used := r.urlsOfLocalSources()
	for _, remote := range remotes {
		if slices.ContainsFunc(used, func(url string) bool { return repo.NormalizeURL(url) == repo.NormalizeURL(remote) }) {
			return mask.URL(remote)
		}
	}
	return mask.URL(cmp.Or(mostCommon(used, func(url string) string { return url }), cmp.Or(remotes...)))
}

func (r *repository) urlsOfLocalSources() (urls []string) {
	for _, from := range r.allSources() {
		folder, url := path.Clean(object.Get[string](from, "path")), object.Get[string](from, "repoURL")
		if info, err := fs.Stat(r.FS, folder); err == nil && info.IsDir() && folder != "." && !strings.ContainsAny(url, "{<$") {
			urls = append(urls, url)
		}
	}
	return urls
}

func (r *repository) allSources() []any { return sourcesOf(r.manifests()) }

// readManifests returns Argo CD's own objects, as they are written in files.
func (r *repository) readManifests() (all []object.Object) {
	for _, file := range slices.Sorted(maps.Keys(r.texts)) {
		if declaresApplication().MatchString(r.texts[file]) {
			documents, _ := r.documents(file)
			all = append(all, lists.Filter(documents, isWhole)...)
		}
	}
	return all
}

// sourcesOf returns the sources of Applications, and those in the templates of ApplicationSets.
func sourcesOf(documents []object.Object) (sources []any) {
	for _, document := range documents {
		for _, spec := range []any{document["spec"], object.Get[any](document, "spec", "template", "spec")} {
			sources = append(append(sources, object.Get[any](spec, "source")), object.Get[[]any](spec, "sources")...)
		}
	}
	return sources
}

// buildOptions returns the Kustomize options that the hub must have, since the repository does not build without them.
func (r *repository) buildOptions(overlays map[string][]string) string {
	var options []string
	seen := map[string]bool{}
	for _, files := range overlays {
		for _, file := range files {
			if seen[file] || !strings.HasPrefix(strings.ToLower(path.Base(file)), "kustomization") {
				continue
			}
			seen[file] = true
			text := r.read(file)
			isChartConfig := func(other string) bool {
				return isBelow(other, path.Dir(file)) && strings.Contains(r.read(other), "kind: HelmChartInflationGenerator")
			}
			if usesHelm().MatchString(text) || hasGenerators().MatchString(text) && slices.ContainsFunc(files, isChartConfig) {
				options = append(options, "--enable-helm")
			}
			if readsFileOutside().MatchString(text) {
				options = append(options, "--load-restrictor LoadRestrictionsNone")
			}
		}
	}
	return strings.Join(lists.SortedSet(options), " ")
}

var (
	usesHelm         = lazy.Regexp(`(?m)^helmCharts:`)
	hasGenerators    = lazy.Regexp(`(?m)^generators:`)
	readsFileOutside = lazy.Regexp(`(?m)^[^#\n]*[ =]\.\./\S+\.(ya?ml|json|env)\s*$`)

	declaresApplication  = lazy.Regexp(`(?m)^[^#\n]*\bkind"?: *["']?(Application|ApplicationSet|AppProject)\b`)
	declaresRegistration = lazy.Regexp(`(?m)^[^#\n]*` + regexp.QuoteMeta(argocd.KeyPrefix) + `secret-type["']?: *["']?cluster\b`)
)
