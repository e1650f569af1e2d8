package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// This file decides whether a source that Roster cannot render may have child Applications, and what those may read.

// isPartOfArgo matches the Argo project's charts and manifests that make Applications only from values that mention them.
var isPartOfArgo = lazy.Regexp(`^(argo-(cd|events|rollouts|workflows)|argocd-image-updater)$|` +
	`\bargoproj(-labs)?/(argo-(cd|events|rollouts|workflows)|argocd-(image-updater|notifications)|applicationset)\b`)

// mayHideApplications reports whether some sources may make Applications that nothing in git mentions.
func mayHideApplications(sources []argocd.Source) bool {
	return slices.ContainsFunc(sources, func(from argocd.Source) bool {
		isNeverSynced := from.Chart != "" && from.TargetRevision == "" // Argo CD refuses the spec
		return from.Chart+from.Path != "" && !isNeverSynced && !isPartOfArgo().MatchString(from.Chart)
	})
}

// narrowToChildren limits a possible parent that is all in this repository to the paths that its files name.
func (s *survey) narrowToChildren(spot *blindSpot, sources []argocd.Source) {
	isElsewhere := func(from argocd.Source) bool { return !s.isHere(from) }
	if slices.ContainsFunc(sources, isElsewhere) || slices.ContainsFunc(sources, editsObjects) || settingsMentionApplications(sources) {
		return
	}
	if patterns, isWhole := s.files.withDescendants(spot.patterns); isWhole {
		spot.patterns, spot.readsAny = patterns, false
	}
}

func editsObjects(from argocd.Source) bool { return from.Kustomize != nil }

// withDescendants adds to a parent's patterns those that the Applications in its files name, at any depth. It is false
// if a file may bring in Applications from elsewhere, or give them paths that it does not show.
func (r *repository) withDescendants(patterns []pattern) (_ []pattern, isWhole bool) {
	all := r.follow(patterns, false).patterns
	for done := 0; done < len(all); done++ {
		if all[done].isVague() {
			return nil, false
		}
		for _, file := range r.covered(all[done]) {
			named, isWhole := r.namedByChildrenIn(file)
			if !isWhole {
				return nil, false
			}
			all = append(all, lists.Filter(r.follow(named, false).patterns, func(p pattern) bool { return !slices.Contains(all, p) })...)
		}
	}
	return all, true
}

// hidesPaths matches the ways to give a source a path without writing it after "path:".
var hidesPaths = lazy.Regexp(`/spec/(template/spec/)?source|\bspec\.(template\.spec\.)?source|\bpath["']?:\s*([>|*&]|$)`)

// bringsInMore matches a kustomization with a part that is remote or generated.
var bringsInMore = lazy.Regexp(`://|\bgit@|\?ref=|\b(helmCharts|generators|transformers|replacements|vars)\b`)

func (r *repository) namedByChildrenIn(file string) (named []pattern, isWhole bool) {
	switch {
	case filetype.IsJsonnet(file) || path.Ext(file) == ".tgz":
		return nil, false
	case argocd.IsKustomization(file):
		text := r.text(file)
		return nil, !bringsInMore().MatchString(text) && !hidesPaths().MatchString(text) && !r.mentionsApplications(file)
	case listsDependencies(file):
		return nil, !strings.Contains(r.text(file), "repository:")
	case !filetype.MayDeclare(file):
		return nil, true
	case !r.mentionsApplications(file):
		return nil, !strings.Contains(r.text(file), "/spec/source")
	}
	text := r.text(file)
	folders, valuesFiles := namedInDeclaration(text)
	// The generator of that name has a configMapRef, and reads no file.
	usesPlugin := strings.Count(text, "plugin:")+strings.Count(text, `"plugin"`) > strings.Count(text, "configMapRef")
	return append(folders, valuesFiles...), !usesPlugin && !hidesPaths().MatchString(text)
}
