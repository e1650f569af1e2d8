package infer

import (
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
)

var (
	inExamplesOrTests = lazy.Regexp(`(?i)^(?:.*?/)??(?:examples?|samples?|docs?|tests?|testdata)/`)
	environmentName   = lazy.Regexp(`(?i)^(prod(uction)?|prd|stag(e|ing)|stg|dev(elopment)?|qa|uat|acc(eptance)?|live)$`)
	// mayBeRealName matches those of the folders that could as well be an Application's or an environment's.
	mayBeRealName = lazy.Regexp(`(?i)(^|/)(docs?|tests?)/$`)
	holdsObject   = lazy.Regexp(`\bapiVersion\b`)
)

// notDeployed returns a pattern for each folder of examples or tests that holds anything which Argo CD could use. It
// leaves out a folder that an Application may well deploy.
func (s *survey) notDeployed() []string {
	if len(s.hubs) == 0 {
		return nil
	}
	inUse := lists.SortedSet(lists.FlatMap(s.hubs, (*Hub).filesRead), s.namedOutsideExamples())
	isExample := map[string]bool{}
	var patterns []string
	for _, file := range lists.Filter(s.files, s.isInScope) {
		folder := inExamplesOrTests().FindString(file)
		if folder == "" || isExample[folder] || !s.isUsable(file) {
			continue
		}
		isExample[folder] = true
		if len(repo.WithPrefix(inUse, folder)) == 0 && !s.mayBeDeployed(folder) && !s.holdsTestsOfChart(folder) {
			patterns = append(patterns, source.EscapeGlob(repo.Relative(s.Folder, folder))+"/**")
		}
	}
	return patterns
}

func (s *survey) isUsable(file string) bool {
	mayBeManifest := filetype.IsYAML(file) || path.Ext(file) == ".json"
	isValues := filetype.IsYAML(file) && strings.Contains(file, "values")
	if argocd.IsKustomization(file) || filetype.IsJsonnet(file) || isValues {
		return true
	}
	return mayBeManifest && holdsObject().MatchString(s.read(file))
}

// namedOutsideExamples returns the folders that Applications name, and the files that their kustomizations read,
// unless those Applications are examples themselves. The tree may not reach them, as on another hub.
func (s *survey) namedOutsideExamples() (named []string) {
	for file, text := range s.texts {
		folder := inExamplesOrTests().FindString(file)
		if !s.declaresApplication(file) || folder != "" && !s.mayBeDeployed(folder) {
			continue
		}
		for _, source := range sourceFoldersIn(text) {
			named = append(named, source+"/")
			for _, kustomization := range kustomizationPaths(source) {
				named = append(named, s.overlays[kustomization]...)
			}
		}
	}
	return named
}

var sourcePath = lazy.Regexp(`\bpath["']?:\s*["']?([\w./-]+)`)

func sourceFoldersIn(text string) []string {
	matches := sourcePath().FindAllStringSubmatch(text, -1)
	return lists.Map(matches, func(match []string) string { return path.Clean(match[1]) })
}

// mayBeDeployed reports a folder such as docs or test that is one of several alike, or has an Application for a
// folder of this repository.
func (s *survey) mayBeDeployed(folder string) bool {
	if !mayBeRealName().MatchString(folder) {
		return false
	}
	namesOwnFolder := func(file string) bool {
		return s.declaresApplication(file) && slices.ContainsFunc(sourceFoldersIn(s.read(file)), s.hasFolder)
	}
	return s.isOneOfSeveral(folder) || slices.ContainsFunc(repo.WithPrefix(s.files, folder), namesOwnFolder)
}

// isOneOfSeveral reports a folder such as overlays/test beside overlays/prod, or apps/docs beside apps/shop. It has a
// final slash.
func (s *survey) isOneOfSeveral(folder string) bool {
	parent, name := path.Split(strings.TrimSuffix(folder, "/"))
	return mayBeRealName().MatchString(folder) && s.isInRow.Get(folder, func() bool {
		return slices.ContainsFunc(repo.WithPrefix(s.files, parent), func(file string) bool {
			sibling, below, isInFolder := strings.Cut(strings.TrimPrefix(file, parent), "/")
			if !isInFolder || exampleFolder().MatchString(sibling+"/") {
				return false
			}
			isEnvironment := strings.EqualFold(name, "test") && environmentName().MatchString(sibling)
			return isEnvironment || s.declaresApplication(file) && s.declaresApplication(folder+below)
		})
	})
}

// holdsTestsOfChart reports a folder that a diff accounts for along with its chart.
func (s *survey) holdsTestsOfChart(folder string) bool {
	chart, isTests := strings.CutSuffix(folder, "tests/")
	return isTests && s.has(strings.TrimSuffix(chart, "templates/")+"Chart.yaml")
}

// IsInExample reports a file in a folder of examples, documentation or tests.
func IsInExample(file string) bool { return inExamplesOrTests().MatchString(file) }
