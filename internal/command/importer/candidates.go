package importer

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
)

// candidate is a file, an overlay or a chart that holds Argo CD's own objects. It is a root unless another
// source produces it.
type candidate struct {
	path   string // as the user names it
	marker string // a source produces the candidate if it reads this file
	root   fleet.Root
	isPart bool // of an overlay that cannot be rendered offline
	// variants are the same chart with each of its values files, the likeliest first.
	variants []*candidate
}

// Skipped is a part of the input that the roster leaves out.
type Skipped struct {
	Path   string
	Reason SkipReason
	Detail string
}

// SkipReason says why something was left out.
type SkipReason int

// The reasons for which something is left out.
const (
	Alternative SkipReason = iota // Detail is the root that was taken in its place
	Example
	NotAManifest // it is a patch, or a template for another tool
	NotListed    // the kustomization in or above its folder does not list it
	Excluded     // the source that reads its folder leaves it out
	DoesNotRender
	Placeholder // Detail is the Secret that a chart's default values give
)

var exampleFolder = lazy.Regexp(`(?i)(^|/)(examples?|samples?|docs?|tests?|testdata|archived?|deprecated|disabled|excluded?|hack|templates?)/`)

// candidates returns them with the shallowest first, since those are the likeliest to produce the others.
func (s *survey) candidates() []*candidate {
	var all []*candidate
	charts := map[string]bool{}
	for _, file := range slices.Sorted(maps.Keys(s.overlays)) {
		switch {
		case !s.isInScope(file) || s.chartAround(file) != "" || !s.buildsHubObjects(file, s.overlays[file]):
		case s.isLeftOut(overlayCandidate(file)):
			s.skip(path.Dir(file), NotListed, "")
		default:
			all = append(all, overlayCandidate(file))
		}
	}
	for _, file := range slices.Sorted(maps.Keys(s.texts)) {
		hasApplications := declaresApplication().MatchString(s.texts[file])
		if !hasApplications && !declaresRegistration().MatchString(s.texts[file]) {
			continue
		}
		switch chart := s.chartAround(file); {
		case chart != "" && !charts[chart]:
			charts[chart] = true
			all = append(all, s.chartCandidates(chart)...)
		case !hasApplications && (!s.PreviewOnly || slices.Contains(s.scope, file)): // it is read as a registration
		case chart != "", argocd.IsKustomization(file), s.inOverlay[file] && !slices.Contains(s.scope, file):
		case s.hasKustomization(path.Dir(file)) && !slices.Contains(s.scope, file):
			s.skip(file, NotListed, "")
		case s.isManifest(file):
			all = append(all, fileCandidate(file))
		}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int {
		return cmp.Compare(strings.Count(a.marker, "/"), strings.Count(b.marker, "/"))
	})
	return s.withoutExamples(all)
}

func fileCandidate(file string) *candidate {
	return &candidate{path: file, marker: file, root: fleet.Root{Pattern: source.EscapeGlob(file)}}
}

func overlayCandidate(kustomization string) *candidate {
	return &candidate{path: path.Dir(kustomization), marker: kustomization, root: sourceRoot(path.Dir(kustomization), nil)}
}

// isLeftOut reports an overlay within another that does not list it, and that no Application names.
func (s *survey) isLeftOut(c *candidate) bool {
	isNested := false
	for folder := path.Dir(c.path); folder != "." && !isNested; folder = path.Dir(folder) {
		isNested = s.hasKustomization(folder)
	}
	isSource := func(from any) bool { return path.Clean(object.Get[string](from, "path")) == c.path }
	return isNested && !s.isNamed(c) && !slices.Contains(s.scope, c.path) && !slices.ContainsFunc(s.allSources(), isSource)
}

// partsOf returns the candidates within an overlay that cannot be rendered, as when it has a remote base.
func (s *survey) partsOf(overlay *candidate) (parts []*candidate) {
	for _, file := range tree.ListedIn(s.FS, s.files, overlay.marker) {
		switch {
		case argocd.IsKustomization(file):
			parts = append(parts, overlayCandidate(file))
		case declaresApplication().MatchString(s.texts[file]) && s.isManifest(file):
			parts = append(parts, fileCandidate(file))
		}
	}
	for _, part := range parts {
		part.isPart = true
	}
	return parts
}

func (s *survey) buildsHubObjects(kustomization string, reads []string) bool {
	if strings.Contains(s.read(kustomization), "kind: Component") {
		return false
	}
	return slices.ContainsFunc(reads, func(file string) bool {
		text := s.texts[file]
		if !s.isInScope(file) {
			text = s.read(file)
		}
		isDeclared := declaresApplication().MatchString(text) || declaresRegistration().MatchString(text)
		return isDeclared && !argocd.IsKustomization(file)
	})
}

func (s *survey) hasKustomization(folder string) bool {
	return s.has(path.Join(folder, "kustomization.yaml")) || s.has(path.Join(folder, "kustomization.yml"))
}

// chartAround returns the outermost chart whose templates or subcharts hold a file, or "".
func (s *survey) chartAround(file string) (chart string) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		isPartOfChart := slices.Contains([]string{"templates", "charts", "files"}, path.Base(folder))
		if isPartOfChart && s.has(path.Join(path.Dir(folder), "Chart.yaml")) {
			chart = path.Dir(folder)
		}
	}
	return chart
}

// isManifest reports a file that could be applied as it is. It records one that only looks like that.
func (s *survey) isManifest(file string) bool {
	documents, parses := s.documents(file)
	ofArgoCD := lists.Filter(documents, func(document object.Object) bool { return document["apiVersion"] == argocd.APIVersion })
	if parses && len(ofArgoCD) == 0 {
		return s.PreviewOnly && slices.ContainsFunc(documents, func(document object.Object) bool { return document["kind"] != nil })
	}
	isManifest := parses && slices.ContainsFunc(ofArgoCD, isWhole) && !slices.ContainsFunc(sourcesOf(ofArgoCD), hasVariables)
	if !isManifest {
		s.skip(file, NotAManifest, "")
	}
	return isManifest
}

// isWhole is false for a patch.
func isWhole(document object.Object) bool {
	spec := object.Get[object.Object](document, "spec")
	switch document["kind"] {
	case argocd.KindApplication:
		return spec["destination"] != nil && cmp.Or(spec["source"] != nil, spec["sources"] != nil, spec["sourceHydrator"] != nil)
	case argocd.KindApplicationSet:
		return spec["generators"] != nil && spec["template"] != nil
	}
	return document["kind"] == argocd.KindAppProject
}

// hasVariables reports a source that Terraform or envsubst must fill in first.
func hasVariables(from any) bool {
	texts := object.Texts(from)
	return strings.Contains(texts["repoURL"]+texts["path"]+texts["targetRevision"], "${")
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
	belowScope := cmp.Or(s.chartAround(c.marker), c.marker)
	for _, folder := range s.scope {
		belowScope = strings.TrimPrefix(belowScope, folder+"/")
	}
	return exampleFolder().MatchString(belowScope) && !s.isChosen(c) && !slices.Contains(s.scope, c.marker)
}

func sourceRoot(folder string, helm object.Object) fleet.Root {
	settings := object.Object{"path": folder}
	if len(helm) > 0 {
		settings["helm"] = helm
	}
	return fleet.Root{Source: settings}
}

var environmentValues = lazy.Regexp(`^values[-._].+\.ya?ml$`)

// chartCandidates gives a chart that only registers clusters once for each values file, since each is usually
// one cluster's. For any other chart, its values files are alternatives.
func (s *survey) chartCandidates(chart string) []*candidate {
	c := s.chartCandidate(chart)
	for file, text := range s.texts {
		if isBelow(file, chart) && declaresApplication().MatchString(text) {
			return []*candidate{c}
		}
	}
	if len(c.variants) > 1 {
		return lists.Filter(c.variants, func(variant *candidate) bool { return !variant.hasChartDefaults() })
	}
	return lists.Filter([]*candidate{c}, func(*candidate) bool { return s.PreviewOnly })
}

func (s *survey) chartCandidate(chart string) *candidate {
	withValues := func(name string, files ...string) *candidate {
		helm := object.Object{}
		if s.Release != "" {
			helm["releaseName"] = s.Release
		}
		if len(files) > 0 {
			helm["valueFiles"] = lists.Map(files, func(file string) any { return repo.Relative(chart, file) })
		}
		return &candidate{path: name, marker: path.Join(chart, "Chart.yaml"), root: sourceRoot(chart, helm)}
	}
	c := withValues(chart, s.valueFiles...)
	if len(s.valueFiles) > 0 {
		return c
	}
	c.variants = []*candidate{withValues(chart)}
	for _, file := range s.files {
		if path.Dir(file) == chart && environmentValues().MatchString(path.Base(file)) {
			c.variants = append(c.variants, withValues(file, file))
		}
	}
	slices.SortStableFunc(c.variants, s.likelierFirst)
	return c
}

// isChosen reports whether --root names the candidate, one of its values files, or a folder above it.
func (s *survey) isChosen(c *candidate) bool {
	isNamed := func(named string) bool { return isBelow(c.path, named) }
	return slices.ContainsFunc(s.chosen, isNamed) || slices.ContainsFunc(c.variants, s.isChosen)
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
