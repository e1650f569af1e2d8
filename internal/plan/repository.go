package plan

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
)

// repository is the files of one revision, and what has been found out about them.
type repository struct {
	fsys  fs.FS
	names []string // sorted

	mentions   parallel.Memo[string, bool]
	manifests  parallel.Memo[string, bool]
	references parallel.Memo[reference, reach]
}

func open(from repo.Repository) (*repository, error) {
	r := &repository{fsys: from.FS}
	var err error
	r.names, err = from.Names()
	if errors.Is(err, fs.ErrPermission) { // a source that reads that folder reports it
		return r, nil
	}
	return r, err
}

func (r *repository) has(file string) bool { return lists.InSorted(r.names, file) }

// text is "" for a file that cannot be read.
func (r *repository) text(file string) string {
	data, _ := source.ReadFile(r.fsys, file)
	return source.Decode(data)
}

func (r *repository) covered(p pattern) []string {
	return lists.Filter(repo.WithPrefix(r.names, p.prefix()), p.covers)
}

func (r *repository) mentionsApplications(file string) bool {
	return r.mentions.Get(file, func() bool { return filetype.MayDeclare(file) && filetype.MentionsApplications(r.text(file)) })
}

func (r *repository) isManifest(file string) bool {
	return r.manifests.Get(file, func() bool {
		return filetype.MayDeclare(file) && !filetype.IsTerraform(file) && filetype.IsManifest(r.text(file))
	})
}

func (r *repository) hasFolder(folder string) bool {
	return len(repo.WithPrefix(r.names, folder+"/")) > 0
}

// chartAround returns the folder of the closest chart that holds a file, or "".
func (r *repository) chartAround(file string) string {
	return closestAbove(file, func(folder string) bool { return r.has(path.Join(folder, "Chart.yaml")) })
}

func (r *repository) hasKustomization(folder string) bool {
	return slices.ContainsFunc(argocd.KustomizationNames, func(name string) bool { return r.has(path.Join(folder, name)) })
}

// usedFromTop returns what a source at the top of the repository is seen to use, since it shares that with everything else.
func (r *repository) usedFromTop() (patterns []pattern) {
	for _, file := range r.names {
		if path.Dir(file) != "." || !filetype.IsData(file) {
			continue
		}
		patterns = append(patterns, pattern(file))
		if file == "Chart.yaml" {
			patterns = append(patterns, "templates", "charts", "crds")
		}
		if argocd.IsKustomization(file) {
			for _, word := range wordsIn(r.text(file)) {
				patterns = append(patterns, patternsAt(".", word)...)
			}
		}
	}
	return slices.DeleteFunc(patterns, pattern.isVague)
}

// closestAbove returns the closest folder above a file that is wanted, or "".
func closestAbove(file string, isWanted func(folder string) bool) string {
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		if isWanted(folder) {
			return folder
		}
	}
	return ""
}

// reach is all that some sources could read.
type reach struct {
	patterns             []pattern
	mentionsApplications bool
}

type reference struct {
	pattern
	byPlugin bool
}

// follow adds to some patterns all that the files there name, directly or not. Helm and Kustomize find paths only in
// their own files, and a plugin may find them in any.
func (r *repository) follow(patterns []pattern, byPlugin bool) reach {
	var all reach
	seen := map[pattern]bool{}
	for queue := slices.Clip(patterns); len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		named := r.namedBelow(reference{queue[0], byPlugin})
		all.patterns = append(all.patterns, queue[0])
		all.mentionsApplications = all.mentionsApplications || named.mentionsApplications
		queue = append(queue, named.patterns...)
	}
	return all
}

func (r *repository) namedBelow(at reference) reach {
	return r.references.Get(at, func() (named reach) {
		for _, file := range r.covered(at.pattern) {
			named.mentionsApplications = named.mentionsApplications || r.mentionsApplications(file)
			for _, written := range r.pathsIn(file, at.byPlugin) {
				named.patterns = append(named.patterns, patternsAt(path.Dir(file), written)...)
			}
		}
		return named
	})
}

func (r *repository) pathsIn(file string, byPlugin bool) []string {
	if isSymlink(r.fsys, file) {
		target, _ := fs.ReadLink(r.fsys, file) // without one, it names its own folder
		return []string{target}
	}
	namesFiles := argocd.IsKustomization(file) || filetype.IsJsonnet(file) || listsDependencies(file)
	if namesFiles || byPlugin && !isDocsOrTooling(file) {
		return pathsThatClimb(r.text(file))
	}
	return nil
}

// isDocsOrTooling reports a file that is deployed only if something is seen to name it.
func isDocsOrTooling(file string) bool {
	return filetype.IsDocumentation(file) || filetype.IsToolSettings(file) || filetype.IsDotfile(file)
}

// listsDependencies reports one of the files in which a chart names its dependencies.
func listsDependencies(file string) bool {
	return slices.Contains([]string{"Chart.yaml", "requirements.yaml"}, path.Base(file))
}
