package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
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
	return lists.Filter(applications, func(a *hub.Application) bool { return !a.MayBeSeveral() })
}

// ApplicationsJSON writes a List, with what is unknown and the tree beside its items.
func ApplicationsJSON(w io.Writer, view tree.View, blindSpots []hub.Unknown) error {
	appSets := lists.Map(view.ApplicationSets, func(appSet *hub.ApplicationSet) nodeJSON {
		return toNodeJSON(&appSet.Node)
	})
	applications := lists.Map(known(view.Applications), func(a *hub.Application) nodeJSON { return toNodeJSON(&a.Node) })
	unknown, spots := lists.Map(view.Unknown, toUnknownJSON), lists.Map(blindSpots, toUnknownJSON)
	return JSON(w, struct {
		List
		Unknown    []unknownJSON `json:"unknown"`
		BlindSpots []unknownJSON `json:"blindSpots"`
		Tree       []nodeJSON    `json:"tree"`
	}{NewList(Objects(view.Applications)), unknown, spots, append(appSets, applications...)})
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
	if a.ApplicationSet != nil {
		return a.ApplicationSet.ParentID().Name
	}
	return a.ParentID().Name
}

// ApplicationsTable writes a line for each Application, and one for each group of them that is unknown.
func ApplicationsTable(w io.Writer, view tree.View) error {
	rows := [][]string{{"NAME", "APPLICATIONSET", "CLUSTER", "NAMESPACE", "ON DELETION", "PARENT"}}
	for _, a := range view.Applications {
		fate := "keeps workloads"
		if a.HasFinalizer {
			fate = "destroys workloads"
		}
		rows = append(rows, []string{
			a.Name, a.ApplicationSetName(), view.Registry.ClusterKey(a), a.Destination.Namespace.Text, fate, parentOf(a),
		})
	}
	return table(w, rows)
}

// RenderSummary says how many Applications could be rendered.
func RenderSummary(w io.Writer, all []tree.Rendered) {
	if len(all) > 0 {
		rendered := lists.Filter(all, tree.Rendered.HasAllResources)
		fmt.Fprintf(w, "Rendered %d of %s.\n", len(rendered), Count(len(all), "Application"))
	}
}

// Mermaid draws clusters, the selectors that match them, the ApplicationSets that use those, and the tree of
// parents. A generated Application is drawn only if it has children.
func Mermaid(w io.Writer, view tree.View) error {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	ids := map[any]string{}
	node := func(key any, open, label, shut string) (id string, isNew bool) {
		if id, known := ids[key]; known {
			return id, false
		}
		ids[key] = fmt.Sprintf("n%d", len(ids)+1)
		fmt.Fprintf(&out, "  %s%s\"%s\"%s\n", ids[key], open, mermaidEntities.Replace(printable(label)), shut)
		return ids[key], true
	}
	for _, c := range view.Clusters {
		node(c, "[", c.Key, "]")
	}
	generated, _ := lists.GroupBy(view.Applications, func(a *hub.Application) *hub.ApplicationSet {
		return a.ApplicationSet
	})
	for _, appSet := range view.ApplicationSets {
		count, open := len(known(generated[appSet])), ""
		if count < len(generated[appSet]) {
			open = ", more unknown"
		}
		to, _ := node(appSet.ID, "[[", appSet.Name+": "+Count(count, "Application")+open, "]]")
		for _, s := range appSet.Selections {
			through, isNew := node(s.Selector.String(), "{{", cmp.Or(s.Selector.String(), "every cluster"), "}}")
			for _, c := range lists.Filter(s.Clusters, func(c *hub.Cluster) bool { return isNew && ids[c] != "" }) {
				fmt.Fprintf(&out, "  %s --> %s\n", ids[c], through)
			}
			fmt.Fprintf(&out, "  %s --> %s\n", through, to)
		}
	}
	applications := lists.KeyBy(view.Applications, func(a *hub.Application) hub.ID { return a.ID })
	var drawApplication func(id hub.ID) string
	drawParent := func(child string, parent *hub.Node) {
		switch {
		case parent == nil:
		case parent.Kind == argocd.KindApplication:
			fmt.Fprintf(&out, "  %s ==> %s\n", drawApplication(parent.ID), child)
		case ids[parent.ID] != "":
			fmt.Fprintf(&out, "  %s ==> %s\n", ids[parent.ID], child)
		}
	}
	drawApplication = func(id hub.ID) string {
		drawn, isNew := node(id, "(", id.Name, ")")
		if isNew && applications[id] != nil {
			drawParent(drawn, applications[id].Parent)
		}
		return drawn
	}
	for _, appSet := range view.ApplicationSets {
		drawParent(ids[appSet.ID], appSet.Parent)
	}
	for _, a := range generated[nil] {
		drawApplication(a.ID)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

var mermaidEntities = strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;")

// OnlyFirstHub says that a command shows one of several hubs.
func OnlyFirstHub(w io.Writer, names []string) {
	fmt.Fprintf(w, "This is the hub %s. For %s, pass --hub.\n", printable(names[0]), printable(lists.FirstFew(names[1:])))
}

// Valid says how much was checked in a roster that has no finding.
func Valid(w io.Writer, name string, hubs []*tree.Revision) {
	clusters := lists.FlatMap(hubs, func(each *tree.Revision) []*hub.Cluster { return each.Registry.Clusters })
	applications := lists.FlatMap(hubs, func(each *tree.Revision) []*hub.Application { return each.Applications })
	counts := Count(len(clusters), "cluster") + ", " + Count(len(applications), "Application")
	if len(hubs) > 1 {
		counts = Count(len(hubs), "hub") + ", " + counts
	}
	if hubs[0].IsInferred() {
		name = "The repository"
	}
	fmt.Fprintf(w, "%s is valid: %s\n", name, counts)
}
