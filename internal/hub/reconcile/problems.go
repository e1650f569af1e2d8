package reconcile

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/admit"
)

// Problem is a resource that its cluster refuses, or that does not work there.
type Problem struct {
	Application *hub.Application // nil for an object under roots
	Finding     diag.Finding
}

// problem puts a problem of one of a source's resources into words.
func (r *run) problem(s *Source, placed kube.Placed, p kube.Problem) Problem {
	subject, a := placed.Key.Describe()+" under roots", s.application
	if s.ID.Kind == outsideKind {
		a = nil
	} else {
		subject = placed.Key.Describe() + " in Application " + a.Name
	}
	var found finding.List
	at := r.Locate(Edit{Manifest{placed.Resource, s}, p.Field})
	switch p.Rule {
	case finding.ImmutableField:
		found.Add(p.Rule, at, "the API server refuses to change %s of %s", p.Field, subject).Hint("%s", p.Hint)
	case finding.InvalidResource, finding.APINotServed:
		found.Add(p.Rule, at, "the API server refuses %s: %s", subject, p.Detail).Hint("%s", p.Hint)
	default:
		found.Add(p.Rule, at, "%s: %s", subject, p.Detail).Hint("%s", p.Hint)
	}
	return Problem{a, found[0]}
}

// Locate returns the line of a field, or else the nearest place that is known.
func (r *run) Locate(e Edit) diag.Position {
	return r.positions.Get(e, func() diag.Position {
		fallback := r.head.Fleet.Source.Locate("roots")
		if a := e.Source.application; e.Source.ID.Kind != outsideKind {
			fallback = a.Locate(a.Spec().SourcePath(0)...)
		}
		return r.head.LocateField(e.Resource, e.Field, fallback)
	})
}

// Locate returns the line of an edit.
func (t *Trace) Locate(e Edit) diag.Position { return t.end.Locate(e) }

// Problems returns what the change makes a cluster refuse, and what it leaves without something that it needs.
func (t *Trace) Problems() ([]Problem, error) {
	p := t.end
	writes := lists.Filter(p.events, func(e *Event) bool { return e.isApplied() && e.Application.Kind == argocd.KindApplication })
	written := lists.SetOf(lists.Map(writes, (*Event).row))
	editedKinds := map[hub.Address][]kube.GroupKind{}
	for _, e := range p.events {
		if e.isApplied() && e.GroupKind == kube.CustomResourceDefinition {
			editedKinds[e.Cluster] = append(editedKinds[e.Cluster], e.After.Defines)
		}
	}
	ofOthers := func(a *Application) []Problem { return p.problemsOfUnchanged(a, written, editedKinds) }
	all := slices.Concat(parallel.Map(writes, p.problemsOfWrite), parallel.Map(t.Applications, ofOthers), t.unmetNeeds())
	return slices.Concat(all...), p.Err()
}

// isApplied reports an event in which a sync writes a manifest.
func (e *Event) isApplied() bool { return e.After.Resource != nil && (e.Loses() || e.Reason == "") }

func (r *run) problemsOfWrite(e *Event) []Problem {
	updated := cmp.Or(e.applied, e.After.Resource)
	isRecreated := e.Action == Delete || e.After.IsHook()
	refusals := lists.Filter(r.newRefusals(e.Before, e.After.Source, updated, !isRecreated), func(p kube.Problem) bool { return !p.IsUncertain })
	if e.Before.Resource == nil && len(refusals) > 0 {
		refusals = r.withoutOldProblems(refusals, e.After)
	}
	return r.problemsOf(e.After.Source, kube.Placed{Key: e.ResourceKey, Resource: e.After.Resource}, refusals)
}

// withoutOldProblems drops the problems that a new object brings along from another cluster: its Application had them
// there, or one of the same ApplicationSet did. The change does not introduce those.
func (r *run) withoutOldProblems(problems []kube.Problem, created Manifest) []kube.Problem {
	earlier := r.objects[created.Source.ID]
	if set := created.Source.application.ApplicationSet; set != nil && !earlier.start.exists() {
		hasSameSource := func(h *history) bool {
			a := h.start.application
			return a != nil && a.ApplicationSetName() == set.Name && slices.Equal(sourcePaths(a), sourcePaths(created.Source.application))
		}
		earlier = cmp.Or(lists.Find(r.order, hasSameSource), earlier)
	}
	from := r.held(earlier)
	if from == nil || from.Address == created.Source.Address {
		return problems
	}
	for _, placed := range from.placed(nil) {
		if placed.GroupKind == created.GroupKind {
			problems = withoutKnown(problems, r.refusals(Manifest{}, from, placed.Resource, false))
		}
	}
	return problems
}

func sourcePaths(a *hub.Application) []string {
	return lists.Map(a.Spec().AllSources(), func(from argocd.Source) string { return from.Path + " " + from.Chart })
}

// problemsOf keeps the first few, since one mistake often breaks many rules.
func (r *run) problemsOf(s *Source, placed kube.Placed, all []kube.Problem) []Problem {
	const most = 5
	return lists.Map(all[:min(len(all), most)], func(p kube.Problem) Problem { return r.problem(s, placed, p) })
}

// problemsOfUnchanged checks the resources that stay as they are, where the rules for them change: the cluster's
// version, their CRD, or the way in which they are applied.
func (r *run) problemsOfUnchanged(a *Application, written map[lossKey]bool, editedKinds map[hub.Address][]kube.GroupKind) (all []Problem) {
	from, to := a.From, a.To
	if from == nil || to == nil || from.Address != to.Address || to.isRoster {
		return nil
	}
	methodOf := func(s *Source) admit.Method { return admit.MethodOf(nil, s.syncOptions()) }
	concernsAll := methodOf(from) != methodOf(to) || r.start.revision.KubeVersionOf(from.registered) != r.head.KubeVersionOf(to.registered)
	if !concernsAll && len(editedKinds[to.Address]) == 0 {
		return nil
	}
	own := r.syncPolicyOf(to)
	for _, placed := range to.placed(nil) {
		isConcerned := concernsAll || slices.Contains(editedKinds[to.Address], placed.GroupKind)
		isWritten := written[lossKey{Place: Place{to.Address, placed.Key}, application: a.ID}]
		if isConcerned && !isWritten && own.whyNotApplied(placed) == "" {
			all = append(all, r.problemsOf(to, placed, r.newRefusals(Manifest{placed.Resource, from}, to, placed.Resource, true))...)
		}
	}
	return all
}
