package reconcile

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// unrendered returns one unknown for each Application that the change touches, and whose resources are not known.
func (t *Trace) unrendered() (all []hub.Unknown) {
	reached := map[hub.ID]*hub.Unknown{}
	for _, e := range t.Resources {
		if e.Loses() && e.GroupKind == kube.Namespace {
			for _, s := range t.end.residentsOf(e.Cluster) {
				if s.Namespace == e.Name {
					reached[s.ID] = s.Render().Unknown
				}
			}
		}
	}
	add := func(u *hub.Unknown) {
		if u != nil {
			all = append(all, *u)
		}
	}
	for _, a := range t.Applications {
		unknown := reached[a.ID]
		for _, result := range slices.Concat(t.end.syncs[a.ID], t.way.syncs[a.ID]) {
			unknown = cmp.Or(unknown, result.unknown(a))
		}
		if a.From != nil && t.Deletes(a.ID) {
			unknown = cmp.Or(unknown, unknownBefore(a.From, false))
		}
		add(unknown)
	}
	if roots := t.end.outside[0]; !roots.from.Render().SameUnknown(roots.to.Render()) {
		add(cmp.Or(roots.to.Render().Unknown, unknownBefore(roots.from, true)))
	}
	return all
}

// unknown says why a sync of an Application could not be compared, or is nil.
func (result *syncResult) unknown(a *Application) *hub.Unknown {
	from, to := result.from, result.to
	hasSameSpec := from != nil && (!a.IsEdited || object.Equal(from.application.Object["spec"], to.application.Object["spec"]))
	if result.isUnchanged && hasSameSpec {
		return nil
	}
	if to.hasSameGap(from) && (hasSameSpec || hasSamePolicy(from.application, to.application)) {
		return nil
	}
	if result.isUnchanged { // an edit elsewhere in the spec still touches a source that cannot be rendered
		return to.Render().Unknown
	}
	// What is unknown on both sides stays untouched by a file that only lies beside a chart, such as its README.
	usesSameFiles := hasSameSpec && from.job != nil && to.job != nil && from.job.UsedKey == to.job.UsedKey && from.Address == to.Address
	switch {
	case usesSameFiles && !from.isExact() && !to.isExact():
		return nil
	case to.Render().Unknown != nil:
		return to.Render().Unknown
	case from != nil && !from.isExact():
		return unknownBefore(from, from.Render().Unknown != nil || to.Render().Failure == nil)
	case to == a.To && to.Render().Failure != nil && a.Failure == nil && !a.Stays: // a comment silences the failure
		return failed(to)
	}
	return nil
}

// hasSamePolicy reports whether two versions of an Application differ only in their sources.
func hasSamePolicy(before, after *hub.Application) bool {
	withoutSources := func(a *hub.Application) object.Object {
		return object.Patch(object.Get[object.Object](a.Object, "spec"), object.Object{"source": nil, "sources": nil})
	}
	return object.Equal(withoutSources(before), withoutSources(after))
}

// unknownBefore is nil if the resources at the start are known. After a failure, the cluster runs what last rendered.
func unknownBefore(s *Source, isOnlyInBase bool) *hub.Unknown {
	if s.isExact() {
		return nil
	}
	unknown := *cmp.Or(s.Render().Unknown, failed(s))
	unknown.InBase = isOnlyInBase
	return &unknown
}

func failed(s *Source) *hub.Unknown {
	return &hub.Unknown{
		Subject: hub.ASource, Reason: hub.RenderFailed, Detail: s.Render().Cause,
		Application: s.ID.Name, Clusters: []string{s.Cluster},
	}
}

func (t *Trace) overLimit() (all []hub.Unknown) {
	if t.end.keepsChanging || t.way.keepsChanging {
		return []hub.Unknown{{Subject: hub.EveryChange, Reason: hub.TooManyVersions}}
	}
	for _, h := range slices.Compact(t.way.overLimit) {
		unknown := hub.Unknown{Subject: hub.Survival, Reason: hub.TooManyVersions, Application: h.Name}
		if h.Kind == argocd.KindApplicationSet {
			unknown.Application, unknown.ApplicationSet = "", h.Name
		}
		all = append(all, unknown)
	}
	return all
}
