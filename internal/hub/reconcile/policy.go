package reconcile

import (
	"cmp"
	"slices"
	"time"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// policy is all that an Application and the hub's settings say about its syncs and its deletion.
type policy struct {
	settings *argocd.Settings
	options  []string

	isAutomated  bool // it syncs without anyone's asking
	prunes       bool
	guardsEmpty  bool // it refuses to prune everything
	forces       bool
	isApproved   bool // nothing waits for a confirmation
	hasFinalizer bool

	unless hub.Reason // the assumption that has to be wrong for this to be the policy, or ""
}

func isRolling(a *hub.Application) bool {
	return a.ApplicationSet != nil && object.Get[string](a.ApplicationSet.Object, "spec", "strategy", "type") == "RollingSync"
}

// policyOf is the one answer to whether an Application prunes.
func (r *run) policyOf(a *hub.Application, settings *argocd.Settings) policy {
	written := a.Spec().SyncPolicy
	p := policy{settings: settings, options: written.SyncOptions, hasFinalizer: a.HasFinalizer}
	if automated := written.Automated; automated != nil {
		isDisabled := automated.Enabled != nil && !*automated.Enabled && argocd.AutomatedEnabled.In(settings.Release)
		p.isAutomated, p.prunes, p.guardsEmpty = !isDisabled, automated.Prune && !isDisabled, !automated.AllowEmpty
	}
	if isRolling(a) { // which turns automation off, and starts the syncs itself
		p.isAutomated, p.prunes, p.guardsEmpty = true, written.Automated != nil && written.Automated.Prune, false
	}
	var operation argocd.Operation
	if a.Object["operation"] != nil {
		_ = object.Into(a.Object["operation"], &operation) // a field of the wrong type reads as absent
	}
	if requested := operation.Sync; requested != nil {
		p.isAutomated, p.options = true, slices.Concat(requested.SyncOptions, p.options)
		p.prunes, p.guardsEmpty = p.prunes || requested.Prune, p.guardsEmpty && !requested.Prune
		p.forces = requested.SyncStrategy.Apply.Force || requested.SyncStrategy.Hook.Force
	}
	if approval := a.Annotation(argocd.DeletionApprovedAnnotation); approval != "" {
		at, err := time.Parse(time.RFC3339, approval)
		p.isApproved = err == nil && !at.Before(r.start.Time)
	}
	return p
}

// otherPolicies returns the policies that an Application has if the hub is not as Roster assumes.
func (r *run) otherPolicies(a *hub.Application, settings *argocd.Settings) (others []policy) {
	if !settings.KnowsRelease {
		oldest := *settings
		oldest.Release = argocd.OldestAssumed
		others = append(others, r.policyOf(a, &oldest))
		others[0].unless = hub.ReleaseUnstated
	}
	if ignored := r.notUpdated(a, settings); len(ignored) > 0 && r.start.live[a.ID] == nil {
		onHub := r.policyOf(a.With(argocd.KeepIgnored(ignored, object.Patch(a.Object, deletesEverything), a.Object)), settings)
		onHub.unless = hub.FieldIgnored
		others = append(others, onHub)
	}
	return others
}

// deletesEverything is the worst that the live Application can have in a field that is never updated.
var deletesEverything = object.Object{
	"metadata": object.Object{"finalizers": []any{argocd.ResourcesFinalizer}},
	"spec":     object.At(object.Object{"automated": object.Object{"prune": true, "enabled": true}, "syncOptions": nil}, "syncPolicy"),
}

// notUpdated returns the fields of an Application that its ApplicationSet or its parent may leave as they are.
func (r *run) notUpdated(a *hub.Application, settings *argocd.Settings) []argocd.IgnoredFields {
	switch {
	case a.ApplicationSet != nil && !settings.Policy(a.ApplicationSet.Policy).Updates():
		return []argocd.IgnoredFields{{JSONPointers: []string{"/spec", "/metadata/finalizers"}}}
	case a.ApplicationSet != nil:
		return ignoredByApplicationSet(a)
	case a.Parent == nil || r.objects[a.Parent.ID] == nil:
		return nil
	}
	parent := r.objects[a.Parent.ID]
	if owner := cmp.Or(parent.start.application, parent.inHead.application); owner != nil {
		return ignoredBy(owner, settings, deletionOf(a.ID, ruling{}, nil).ResourceKey)
	}
	return nil
}

// ignoredBy returns the fields of a resource in which an Application ignores differences.
func ignoredBy(a *hub.Application, settings *argocd.Settings, key hub.ResourceKey) []argocd.IgnoredFields {
	own := lists.Filter(a.Spec().IgnoreDifferences, func(f argocd.IgnoredFields) bool { return f.IsFor(key.Group, key.Kind, key.Namespace, key.Name) })
	return append(own, settings.IgnoredDifferences(key.Group, key.Kind)...)
}

func (p policy) has(option string) bool { return slices.Contains(p.options, option) }

// option returns a resource's value for Prune or Delete. An older release ignores those two in an Application, and
// does not know the value confirm.
func (p policy) option(name string, r *hub.Resource) string {
	var defaults []string
	if argocd.ApplicationWidePruneOptions.In(p.settings.Release) {
		defaults = p.options
	}
	value := argocd.SyncOption(name, r.SyncOptions, defaults)
	if value == "confirm" && (p.isApproved || !argocd.Confirmation.In(p.settings.Release)) {
		return ""
	}
	return value
}

func (p policy) excludes(r hub.Placed, at Location) bool {
	return p.settings.Excludes(r.Group, r.Kind, at.Address.Server)
}
