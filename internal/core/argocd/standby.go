package argocd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// Hubs returns the clusters that may each run Argo CD on this roster. These are the clusters with the same purpose
// as the chosen hub, or the platform clusters if no hub is chosen.
func Hubs(f *fleet.Fleet) []*fleet.Cluster {
	purpose := "platform"
	if f.Hub != "" && f.Cluster(f.Hub) != nil {
		purpose = f.Cluster(f.Hub).Purpose
	}
	return lists.Filter(f.Clusters, func(c *fleet.Cluster) bool { return c.Purpose == purpose && CanBeHub(f, c) })
}

// OwnCluster returns the entry of the cluster that Argo CD runs in, or nil. A roster without an in-cluster entry
// registers its hub by an external address, as the active platform cluster.
func OwnCluster(f *fleet.Fleet) *fleet.Cluster {
	return cmp.Or(lists.Find(f.Clusters, (*fleet.Cluster).InCluster), ActiveHub(f))
}

// HasInClusterEntry reports a roster that ties Argo CD to one cluster. In any other, a failover moves to another Argo CD.
func HasInClusterEntry(f *fleet.Fleet) bool {
	return slices.ContainsFunc(f.Clusters, (*fleet.Cluster).InCluster)
}

// ActiveHub returns the hub that syncs the fleet, or nil.
func ActiveHub(f *fleet.Fleet) *fleet.Cluster {
	return lists.Find(Hubs(f), func(c *fleet.Cluster) bool { return c.Active })
}

// Standbys returns the hubs that are not active.
func Standbys(f *fleet.Fleet) []*fleet.Cluster {
	hubs := Hubs(f)
	if len(hubs) < 2 && f.Hub == "" { // the only platform cluster is not paused
		return nil
	}
	return slices.DeleteFunc(hubs, func(c *fleet.Cluster) bool { return c.Active })
}

// CanBeHub reports whether a cluster may be named as the hub. The cluster may be nil.
func CanBeHub(f *fleet.Fleet, c *fleet.Cluster) bool {
	return c != nil && slices.Contains(f.SingleActive, c.Purpose)
}

// CheckStandby warns about an ApplicationSet that is unsafe on a standby hub.
// It skips other kinds of object, and fleets without a standby.
func CheckStandby(f *fleet.Fleet, obj object.Object, where diag.Locator, found *finding.List) {
	if f.Hub == "" || obj["kind"] != "ApplicationSet" || len(Hubs(f)) < 2 {
		return
	}
	var finalizer []string
	spec := ReadApplicationSetSpec(obj["spec"])
	if !spec.SyncPolicy.PreserveResourcesOnDeletion && len(object.Strings(spec.Template, "metadata", "finalizers")) == 0 {
		finalizer = []string{"spec", "syncPolicy", "preserveResourcesOnDeletion"}
		if object.Get[any](obj, finalizer...) == nil {
			finalizer = []string{"metadata", "name"}
		}
	}
	object.Walk(obj["spec"], []string{"spec"}, func(path []string, text string) {
		if strings.Contains(text, ResourcesFinalizer) {
			finalizer = path
		}
		inListElement := slices.Contains(path, "elements") && text != InClusterName
		mayBeDestination := slices.Contains(path, "destination") || inListElement
		isInCluster := strings.TrimRight(text, "/") == fleet.InClusterServer || text == InClusterName
		if mayBeDestination && isInCluster {
			found.Add(finding.RunsOnEveryHub, where.Locate(path...),
				"on every hub the in-cluster address means that hub, so a standby deploys this too").
				Hint(`select the active hub and deploy to "{{ .server }}", or mark the line with # roster:ignore runs-on-every-hub`)
		}
	})
	// The ApplicationSet controller ignores skip-reconcile and starts a deletion. The application controller obeys
	// it, and finishes the deletion only at takeover.
	policy := spec.SyncPolicy.ApplicationsSync
	canDelete := policy != CreateOnly && policy != CreateUpdate
	if finalizer != nil && canDelete {
		found.Add(finding.StandbyFinalizer, where.Locate(finalizer...),
			"this ApplicationSet's Applications get the resources finalizer, "+
				"so deletions stay pending on a standby and destroy the workloads at takeover").
			Hint("use preserveResourcesOnDeletion: true, and no finalizer in the template")
	}
}
