// Package plan decides what a change comes to: it turns what the reconciler finds into rows and a verdict, and gives
// every changed file an account, so that a green verdict needs evidence that the change was checked.
package plan

import (
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Change is what happens to an Application, a cluster, an object or a file. Its values are promised to scripts.
type Change string

// What happens to an Application, an object or a file.
const (
	Create Change = "create"
	Update Change = "update"
	Delete Change = "delete"
)

// What happens to a cluster.
const (
	Added     Change = "added"
	Removed   Change = "removed"
	Renamed   Change = "renamed"
	Repointed Change = "re-pointed"
	Changed   Change = "changed"
)

// Plan is the difference between two revisions.
type Plan struct {
	Applications []*Application // worst first
	Clusters     []*Cluster
	Objects      []*Object   // of the roster and of its charts
	Resources    []*Resource // worst first
	Broken       []Breakage
	Rollouts     []Rollout
	Unknown      []hub.Unknown
	Files        []File
	Notes        []Note
	Summary      []Highlight
	Remedies     []Remedy
	Shows        Filter // what Narrow has left of it
	BaseInvalid  bool   // nothing could be compared
	RosterFile   string // the head's, or else the one that the change deletes

	hubs    []hubRun                     // the roster's own hub first
	whole   *Plan                        // set if this one shows only a part of it
	allowed map[Acknowledgement][]string // the patterns so far
}

// hubRun is the comparisons for one hub.
type hubRun struct {
	name    string        // "" for the only hub
	changes []tree.Change // under each description of the hub, with the base's last
	last    *comparison   // under the last of those
}

// Application is a change to one Application.
type Application struct {
	Hub               string // in a plan for several hubs
	Name              string
	Change            Change
	ApplicationSet    string
	Parent            string // the ApplicationSet or Application that it comes from, or ""
	Cluster           string
	Causes            []Cause
	reconcile.Outcome      // for its workloads
	Stays             bool // it is deleted in git, and Argo CD leaves it on the hub
	Allowed           bool
	Fields            []Field
	Files             []string // the edited ones that cause it

	leavesUnknownResources bool          // it is deleted without them, and its source was not rendered
	before, after          object.Object // of an update that changes fields
}

// Breakage is something that Argo CD can render or sync in the base, and not in the head.
type Breakage struct {
	Hub                  string
	Application, Cluster string // empty if it is an ApplicationSet or a cluster that breaks
	ApplicationSet       string // that generates the Application, or ""
	Finding              diag.Finding
	Files                []string // the edited ones that cause it
	Allowed              bool
}

// Cause is an edit that bears on an Application.
type Cause struct {
	Kind    CauseKind
	Cluster *Cluster // for ClusterChanged
	Name    string   // for the others: of the ApplicationSet, the parent or the file
}

// CauseKind is the kind of an edit. Its values are promised to scripts.
type CauseKind string

// The kinds of edit.
const (
	ClusterChanged        CauseKind = "cluster-changed"
	LocalClusterChanged   CauseKind = "local-cluster-changed" // a Secret with the in-cluster address came or went
	ApplicationSetAdded   CauseKind = "applicationset-added"
	ApplicationSetRemoved CauseKind = "applicationset-removed"
	ApplicationSetChanged CauseKind = "applicationset-changed"
	ApplicationSetMoved   CauseKind = "applicationset-moved"    // to another parent
	ParentChanged         CauseKind = "parent-changed"          // what the parent of a plain Application renders
	FileChanged           CauseKind = "file-changed"            // that holds a plain Application
	GeneratorInputChanged CauseKind = "generator-input-changed" // the files or clusters that it reads
)

// Note is something that the reader should know, and that no single change shows.
type Note struct {
	Kind              NoteKind
	Subject           string
	Cluster, From, To string // of a SecondCopy
}

// NoteKind says what a note is about.
type NoteKind int

// The kinds of note, each with its subject.
const (
	FirstImport          NoteKind = iota
	EarlierBase                   // the commit that is used in place of an invalid base
	BaseHasErrors                 // the first of them
	RosterMoved                   // none: From and To are its paths
	WithoutUntracked              // the files that are left out
	NoLongerActive                // the cluster
	RegistrationPruned            // the cluster, which becomes unmanaged
	SecondCopy                    // the Applications whose Helm releases are renamed
	HubNotAtBase                  // the first of the objects that differ
	WaitForHub                    // the change adds a safeguard
	DescriptionEdited             // the keys of the roster
	NothingDeploys                // the new manifests
	OutsideGeneratePaths          // the Applications
	RandomSecret                  // the Secret: From has its keys, and To the Applications
	ForOtherRoster                // its file
	Inferred                      // what was assumed
	OnOtherHub                    // the hub that the plan is for, which --hub does not name
	NewStandby                    // the standby that --hub names: To is the active hub
)

// Purposes maps every cluster, as Where names it, to its purpose or to "": first in the base, and then in the head.
func (p *Plan) Purposes() []map[string]string {
	before, after := map[string]string{}, map[string]string{}
	for _, h := range p.hubs {
		for _, c := range h.changes[len(h.changes)-1].Base.Registry.Clusters {
			before[Where(h.name, c.Key)] = c.Labels.Get(fleet.PurposeLabel)
		}
		for _, c := range h.changes[0].Head.Registry.Clusters {
			after[Where(h.name, c.Key)] = c.Labels.Get(fleet.PurposeLabel)
		}
	}
	return []map[string]string{before, after}
}

// NodeID identifies an Application or an ApplicationSet among those of all hubs.
type NodeID struct {
	Hub string
	hub.ID
}

// Node is an Application or an ApplicationSet, whether or not the change affects it.
type Node struct {
	NodeID
	Parent  NodeID // its ID is zero at the top of the tree
	Cluster string // of an Application
}

// Where names the cluster of an Application.
func (n Node) Where() string { return Where(n.Hub, n.Cluster) }

// Tree returns the head's Applications and ApplicationSets, and then those that only the base has.
func (p *Plan) Tree() (nodes []Node) {
	seen := map[NodeID]bool{}
	for _, h := range p.hubs {
		add := func(node *hub.Node, cluster string) {
			if id := (NodeID{h.name, node.ID}); !seen[id] {
				seen[id], nodes = true, append(nodes, Node{id, NodeID{h.name, node.ParentID()}, cluster})
			}
		}
		for _, revision := range revisionsOf(h.changes) {
			for _, set := range revision.ApplicationSets {
				add(&set.Node, "")
			}
			for _, a := range revision.Applications {
				add(&a.Node, revision.Registry.ClusterKey(a))
			}
		}
	}
	return nodes
}

// revisionsOf puts each head before its base.
func revisionsOf(changes []tree.Change) []*tree.Revision {
	return lists.FlatMap(changes, func(change tree.Change) []*tree.Revision { return []*tree.Revision{change.Head, change.Base} })
}

// Positions returns every place in a file that the plan points at.
func (p *Plan) Positions() (all []*diag.Position) {
	for i := range p.Broken {
		all = append(all, &p.Broken[i].Finding.Position, &p.Broken[i].Finding.Other)
	}
	for _, r := range p.Resources {
		all = append(all, &r.Position)
	}
	for i := range p.Summary {
		all = append(all, &p.Summary[i].Position)
	}
	for _, remedy := range p.Remedies {
		for _, edits := range [][]Edit{remedy.First, remedy.Then} {
			for i := range edits {
				all = append(all, &edits[i].Position)
			}
		}
	}
	return lists.Filter(all, func(at *diag.Position) bool { return at.File != "" })
}
