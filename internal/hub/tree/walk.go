package tree

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/kube"
)

// Member is one of Argo CD's own objects, or a cluster's registration. Exactly one of the four is set.
type Member struct {
	*hub.Node
	Application    *hub.Application
	ApplicationSet *hub.ApplicationSet
	Project        *hub.Project
	Cluster        *hub.Cluster

	resource *kube.Resource // that it was read from, if it comes out of a render
	problems finding.List   // against its schema
}

// object returns an Application's or an ApplicationSet's manifest, and nil for any other member.
func (m *Member) object() object.Object {
	switch {
	case m.Application != nil:
		return m.Application.Object
	case m.ApplicationSet != nil:
		return m.ApplicationSet.Object
	}
	return nil
}

// walk is the state of one call of Evaluate.
type walk struct {
	*Revision
	ctx     context.Context
	options Options

	rosterClusters []*hub.Cluster
	rootObjects    map[kube.ResourceKey]*kube.Resource
	static         []*Member          // from the roster, the listed files and the roots
	rendered       map[hub.ID]*Member // from the sources of Applications

	// These keep a round from repeating the work of the last.
	treeClusters []*hub.Cluster
	otherView    *hub.Registry // with the tree's registration of each cluster that the roster has too, if any differs
	generated    map[generation]*appset.Result
	renders      map[*hub.Application]*Render

	members []*Member // of the last round
	refused bool      // the tree is past a limit
}

type generation struct {
	set      *hub.ApplicationSet
	clusters *hub.Registry
}

func newWalk(ctx context.Context, r *Revision, options Options) *walk {
	return &walk{
		Revision: r, ctx: ctx, options: options, rootObjects: map[kube.ResourceKey]*kube.Resource{},
		generated: map[generation]*appset.Result{}, renders: map[*hub.Application]*Render{},
	}
}

// newMember returns nil for an object that is not part of the hub's model.
func (w *walk) newMember(obj object.Object, namespace string, origin hub.Origin) *Member {
	m := &Member{}
	switch obj["kind"] {
	case argocd.KindApplication:
		m.Application = hub.NewApplication(obj, namespace, origin, nil)
		m.Node = &m.Application.Node
	case argocd.KindApplicationSet:
		m.ApplicationSet = hub.NewApplicationSet(obj, namespace, origin)
		m.Node = &m.ApplicationSet.Node
		if origin.Kind != hub.FromRoster { // the generator has checked its own
			schema.CheckApplicationSet(obj, w.Fleet.ArgoCD, origin.Locator, &m.problems)
			m.problems = slices.DeleteFunc(m.problems, w.isIgnoredKey)
			argocd.CheckStandby(w.Fleet, obj, origin.Locator, &m.problems)
		}
	case argocd.KindAppProject:
		m.Project = &hub.Project{Node: hub.NewNode(obj, namespace, origin), Object: obj}
		m.Node = &m.Project.Node
	default:
		m.Cluster = hub.ClusterFromObject(obj, namespace, origin)
		if m.Cluster == nil || m.Cluster.Namespace != w.Fleet.Namespace {
			return nil
		}
		m.Node = &m.Cluster.Node
	}
	return m
}

// isIgnoredKey reports an unknown key with a "# roster:ignore" comment. The API server drops such a key.
func (w *walk) isIgnoredKey(f diag.Finding) bool {
	return finding.UnknownKey.Is(f) && len(w.Lines.Finish(finding.List{f}.AsWarnings())) == 0
}

// assemble builds the hub from the objects that are known so far.
func (w *walk) assemble() error {
	w.members = w.currentMembers()
	var clusters []*hub.Cluster
	w.ApplicationSets, w.Applications, w.Projects = nil, nil, nil
	for _, m := range w.members {
		switch {
		case m.Application != nil:
			w.Applications = append(w.Applications, m.Application)
		case m.ApplicationSet != nil:
			w.ApplicationSets = append(w.ApplicationSets, m.ApplicationSet)
		case m.Project != nil:
			w.Projects = append(w.Projects, m.Project)
		default:
			clusters = append(clusters, m.Cluster)
		}
	}
	w.register(clusters)
	generated, err := w.generate()
	w.Applications = append(generated, w.Applications...)
	slices.SortStableFunc(w.Applications, func(a, b *hub.Application) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	})
	w.crds = w.newCRDIndex()
	return err
}

// currentMembers counts each object once. One that a parent renders counts as rendered, even if a file has it
// too, because the parent keeps overwriting it. Roster's own objects win over both.
func (w *walk) currentMembers() []*Member {
	var members []*Member
	taken := map[hub.ID]bool{}
	for _, m := range w.static {
		if rendered := w.rendered[m.ID]; rendered != nil && m.Origin.Kind != hub.FromRoster {
			m = rendered
		}
		if !taken[m.ID] || m.Name == "" {
			taken[m.ID], members = true, append(members, m)
		}
	}
	byName := func(a, b *Member) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Kind, b.Kind))
	}
	onlyRendered := lists.Filter(slices.SortedFunc(maps.Values(w.rendered), byName), func(m *Member) bool { return !taken[m.ID] })
	return append(members, onlyRendered...)
}

// renderHubApplications finds the children of every Application that deploys to the hub.
func (w *walk) renderHubApplications() (changed bool, err error) {
	if w.options.NoRender {
		return false, nil
	}
	parents := lists.Filter(w.Applications, func(a *hub.Application) bool { return !a.IsPlaceholder && w.OnHub(a) })
	renders, err := w.renderParents(parents)
	if err != nil {
		return false, err
	}
	children := map[hub.ID]*Member{}
	for i, parent := range parents {
		w.renders[parent] = renders[i]
		w.addChildren(parent, renders[i], children)
	}
	// An object in a file may render a version of itself that does not render it again. That version stays.
	for _, m := range w.static {
		if earlier := w.rendered[m.ID]; earlier != nil && children[m.ID] == nil {
			children[m.ID] = earlier
		}
	}
	changed = !maps.Equal(children, w.rendered)
	w.rendered = children
	return changed, nil
}

// renderParents stops as soon as the tree is too large, since each level may be many times the one above.
func (w *walk) renderParents(parents []*hub.Application) ([]*Render, error) {
	counter := w.Session.Progress.Count("Following the tree", len(parents))
	defer counter.Finish()
	var size atomic.Int64
	return parallel.Try(parents, func(a *hub.Application) (*Render, error) {
		defer counter.Add()
		if size.Load() > limit.TreeSize {
			return nil, errTreeTooLarge
		}
		render, err := w.renderParent(a)
		if err != nil {
			return nil, err
		}
		children := lists.Filter(render.Resources, func(r *kube.Resource) bool { return r.IsArgoCDObject() && r.Kind != argocd.KindAppProject })
		if size.Add(int64(len(children))) > limit.TreeSize {
			return nil, errTreeTooLarge
		}
		return render, nil
	})
}

func (w *walk) renderParent(a *hub.Application) (*Render, error) {
	if known := w.renders[a]; known != nil && !known.testsAPIs { // this round may have found more CRDs
		return known, nil
	}
	if w.RosterPlugin(w.ctx, a) != nil {
		return &Render{}, nil // its objects are in the tree already
	}
	return w.Render(w.ctx, a)
}

func (w *walk) addChildren(parent *hub.Application, render *Render, children map[hub.ID]*Member) {
	for _, placed := range kube.Place(render.Resources, parent.Destination.Namespace.Text) {
		id := hub.ID{Kind: placed.Kind, Namespace: cmp.Or(placed.Key.Namespace, w.Fleet.Namespace), Name: placed.Name}
		if !isHubObject(placed) || children[id] != nil {
			continue
		}
		if child := w.child(parent, placed); child != nil {
			child.Parent, children[id] = &parent.Node, child
			if child.Application != nil {
				child.Application.Placeholders = parent.Placeholders
			}
		}
	}
}

// child reads one of a parent's resources, unless the last round has read the same.
func (w *walk) child(parent *hub.Application, placed kube.Placed) *Member {
	id := hub.IDOf(placed.Key)
	id.Namespace = cmp.Or(id.Namespace, w.Fleet.Namespace)
	if known := w.rendered[id]; known != nil && known.Parent.ID == parent.ID && bytes.Equal(known.resource.JSON, placed.JSON) {
		return known
	}
	origin := hub.Origin{Kind: hub.FromRender, Locator: w.locatorOf(placed.Resource, parent.Locate("metadata", "name"))}
	child := w.newMember(placed.Object(), id.Namespace, origin)
	if child == nil {
		return nil
	}
	child.resource, child.Parent = placed.Resource, &parent.Node
	if child.Application != nil {
		child.Application.Placeholders = parent.Placeholders
	}
	if child.ApplicationSet != nil {
		child.ApplicationSet.Failed = w.isRefused(child)
	}
	return child
}

// Child reads a resource that an Application syncs to the hub. It returns nil for one that is no part of the hub's
// model. The Application may be of another revision.
func (r *Revision) Child(parent *hub.Application, placed kube.Placed) *Member {
	if !isHubObject(placed) {
		return nil
	}
	return r.walk.child(parent, placed)
}

// finish gives Roster's objects their parent, and collects what the last round found.
func (w *walk) finish() {
	syncsRoster := func(a *hub.Application) bool {
		return !a.IsPlaceholder && w.OnHub(a) && w.RosterPlugin(w.ctx, a) != nil
	}
	if parent := lists.Find(w.Applications, syncsRoster); parent != nil {
		w.HasRosterApplication = true
		for _, cluster := range w.rosterClusters {
			if cluster.Origin.Kind == hub.FromRoster {
				cluster.Parent = &parent.Node
			}
		}
		for _, set := range w.ApplicationSets {
			if set.Origin.Kind == hub.FromRoster {
				set.Parent = &parent.Node
			}
		}
	}
	for _, m := range w.members {
		w.reportSchemaProblems(m)
		w.checkURLCredentials(m)
	}
	w.reportApplicationSets()
	w.reportDestinations()
	w.reportRegistrations()
	w.checkLabelRules()
}

// reportSchemaProblems does not let an unknown key under roots stop a run. The API server drops such a key, so the
// hub runs with it, and in a kustomization's output no comment could silence it.
func (w *walk) reportSchemaProblems(m *Member) {
	for _, problem := range m.problems {
		if m.Origin.Kind == hub.FromRoot && finding.UnknownKey.Is(problem) {
			w.TreeFindings = append(w.TreeFindings, problem)
		} else {
			w.report(m.Node, finding.List{problem})
		}
	}
}

// report keeps the problems of a rendered object apart, since they must not stop a run: what a source renders
// to is not something that the roster's author wrote.
func (w *walk) report(about *hub.Node, problems finding.List) {
	if about.Origin.Kind == hub.FromRender {
		w.TreeFindings = append(w.TreeFindings, problems...)
	} else {
		w.found = append(w.found, problems...)
	}
}

func isHubObject(placed kube.Placed) bool {
	return placed.IsArgoCDObject() || placed.MayRegisterCluster()
}
