package reconcile

import (
	"slices"

	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// Action is what a controller does.
type Action uint8

// The actions. From Delete on, something is lost.
const (
	Create Action = iota + 1
	Update
	Keep // it is no longer wanted, and stays
	Delete
	Finalize // an Application's workloads are deleted as a whole
	Detach   // it is updated, and parts from its data or its address
)

// Certainty says what it takes for an event to happen.
type Certainty uint8

// The certainties, surest first.
const (
	Certain    Certainty = iota
	Possible             // a race or an unknown decides
	Unverified           // it happens if the hub is not as Roster assumes
)

// Place is one object on one cluster. The key is zero for an Application's workloads as a whole.
type Place struct {
	Cluster hub.Address
	kube.ResourceKey
}

// Event is one thing that happens to an object.
type Event struct {
	Action Action
	Place
	Application hub.ID // that holds the object; zero for one that an ApplicationSet generates
	By          *Event // the event that causes it, or nil

	Reason  Reason
	Subject string // what the reason names, such as a Namespace

	Certainty Certainty
	Doubt     Reason     // why it is not certain, unless only By is not
	Unless    hub.Reason // the assumption, if it is Unverified

	Before, After Manifest // either may be zero
	// IsInternal is set for an object that has no row in a report: one of Roster's own, or one that is new on the way.
	IsInternal bool
	// Edit is set where Kubernetes or an operator does the harm, because of one field.
	Edit *Edit

	applied *kube.Resource // what an update writes, if ignored fields make that differ from After
	onHub   bool
	// yields is set for a deletion that does not happen if another parent takes the object over first.
	yields bool
	// orphans is set for a deletion that leaves what the object owns in place.
	orphans bool
	// isUnreachable is set for the deletion of an Application whose cluster is no longer registered by then.
	isUnreachable bool
}

// Manifest is a resource as one source renders it.
type Manifest struct {
	*kube.Resource
	Source *Source
}

// Edit is a field of a manifest.
type Edit struct {
	Manifest
	Field kube.Field
}

// Loses reports whether the event deletes anything, or parts a workload from it.
func (e *Event) Loses() bool { return e.Action >= Delete }

// Root returns the first of the events that lead to this one.
func (e *Event) Root() *Event {
	if e.By == nil {
		return e
	}
	return e.By.Root()
}

// ruling is what a rule says about one object. The zero value says nothing.
type ruling struct {
	action  Action
	reason  Reason
	subject string
	doubt   Reason
}

func keep(reason Reason) ruling    { return ruling{action: Keep, reason: reason} }
func destroy(reason Reason) ruling { return ruling{action: Delete, reason: reason} }
func risk(reason Reason) ruling    { return ruling{action: Delete, reason: reason, doubt: reason} }

func (r ruling) naming(subject string) ruling {
	r.subject = subject
	return r
}

func (r ruling) deletes() bool { return r.action == Delete }

func (e Event) with(r ruling) Event {
	e.Action, e.Reason, e.Subject, e.Doubt = r.action, r.reason, r.subject, r.doubt
	return e
}

func (e Event) unless(assumption hub.Reason) Event {
	e.Unless = assumption
	return e
}

// Outcome returns the fate that the event gives its object, and explains it from the events before it.
func (e *Event) Outcome() Outcome {
	outcome := Outcome{Reason: e.Reason, Subject: e.Subject}
	switch {
	case e.Action == Keep:
		outcome.Fate = Kept
	case !e.Loses():
	case e.Certainty == Certain:
		outcome.Fate = Destroyed
	default:
		outcome.Fate, outcome.Reason = AtRisk, e.whyInDoubt()
	}
	return outcome
}

func (e *Event) whyInDoubt() Reason {
	switch {
	case e.Doubt != "":
		return e.Doubt
	case e.Action == Finalize:
		for cause := e.By; cause != nil; cause = cause.By {
			if slices.Contains(aboutApplications, cause.Doubt) {
				return cause.Doubt
			}
		}
		return ParentMayDelete
	case e.By != nil && e.By.Action == Finalize:
		return ApplicationMayBeDeleted
	}
	return e.Reason
}
