package plan

import (
	"cmp"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// addValues fills in the values that a plan shows, without secrets. It is the last step of a comparison: by then the
// Secrets of both revisions are rendered, and nothing is left that a hidden value could decide.
func (c *comparison) addValues(p *Plan) {
	if p.Empty() || c.isTrial {
		return
	}
	c.Fail(c.head.RenderSecrets(c.ctx, c.onChangedClusters(p)))
	secrets := tree.Secrets(append(revisionsOf(c.Changes), c.base, c.head)...)
	ofResources := &differ{secrets: secrets, decode: (*kube.Resource).WithoutNamespace}
	ofManifests := &differ{secrets: secrets, decode: (*kube.Resource).Object}
	var labels parallel.Memo[string, map[string]string]
	parallel.Each(p.Resources, func(r *Resource) {
		r.Difference = ofResources.between(c.rendersOf(r.event.Before), c.rendersOf(r.event.After))
		r.ClusterLabels = labels.Get(r.Cluster, func() map[string]string { return c.maskedLabels(r.Cluster, secrets) })
	})
	parallel.Each(p.Objects, func(o *Object) { o.Difference = ofManifests.between(o.before, o.after) })
	parallel.Each(p.Applications, func(a *Application) {
		before, after := secrets.Objects(a.before, a.after)
		a.Fields = changedFields("", before, after)
	})
	for _, cluster := range p.Clusters {
		for i, d := range cluster.Details {
			cluster.Details[i] = maskedDetail(d, secrets)
		}
	}
	for i, b := range p.Broken {
		p.Broken[i].Finding = secrets.Finding(b.Finding)
	}
}

// messageMask returns a function that hides the secrets of some revisions in a message.
func messageMask(revisions ...*tree.Revision) func(string) string {
	secrets := sync.OnceValue(func() *mask.Secrets { return tree.Secrets(revisions...) })
	var masked parallel.Memo[string, string] // a whole fleet often has one cause
	return func(message string) string {
		return masked.Get(message, func() string { return secrets().Message(message) })
	}
}

func (p *Plan) maskUnknowns() {
	hide := messageMask(p.revisions()...)
	for i, u := range p.Unknown {
		p.Unknown[i].Detail = hide(u.Detail)
	}
	for i, file := range p.Files {
		if file.Why == InBlindSpot {
			p.Files[i].Subject = hide(file.Subject)
		}
	}
}

// onChangedClusters returns the head's Applications on the clusters for which a plan shows values. Those that did
// not change have not been rendered, and the values of their Secrets may be among those shown.
func (c *comparison) onChangedClusters(p *Plan) []*hub.Application {
	edited := lists.Filter(p.Applications, func(a *Application) bool { return a.after != nil })
	changed := lists.SetOf(slices.Concat(
		lists.Map(p.Resources, func(r *Resource) string { return r.Cluster }),
		lists.Map(edited, func(a *Application) string { return a.Cluster }),
		lists.Map(p.Broken, func(b Breakage) string { return b.Cluster }),
	))
	return lists.Filter(c.head.Applications, func(a *hub.Application) bool {
		return !a.IsPlaceholder && !a.Invalid && changed[c.head.Registry.ClusterKey(a)]
	})
}

// maskedDetail masks the values of a change to a cluster, such as an annotation that holds a token.
func maskedDetail(d Detail, secrets *mask.Secrets) Detail {
	version := func(value *string) object.Object {
		if value == nil {
			return nil
		}
		return object.Object{d.Key: *value}
	}
	before, after := secrets.Objects(version(d.From), version(d.To))
	for _, from := range object.Texts(before) {
		d.From = &from
	}
	for _, to := range object.Texts(after) {
		d.To = &to
	}
	return d
}

// maskedLabels returns those that a cluster has in the head, or else in the base.
func (c *comparison) maskedLabels(name string, secrets *mask.Secrets) map[string]string {
	cluster := cmp.Or(c.head.Registry.Get(name), c.base.Registry.Get(name), hub.Local)
	_, labels := secrets.Objects(nil, object.FromTexts(cluster.Labels.UsersOwn().Texts()))
	return object.Texts(labels)
}
