package preflight

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// Rollout is the order in which an ApplicationSet's RollingSync strategy syncs its Applications.
type Rollout struct {
	ApplicationSet *hub.ApplicationSet
	Steps          []Step

	inNoStep  []*hub.Application
	isPartial bool // some Applications, or their labels, are not known
}

// Step is one step of a rollout, with the Applications for which it is the first that matches.
type Step struct {
	argocd.RolloutStep
	Applications []*hub.Application
}

// Rollouts returns the rollout of each ApplicationSet that has one.
func (c *Checker) Rollouts() []*Rollout {
	if strings.EqualFold(c.Settings.Get(argocd.ProgressiveSyncsKey), "false") {
		return nil
	}
	var all []*Rollout
	bySet := map[*hub.ApplicationSet]*Rollout{}
	for _, set := range c.ApplicationSets {
		steps := lists.Map(set.Spec.Strategy.RollingSync.Steps, func(step argocd.RolloutStep) Step { return Step{RolloutStep: step} })
		if set.Spec.IsRolling() && len(steps) > 0 {
			bySet[set] = &Rollout{ApplicationSet: set, Steps: steps, isPartial: set.Failed}
			all = append(all, bySet[set])
		}
	}
	for _, a := range c.Applications {
		if rollout := bySet[a.ApplicationSet]; rollout != nil {
			rollout.place(a)
		}
	}
	return all
}

func (r *Rollout) place(a *hub.Application) {
	own := a.Labels()
	if a.IsPlaceholder || a.UnknownPatch != nil || !a.Placeholders.Value(fmt.Sprint(own)).IsKnown() {
		r.isPartial = true
		return
	}
	if i := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Selects(own) }); i >= 0 {
		r.Steps[i].Applications = append(r.Steps[i].Applications, a)
	} else {
		r.inNoStep = append(r.inNoStep, a)
	}
}

func (c *Checker) checkRollouts(p *problems) {
	stepsPath := []string{"spec", "strategy", "rollingSync", "steps"}
	for _, rollout := range c.Rollouts() {
		set := rollout.ApplicationSet
		for _, a := range rollout.inNoStep {
			p.add(a, finding.NoRolloutStep, [2]string{a.Name}, set.Locate(stepsPath...),
				"Application %s is in no step of the rollout, so it is never synced", a.Name).
				Hint("the steps match the Application's own labels, which are %s", cmp.Or(labels.Set(a.Labels()).String(), "none"))
		}
		placed := lists.FlatMap(rollout.Steps, func(step Step) []*hub.Application { return step.Applications })
		for i, step := range rollout.Steps {
			selects := func(a *hub.Application) bool { return step.Selects(a.Labels()) }
			if rollout.isPartial || len(placed)+len(rollout.inNoStep) == 0 || slices.ContainsFunc(placed, selects) {
				continue
			}
			key := [2]string{set.Name, fmt.Sprint(step.MatchExpressions)}
			p.add(nil, finding.EmptyRolloutStep, key, set.Locate(append(slices.Clone(stepsPath), strconv.Itoa(i))...),
				"step %d of the rollout of %s matches no Application", i+1, set.Name).
				Hint("the next step then starts at once; a step matches the labels in the template, and not those of the cluster")
		}
	}
}
