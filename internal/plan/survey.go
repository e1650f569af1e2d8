package plan

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// survey is what the tree of one revision reads, and what it may read.
type survey struct {
	*tree.Revision
	ctx   context.Context
	files *repository

	readers    []reader
	ownCommits map[string]bool // the revisions that name a pull request's own branch or commit
	read       map[string]bool // by a root, a generator or a source
	roster     map[string]bool // its files, and its charts' folders
	// listsGaps is set if the blind spots are to include the gaps that no file is in the scope of.
	listsGaps bool

	blindSpots  func() ([]*blindSpot, error)
	pinned      func() map[pattern]string // what is read at another revision, and by which Application
	foldersRead func() map[string]bool    // those that hold a file which is read
	namedPaths  func() []namedPaths
	mirrors     parallel.Memo[[2]string, bool] // by URL and revision
}

// reader is an Application or a root, with what its sources read.
type reader struct {
	*hub.Application
	job    *tree.Job
	isRoot bool
}

func (r reader) name() string {
	if r.isRoot {
		return tree.RootsName
	}
	return r.Name
}

func newSurvey(ctx context.Context, revision *tree.Revision, files *repository) (*survey, error) {
	s := &survey{Revision: revision, ctx: ctx, files: files, roster: lists.SetOf(revision.RosterFiles())}
	s.blindSpots, s.pinned = sync.OnceValues(s.findBlindSpots), sync.OnceValue(s.findPinned)
	s.foldersRead, s.namedPaths = sync.OnceValue(s.findFoldersRead), sync.OnceValue(s.findNamedPaths)
	known := lists.Filter(revision.Applications, func(a *hub.Application) bool { return !a.IsPlaceholder })
	applications := slices.Concat(revision.RootSources, known)
	jobs, err := parallel.Try(applications, func(a *hub.Application) (*tree.Job, error) { return revision.Prepare(ctx, a) })
	if err != nil {
		return nil, err
	}
	for i, job := range jobs {
		s.readers = append(s.readers, reader{applications[i], job, i < len(revision.RootSources)})
	}
	s.ownCommits = map[string]bool{}
	for _, a := range lists.Filter(known, func(a *hub.Application) bool { return a.IsSample }) {
		for _, from := range lists.Filter(a.Spec().AllSources(), a.TracksOwnCommit) {
			s.ownCommits[from.TargetRevision] = true
		}
	}
	ofSources := lists.FlatMap(jobs, func(job *tree.Job) []string { return job.Files })
	s.read = lists.SetOf(slices.Concat(revision.RootFiles, ofSources, lists.FlatMap(revision.ApplicationSets, revision.GeneratorFiles)))
	return s, nil
}

func (s *survey) isPartOfRoster(file string) bool {
	return s.roster[file] || closestAbove(file, func(folder string) bool { return s.roster[folder] }) != ""
}

func (s *survey) isHere(from argocd.Source) bool { return s.PlaceOf(from) == tree.ThisRevision }

// mayBeHere also takes a source whose repository or revision is filled in by a template or from the secret store.
func (s *survey) mayBeHere(from argocd.Source) bool {
	switch {
	case from.Chart != "" && !isVariable(from.Chart), s.ownCommits[from.TargetRevision]:
		return false
	case from.RepoURL == "" || isVariable(from.RepoURL):
		return from.Path != "." // every repository has a top folder
	case isVariable(from.TargetRevision):
		return s.PlaceOf(from) != tree.Elsewhere
	}
	return s.isHere(from)
}

// findPinned is for the sources that track a tag or another branch, which a merge does not move.
func (s *survey) findPinned() map[pattern]string {
	pinned := map[pattern]string{}
	isPinned := func(from argocd.Source) bool { return s.PlaceOf(from) == tree.OtherRevision && !s.mayBeHere(from) }
	for _, r := range slices.Backward(s.readers) {
		sources := r.Spec().AllSources()
		patterns := patternsOf(sources, isPinned)
		if i := slices.Index(patterns, everything); i >= 0 {
			patterns = slices.Replace(patterns, i, i+1, s.files.usedFromTop()...)
		}
		for _, p := range lists.Filter(s.files.follow(patterns, false).patterns, func(p pattern) bool { return !p.isVague() }) {
			pinned[p] = r.name()
		}
	}
	return pinned
}

// pinnedReaderOf returns an Application that reads a file at another revision, or "".
func (s *survey) pinnedReaderOf(file string) (first string) {
	for p, name := range s.pinned() {
		if p.covers(file) {
			first = min(name, cmp.Or(first, name))
		}
	}
	return first
}

// folderLeavingOut returns the folder of a source that has a file in it, and does not use it. It is "" if there is none.
func (s *survey) folderLeavingOut(file string) string {
	folder := path.Dir(file)
	kustomization := closestAbove(file, s.files.hasKustomization)
	if kustomization != "" && s.buildsFrom(kustomization, folder) {
		return kustomization
	}
	for _, r := range s.readers {
		for _, from := range r.job.Sources {
			isBelow := from.Path == "." || strings.HasPrefix(file, from.Path+"/")
			switch {
			case !isBelow:
			case from.Tool == reposerver.DirectoryTool && (from.Path == folder || from.Recurses && (from.Path != "." || s.foldersRead()[folder])):
				return from.Path
			case from.Tool == reposerver.HelmTool && s.files.chartAround(file) == from.Path && !mayBeValuesOf(from.Path, file):
				return from.Path
			}
		}
	}
	return ""
}

// buildsFrom reports whether a kustomization is built, and takes any file from a folder at or below its own.
func (s *survey) buildsFrom(kustomization, folder string) bool {
	isBuilt := slices.ContainsFunc(argocd.KustomizationNames, func(name string) bool { return s.read[path.Join(kustomization, name)] })
	return isBuilt && (folder == kustomization || s.foldersRead()[folder])
}

func (s *survey) findFoldersRead() map[string]bool {
	return lists.SetOf(lists.Map(slices.Collect(maps.Keys(s.read)), path.Dir))
}

// mayBeValuesOf takes any YAML file of a chart that no source uses to be another environment's values.
func mayBeValuesOf(chart, file string) bool {
	return filetype.IsYAML(file) && !isTestOf(chart, file) && !isDocsOrTooling(file)
}

// isTestOf reports a file in the folders that helm-unittest and chart-testing use.
func isTestOf(chart, file string) bool {
	return anyCovers([]pattern{pattern(path.Join(chart, "tests")), pattern(path.Join(chart, "ci"))}, file)
}

// isBesideValues reports a file in a folder from which a source takes a values file.
func (s *survey) isBesideValues(file string) bool {
	isBeside := func(values pattern) bool { return path.Dir(string(values)) == path.Dir(file) }
	return path.Dir(file) != "." && slices.ContainsFunc(s.readers, func(r reader) bool {
		return slices.ContainsFunc(valuesFilesOf(r.Spec().AllSources(), s.isHere), isBeside)
	})
}
