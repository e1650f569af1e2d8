package hub

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
)

// Application is an Application on the hub.
type Application struct {
	Node
	Object       object.Object // parts of it are shared between Applications
	Placeholders Placeholders  // the unknown values that may show in Object
	UnknownPatch *Unknown      // set if its templatePatch is unknown as a whole, so that any field may be wrong
	Destination  Destination
	HasFinalizer bool // the resources finalizer: deleting the Application deletes its resources

	ApplicationSet *ApplicationSet // the one that generates it, or nil
	GeneratedFor   *Cluster        // the cluster whose parameters made it, or nil
	Invalid        bool            // the ApplicationSet controller neither writes nor deletes it

	// AbsentUnder is set where the roster and the tree register a cluster differently, and the Application
	// is generated under only one of the two.
	AbsentUnder Registration

	// IsPlaceholder is set for one that takes the place of all the Applications of a generator that cannot run offline.
	// It has only a name and finalizers.
	IsPlaceholder bool
	// IsSample is set for one that such a generator makes with unknown parameters. The hub may have none, or many.
	IsSample bool
	// Computed stands for each field that its template computes from an unknown value: its text, and the parameters that it reads.
	// Such a field looks the same whatever those are.
	Computed []string

	decoded atomic.Pointer[argocd.ApplicationSpec] // by the first call of Spec
}

// Registration names one of two registrations of a cluster.
type Registration int

// The two registrations.
const (
	InRoster Registration = iota + 1
	InTree
)

// Project is an AppProject on the hub.
type Project struct {
	Node
	Object object.Object
}

// ApplicationSetName is the name of the ApplicationSet that generates the Application, or "".
func (a *Application) ApplicationSetName() string {
	if a.ApplicationSet == nil {
		return ""
	}
	return a.ApplicationSet.Name
}

// Destination is where an Application deploys: a server, or else a cluster's name.
type Destination struct{ Server, Name, Namespace Value }

// NamesInCluster reports a destination that means whichever cluster Argo CD runs in.
func (d Destination) NamesInCluster() bool {
	return strings.TrimRight(d.Server.Text, "/") == fleet.InClusterServer || d.Name.Text == argocd.InClusterName
}

// NewApplication reads an Application. One without a namespace is in the given one.
func NewApplication(obj object.Object, namespace string, origin Origin, placeholders Placeholders) *Application {
	destination := object.Get[object.Object](obj, "spec", "destination")
	field := func(key string) Value { return placeholders.Value(object.Get[string](destination, key)) }
	return &Application{
		Node:         NewNode(obj, namespace, origin),
		Object:       obj,
		Placeholders: placeholders,
		Destination:  Destination{Server: field("server"), Name: field("name"), Namespace: field("namespace")},
		HasFinalizer: argocd.HasResourcesFinalizer(object.Strings(obj, "metadata", "finalizers")),
	}
}

// NameIsKnown reports whether the name holds no placeholder.
func (a *Application) NameIsKnown() bool {
	return !a.IsPlaceholder && a.Placeholders.Value(a.Name).IsKnown()
}

// MayBeSeveral reports one that stands for any number of Applications, whose names are unknown.
func (a *Application) MayBeSeveral() bool { return a.IsPlaceholder || a.IsSample && !a.NameIsKnown() }

// TracksOwnCommit reports a source that follows a pull request's own branch or commit.
func (a *Application) TracksOwnCommit(from argocd.Source) bool {
	unknown := a.Placeholders.Value(from.TargetRevision).Unknown
	return unknown != nil && unknown.IsOwnCommit
}

// Spec returns the parts of the spec that Roster reasons about. A field of the wrong type reads as absent.
// All callers share the result, and must not change it.
func (a *Application) Spec() argocd.ApplicationSpec { return *a.decodedSpec() }

func (a *Application) decodedSpec() *argocd.ApplicationSpec {
	if spec := a.decoded.Load(); spec != nil {
		return spec
	}
	written := object.Patch(object.Get[object.Object](a.Object, "spec"), object.Object{"destination": nil, "info": nil})
	encoded := object.Encode(written)
	decode := func() *argocd.ApplicationSpec {
		spec := &argocd.ApplicationSpec{}
		object.ReadJSON(encoded, spec)
		return spec
	}
	if a.ApplicationSet == nil {
		a.decoded.Store(decode())
	} else {
		a.decoded.Store(a.ApplicationSet.specs.Get(sha256.Sum256(encoded), decode))
	}
	return a.decoded.Load()
}

// HasSourceField reports whether any source has a field. It is much quicker than decoding the spec.
func (a *Application) HasSourceField(field string) bool {
	spec := object.Get[object.Object](a.Object, "spec")
	hasField := func(source any) bool { return object.Get[any](source, field) != nil }
	return hasField(spec["source"]) || slices.ContainsFunc(object.Get[[]any](spec, "sources"), hasField)
}

// ShareSpec takes the decoded spec from an Application that has an equal one.
func (a *Application) ShareSpec(other *Application) { a.decoded.Store(other.decodedSpec()) }

// With returns the same Application with another manifest.
func (a *Application) With(obj object.Object) *Application {
	other := NewApplication(obj, a.Namespace, a.Origin, a.Placeholders)
	other.Parent, other.ApplicationSet, other.GeneratedFor = a.Parent, a.ApplicationSet, a.GeneratedFor
	other.UnknownPatch, other.Invalid, other.AbsentUnder = a.UnknownPatch, a.Invalid, a.AbsentUnder
	other.ID, other.IsPlaceholder, other.IsSample = a.ID, a.IsPlaceholder, a.IsSample
	return other
}

// Annotation returns the value of one of the Application's annotations, or "".
func (a *Application) Annotation(key string) string {
	return object.Get[string](a.Object, "metadata", "annotations", key)
}

// Labels returns the Application's own labels.
func (a *Application) Labels() map[string]string { return object.Texts(a.Object, "metadata", "labels") }

// IsPaused reports whether Argo CD leaves the Application alone.
func (a *Application) IsPaused() bool {
	isPaused, _ := strconv.ParseBool(a.Annotation(argocd.SkipReconcileAnnotation))
	return isPaused
}

// DeploysTo returns the cluster of an Application, or nil if that is not registered or not known.
func (r *Registry) DeploysTo(a *Application) *Cluster {
	if a.IsPlaceholder && (a.GeneratedFor == nil || a.GeneratedFor == Local) {
		return a.GeneratedFor
	}
	if a.IsPlaceholder {
		return r.Get(a.GeneratedFor.Key)
	}
	cluster, _ := r.Find(a.Destination)
	return cluster
}

// ClusterKey names the cluster of an Application in reports.
func (r *Registry) ClusterKey(a *Application) string {
	if cluster := r.DeploysTo(a); cluster != nil {
		return cluster.Key
	}
	return cmp.Or(a.Destination.Name.Text, mask.URL(a.Destination.Server.Text))
}

// AddressOf returns where an Application deploys. A destination that is not registered has its name for an address.
func (r *Registry) AddressOf(a *Application) Address {
	if cluster := r.DeploysTo(a); cluster != nil {
		return cluster.Address()
	}
	return Address{Server: r.ClusterKey(a)}
}

// UnknownLocation returns an unknown value in a repository, a revision, a path or a values file's name, or nil.
func (a *Application) UnknownLocation() *Unknown {
	for _, from := range a.Spec().AllSources() {
		for _, text := range append([]string{from.RepoURL, from.TargetRevision, from.Path}, from.HelmFiles()...) {
			if unknown := a.Placeholders.Value(text).Unknown; unknown != nil {
				return unknown
			}
		}
	}
	return nil
}
