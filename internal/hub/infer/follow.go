package infer

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// followed is the tree of one candidate.
type followed struct {
	*candidate
	revision      *tree.Revision
	files         map[string]bool // that it produces the hub's objects from
	elsewhere     map[string]bool // that it syncs to other clusters
	folders       map[string]bool // in which it looks for those
	read          []string
	leadsTo       map[string]bool // the kustomizations and the values files of the root itself
	hasName       map[string]bool
	names         []string // of its Applications, ApplicationSets and clusters, each with its kind
	registrations []Registration
	namespace     string // where the root puts most of Argo CD's own objects, or ""
	lacksValues   bool   // it is a chart with its default values, and one of its Applications does not render
	failure       string // why it does not render
}

// trialFleet is the hub that each candidate is tried on.
func (s *survey) trialFleet(result *Result) fleet.Fleet {
	empty := fstest.MapFS{tree.InferredRoster: {Data: []byte("purposes: []")}}
	defaults, _ := generator.Generate(empty, tree.InferredRoster, generator.Options{}) // the one file is in memory
	f := *defaults.Fleet
	f.Repository.URL, f.Repository.Aliases = result.URL, result.Aliases
	inFiles := lists.MostCommon(s.manifests, func(document object.Object) string {
		return validNamespace(object.Get[string](document, "metadata", "namespace"))
	})
	f.Namespace = cmp.Or(s.Namespace, inFiles, f.Namespace)
	f.ArgoCD = cmp.Or(s.releaseIn(s.ofArgoCD), f.ArgoCD)
	if options := s.buildOptions(); options != "" {
		f.ArgoCDSettings = map[string]string{argocd.KustomizeBuildOptionsKey: options}
	}

	// With the clusters, an ApplicationSet shows what it produces, whichever root registers them.
	clusters := slices.Concat(s.Clusters, lists.Map(lists.FlatMap(s.ofArgoCD, s.clustersIn), asEntry))
	for _, first := range lists.UniqueBy(clusters, func(c *fleet.Cluster) string { return c.Name }) {
		entry := *first
		entry.Unmanaged, entry.Source = true, f.Source
		f.Clusters = append(f.Clusters, &entry)
	}
	return f
}

func validNamespace(name string) string {
	if len(content.IsDNS1123Label(name)) > 0 {
		return ""
	}
	return name
}

// clustersIn returns those that a plain file registers.
func (s *survey) clustersIn(file string) []*hub.Cluster {
	if !s.declaresRegistration(file) || s.chartAround(file) != "" {
		return nil
	}
	all := lists.Map(s.parse(file).documents, func(document object.Object) *hub.Cluster {
		return hub.ClusterFromObject(document, "", hub.Origin{})
	})
	return lists.Filter(all, func(c *hub.Cluster) bool { return c != nil })
}

func asEntry(c *hub.Cluster) *fleet.Cluster {
	entry := &fleet.Cluster{
		Name: c.Key, SecretName: c.SecretName, Labels: c.Labels.UsersOwn().Texts(),
		Annotations: c.Annotations.UsersOwn().Texts(),
	}
	entry.Server.Text = c.Server.Text
	if !c.Server.IsKnown() {
		entry.Server = fleet.Value{Ref: &fleet.Reference{Key: c.SecretName}}
	}
	return entry
}

// followAll skips the candidates that an earlier one produces.
func (s *survey) followAll(candidates []*candidate) error {
	done := map[string]bool{}
	var leftOut []*candidate
	depth := -1
	for queue := candidates; len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		if c.depth() != depth {
			depth = c.depth()
			s.followAhead(queue)
		}
		isProduced := s.isProduced(c) && !s.isNamed(c)
		switch {
		case done[c.path] || isProduced && len(c.variants) == 0:
		case s.isLeftOut(c):
			leftOut = append(leftOut, c)
		default:
			done[c.path] = true
			parts, err := s.followVariants(c, isProduced)
			if err != nil {
				return err
			}
			queue = append(queue, parts...)
		}
	}
	for _, c := range slices.DeleteFunc(leftOut, s.isProduced) {
		s.skip(c.path, NotListed, "")
	}
	for _, c := range slices.DeleteFunc(slices.Clone(s.examples), s.isProduced) {
		s.skip(c.path, Example, "")
	}
	return nil
}

// followAhead follows the next candidates of one depth at the same time, since they seldom produce one another.
func (s *survey) followAhead(queue []*candidate) {
	isNext := func(c *candidate) bool {
		return c.depth() == queue[0].depth() && len(c.variants) == 0 && !s.isProduced(c) && !s.isLeftOut(c)
	}
	_, _ = parallel.Try(lists.Filter(queue, isNext), s.follow) // the caller gets the same results
}

// isProduced reports a candidate that another's tree puts on its hub. A chart that is synced to another cluster counts
// too, since it gets its values from there.
func (s *survey) isProduced(c *candidate) bool {
	return slices.ContainsFunc(s.trees, func(t *followed) bool {
		isOwnChart := c.chart != "" && t.chart == c.chart
		isChartOnSpoke := c.chart != "" && t.elsewhere[c.marker]
		return t.marker != c.marker && !isOwnChart && (t.files[c.marker] || isChartOnSpoke)
	})
}

// followVariants follows a chart with each values file that nothing else renders it with, and any candidate as it is.
// It returns further candidates, if that cannot be rendered offline.
func (s *survey) followVariants(c *candidate, isProduced bool) (parts []*candidate, _ error) {
	variants, err := parallel.Try(slices.DeleteFunc(slices.Clone(c.variants), s.isProduced), s.follow)
	if err != nil {
		return nil, err
	}
	hasVariants := slices.ContainsFunc(variants, (*followed).hasObjects)
	if hasVariants || isProduced {
		s.trees = append(s.trees, lists.Filter(variants, (*followed).hasObjectsOrFails)...)
	}
	if isProduced {
		return nil, nil
	}

	t, err := s.follow(c)
	if err != nil {
		return nil, err
	}
	// Beside other values, the defaults are one more hub's only if all of them work.
	defaultsWork := t.hasObjects() && !t.lacksValues
	if hasVariants && !defaultsWork && !s.isNamed(c) && !s.wasRoot(c.path) {
		return nil, nil
	}
	if roots := t.revision.Roots; roots.Unknown != nil && len(roots.Resources) == 0 && argocd.IsKustomization(c.marker) {
		t.files, parts = nil, s.partsOf(c)
	}
	// A part that cannot be rendered either is covered by the overlay around it.
	if t.hasKnownObjects() || !c.isPart && t.hasObjectsOrFails() {
		s.trees = append(s.trees, t)
	}
	return parts, nil
}

func (t *followed) hasKnownObjects() bool { return len(t.names)+len(t.revision.Projects) > 0 }

// hasObjects also takes a root that Roster cannot see into.
func (t *followed) hasObjects() bool {
	return t.failure == "" && (t.hasKnownObjects() || t.revision.Roots.Unknown != nil)
}

func (t *followed) hasObjectsOrFails() bool { return t.hasObjects() || t.failure != "" }

func (s *survey) follow(c *candidate) (*followed, error) {
	return s.followed.Get(c, func() (*followed, error) { return s.evaluate(c) })
}

func (s *survey) evaluate(c *candidate) (*followed, error) {
	f := s.trial
	f.Roots = []fleet.Root{c.root}
	revision := s.blank.Describing(&f)
	if err := revision.Evaluate(s.ctx, s.Evaluation); err != nil {
		return nil, err
	}
	produced, err := revision.Produced(s.ctx)
	if err != nil {
		return nil, err
	}
	t := &followed{
		candidate: c, revision: revision, read: produced.Read, folders: lists.SetOf(produced.Folders),
		files: lists.SetOf(append(produced.OnHub, c.marker)), elsewhere: lists.SetOf(produced.OnOtherClusters),
		leadsTo: lists.SetOf(lists.Filter(revision.Roots.Files, argocd.IsKustomization)),
	}
	for _, a := range revision.Applications {
		t.names = append(t.names, a.Kind+" "+a.Name)
	}
	for _, appSet := range revision.ApplicationSets {
		t.names = append(t.names, appSet.Kind+" "+appSet.Name)
	}
	for _, placed := range revision.HubResources() {
		if !placed.MayRegisterCluster() {
			continue
		}
		if cluster := hub.ClusterFromObject(placed.Object(), "", hub.Origin{}); cluster != nil {
			t.names = append(t.names, "cluster "+placed.Name)
			t.registrations = append(t.registrations, Registration{placed, cluster, cmp.Or(placed.From.File, c.marker)})
		}
	}
	t.failure, err = s.failureOf(t)
	t.hasName, t.namespace = lists.SetOf(t.names), namespaceOf(t)
	return t, err
}

// failureOf says why a candidate gives no objects, or why those of a chart's default values cannot be the real ones.
func (s *survey) failureOf(t *followed) (string, error) {
	if !t.hasKnownObjects() {
		isError := func(f diag.Finding) bool { return f.Severity == diag.Error }
		return lists.Find(t.revision.Findings, isError).Message, nil
	}
	if !t.hasChartDefaults() || s.isNamed(t.candidate) {
		return "", nil
	}
	own := lists.Filter(t.revision.Applications, func(a *hub.Application) bool { return a.Parent == nil })
	all, err := t.revision.RenderAll(s.ctx, own)
	failed := lists.Filter(all, func(r tree.Rendered) bool { return r.Failure != nil })
	t.lacksValues = len(failed) > 0 || diag.HasErrors(t.revision.Findings)
	if len(failed) == 0 || len(failed) < len(all) {
		return "", err
	}
	t.files, t.names = nil, nil
	return "with the chart's default values, " + all[0].Cause + "; pass the real ones with -f", err
}

var placeholderText = lazy.Regexp(`(?i)example\.(com|org|net)|change[-_ ]?me|replace[-_ ]?me|placeholder|` +
	`^<.*>$|//[<.]|\bxxx|\byour[-_]|\bmy-?cluster\b|^cluster-?name$|^todo$`)

// IsPlaceholder reports a registration that a chart's default values give only to show where the real ones go.
func IsPlaceholder(secretName string, data map[string]string) bool {
	isUnset := func(key string) bool {
		value, isPresent := data[key]
		return isPresent && (strings.TrimSpace(value) == "" || placeholderText().MatchString(value))
	}
	return strings.HasSuffix(secretName, "-") || secretName == "" || isUnset("name") || isUnset("server")
}

// isOnlyPlaceholder reports a chart that generates nothing but the registration that its default values sketch.
func (t *followed) isOnlyPlaceholder() bool {
	isReal := func(r Registration) bool {
		obj := r.Object()
		data := object.Texts(obj, "spec", "target", "template", "data")
		maps.Copy(data, object.Texts(obj, "stringData"))
		for key, value := range map[string]hub.Value{"name": r.Cluster.Name, "server": r.Cluster.Server} {
			if object.Get[any](obj, "data", key) != nil {
				data[key] = value.Text
			}
		}
		return !IsPlaceholder(r.Cluster.SecretName, data)
	}
	return t.hasChartDefaults() && t.onlyRegisters() && !slices.ContainsFunc(t.registrations, isReal)
}

func (t *followed) onlyRegisters() bool {
	return len(t.registrations) > 0 && len(t.names) == len(t.registrations)
}

func namespaceOf(t *followed) string {
	ofRegistrations := lists.MostCommon(t.registrations, func(r Registration) string { return validNamespace(r.Namespace) })
	return cmp.Or(argoCDNamespaceOf(t.revision.Roots.Resources), ofRegistrations)
}

// argoCDNamespaceOf returns where most of Argo CD's own objects are, or "".
func argoCDNamespaceOf(resources []*kube.Resource) string {
	own := lists.Filter(resources, (*kube.Resource).IsArgoCDObject)
	return lists.MostCommon(own, func(r *kube.Resource) string { return validNamespace(r.Namespace) })
}
