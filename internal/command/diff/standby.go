package diff

import (
	"context"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
)

// withOtherInstallations compares a change for the other hubs too, where each platform cluster runs Argo CD. They follow
// the same branch, so a check for one hub must not pass what destroys something through another.
// With --live, only the hub that is read is compared.
func (r Request) withOtherInstallations(ctx context.Context, result Result) (Result, error) {
	head := result.Head
	if r.ReadHub != nil || result.base == nil || head.Fleet == nil || !head.HasSeveralInstallations() {
		return result, nil
	}
	named := head.Fleet.Cluster(r.Options.Hub)
	addsStandby := named != nil && !named.Active && lacksHub(result.base)
	for _, hub := range argocd.Hubs(head.Fleet) {
		if hub == named {
			continue
		}
		r.Options.Hub = hub.Name
		other, err := r.compare(ctx)
		switch {
		case err != nil:
			return result, err
		case !other.Head.Valid(): // the sidecar of that hub fails, and so prunes nothing
		case other.Plan == nil: // the change adds an error to that hub's tree
			return other, nil
		case lacksHub(other.base) && !hub.Active: // a new standby has nothing to lose, and syncs no other cluster
		case addsStandby && hub.Active:
			other.Plan.Notes = append(other.Plan.Notes, plan.Note{Kind: plan.NewStandby, Subject: named.Name, To: hub.Name})
			result.Plan = other.Plan
		case !other.Plan.BaseInvalid || hub.Active:
			other.Plan.Notes = append(other.Plan.Notes, plan.Note{Kind: plan.OnOtherHub, Subject: hub.Name})
			result.Others = append(result.Others, other.Plan)
		}
	}
	return result, nil
}

// lacksHub reports a revision that was read for a hub which its roster does not have.
func lacksHub(r *tree.Revision) bool {
	return r != nil && r.Fleet != nil && r.Fleet.Hub != "" && !argocd.CanBeHub(r.Fleet, r.Fleet.Cluster(r.Fleet.Hub))
}
