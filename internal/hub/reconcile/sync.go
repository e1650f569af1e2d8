package reconcile

import (
	"cmp"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

type syncKey struct {
	from, to *Source
	settings *argocd.Settings
}

// syncResult is what the application controller does in one sync.
type syncResult struct {
	from, to *Source // from is nil for a new Application
	// isUnchanged is set if both have the same input, so that neither had to be rendered.
	isUnchanged bool
	events      []Event
	children    []*tree.Member
	after       func() *Source // nil if it is unchanged
}

// syncAll syncs each version of each Application.
func (p *pass) syncAll() (events []*Event) {
	counter := p.head.Session.Progress.Count("Comparing Applications", len(p.order))
	defer counter.Finish()
	order := p.order
	results := parallel.Map(order, func(h *history) []*syncResult {
		defer counter.Add()
		return p.syncsOf(h)
	})
	for i, h := range order {
		events = append(events, lists.FlatMap(results[i], func(result *syncResult) []*Event { return p.take(h, result) })...)
	}
	return events
}

// targetsOf returns each source that an Application can sync in this pass.
func (p *pass) targetsOf(h *history) (targets []*Source) {
	for _, v := range p.of(h) {
		if v.application == nil {
			continue
		}
		// Someone syncs a manual Application sooner or later, and by then the whole merge has arrived. One that names a
		// roster that has moved cannot sync until it is updated.
		isLast := p.isEnd() || v == p.end.last(h)
		if !isLast && (!p.policyOf(v.application, p.settings[0]).isAutomated || p.head.HasMovedRosterOf(p.ctx, v.application, p.start.revision)) {
			continue
		}
		for _, clusters := range p.registries {
			if to := p.target(v.application, clusters); to != nil && !slices.Contains(targets, to) {
				targets = append(targets, to)
			}
		}
	}
	return targets
}

// passingSources returns what an Application has on its cluster after each target that changes its resources.
func (p *pass) passingSources(h *history, targets []*Source) (passing []*Source) {
	held := p.held(h)
	for _, to := range targets {
		if !to.hasSameInput(held) && !to.isRoster && to.Render().HasResources() {
			passing = append(passing, p.sync(held, to, p.head.Settings).after())
		}
	}
	return passing
}

// sourceAfter is the target of a sync, together with what that leaves in place.
func (result *syncResult) sourceAfter() *Source {
	var kept []kube.Placed
	for _, e := range result.events {
		if e.Action == Keep && e.Cluster == result.to.Address {
			kept = append(kept, kube.Placed{Key: e.ResourceKey, Resource: e.Before.Resource})
		}
	}
	after := *result.to
	after.leftovers = func() []kube.Placed { return kept }
	return &after
}

// syncsOf syncs each target over the resources at the start, and over those that an earlier version can leave.
func (p *pass) syncsOf(h *history) (results []*syncResult) {
	if p.isUntouched(h) {
		return nil
	}
	targets := p.targetsOf(h)
	var passing []*Source
	if !p.isEnd() && len(targets) > 1 {
		passing = p.passingSources(h, targets)
	}
	for _, to := range targets {
		for _, settings := range p.settings {
			results = append(results, p.sync(p.held(h), to, settings))
			for _, from := range passing {
				last := p.end.last(h).application // which may be the first too
				isEarlier := from.application != last && (to.application == last || to.application != h.first.application)
				if isEarlier && from.application != to.application && from.Address == to.Address {
					results = append(results, p.sync(from, to, settings))
				}
			}
		}
	}
	return results
}

// isUntouched reports an Application whose only sync on the way is the one at the end, which changes nothing.
func (p *pass) isUntouched(h *history) bool {
	hasOneForm := len(p.of(h)) == 1 && p.of(h)[0] == h.first && len(p.settings) == 1 && len(p.passing) == 0
	if p.isEnd() || !hasOneForm || p.end.last(h) != h.first {
		return false
	}
	return slices.ContainsFunc(p.end.syncs[h.ID], func(s *syncResult) bool { return s.isUnchanged })
}

// take records what a sync writes, and returns its events.
func (p *pass) take(h *history, result *syncResult) []*Event {
	events := copyOf(result.events)
	if result.from == p.held(h) {
		p.syncs[h.ID] = append(p.syncs[h.ID], result)
		p.targetsAt[result.to.Address] = append(p.targetsAt[result.to.Address], result.to)
	}
	for _, e := range events {
		if !p.isEnd() {
			e.Doubt = cmp.Or(e.Doubt, SyncsBeforeUpdate)
			p.compareWithStart(h, e)
		}
		if old := p.registrations[hub.IDOf(e.ResourceKey)]; old != nil && e.onHub && e.Action == Update && !e.After.isRegistration() {
			p.replaceSecret(old)
		}
	}
	// A sync that changes nothing cannot give a child a version on the way that it does not have at the end.
	if result.isUnchanged && !p.isEnd() {
		return events
	}
	for _, child := range result.children {
		switch {
		case child.Cluster != nil:
			p.writeCluster(child.Cluster)
		case child.Project == nil:
			p.write(version{child.Application, child.ApplicationSet})
		}
	}
	return events
}

// compareWithStart makes an event about a passing source one about what the Application has at the start.
func (p *pass) compareWithStart(h *history, e *Event) {
	held := p.held(h)
	if e.Before.Source == held || !e.Loses() {
		return
	}
	if held != nil && held.Address == e.Cluster {
		tracked := held.tracked(p.start.Settings, nil)
		if i := slices.IndexFunc(tracked, func(r kube.Placed) bool { return r.Key == e.ResourceKey }); i >= 0 {
			e.Before, e.IsInternal = Manifest{tracked[i].Resource, held}, false
			return
		}
	}
	e.IsInternal = e.GroupKind != kube.Namespace || !p.hasNamespace(e.Cluster, e.Name)
}

func (r *run) sync(from, to *Source, settings *argocd.Settings) *syncResult {
	return r.syncs.Get(syncKey{from, to, settings}, func() *syncResult {
		result := &syncResult{from: from, to: to, isUnchanged: r.isUnchanged(from, to, settings)}
		if to.OnHub && to.job != nil {
			result.children = r.childrenOf(to, settings)
		}
		if !result.isUnchanged {
			result.events, result.after = r.syncEvents(from, to, settings), sync.OnceValue(result.sourceAfter)
		}
		return result
	})
}

func (r *run) isUnchanged(from, to *Source, settings *argocd.Settings) bool {
	if !to.hasSameInput(from) || !settings.ExcludesLike(r.start.Settings) || from.leftovers != nil && len(from.leftovers()) > 0 {
		return false
	}
	if to.job.HasChart && r.changesAPIs(to.Address) {
		return false
	}
	before, after := from.application, to.application
	if before == after {
		return true
	}
	if to.job.HasChart && !ignoresAlike(before, after) && to.Render().MayBeRandom {
		return false
	}
	keepsNamespace := from.ownNamespace(r.start.Settings) == nil || after.Spec().SyncPolicy.ManagedNamespace != nil
	return keepsNamespace && object.Equal(before.Object["operation"], after.Object["operation"])
}

// childrenOf returns the Applications, ApplicationSets and registrations that a sync writes to the hub.
func (r *run) childrenOf(to *Source, settings *argocd.Settings) (children []*tree.Member) {
	respectsIgnored := r.policyOf(to.application, settings).has(argocd.RespectIgnoreDifferences)
	for _, placed := range to.placed(nil) {
		child := r.head.Child(to.application, placed)
		if child == nil {
			continue
		}
		h := r.objects[child.ID]
		if placed.Role == argocd.Skipped && h != nil && h.start.exists() {
			continue
		}
		if respectsIgnored && child.Application != nil && h != nil && h.start.exists() {
			ignored := ignoredBy(to.application, settings, placed.Key)
			child = &tree.Member{Node: child.Node, Application: r.keepIgnored(ignored, h.start.application, child.Application)}
		}
		children = append(children, child)
	}
	return children
}

func (r *run) syncEvents(from, to *Source, settings *argocd.Settings) []Event {
	own := r.policyOf(to.application, settings)
	if from == nil {
		return r.apply(nil, to, own)
	}
	staysOnCluster := from.Address == to.Address
	if !from.Render().HasResources() && from.leftovers == nil || !to.Render().HasResources() {
		if staysOnCluster && from.Namespace != to.Namespace && own.prunes && !to.isRoster {
			return []Event{Event{Application: from.ID}.with(ruling{action: Finalize, doubt: MovesToOtherNamespace})}
		}
		return nil
	}
	if staysOnCluster {
		events := r.apply(from, to, own)
		if from.Render().LacksResources && from.Namespace != to.Namespace && own.prunes {
			events = append(events, Event{Application: from.ID}.with(ruling{action: Finalize, doubt: MovesToOtherNamespace}))
		}
		return events
	}
	var events []Event
	isCertainMove := from.registered != nil && to.registered != nil && !r.mayBeSameServer(from.registered, to.registered)
	if isCertainMove || hasKnownServer(from) && hasKnownServer(to) {
		// Argo CD looks only at the new destination, and leaves the old copy running.
		for _, placed := range from.tracked(r.start.Settings, to.Render().Resources) {
			events = append(events, from.event(placed).with(keep(LeftOnOldCluster)))
		}
		events = append(events, r.apply(nil, to, own)...)
	}
	if isCertainMove {
		return events
	}
	hasRows := len(events) > 0
	for _, e := range r.apply(from, to, own) {
		if e.Loses() {
			e.Doubt = cmp.Or(e.Doubt, ServerMayBeTheSame)
		}
		if e.Loses() || !hasRows {
			events = append(events, e)
		}
	}
	return events
}

func hasKnownServer(s *Source) bool { return s.registered != nil && s.registered.Server.IsKnown() }

// mayBeSameServer reports whether two addresses may lead to one API server. Two clusters that are both still
// registered are taken to differ.
func (r *run) mayBeSameServer(from, to *hub.Cluster) bool {
	isReplaced := r.head.Registry.Get(from.Key) == nil && (!from.Server.IsKnown() || !to.Server.IsKnown())
	return from.Key == to.Key || isReplaced || r.start.revision.IsHub(from) && r.head.IsHub(to)
}

// isRegistration reports whether the manifest registers a cluster.
func (m Manifest) isRegistration() bool {
	return m.Emitted || hub.ClusterFromObject(m.Object(), "", hub.Origin{}) != nil
}
