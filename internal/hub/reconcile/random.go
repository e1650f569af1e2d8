package reconcile

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/loss"
)

// RandomSecret is a Secret that gets other values at each sync.
type RandomSecret struct {
	Application string
	kube.ResourceKey
	Keys []string
}

// RandomSecrets returns those that were random before too, in the Applications that the change syncs.
func (t *Trace) RandomSecrets() []RandomSecret {
	p := t.end
	return slices.Concat(parallel.Map(t.Applications, func(a *Application) (all []RandomSecret) {
		if !a.Syncs || a.From == nil || !a.To.Render().MayBeRandom || !slices.ContainsFunc(p.syncs[a.ID][0].events, startsSync) {
			return nil
		}
		wasRandom := map[kube.ResourceKey]bool{}
		for _, placed := range a.From.placed(nil) {
			wasRandom[placed.Key] = len(p.overwrittenKeys(a.From, placed)) > 0
		}
		for _, placed := range a.To.placed(nil) {
			if keys := p.overwrittenKeys(a.To, placed); len(keys) > 0 && wasRandom[placed.Key] {
				all = append(all, RandomSecret{a.Name, placed.Key, keys})
			}
		}
		return all
	})...)
}

// overwrittenKeys returns the keys of a Secret to which each sync writes a new random value.
func (r *run) overwrittenKeys(s *Source, placed kube.Placed) []string {
	own := pruning{policy: r.policyOf(s.application, r.head.Settings), to: s}
	if placed.GroupKind != kube.Secret || !s.Render().MayBeRandom || own.whyNotApplied(placed) != "" {
		return nil
	}
	renders := r.renders(Manifest{placed.Resource, s})
	leavesIgnored := !placed.IsHook() && (own.has(argocd.RespectIgnoreDifferences) || own.has(argocd.ApplyOutOfSyncOnly))
	if leavesIgnored && len(renders.RandomKeys()) > 0 {
		applied := r.keepIgnoredOf(ignoredBy(s.application, own.settings, placed.Key), renders.First, renders.Second)
		renders.Second = kube.ResourceOf(applied, placed.From)
	}
	return renders.RandomKeys()
}

// randomProblems is for a whole revision. A hook or a Job is often named at random on purpose.
func (r *run) randomProblems(s *Source, placed kube.Placed) []kube.Problem {
	const noLookup = "lookup cannot keep it under Argo CD: "
	hasOwnRule := s.Render().IsRosterChart // unstable-chart
	if !s.Render().MayBeRandom || placed.HasGeneratedName || hasOwnRule {
		return nil
	}
	if keys := r.overwrittenKeys(s, placed); len(keys) > 0 {
		return []kube.Problem{{
			Rule: finding.RandomValue, Field: loss.FieldOfKey(placed.Resource, keys[0]),
			Detail: "the value of " + lists.FirstFew(keys) + " is random, so each sync replaces it",
			Hint:   noLookup + "use an existing Secret, or ignore the difference and set RespectIgnoreDifferences=true",
		}}
	}
	if placed.Role == argocd.Ordinary && placed.GroupKind != kube.Job && r.hasRandomName(Manifest{placed.Resource, s}) {
		return []kube.Problem{{
			Rule: finding.RandomValue, Field: "metadata.name", Hint: noLookup + "give it a fixed name",
			Detail: "its name is random, so any commit makes Argo CD create another, and this one is pruned or left behind",
		}}
	}
	return nil
}
