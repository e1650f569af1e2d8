package explain

import (
	"context"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/mismatch"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Skipped is an ApplicationSet that puts nothing on the cluster, or a plain Application that deploys elsewhere.
type Skipped struct {
	*hub.Node
	Reason  Reason
	Unmet   []Unmet      // for NotSelected
	Names   []string     // of clusters for DeploysElsewhere, and of Applications for OtherApplications and Refused
	Unknown *hub.Unknown // for NotKnown
}

// Reason says why the cluster is skipped. Its values are promised to scripts.
type Reason string

// The reasons for which a cluster is skipped.
const (
	NotSelected       Reason = "not-selected"
	NotRegistered     Reason = "not-registered" // the local cluster has no Secret, so no selector matches it
	Fails             Reason = "applicationset-fails"
	Refused           Reason = "invalid-application"
	NotKnown          Reason = "unknown"
	OtherApplications Reason = "other-applications" // it reaches the cluster, but not with the Application asked about
	DeploysElsewhere  Reason = "deploys-elsewhere"
	NoRows            Reason = "no-rows"
)

// Unmet is a requirement that the cluster fails.
type Unmet struct {
	selector.Requirement
	PostSelector bool
	Position     diag.Position
	// ActualKey is the requirement's key if the cluster has it, or else a key that is close to it, or "".
	ActualKey, ActualValue string
}

func whySkipped(
	ctx context.Context, r *tree.Revision, appSet *hub.ApplicationSet,
	generated []*hub.Application, cluster *hub.Cluster, asked wanted,
) (Skipped, error) {
	rejections, err := r.Controller(r.Registry).Rejections(ctx, appSet, cluster)
	skipped, unmet := Skipped{Node: &appSet.Node}, unmetRequirements(rejections)
	unknown := lists.Filter(tree.UnknownsOf(r.Unknown, cluster.Key, appSet.Name), func(u hub.Unknown) bool {
		return u.DecidesMembership()
	})
	var here, refused, elsewhere, forItElsewhere []string
	for _, a := range generated {
		switch isHere := r.Registry.DeploysTo(a) == cluster; {
		case a.MayBeSeveral():
		case a.Invalid && (isHere || a.GeneratedFor == cluster):
			refused = append(refused, a.Name)
		case isHere:
			here = append(here, a.Name)
		case a.GeneratedFor == cluster:
			forItElsewhere = append(forItElsewhere, r.Registry.ClusterKey(a))
		case asked.application(a):
			elsewhere = append(elsewhere, r.Registry.ClusterKey(a))
		}
	}
	mayReach := func(a *hub.Application) bool {
		return a.MayBeSeveral() && (a.GeneratedFor == nil || a.GeneratedFor == cluster)
	}
	switch {
	case len(refused) > 0:
		skipped.Reason, skipped.Names = Refused, refused
	case len(here) > 0:
		skipped.Reason, skipped.Names = OtherApplications, here
	case len(forItElsewhere) > 0:
		skipped.Reason, skipped.Names = DeploysElsewhere, forItElsewhere
	case len(unknown) > 0 && slices.ContainsFunc(generated, mayReach):
		skipped.Reason, skipped.Unknown = NotKnown, &unknown[0]
	case len(unmet) > 0:
		skipped.Reason, skipped.Unmet = NotSelected, unmet
	case appSet.Failed:
		skipped.Reason = Fails
	case cluster == hub.Local && len(appSet.Selections) > 0:
		skipped.Reason = NotRegistered
	case len(elsewhere) > 0 && len(appSet.Selections) == 0:
		skipped.Reason, skipped.Names = DeploysElsewhere, elsewhere
	default:
		skipped.Reason = NoRows
	}
	skipped.Names = lists.SortedSet(skipped.Names)
	return skipped, err
}

// unmetRequirements gives each requirement once, though a matrix tests it for every row.
func unmetRequirements(rejections []appset.Rejection) []Unmet {
	byRequirement, order := lists.GroupBy(rejections, func(r appset.Rejection) string { return r.Requirement.String() })
	return lists.Map(order, func(requirement string) Unmet {
		first := byRequirement[requirement][0]
		key := actualKey(first.Requirement.Key, first.Parameters)
		return Unmet{
			Requirement: first.Requirement, PostSelector: first.PostSelector, Position: first.Position,
			ActualKey: key, ActualValue: first.Parameters.Get(key),
		}
	})
}

func actualKey(key string, parameters hub.Values) string {
	if parameters.Has(key) {
		return key
	}
	return lists.Find(slices.Sorted(maps.Keys(parameters)), func(other string) bool {
		return mismatch.IsNearMiss(other, key)
	})
}
