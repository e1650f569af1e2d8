package importer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// survey finds a repository's roots. It follows the tree of each candidate, as `roster apps` would, and so sees
// which candidates the others produce.
type survey struct {
	*repository
	Options
	ctx     context.Context
	session *tree.Session
	fleet   fleet.Fleet // the settings and clusters with which each tree is followed

	overlays           map[string][]string
	inOverlay          map[string]bool // the files that any of them reads
	chosen, valueFiles []string        // --root and --values, from the repository's root

	trees    []*followed
	roots    []*followed
	examples []*candidate
	skipped  []Skipped
	// otherHubs maps each folder that holds an alternative to the folder that was taken in its place.
	otherHubs map[string]string
}

// followed is the tree of one candidate.
type followed struct {
	*candidate
	revision       *tree.Revision
	files, folders map[string]bool // that it produces objects from
	names          []string        // of its Applications, ApplicationSets and clusters, each with its kind
	registrations  []kube.Placed
	failure        string // why it does not render
}

// newSurvey returns nil if the input is in no repository.
func newSurvey(ctx context.Context, options Options) (*survey, error) {
	r, err := openRepository(ctx, options)
	if r == nil || err != nil {
		return nil, err
	}
	s := &survey{repository: r, Options: options, ctx: ctx, session: options.Session(r.workspace.Root)}
	for _, name := range options.Roots {
		inside, isInside := r.workspace.Within(name)
		if !isInside || !isOnDisk(name) {
			return nil, fmt.Errorf("--root %s is not a file or a folder of the repository", name)
		}
		s.chosen = append(s.chosen, inside)
	}
	for _, name := range options.ValueFiles {
		if inside, isInside := r.workspace.Within(name); isInside {
			s.valueFiles = append(s.valueFiles, inside)
		}
	}
	s.overlays = tree.Overlays(r.FS, r.files)
	s.inOverlay = lists.SetOf(slices.Concat(slices.Collect(maps.Values(s.overlays))...))
	return s, nil
}

func (s *survey) skip(file string, reason SkipReason, detail string) {
	s.skipped = append(s.skipped, Skipped{s.workspace.Show(file), reason, detail})
}

// run finds the roots. The clusters let ApplicationSets show what they produce.
func (s *survey) run(clusters []*registration) error {
	candidates := s.candidates()
	if len(candidates) == 0 {
		return nil
	}
	s.fleet = *generate([]byte("purposes: []")).Fleet
	hubNamespace := cmp.Or(s.Namespace, s.namespaceOfLive(clusters))
	s.fleet.Namespace, s.fleet.Repository.URL = cmp.Or(hubNamespace, s.namespaceInFiles(), "argocd"), s.url()
	if options := s.buildOptions(s.overlays); options != "" {
		s.fleet.ArgoCDSettings = map[string]string{argocd.KustomizeBuildOptionsKey: options}
	}
	s.useClusters(clusters)
	done := map[string]bool{}
	for queue := candidates; len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		if done[c.path] || s.producerOf(c) != nil && !s.isNamed(c) {
			continue
		}
		done[c.path] = true
		parts, err := s.followLikeliest(c)
		if err != nil {
			return err
		}
		queue = append(queue, parts...)
	}
	s.chooseRoots(hubNamespace)
	return nil
}

// isNamed reports whether --root names this very candidate.
func (s *survey) isNamed(c *candidate) bool { return slices.Contains(s.chosen, c.path) }

// namespaceOfLive returns the namespace of the registrations that were listed from a hub, or "".
func (s *survey) namespaceOfLive(clusters []*registration) string {
	return mostCommon(clusters, func(r *registration) string {
		if inside, isInside := s.workspace.Within(r.at.File); isInside && s.has(inside) {
			return ""
		}
		return r.text("metadata", "namespace")
	})
}

// namespaceInFiles is a first guess. The roots' own objects settle it.
func (s *survey) namespaceInFiles() string {
	return mostCommon(s.manifests(), func(document object.Object) string { return object.Get[string](document, "metadata", "namespace") })
}

func (s *survey) useClusters(registrations []*registration) {
	s.fleet.Clusters = nil
	byName, names := lists.GroupBy(registrations, (*registration).name)
	for _, name := range names {
		r := byName[name][0]
		c := &fleet.Cluster{
			Name: r.name(), SecretName: r.secretName(), Unmanaged: true, Source: s.fleet.Source,
			Labels: object.Texts(literals(r.labels())), Annotations: object.Texts(literals(r.annotations())),
		}
		c.Server.Text, _ = eso.Literal(r.data()["server"])
		if c.Server.Text == "" {
			c.Server.Ref = &fleet.Reference{Key: r.secretName()}
		}
		s.fleet.Clusters = append(s.fleet.Clusters, c)
	}
}

func (s *survey) evaluate(roots ...fleet.Root) (*tree.Revision, error) {
	f := s.fleet
	f.Roots = roots
	revision := tree.Empty(s.session)
	revision.Result, revision.Repository = &generator.Result{Fleet: &f}, s.Repository
	return revision, revision.Evaluate(s.ctx, tree.Options{})
}

// followLikeliest follows a candidate. Of a chart's variants, it takes the first that gives any object. It returns
// further candidates, if this one cannot be rendered offline.
func (s *survey) followLikeliest(c *candidate) (parts []*candidate, err error) {
	variants := c.variants
	if len(variants) == 0 {
		variants = []*candidate{c}
	}
	failure := ""
	for _, variant := range variants {
		t, err := s.follow(variant)
		if err != nil {
			return nil, err
		}
		cause, err := s.failureOfDefaults(t)
		if err != nil {
			return nil, err
		}
		if cause != "" {
			failure = cmp.Or(failure, cause)
			continue
		}
		isUnknown := t.revision.Roots.Unknown != nil
		if isUnknown && argocd.IsKustomization(c.marker) {
			t.files, parts = nil, s.partsOf(c)
		}
		// A part that cannot be rendered either is covered by the overlay around it.
		if len(t.names) > 0 || len(t.revision.Projects) > 0 || isUnknown && !c.isPart {
			t.variants = slices.DeleteFunc(slices.Clone(variants), func(other *candidate) bool { return other == variant })
			s.trees = append(s.trees, t)
			return parts, nil
		}
		firstError := lists.Find(t.revision.Findings, func(f diag.Finding) bool { return f.Severity == diag.Error })
		failure = cmp.Or(failure, firstError.Message)
	}
	if failure != "" && !c.isPart {
		s.trees = append(s.trees, &followed{candidate: c, failure: failure})
	}
	return parts, nil
}

// failureOfDefaults says why the Applications that a chart's default values give cannot be the real ones, or returns "".
func (s *survey) failureOfDefaults(t *followed) (string, error) {
	if !t.hasChartDefaults() || s.isNamed(t.candidate) {
		return "", nil
	}
	own := lists.Filter(t.revision.Applications, func(a *hub.Application) bool { return a.Parent == nil })
	all, err := t.revision.RenderAll(s.ctx, own)
	if len(all) == 0 || slices.ContainsFunc(all, func(r tree.Rendered) bool { return r.Failure == nil }) {
		return "", err
	}
	return "with the chart's default values, " + all[0].Cause + "; pass the real ones with -f", err
}

func (c *candidate) hasChartDefaults() bool {
	return path.Base(c.marker) == "Chart.yaml" && object.Get[any](c.root.Source, "helm", "valueFiles") == nil
}

func (s *survey) follow(c *candidate) (*followed, error) {
	revision, err := s.evaluate(c.root)
	if err != nil {
		return nil, err
	}
	files, folders, err := revision.Produced(s.ctx)
	t := &followed{candidate: c, revision: revision, files: lists.SetOf(append(files, c.marker)), folders: lists.SetOf(folders)}
	for _, a := range revision.Applications {
		if a.ApplicationSet == nil {
			t.names = append(t.names, a.Kind+" "+a.Name)
		}
	}
	t.names = append(t.names, lists.Map(revision.ApplicationSets, func(set *hub.ApplicationSet) string { return set.Kind + " " + set.Name })...)
	for _, placed := range revision.HubResources() {
		if placed.MayRegisterCluster() && normalise(placed.Object(), placed.From).isCluster() {
			t.names, t.registrations = append(t.names, "cluster "+placed.Name), append(t.registrations, placed)
		}
	}
	return t, err
}

// needsNewerArgoCD reports a tree that uses something which the default release lacks.
func needsNewerArgoCD(revision *tree.Revision) bool {
	return slices.ContainsFunc(revision.Findings, func(f diag.Finding) bool {
		return finding.NeedsNewerArgoCD.Is(f) || finding.TemplateError.Is(f) && strings.Contains(f.Message, `function "tpl" not defined`)
	})
}
