package importer

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
)

var (
	inExamplesOrTests = regexp.MustCompile(`(?i)^(?:.*?/)??(?:examples?|samples?|docs?|tests?|testdata)/`)
	environmentName   = regexp.MustCompile(`(?i)^(prod(uction)?|stag(e|ing)|dev(elopment)?|qa|uat|live)$`)
	holdsObject       = regexp.MustCompile(`\bapiVersion\b`)
)

// notDeployed returns a pattern for each folder of examples or tests that holds anything which Argo CD could use. It
// leaves out a folder that an Application may well deploy.
func (s *survey) notDeployed(revision *tree.Revision) ([]string, error) {
	produced, _, err := revision.Produced(s.ctx)
	if err != nil {
		return nil, err
	}
	inUse := lists.SortedSet(produced, revision.RootFiles, s.namedOutsideExamples())
	isExample := map[string]bool{}
	var patterns []string
	for _, file := range lists.Filter(s.files, s.isInScope) {
		folder := inExamplesOrTests.FindString(file)
		if folder == "" || isExample[folder] || !s.isUsable(file) {
			continue
		}
		isExample[folder] = true
		if len(repo.WithPrefix(inUse, folder)) == 0 && !s.isEnvironment(folder) && !s.holdsTestsOfChart(folder) {
			patterns = append(patterns, source.EscapeGlob(relativeTo(s.folder, folder))+"/**")
		}
	}
	return patterns, nil
}

func (s *survey) isUsable(file string) bool {
	mayBeManifest := filetype.IsYAML(file) || path.Ext(file) == ".json"
	isValues := filetype.IsYAML(file) && strings.Contains(file, "values")
	return argocd.IsKustomization(file) || filetype.IsJsonnet(file) || isValues || mayBeManifest && holdsObject.MatchString(s.read(file))
}

// namedOutsideExamples returns the folders that Applications name, and the files that their kustomizations read,
// unless those Applications are examples themselves. The tree may not reach them, as on another hub.
func (s *survey) namedOutsideExamples() (named []string) {
	for file, text := range s.texts {
		if inExamplesOrTests.MatchString(file) || !declaresApplication.MatchString(text) {
			continue
		}
		for _, match := range sourcePath.FindAllStringSubmatch(text, -1) {
			folder := path.Clean(match[1])
			named = append(named, folder+"/")
			for _, name := range argocd.KustomizationNames {
				named = append(named, s.overlays[path.Join(folder, name)]...)
			}
		}
	}
	return named
}

var sourcePath = regexp.MustCompile(`\bpath["']?:\s*["']?([\w./-]+)`)

// isEnvironment reports a folder such as overlays/test, which stands beside overlays/prod.
func (s *survey) isEnvironment(folder string) bool {
	parent, name := path.Split(strings.TrimSuffix(folder, "/"))
	return strings.EqualFold(name, "test") && slices.ContainsFunc(repo.WithPrefix(s.files, parent), func(file string) bool {
		sibling, _, isFolder := strings.Cut(strings.TrimPrefix(file, parent), "/")
		return isFolder && environmentName.MatchString(sibling)
	})
}

// holdsTestsOfChart reports a folder that a diff accounts for along with its chart.
func (s *survey) holdsTestsOfChart(folder string) bool {
	chart, isTests := strings.CutSuffix(folder, "tests/")
	return isTests && s.has(strings.TrimSuffix(chart, "templates/")+"Chart.yaml")
}
