// Package appset works out the Applications that Argo CD's ApplicationSet controller will make, offline.
// A parity suite holds it to the real controller; docs/applications.md lists what stays unknown.
package appset

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/engine/watchdog"
	"github.com/argocd-roster/roster/internal/hub/registry"
)

// resourcesFinalizer makes Argo CD delete an Application's workloads along with it.
const resourcesFinalizer = "resources-finalizer.argocd.argoproj.io"

// Hub is what sets are evaluated against.
type Hub struct {
	Fleet      *fleet.Fleet
	Registry   *registry.Registry
	Repository Repository
}

// Repository is the revision of the repository that holds the roster, for git generators.
type Repository struct {
	FS       fs.FS
	Files    func() ([]string, error)         // sorted
	Identify func() (urls, branches []string) // by which a generator may point at it
}

// Application is one generated Application.
type Application struct {
	Name    string
	Object  document.Object // parts are shared between Applications
	Set     *Set
	Cluster *registry.Cluster // whose parameters made it, or nil
	Invalid bool              // Argo CD neither writes nor deletes it

	// Opaque stands for however many Applications a generator makes that cannot be run offline. It has a name and finalizers only.
	Opaque bool
}

// Destroys reports whether deleting the Application deletes its workloads.
func (a *Application) Destroys() bool {
	return slices.ContainsFunc(document.Get[[]any](a.Object, "metadata", "finalizers"), func(name any) bool {
		text, _ := name.(string)
		return text == resourcesFinalizer || strings.HasPrefix(text, resourcesFinalizer+"/")
	})
}

// Destination is where the Application deploys: a server, or else a cluster's name.
func (a *Application) Destination() (server, name, namespace string) {
	to := document.Get[document.Object](a.Object, "spec", "destination")
	return document.Get[string](to, "server"), document.Get[string](to, "name"), document.Get[string](to, "namespace")
}

// Unknown is something that cannot be worked out offline.
type Unknown struct {
	Set      string   `json:"set,omitempty"`
	What     string   `json:"what"`
	Why      string   `json:"why"`
	Clusters []string `json:"clusters,omitempty"`

	Position diag.Position `json:"-"`
	// Membership is set where it is open which Applications exist, and not only what one of their fields holds.
	Membership bool `json:"-"`
}

// Evaluation is the outcome for all the sets of a hub.
type Evaluation struct {
	Sets         []*Set
	Applications []*Application // by name
	Unknown      []Unknown
	Findings     finding.List
	Runaway      bool // a template was given up on and is still running, so no other should start
}

// Evaluate runs every set, and the rules over them.
func Evaluate(hub Hub, sets []*Set) *Evaluation {
	all := &Evaluation{Sets: sets}
	for i, set := range sets {
		if set.Halted {
			continue
		}
		run, err := watchdog.Run(func(steps *watchdog.Steps) *run {
			r := newRun(hub, set, steps)
			r.applications = r.generate()
			r.check()
			return r
		})
		if err != nil {
			all.Findings.Error("limit", set.at("spec", "template"), "a template of %s %v", set.Name, err).Hint("look for a loop without a bound")
			all.Runaway = true
			for _, left := range sets[i:] {
				left.Halted = true
			}
			break
		}
		set.Halted = run.halted
		all.Applications = append(all.Applications, run.applications...)
		all.Unknown, all.Findings = append(all.Unknown, run.unknowns()...), append(all.Findings, run.found...)
	}
	slices.SortStableFunc(all.Applications, func(a, b *Application) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Set.Namespace, b.Set.Namespace))
	})
	duplicates(all.Applications, &all.Findings)
	return all
}
