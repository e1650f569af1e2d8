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
	if placed.GroupKind != kube.Secret || !s.Render().MayBeRandom {
		return nil
	}
	own := r.syncPolicyOf(s)
	if own.whyNotApplied(placed) != "" {
		return nil
	}
	second, err := Manifest{placed.Resource, s}.Again(r.ctx)
	r.Fail(err)
	leavesIgnored := !placed.IsHook() && (own.has(argocd.RespectIgnoreDifferences) || own.has(argocd.ApplyOutOfSyncOnly))
	if leavesIgnored && len(loss.RandomKeys(placed.Resource, second)) > 0 {
		second = kube.ResourceOf(r.keepIgnoredOf(ignoredBy(s.application, own.settings, placed.Key), placed.Resource, second), placed.From)
	}
	return loss.RandomKeys(placed.Resource, second)
}

// passwordsLost returns the loss of a Secret whose random values take the place of values that lasted: in the same
// Secret, or in a workload's variable that now reads it. The first source is nil for a new Application.
func (r *run) passwordsLost(from, to *Source, secret kube.Placed) []loss.Loss {
	random := r.overwrittenKeys(to, secret)
	if from == nil || len(random) == 0 {
		return nil
	}
	before := lists.KeyBy(from.placed(nil), func(placed kube.Placed) kube.ResourceKey { return placed.Key })
	wasRandom := func(name, key string) bool {
		old := before[kube.ResourceKey{GroupKind: kube.Secret, Namespace: secret.Key.Namespace, Name: name}]
		return old.Resource != nil && slices.Contains(r.overwrittenKeys(from, old), key)
	}
	lasted := map[string]bool{}
	if old := before[secret.Key]; old.Resource != nil {
		for key, value := range kube.SecretValues(old.Resource) {
			lasted[key] = len(value) > 0 && !wasRandom(secret.Name, key)
		}
	}
	for _, workload := range to.placed(nil) {
		old := before[workload.Key]
		if old.Resource == nil || workload.Key.Namespace != secret.Key.Namespace || workload.IsHook() {
			continue
		}
		had := loss.VariablesOf(old.Resource)
		for name, now := range loss.VariablesOf(workload.Resource) {
			if was, wasSet := had[name]; wasSet && now.Secret == secret.Name && !wasRandom(was.Secret, was.Key) {
				lasted[now.Key] = true
			}
		}
	}
	return loss.OfPasswords(secret.Resource, lists.Filter(random, func(key string) bool { return lasted[key] }))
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
