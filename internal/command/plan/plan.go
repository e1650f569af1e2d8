// Package plan compares two revisions of a roster, and says what merging would do to running workloads.
package plan

import (
	"cmp"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/command/preview"
	"github.com/argocd-roster/roster/internal/hub/appset"
)

// Change is what happens to an Application, a cluster or an object.
type Change string

// An Application or object is created, updated or deleted. A cluster is added, removed, renamed, re-pointed or changed.
const (
	Create Change = "create"
	Update Change = "update"
	Delete Change = "delete"

	Added     Change = "added"
	Removed   Change = "removed"
	Renamed   Change = "renamed"
	Repointed Change = "re-pointed"
	Changed   Change = "changed"
)

// Fate is what happens to an Application's workloads.
type Fate string

// The fates, worst first.
const (
	Destroyed Fate = "destroyed"
	AtRisk    Fate = "at-risk"
	Kept      Fate = "kept"
)

// Plan is the difference between two revisions. Its JSON form is promised to scripts.
type Plan struct {
	Applications []*Application   `json:"applications"` // worst first
	Clusters     []*Cluster       `json:"clusters"`
	Unknown      []appset.Unknown `json:"unknown"`
	Notes        []string         `json:"notes"`
	Objects      []*Object        `json:"manifests"`
}

// Application is a change to one Application.
type Application struct {
	Name      string  `json:"name"`
	Change    Change  `json:"change"`
	Workloads Fate    `json:"workloads,omitempty"`
	Set       string  `json:"set"`
	Cluster   string  `json:"cluster,omitempty"`
	Cause     string  `json:"cause,omitempty"`
	Reason    string  `json:"reason,omitempty"` // for the fate
	Stays     bool    `json:"stays,omitempty"`  // no set makes it any more, but Argo CD leaves it in place
	Allowed   bool    `json:"allowed,omitempty"`
	Fields    []Field `json:"fields,omitempty"`
}

// Field is one changed value. From or To is empty where it is absent.
type Field struct {
	Path string `json:"path"`
	From string `json:"from"`
	To   string `json:"to"`
}

// Harms reports whether workloads are destroyed or at risk.
func (a *Application) Harms() bool { return a.Workloads == Destroyed || a.Workloads == AtRisk }

func (a *Application) rank() int {
	if i := slices.Index([]Fate{Destroyed, AtRisk, Kept}, a.Workloads); i >= 0 {
		return i
	}
	if a.Change == Create {
		return 3
	}
	return 4
}

// Compare works out the plan from one evaluated revision to another.
func Compare(base, head *preview.Revision) *Plan {
	c := comparison{base: base, head: head}
	p := &Plan{Unknown: unknowns(base, head), Notes: []string{}, Objects: compareObjects(base.Objects().All(), head.Objects().All())}
	registers := map[objectKey]string{}
	for _, m := range slices.Concat(base.Manifests, head.Manifests) {
		if m.Cluster != nil {
			registers[objectKey{m.Kind, m.Namespace, m.Name}] = m.Cluster.Name
		}
	}
	touched := map[string]bool{}
	for _, o := range p.Objects {
		o.Cluster = registers[objectKey{o.Kind, o.Namespace, o.Name}]
		touched[o.Cluster] = true
	}
	p.Clusters = c.clusters(touched)
	p.Objects = append(p.Objects, compareReleases(base.Releases, head.Releases)...)
	p.Applications = c.applications()
	slices.SortStableFunc(p.Applications, func(a, b *Application) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Name, b.Name))
	})
	p.Notes = append(p.Notes, c.notes()...)
	return p
}

// unknowns are those of the head, and those that only the base had.
func unknowns(base, head *preview.Revision) []appset.Unknown {
	all := append([]appset.Unknown{}, head.Unknown...)
	for _, old := range base.Unknown {
		if !slices.ContainsFunc(head.Unknown, func(u appset.Unknown) bool { return u.Set == old.Set && u.What == old.What }) {
			old.Why += ", in the base"
			all = append(all, old)
		}
	}
	for _, set := range base.Sets {
		if set.Halted { // the hub keeps what it made before the error, and the repair may delete that
			all = append(all, appset.Unknown{Set: set.Name, What: "the deletions", Why: "an error stops the set, in the base"})
		}
	}
	for _, name := range unrendered(base) {
		all = append(all, appset.Unknown{What: "what is removed from chart " + name, Why: "the chart was not rendered, in the base"})
	}
	return all
}

// unrendered names the charts with a release that an error kept from being rendered.
func unrendered(r *preview.Revision) (names []string) {
	if r.Fleet == nil {
		return nil
	}
	rendered := map[string]int{}
	for _, release := range r.Releases {
		rendered[release.Chart.Name]++
	}
	for _, c := range r.Fleet.Charts {
		if rendered[c.Name] < len(c.Releases) {
			names = append(names, c.Name)
		}
	}
	return names
}

// Empty reports whether nothing that can be known changes.
func (p *Plan) Empty() bool { return len(p.Applications)+len(p.Clusters)+len(p.Objects) == 0 }

// Allow acknowledges the harm to Applications whose names match a pattern. It gives the patterns that matched none.
func (p *Plan) Allow(patterns []string) (unused []string) {
	for _, pattern := range patterns {
		used := false
		for _, a := range p.Applications {
			if matches, _ := path.Match(pattern, a.Name); (matches || pattern == a.Name) && (a.Harms() || a.Change == Delete) {
				a.Allowed, used = true, true
			}
		}
		if !used {
			unused = append(unused, pattern)
		}
	}
	return unused
}

// Thresholds are the values of --fail-on, the default first.
var Thresholds = []string{"at-risk", "destroyed", "delete", "change", "never"}

// Fails reports whether something that was not acknowledged reaches the threshold.
func (p *Plan) Fails(threshold string) bool {
	if threshold == "change" {
		return !p.Empty()
	}
	return threshold != "never" && slices.ContainsFunc(p.Applications, func(a *Application) bool {
		return !a.Allowed && (a.Workloads == Destroyed || a.Workloads == AtRisk && threshold != "destroyed" || a.Change == Delete && threshold == "delete")
	})
}
