package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/plan"
)

// list is a titled part of a plan's report, in which like entries on many clusters are written once. The
// heading of each group is a subject, a line break, and an explanation.
type list struct {
	title  string
	sign   string
	colour string
	count  int
	groups []*group
}

func newList[T any](title, sign, colour string, all []T, describe func(T) (cluster, heading, item string)) []list {
	if len(all) == 0 {
		return nil
	}
	return []list{{title, sign, colour, len(all), grouped(all, describe)}}
}

func resourceList(p *plan.Plan, title, sign, colour string, belongs func(*plan.Resource) bool) []list {
	all := lists.Filter(p.Resources, belongs)
	return newList(title, sign, colour, all, func(r *plan.Resource) (cluster, heading, item string) {
		item = r.Describe() + ifAcknowledged(r.Allowed && r.Protected)
		return r.Cluster, printable(r.Application+" on "+r.Cluster) + "\n" + printable(reasonSentence(r.Outcome)), printable(item)
	})
}

// urgentLists are what a reader must see: the protected resources that go, what breaks, and what was not checked.
func urgentLists(p *plan.Plan) []list {
	return slices.Concat(
		resourceList(p, "Resources destroyed", "-", red, func(r *plan.Resource) bool { return r.Protected && r.Fate == reconcile.Destroyed }),
		resourceList(p, "Resources at risk", "!", yellow, func(r *plan.Resource) bool { return r.Protected && r.Fate == reconcile.AtRisk }),
		newList("Broken", "!", red, p.Broken, func(b plan.Breakage) (cluster, heading, item string) {
			item = b.Finding.Sentence() + " [" + b.Finding.Rule + "]" // the name is what # roster:ignore takes
			item += ifAcknowledged(b.Allowed)
			return b.Cluster, printable(b.Finding.Position.String()) + "\n" + printable(b.Finding.Hint), printable(item)
		}),
		newList("Not checked", "?", yellow, p.Unchecked(), func(u hub.Unknown) (cluster, heading, item string) {
			item = unknownSubject(u)
			if u.Application != "" && len(u.Clusters) == 1 {
				cluster = u.Clusters[0]
			} else if len(u.Clusters) > 0 {
				item += ", for " + lists.Few(u.Clusters, 3, printable)
			}
			item = uncheckedItem(u, item) + ifAcknowledged(u.Allowed)
			return cluster, printable(u.Why()) + "\n" + printable(u.Hint()), printable(item)
		}),
	)
}

// otherLists are the deletions that do not fail the check, and the changes that have no effect.
func otherLists(p *plan.Plan) []list {
	return slices.Concat(
		resourceList(p, "Resources deleted, not protected", "-", bold, func(r *plan.Resource) bool { return r.Harms() && !r.Protected }),
		resourceList(p, "Resources left in place", "=", bold, func(r *plan.Resource) bool { return r.Fate == reconcile.Kept }),
		resourceList(p, "Changes that Argo CD does not apply", "=", bold, func(r *plan.Resource) bool { return r.Fate == "" && r.Reason != "" }),
	)
}

// stepLine writes one step of a rollout, with at most so many names.
func stepLine(step plan.RolloutStep, maxNames int, write func(string) string) string {
	line := fmt.Sprintf("%d. %s", step.Number, lists.Few(step.Applications, maxNames, write))
	switch step.MaxUpdate {
	case "":
		return line
	case "0", "0%":
		return line + " (waits for a manual sync)"
	}
	return line + " (" + write(step.MaxUpdate) + " at a time)"
}

func untouchedUnknowns(p *plan.Plan) []hub.Unknown {
	return slices.DeleteFunc(slices.Clone(p.Unknown), func(u hub.Unknown) bool { return u.Touched })
}

func unknownSubject(u hub.Unknown) string {
	if owner := cmp.Or(u.Application, u.ApplicationSet); owner != "" {
		return u.What() + " of " + owner
	}
	return u.What()
}
