package tree

import (
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/repo"
)

// Guesser estimates which files a source reads, where Roster cannot find out by rendering it. Its answers are
// prefixes of paths.
type Guesser struct {
	revision   *Revision
	files      []string            // all of the repository's, sorted
	references map[string][]string // what each kustomization and chart names
	seesItself bool                // some source is known to be in this repository
}

// NewGuesser takes all the files of the repository, sorted.
func (r *Revision) NewGuesser(files []string) *Guesser {
	g := &Guesser{revision: r, files: files, references: map[string][]string{}}
	g.seesItself = slices.ContainsFunc(r.Applications, func(a *hub.Application) bool {
		return slices.ContainsFunc(a.Spec().AllSources(), g.isOwn)
	})
	return g
}

func (g *Guesser) isOwn(from argocd.Source) bool { return g.revision.resolver.IsOwn(from.RepoURL) }

// OfTemplate is for the Applications of an ApplicationSet that cannot be listed.
func (g *Guesser) OfTemplate(set *hub.ApplicationSet) []string {
	template := hub.Application{Object: object.Get[object.Object](set.Object, "spec", "template")}
	return g.readBy(template.Spec().AllSources(), g.isOwn)
}

// Guess is the files that an Application may read though its render does not, and why that is not known.
type Guess struct {
	Prefixes []string
	Reason   hub.Reason
	Detail   string
}

// OfApplication is for the sources that a plugin renders, those that may be this revision under another name,
// and those whose files an unknown value picks.
func (g *Guesser) OfApplication(a *hub.Application) []Guess {
	sources := a.Spec().AllSources()
	var guesses []Guess
	for _, from := range sources {
		guess := Guess{Reason: g.doubtAbout(from), Detail: from.RepoURL}
		if guess.Reason == "" {
			continue
		}
		guess.Prefixes = g.readBy(sources, func(other argocd.Source) bool { return other.RepoURL == from.RepoURL })
		if guess.Reason == hub.MayBeThisRepository {
			// Every repository has a root, so a source there is no sign that it is this one.
			guess.Prefixes = lists.Filter(guess.Prefixes, func(prefix string) bool { return prefix != "" })
		}
		guesses = append(guesses, guess)
	}
	if unknown := unknownLocation(sources, a.Placeholders); unknown != nil {
		mayBeHere := func(from argocd.Source) bool { return g.isOwn(from) || !a.Placeholders.Value(from.RepoURL).IsKnown() }
		guesses = append(guesses, Guess{Prefixes: g.readBy(sources, mayBeHere), Reason: unknown.Reason})
	}
	return guesses
}

// unknownLocation returns an unknown value in a repository, a revision, a path or a values file's name, or nil.
func unknownLocation(sources []argocd.Source, placeholders hub.Placeholders) *hub.Unknown {
	for _, from := range sources {
		for _, text := range append([]string{from.RepoURL, from.TargetRevision, from.Path}, helmFiles(from)...) {
			if unknown := placeholders.Value(text).Unknown; unknown != nil {
				return unknown
			}
		}
	}
	return nil
}

func (g *Guesser) doubtAbout(from argocd.Source) hub.Reason {
	resolver := g.revision.resolver
	tracksHead := from.TargetRevision == "" || from.TargetRevision == "HEAD"
	defaultIsGuessed := resolver.Branches.OnlyTargets && resolver.Branches.DefaultIsGuessed && resolver.Revision == "HEAD"
	switch {
	case from.Chart != "":
		return ""
	case !g.isOwn(from) && !g.seesItself:
		return hub.MayBeThisRepository
	case g.isOwn(from) && tracksHead && defaultIsGuessed:
		return hub.DefaultBranchGuessed
	case g.isOwn(from) && resolver.IsCurrent(from.TargetRevision) && from.Plugin != nil && from.Plugin.Name != argocd.PluginName:
		return hub.UnsupportedSource
	}
	return ""
}

// readBy returns the paths and values files of the sources that are here, and all that those refer to.
func (g *Guesser) readBy(sources []argocd.Source, isHere func(argocd.Source) bool) []string {
	var prefixes []string
	for _, from := range sources {
		hasFolder := from.Path != "" && isHere(from)
		if hasFolder {
			prefixes = append(prefixes, literalPrefix(path.Clean(from.Path)+"/"))
		}
		for _, file := range helmFiles(from) {
			ref, below, _ := strings.Cut(file, "/")
			lends := func(other argocd.Source) bool { return ref == "$"+other.Ref && isHere(other) }
			switch {
			case slices.ContainsFunc(sources, lends), hasFolder && path.IsAbs(file):
				prefixes = append(prefixes, literalPrefix(path.Clean(below)))
			case hasFolder:
				prefixes = append(prefixes, literalPrefix(path.Join(from.Path, file)))
			}
		}
	}
	for i := 0; i < len(prefixes); i++ {
		for _, named := range g.namedBelow(prefixes[i]) {
			if !slices.ContainsFunc(prefixes, func(known string) bool { return strings.HasPrefix(named, known) }) {
				prefixes = append(prefixes, named)
			}
		}
	}
	return prefixes
}

func helmFiles(from argocd.Source) []string {
	if from.Helm == nil {
		return nil
	}
	files := slices.Clone(from.Helm.ValueFiles)
	for _, parameter := range from.Helm.FileParameters {
		files = append(files, parameter.Path)
	}
	return files
}

// literalPrefix cuts a path at its first template tag, pattern, variable or placeholder.
func literalPrefix(name string) string {
	if i := strings.IndexAny(name, "{*?[$("); i >= 0 {
		name = name[:i]
	}
	return strings.TrimPrefix(name, "./")
}

// namedBelow returns the files and folders that the kustomizations and charts below a prefix name.
func (g *Guesser) namedBelow(prefix string) []string {
	var all []string
	for _, file := range repo.WithPrefix(g.files, prefix) {
		if !argocd.IsKustomization(file) && path.Base(file) != "Chart.yaml" {
			continue
		}
		if _, known := g.references[file]; !known {
			g.references[file] = g.namedIn(file)
		}
		all = append(all, g.references[file]...)
	}
	return all
}

func (g *Guesser) namedIn(file string) []string {
	var named []string
	for _, name := range pathsIn(g.revision.Repository.FS, file) {
		if _, isFile := slices.BinarySearch(g.files, name); isFile {
			named = append(named, name)
		} else if len(repo.WithPrefix(g.files, name+"/")) > 0 {
			named = append(named, name+"/")
		}
	}
	return named
}
