package reconcile

import (
	"slices"
	"time"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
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
	return a.ApplicationSet != nil && a.ApplicationSet.Spec.IsRolling()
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
		onHub := r.policyOf(a.With(r.keepFields(ignored, object.Patch(a.Object, deletesEverything), a.Object)), settings)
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

func (p policy) has(option string) bool { return slices.Contains(p.options, option) }

// option returns a resource's value for Prune or Delete. An older release ignores those two in an Application, and
// does not know the value confirm.
func (p policy) option(name string, r *kube.Resource) string {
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

func (p policy) excludes(r kube.Placed, at Location) bool {
	return p.settings.Excludes(r.Group, r.Kind, at.Address.Server)
}
