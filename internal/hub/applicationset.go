package hub

import (
	"crypto/sha256"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/selector"
)

// ApplicationSet is an ApplicationSet on the hub.
type ApplicationSet struct {
	Node
	Object object.Object
	Spec   argocd.ApplicationSetSpec

	// Failed is set when an error stops the controller from creating, changing or deleting any of its Applications.
	Failed     bool
	Selections []Selection
	// SelectsNoCluster is set if a cluster generator matches no cluster, and no comment says that this is intended.
	SelectsNoCluster bool

	specs parallel.Memo[[sha256.Size]byte, *argocd.ApplicationSpec] // its Applications often differ only in their destination
}

// NewApplicationSet reads an ApplicationSet. One without a namespace is in the given one.
func NewApplicationSet(obj object.Object, namespace string, origin Origin) *ApplicationSet {
	return &ApplicationSet{Node: NewNode(obj, namespace, origin), Object: obj, Spec: argocd.ReadApplicationSetSpec(obj["spec"])}
}

// Policy is applicationsSync as written, or "". argocd.Settings.Policy says whether the controller honours it.
func (s *ApplicationSet) Policy() argocd.ApplicationsSync {
	return s.Spec.SyncPolicy.ApplicationsSync
}

// Selection is one cluster generator of an ApplicationSet.
type Selection struct {
	Selector selector.Selector
	Written  object.Object // the selector's matchLabels and matchExpressions
	Clusters []*Cluster    // those that it selects, or may select
}
