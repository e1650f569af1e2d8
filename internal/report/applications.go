package report

import (
	"fmt"
	"io"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Objects are the Applications that are known.
func Objects(applications []*hub.Application) (objects []object.Object) {
	for _, a := range applications {
		if !a.Opaque {
			objects = append(objects, a.Object)
		}
	}
	return objects
}

// ApplicationsJSON writes a List, with what is unknown and the tree beside its items.
func ApplicationsJSON(w io.Writer, view tree.View, blindSpots []hub.Unknown) error {
	return JSON(w, struct {
		List
		Unknown    []unknownJSON `json:"unknown"`
		BlindSpots []unknownJSON `json:"blindSpots"`
		Tree       []nodeJSON    `json:"tree"`
	}{NewList(Objects(view.Applications)), convert(view.Unknown, toUnknownJSON), convert(blindSpots, toUnknownJSON), treeJSON(view)})
}

// nodeJSON is an Application or ApplicationSet, with where it comes from.
type nodeJSON struct {
	idJSON
	Parent *idJSON `json:"parent,omitempty"`
	File   string  `json:"file,omitempty"`
}

type idJSON struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func treeJSON(view tree.View) []nodeJSON {
	toJSON := func(n *hub.Node) nodeJSON {
		node := nodeJSON{idJSON: idJSON(n.ID), File: n.Locate().File}
		if n.Parent != nil {
			parent := idJSON(n.Parent.ID)
			node.Parent = &parent
		}
		return node
	}
	nodes := convert(view.ApplicationSets, func(set *hub.ApplicationSet) nodeJSON { return toJSON(&set.Node) })
	for _, a := range view.Applications {
		if !a.Opaque {
			nodes = append(nodes, toJSON(&a.Node))
		}
	}
	return nodes
}

// parentOf names the Application that syncs an Application, or its ApplicationSet. It is "" at the top of the tree.
func parentOf(a *hub.Application) string {
	parent := a.Parent
	if a.ApplicationSet != nil {
		parent = a.ApplicationSet.Parent
	}
	if parent == nil {
		return ""
	}
	return parent.Name
}

// ApplicationsTable writes a line for each Application, and one for each group of them that is unknown.
func ApplicationsTable(w io.Writer, view tree.View) error {
	rows := [][]string{{"NAME", "SET", "CLUSTER", "NAMESPACE", "ON DELETION", "PARENT"}}
	for _, a := range view.Applications {
		fate := "keeps workloads"
		if a.HasFinalizer {
			fate = "destroys workloads"
		}
		rows = append(rows, []string{a.Name, a.ApplicationSetName(), view.Registry.ClusterKey(a), a.Destination.Namespace.Text, fate, parentOf(a)})
	}
	return table(w, rows)
}

// Unknowns writes what cannot be worked out offline, a line each.
func Unknowns(w io.Writer, unknowns []hub.Unknown, s Style) {
	for _, u := range unknowns {
		fmt.Fprintf(w, "%s %s\n", s.paint(yellow, "unknown:"), printable(unknownSentence(u)))
	}
}

func unknownSentence(u hub.Unknown) string {
	sentence := unknownSubject(u)
	if len(u.Clusters) > 0 && u.Subject != hub.ASource {
		sentence += ", for " + lists.Few(u.Clusters, 3, func(name string) string { return name })
	}
	if hint := u.Hint(); hint != "" {
		return sentence + ": " + u.Why() + "; " + hint
	}
	return sentence + ": " + u.Why()
}
