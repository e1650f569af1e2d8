package diff

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// side is one Application's sources, as one revision has them.
type side struct {
	*tree.Render // nil until it is rendered
	job          *tree.Job
	location
}

// location is where an Application's resources are.
type location struct {
	application string
	cluster     string
	address     hub.Address
	namespace   string
	onHub       bool
}

func (c *comparison) prepare(revision *tree.Revision, a *hub.Application) *side {
	s := &side{location: locate(revision, a)}
	var err error
	s.job, err = revision.Prepare(c.ctx, a)
	if err != nil {
		c.fail(err)
		s.job, s.Render = &tree.Job{}, &tree.Render{}
	}
	return s
}

func locate(revision *tree.Revision, a *hub.Application) location {
	at := location{
		application: a.Name, cluster: revision.Registry.ClusterKey(a), namespace: a.Destination.Namespace.Text, onHub: revision.OnHub(a),
	}
	at.address = hub.Address{Server: at.cluster}
	if cluster := revision.Registry.DeploysTo(a); cluster != nil {
		at.address = cluster.Address()
	}
	return at
}

func (c *comparison) finish(s *side) *side {
	if s.Render != nil {
		return s
	}
	var err error
	s.Render, err = s.job.Render(c.ctx)
	if err != nil {
		c.fail(err)
		s.Render = &tree.Render{}
	}
	return s
}

func (c *comparison) render(revision *tree.Revision, a *hub.Application) *side {
	return c.finish(c.prepare(revision, a))
}

// placed returns the resources with their identities. The other side's CRDs count too, so that a resource
// keeps its identity when its CRD comes or goes.
func (s *side) placed(other *side) []hub.Placed {
	if other == nil {
		return hub.Place(s.Resources, s.namespace)
	}
	return hub.Place(s.Resources, s.namespace, other.Resources...)
}

// change starts the record of a change to one of the side's resources.
func (s *side) change(change Change, placed hub.Placed) *Resource {
	r := &Resource{Application: s.application, Cluster: s.cluster, ResourceKey: placed.Key, Change: change, location: s.location}
	if change == Delete {
		r.before = version{placed.Resource, s}
	} else {
		r.after = version{placed.Resource, s}
	}
	return r
}

func (s *side) isExact() bool { return s.Failure == nil && s.Unknown == nil }

// checkRenders records what keeps an edited Application from being compared. Either side may be nil.
func (c *comparison) checkRenders(t *transition, before, after *side) {
	failedBefore := before != nil && before.Failure != nil
	switch {
	case after != nil && after.Unknown != nil:
		t.touches(*after.Unknown)
	case before != nil && before.Unknown != nil:
		unknown := *before.Unknown
		unknown.InBase = after != nil
		t.touches(unknown)
	case failedBefore:
		// The cluster runs what last rendered, and Roster cannot know what that was.
		t.touches(failedSource(before, after != nil && after.Failure == nil))
	}
	if after == nil || after.Failure == nil || failedBefore {
		return
	}
	if notSilenced := source.Finish(c.head.Repository.FS, []diag.Finding{*after.Failure}); len(notSilenced) > 0 {
		t.failure = &notSilenced[0]
	} else {
		t.touches(failedSource(after, false))
	}
}

func failedSource(s *side, onlyInBase bool) hub.Unknown {
	return hub.Unknown{
		Subject: hub.ASource, Reason: hub.RenderFailed, Detail: s.Cause, InBase: onlyInBase,
		Application: s.application, Clusters: []string{s.cluster},
	}
}

func (t *transition) touches(unknown hub.Unknown) {
	if len(t.unknown) == 0 {
		unknown.Touched = true
		t.unknown = []hub.Unknown{unknown}
	}
}

// version is a resource as one side renders it.
type version struct {
	*hub.Resource
	side *side
}

// again returns the same resource from a second render, or nil if that has none.
func (c *comparison) again(v version) *hub.Resource {
	if v.Resource == nil || v.side.job == nil {
		return v.Resource
	}
	second, err := v.side.job.RenderAgain(c.ctx)
	if err != nil || !second.HasResources() {
		c.fail(err)
		return v.Resource
	}
	// Of two copies, Argo CD applies the last.
	for _, r := range slices.Backward(second.Resources) {
		if r.ResourceKey == v.ResourceKey {
			return r
		}
	}
	return nil
}

// hasRandomName reports a resource of a chart that each sync replaces, although one seed gives it one name.
func (c *comparison) hasRandomName(v version) bool { return v.side.HasChart && c.again(v) == nil }

// renders returns a resource as each seed gives it.
func (c *comparison) renders(v version) object.Renders {
	second := cmp.Or(c.again(v), v.Resource)
	return object.Renders{First: withoutNamespace(v.Object()), Second: withoutNamespace(second.Object())}
}
