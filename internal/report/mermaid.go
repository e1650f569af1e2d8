package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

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
		fmt.Fprintf(&out, "  %s%s\"%s\"%s\n", ids[key], open, mermaidText(label), shut)
		return ids[key], true
	}
	for _, c := range view.Clusters {
		node(c, "[", c.Key, "]")
	}
	for _, set := range view.ApplicationSets {
		count, open := 0, ""
		for _, a := range view.Applications {
			if a.ApplicationSet == set && a.Opaque {
				open = ", more unknown"
			} else if a.ApplicationSet == set {
				count++
			}
		}
		to, _ := node(set.ID, "[[", set.Name+": "+Count(count, "Application")+open, "]]")
		for _, s := range set.Selections {
			through, isNew := node(s.Selector.String(), "{{", cmp.Or(s.Selector.String(), "every cluster"), "}}")
			for _, c := range slices.DeleteFunc(slices.Clone(s.Clusters), func(c *hub.Cluster) bool { return !isNew || ids[c] == "" }) {
				fmt.Fprintf(&out, "  %s --> %s\n", ids[c], through)
			}
			fmt.Fprintf(&out, "  %s --> %s\n", through, to)
		}
	}
	applications := map[hub.ID]*hub.Application{}
	for _, a := range view.Applications {
		applications[a.ID] = a
	}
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
	for _, set := range view.ApplicationSets {
		drawParent(ids[set.ID], set.Parent)
	}
	for _, a := range view.Applications {
		if a.ApplicationSet == nil {
			drawApplication(a.ID)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

var mermaidEntities = strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;")

func mermaidText(text string) string { return mermaidEntities.Replace(printable(text)) }
