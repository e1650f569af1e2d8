package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/command/preview"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/registry"
)

// Objects are the Applications that are known.
func Objects(applications []*appset.Application) (objects []document.Object) {
	for _, a := range applications {
		if !a.Opaque {
			objects = append(objects, a.Object)
		}
	}
	return objects
}

// ApplicationsJSON writes a List, with what is unknown beside its items.
func ApplicationsJSON(w io.Writer, view preview.View) error {
	return JSON(w, struct {
		List
		Unknown []appset.Unknown `json:"unknown"`
	}{NewList(Objects(view.Applications)), append([]appset.Unknown{}, view.Unknown...)})
}

// ApplicationsTable writes a line for each Application, and one for each batch that is unknown.
func ApplicationsTable(w io.Writer, view preview.View) error {
	rows := [][]string{{"NAME", "SET", "CLUSTER", "NAMESPACE", "ON DELETION"}}
	for _, a := range view.Applications {
		_, _, namespace := a.Destination()
		fate := "keeps workloads"
		if a.Destroys() {
			fate = "destroys workloads"
		}
		rows = append(rows, []string{a.Name, a.Set.Name, view.ClusterOf(a), namespace, fate})
	}
	return table(w, rows)
}

// Unknowns writes what cannot be worked out offline, a line each.
func Unknowns(w io.Writer, unknowns []appset.Unknown, s Style) {
	for _, u := range unknowns {
		fmt.Fprintf(w, "%s %s\n", s.paint(yellow, "unknown:"), printable(unknownSentence(u)))
	}
}

func unknownSentence(u appset.Unknown) string {
	sentence := u.What
	if u.Set != "" {
		sentence += " of " + u.Set
	}
	if len(u.Clusters) > 0 {
		sentence += ", for " + few(u.Clusters, 3, func(name string) string { return name })
	}
	return sentence + ": " + u.Why
}

// few lists the first names, and counts the rest.
func few(names []string, most int, write func(string) string) string {
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, write(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// Mermaid draws clusters, the selectors that match them, and the sets that use those.
func Mermaid(w io.Writer, view preview.View) error {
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
		node(c, "[", c.Entry(), "]")
	}
	for _, set := range view.Sets {
		count, open := 0, ""
		for _, a := range view.Applications {
			if a.Set == set && a.Opaque {
				open = ", more unknown"
			} else if a.Set == set {
				count++
			}
		}
		to, _ := node(set, "[[", set.Name+": "+Count(count, "Application")+open, "]]")
		for _, s := range set.Selections {
			through, isNew := node(s.Selector, "{{", cmp.Or(s.Selector, "every cluster"), "}}")
			for _, c := range slices.DeleteFunc(slices.Clone(s.Clusters), func(c *registry.Cluster) bool { return !isNew || ids[c] == "" }) {
				fmt.Fprintf(&out, "  %s --> %s\n", ids[c], through)
			}
			fmt.Fprintf(&out, "  %s --> %s\n", through, to)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

var mermaidEntities = strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;")

func mermaidText(text string) string { return mermaidEntities.Replace(printable(text)) }
