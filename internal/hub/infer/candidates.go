package infer

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
)

// candidate is a file, an overlay, a chart or a Jsonnet program that holds Argo CD's own objects. It is a root unless
// another source produces it.
type candidate struct {
	path   string // as the user names it
	marker string // a source produces the candidate if it reads this file
	root   fleet.Root
	chart  string // the folder of the chart that it is, or ""
	isPart bool   // of an overlay that cannot be rendered offline
	// variants are the same chart with each of its values files, the likeliest first.
	variants []*candidate
}

func (c *candidate) depth() int { return strings.Count(c.marker, "/") }

var exampleFolder = lazy.Regexp(`(?i)(^|/)(examples?|samples?|docs?|tests?|testdata|` +
	`archived?|deprecated|disabled|excluded?|hack|templates?)/`)

// candidates returns them with the shallowest first, since those are the likeliest to produce the others.
func (s *survey) candidates() []*candidate {
	var all []*candidate
	for _, file := range slices.Sorted(maps.Keys(s.overlays)) {
		if s.isInScope(file) && s.chartAround(file) == "" && s.buildsHubObjects(file) {
			all = append(all, overlayCandidate(file))
		}
	}
	charts := map[string]bool{}
	for _, file := range s.ofArgoCD {
		isNamed := slices.Contains(s.scope, file)
		readsRegistration := s.TakesOver || isNamed // import reads it itself
		mayBeRoot := s.declaresApplication(file) || s.declaresRegistration(file) && !readsRegistration
		chart := s.chartWithHubObjects(file)
		switch {
		case chart != "" && !charts[chart]:
			charts[chart] = true
			all = append(all, s.chartCandidates(chart)...)
		case chart != "", argocd.IsKustomization(file), filetype.IsJsonnet(file), s.inOverlay[file] && !isNamed:
		case !mayBeRoot:
		case s.isUnlisted(file) && !isNamed && !s.isChosen(fileCandidate(file)):
			s.skip(file, NotListed, "")
		case s.isManifest(file) || s.wasRoot(file):
			all = append(all, fileCandidate(file))
		}
	}
	all = append(all, s.jsonnetCandidates()...)
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(a.depth(), b.depth()) })
	return s.withoutExamples(all)
}

func fileCandidate(file string) *candidate {
	return &candidate{path: file, marker: file, root: fleet.Root{Pattern: source.EscapeGlob(file)}}
}

func overlayCandidate(kustomization string) *candidate {
	folder := path.Dir(kustomization)
	return &candidate{path: folder, marker: kustomization, root: fleet.Root{Source: object.Object{"path": folder}}}
}

// wasRoot reports the path of a root of the base, so that an error in it is not taken for its removal.
func (s *survey) wasRoot(name string) bool {
	hasRoot := func(h *Hub) bool { return slices.Contains(h.Paths, name) }
	return s.Earlier != nil && slices.ContainsFunc(s.Earlier.Hubs, hasRoot)
}

// isUnlisted reports a file that the closest kustomization would list if it were in use: that is in the same folder, or
// it lists another file of that folder.
func (s *survey) isUnlisted(file string) bool {
	own := path.Dir(file)
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		if kustomization := s.kustomizationIn(folder); kustomization != "" {
			isSibling := func(listed string) bool { return path.Dir(listed) == own }
			isCommentedOut := strings.Contains(s.read(kustomization), repo.Relative(folder, file))
			return folder == own || isCommentedOut || slices.ContainsFunc(s.listedIn(kustomization), isSibling)
		}
	}
	return false
}

// isLeftOut reports an overlay within another that does not list it, and that no Application names.
func (s *survey) isLeftOut(c *candidate) bool {
	isNested := false
	for folder := path.Dir(c.path); folder != "." && !isNested; folder = path.Dir(folder) {
		isNested = s.kustomizationIn(folder) != ""
	}
	isSource := func(document object.Object) bool {
		return slices.ContainsFunc(referencesIn(document), func(each reference) bool { return each.folder == c.path })
	}
	isOverlay := argocd.IsKustomization(c.marker) && !c.isPart
	isAskedFor := s.isNamed(c) || slices.Contains(s.scope, c.path)
	return isOverlay && isNested && !isAskedFor && !slices.ContainsFunc(s.manifests, isSource)
}

// partsOf returns the candidates within an overlay that cannot be rendered at all.
func (s *survey) partsOf(overlay *candidate) (parts []*candidate) {
	for _, file := range s.listedIn(overlay.marker) {
		switch {
		case argocd.IsKustomization(file):
			parts = append(parts, overlayCandidate(file))
		case s.declaresApplication(file) && s.isManifest(file):
			parts = append(parts, fileCandidate(file))
		}
	}
	for _, part := range parts {
		part.isPart = true
	}
	return parts
}

func (s *survey) buildsHubObjects(kustomization string) bool {
	reads := s.overlays[kustomization]
	hasCharts := func(file string) bool { return argocd.IsKustomization(file) && usesHelm().MatchString(s.read(file)) }
	isDeclaration := func(file string) bool {
		return !argocd.IsKustomization(file) && (s.declaresApplication(file) || s.declaresRegistration(file))
	}
	isComponent := strings.Contains(s.read(kustomization), "kind: Component")
	hasValuesForApplications := slices.ContainsFunc(reads, s.hasApplicationsInValues) &&
		slices.ContainsFunc(reads, hasCharts)
	return !isComponent && (hasValuesForApplications || slices.ContainsFunc(reads, isDeclaration))
}

// hasApplicationsInValues reports the values of a chart such as argocd-apps, which name their Applications' sources.
func (s *survey) hasApplicationsInValues(file string) bool {
	return s.hasValues.Get(file, func() bool {
		text := s.textOf(file)
		return filetype.IsYAML(file) && strings.Contains(text, "destination") && filetype.MentionsApplications(text)
	})
}

// chartWithHubObjects returns the chart that has a file for a template, or for the values of a dependency, or "".
func (s *survey) chartWithHubObjects(file string) string {
	if chart := s.chartAround(file); chart != "" && (s.declaresApplication(file) || s.declaresRegistration(file)) {
		return chart
	}
	folder := path.Dir(file)
	chartFile := path.Join(folder, "Chart.yaml")
	isValues := strings.HasPrefix(path.Base(file), "values") && s.has(chartFile)
	if isValues && s.hasApplicationsInValues(file) && strings.Contains(s.read(chartFile), "dependencies:") {
		return folder
	}
	return ""
}

var templateTag = lazy.Regexp(`[{$%]\{|\{%|<%`)

// isManifest reports a file that could be applied as it is. It records one that only looks like that.
func (s *survey) isManifest(file string) bool {
	parsed := s.parse(file)
	ofArgoCD := lists.Filter(parsed.documents, func(document object.Object) bool {
		return document["apiVersion"] == argocd.APIVersion
	})
	if parsed.parses && len(ofArgoCD) == 0 {
		return !s.TakesOver && len(s.clustersIn(file)) > 0
	}
	isManifest := parsed.parses && slices.ContainsFunc(ofArgoCD, isWhole) && !slices.ContainsFunc(ofArgoCD, hasVariables)
	switch {
	case isManifest || s.wasRoot(file):
	case !parsed.parses && !templateTag().MatchString(s.read(file)):
		s.skip(file, DoesNotRender, "it is not valid YAML")
	default:
		s.skip(file, NotAManifest, "")
	}
	return isManifest
}

// hasVariables reports an object whose name or source Terraform, envsubst or a scaffolder must fill in first.
func hasVariables(document object.Object) bool {
	metadata := object.Texts(document, "metadata")
	isFilledIn := strings.ContainsAny(metadata["name"]+metadata["namespace"], "${")
	object.Walk(document, nil, func(path []string, text string) {
		isLocation := slices.Contains([]string{"repoURL", "path", "targetRevision"}, path[len(path)-1])
		last := func(steps int) []string { return path[max(0, len(path)-steps):] }
		isOfSource := slices.Contains(last(3), "sources") || slices.Contains(last(2), "source")
		if isLocation && isOfSource && strings.Contains(text, "${") {
			isFilledIn = true
		}
	})
	return isFilledIn
}

// withoutExamples keeps those that --root names, and all of them in a repository that has nothing else.
func (s *survey) withoutExamples(all []*candidate) []*candidate {
	if examples := lists.Filter(all, s.isExample); len(examples) < len(all) {
		s.examples = examples
		return slices.DeleteFunc(all, s.isExample)
	}
	return all
}

func (s *survey) isExample(c *candidate) bool {
	file := cmp.Or(s.chartAround(c.marker), c.marker)
	for folder := path.Dir(file); folder != "." && !slices.Contains(s.scope, folder); folder = path.Dir(folder) {
		if exampleFolder().MatchString(path.Base(folder)+"/") && !s.isOneOfSeveral(folder+"/") {
			return !s.isChosen(c) && !slices.Contains(s.scope, c.marker)
		}
	}
	return false
}

var environmentValues = lazy.Regexp(`^values[-._/][^/]+\.ya?ml$`)

// chartCandidates gives a chart that only registers clusters once for each values file, since each is usually
// one cluster's.
func (s *survey) chartCandidates(chart string) []*candidate {
	c := s.chartCandidate(chart)
	generatesApplications := func(file string) bool {
		return s.declaresApplication(file) || s.hasApplicationsInValues(file)
	}
	switch {
	case slices.ContainsFunc(repo.WithPrefix(s.files, strings.TrimPrefix(chart+"/", "./")), generatesApplications):
		return []*candidate{c}
	case len(c.variants) > 0:
		return c.variants
	case s.TakesOver:
		return nil
	}
	return []*candidate{c}
}

func (s *survey) chartCandidate(chart string) *candidate {
	withValues := func(name, marker string, files ...string) *candidate {
		fromChart := func(file string) string { return repo.Relative(chart, file) }
		helm := argocd.Helm{ReleaseName: s.Release, ValueFiles: lists.Map(files, fromChart)}
		settings := object.Object{"path": chart}
		if written := object.From(&helm); len(written) > 0 {
			settings["helm"] = written
		}
		return &candidate{path: name, marker: marker, chart: chart, root: fleet.Root{Source: settings}}
	}
	c := withValues(chart, path.Join(chart, "Chart.yaml"), s.ValueFiles...)
	if len(s.ValueFiles) > 0 {
		return c
	}
	for _, file := range repo.WithPrefix(s.files, path.Join(chart, "values")) {
		if environmentValues().MatchString(repo.Relative(chart, file)) {
			c.variants = append(c.variants, withValues(file, file, file))
		}
	}
	slices.SortStableFunc(c.variants, s.likelierFirst)
	return c
}

func (c *candidate) hasChartDefaults() bool {
	return c.chart != "" && object.Get[any](c.root.Source, "helm", "valueFiles") == nil
}

// isNamed reports whether --root names this very candidate.
func (s *survey) isNamed(c *candidate) bool { return slices.Contains(s.Chosen, c.path) }

// isChosen reports whether --root names the candidate, one of its values files, or a folder above it.
func (s *survey) isChosen(c *candidate) bool {
	isNamed := func(named string) bool { return isBelow(c.path, named) }
	return slices.ContainsFunc(s.Chosen, isNamed) || slices.ContainsFunc(c.variants, s.isChosen)
}

var (
	production       = lazy.Regexp(`(?i)prod(uction)?($|[^a-z])`)
	beforeProduction = lazy.Regexp(`(?i)(non|pre)[-_]?prod`)
)

// likelierFirst orders alternatives: the one that --root names, and then one for production.
func (s *survey) likelierFirst(a, b *candidate) int {
	rank := func(c *candidate) int {
		switch {
		case s.isChosen(c):
			return 0
		case production().MatchString(c.path) && !beforeProduction().MatchString(c.path):
			return 1
		}
		return 2
	}
	return cmp.Compare(rank(a), rank(b))
}
