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
func Objects(applications []*hub.Application) []object.Object {
	return lists.Map(known(applications), func(a *hub.Application) object.Object { return a.Object })
}

func known(applications []*hub.Application) []*hub.Application {
	return lists.Filter(applications, func(a *hub.Application) bool { return !a.Opaque })
}

// ApplicationsJSON writes a List, with what is unknown and the tree beside its items.
func ApplicationsJSON(w io.Writer, view tree.View, blindSpots []hub.Unknown) error {
	sets := lists.Map(view.ApplicationSets, func(set *hub.ApplicationSet) nodeJSON { return toNodeJSON(&set.Node) })
	applications := lists.Map(known(view.Applications), func(a *hub.Application) nodeJSON { return toNodeJSON(&a.Node) })
	unknown, spots := lists.Map(view.Unknown, toUnknownJSON), lists.Map(blindSpots, toUnknownJSON)
	return JSON(w, struct {
		List
		Unknown    []unknownJSON `json:"unknown"`
		BlindSpots []unknownJSON `json:"blindSpots"`
		Tree       []nodeJSON    `json:"tree"`
	}{NewList(Objects(view.Applications)), unknown, spots, append(sets, applications...)})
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

func toNodeJSON(n *hub.Node) nodeJSON {
	node := nodeJSON{idJSON: idJSON(n.ID), File: n.Locate().File}
	if n.Parent != nil {
		node.Parent = new(idJSON(n.Parent.ID))
	}
	return node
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

// RenderSummary says how many Applications could be rendered.
func RenderSummary(w io.Writer, all []tree.Rendered) {
	if len(all) > 0 {
		rendered := lists.Filter(all, tree.Rendered.HasResources)
		fmt.Fprintf(w, "Rendered %d of %s.\n", len(rendered), Count(len(all), "Application"))
	}
}
