package plan

import (
	"context"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// Remedy is another way to make a change.
type Remedy struct {
	Kind         RemedyKind
	Applications []string // that it concerns, with several hubs as HUB:NAME

	// First are the edits of a pull request that is merged before the change. Then are those that the change itself needs.
	First, Then []Edit

	// Patch is First as a patch against the base. It is "" unless each of those objects is written in a file.
	Patch string
	// IsPartial is set for a safe path after which the change still has other problems.
	IsPartial bool

	// Of a retirement: the clusters that the change unregisters, and what Argo CD leaves on the hub.
	Clusters []string
	ByHand   []hub.ID
}

// RemedyKind says what a remedy achieves. Its values are promised to scripts.
type RemedyKind string

// The kinds of remedy.
const (
	SafePath   RemedyKind = "safe-path"    // the workloads keep their UIDs
	NoSafePath RemedyKind = "no-safe-path" // the change does not only move them, or nothing that was tried keeps them
	Retirement RemedyKind = "retirement"   // the workloads that would stay behind are deleted
)

// Edit is one edit to one object.
type Edit struct {
	Kind             EditKind
	Hub              string
	ObjectKind, Name string
	Position         diag.Position // of the object, or of its template; zero if it comes from another repository
	Application      string        // whose source has the object, or ""
	InRoster         bool          // the object is an entry of the roster

	Label, Value, NewValue string // Value is a release's name, or the label's old value

	source int // the index of the source whose release is pinned
	target target
}

// EditKind says what an edit does. Its values are promised to scripts.
type EditKind string

// The edits of a safe path, and those of a retirement.
const (
	RemoveFinalizer   EditKind = "remove-finalizer"
	PreserveResources EditKind = "preserve-resources"
	DisablePrune      EditKind = "disable-prune"
	DisableDelete     EditKind = "disable-delete"
	OrphanSecret      EditKind = "orphan-secret"
	PinRelease        EditKind = "pin-release"
	WidenSelector     EditKind = "widen-selector"

	AddFinalizer   EditKind = "add-finalizer"
	StopPreserving EditKind = "stop-preserving"
	AllowDelete    EditKind = "allow-delete"
)

func (r Request) remedies(ctx context.Context, p *Plan) ([]Remedy, error) {
	if p.Empty() {
		return nil, nil
	}
	hubs := lists.Map(p.hubs, newMoves)
	path, avoided, err := r.findSafePath(ctx, p, lists.FlatMap(hubs, (*moves).choices))
	if err != nil {
		return nil, err
	}
	var all []Remedy
	if path != nil {
		all = append(all, *path)
	}
	remaining := slices.DeleteFunc(harms(p), func(h harm) bool { return h.isBreakage || avoided[h] })
	if len(remaining) > 0 {
		all = append(all, Remedy{Kind: NoSafePath, Applications: applicationsOf(remaining)})
	}
	for _, m := range hubs {
		all = append(all, m.retirements()...)
	}
	return all, nil
}

func applicationsOf(all []harm) []string {
	return lists.SortedSet(lists.Map(all, func(h harm) string { return onHub(h.hub, h.application)[0] }))
}

// SafeguardPatch returns the first step of the safe path as a patch against the base, or "".
func (p *Plan) SafeguardPatch() string {
	return lists.Find(p.Remedies, func(r Remedy) bool { return r.Kind == SafePath }).Patch
}
