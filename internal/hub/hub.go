// Package hub is Roster's model of an Argo CD hub: its clusters, ApplicationSets and Applications. The model
// does not depend on who made an object. Each has an origin and a parent instead.
package hub

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/kube"
)

// ID identifies an object on the hub.
type ID struct{ Kind, Namespace, Name string }

// IDOf returns the identity of a resource that is on the hub.
func IDOf(key kube.ResourceKey) ID {
	return ID{Kind: key.Kind, Namespace: key.Namespace, Name: key.Name}
}

// Node is an object on the hub, with where it comes from.
type Node struct {
	ID
	Origin Origin
	// Parent is the ApplicationSet that generates the object, or the Application that syncs it. It is nil
	// for an object that is applied by something outside the tree.
	Parent      *Node
	SyncOptions []string // from its annotation
}

// NewNode reads an object's identity. An object without a namespace is in the given one.
func NewNode(obj object.Object, namespace string, origin Origin) Node {
	metadata := object.Get[object.Object](obj, "metadata")
	namespace = cmp.Or(object.Get[string](metadata, "namespace"), namespace)
	return Node{
		ID:          ID{Kind: object.Get[string](obj, "kind"), Namespace: namespace, Name: object.Get[string](metadata, "name")},
		Origin:      origin,
		SyncOptions: argocd.SplitList(object.Get[string](metadata, "annotations", argocd.SyncOptionsAnnotation)),
	}
}

// Identity returns an object with nothing but the node's kind, namespace and name.
func (n *Node) Identity() object.Object {
	return object.Object{"kind": n.Kind, "metadata": object.Object{"namespace": n.Namespace, "name": n.Name}}
}

// ParentID is zero for an object without a parent.
func (n *Node) ParentID() ID { return cmp.Or(n.Parent, &Node{}).ID }

// Locate finds where a path within the object was written.
func (n *Node) Locate(path ...string) diag.Position { return n.Origin.Locator.Locate(path...) }

// Origin says where an object comes from.
type Origin struct {
	Kind    OriginKind
	Locator diag.Locator // takes paths within the object
}

// OriginKind is the kind of place that an object comes from.
type OriginKind int

// The places that an object can come from.
const (
	FromRoster    OriginKind = iota + 1 // Roster emits it
	FromFile                            // it is in a file that existingApplicationSets matches
	FromRoot                            // it is in a file or a source under roots
	FromRender                          // its parent is an Application, whose source holds it
	FromElsewhere                       // another tool creates it, and the roster describes it
	FromTemplate                        // its parent is an ApplicationSet, which generates it
	FromArgoCD                          // Argo CD has it without any object, as it has the local cluster
)

// Redirect is a locator that asks another one, perhaps for another path.
type Redirect func(path []string) (diag.Locator, []string)

// Locate implements diag.Locator.
func (r Redirect) Locate(path ...string) diag.Position {
	other, path := r(path)
	return other.Locate(path...)
}

// LocateKey implements diag.Locator.
func (r Redirect) LocateKey(path ...string) diag.Position {
	other, path := r(path)
	return other.LocateKey(path...)
}

// Within is a locator for the part of an object below a path.
func Within(outer diag.Locator, below ...string) diag.Locator {
	return Redirect(func(path []string) (diag.Locator, []string) { return outer, slices.Concat(below, path) })
}
