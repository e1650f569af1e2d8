package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/argocd-roster/roster/internal/command/status"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
)

var differencePhrases = map[reconcile.DifferenceReason]string{
	reconcile.NotOnHub:         "it is not on the hub yet",
	reconcile.NotDeleted:       "it is still on the hub, and this revision deletes it",
	reconcile.Terminating:      "it is Terminating, and this revision has it",
	reconcile.SpecDiffers:      "its spec on the hub differs from this revision's",
	reconcile.LabelsDiffer:     "its labels on the hub differ from this revision's",
	reconcile.FinalizerPresent: "it still has the resources finalizer, and this revision gives it none",
	reconcile.NotSynced:        "it has not yet synced a resource with an annotation such as Prune=false",
	reconcile.FinalizerMissing: "it does not have the resources finalizer yet",
}

// StatusTable writes a line for each cluster, followed by the errors and warnings.
func StatusTable(w io.Writer, result *status.Status, s Style) error {
	rows := [][]string{{"CLUSTER", "EXTERNALSECRET", "SECRET", "EXPIRES", "HEALTHY APPS"}}
	var notes strings.Builder
	note := func(colour, kind, about, text string) {
		fmt.Fprintf(&notes, "%s %s\n", s.paint(colour, kind+":"), printable(about+": "+text))
	}
	health := func(about string, h status.Health) {
		for _, problem := range h.Problems {
			note(red, "error", about, problem)
		}
		for _, warning := range h.Warnings {
			note(yellow, "warning", about, warning)
		}
	}
	for _, c := range result.Clusters {
		expires, applications := "", fmt.Sprintf("%d/%d", c.Healthy, c.Applications)
		if c.Expires != nil {
			expires = c.Expires.Format(time.DateOnly)
		}
		if c.Paused {
			applications += " (paused)"
		}
		rows = append(rows, []string{c.Name, c.ExternalSecret, c.Secret, expires, applications})
		health(c.Name, c.Health)
	}
	tables := [][][]string{rows, {{"ACCESS", "SECRET", "EXTERNALSECRET"}}, {{"CHART", "CLUSTER", "SYNC", "HEALTH"}}}
	for _, a := range result.Access {
		tables[1] = append(tables[1], []string{a.Access, a.Namespace + "/" + a.Secret, a.ExternalSecret})
		health("access "+a.Access, a.Health)
	}
	for _, r := range result.Releases {
		tables[2] = append(tables[2], []string{r.Chart, r.Cluster, r.Sync, r.State})
		health("chart "+r.Chart, r.Health)
	}
	for _, a := range result.Terminating {
		note(red, "error", a.Name,
			fmt.Sprintf("the Application is Terminating since %s, held by %s", a.Since.Format(time.RFC3339),
				strings.Join(a.Finalizers, ", ")))
	}
	for _, pending := range result.Pending {
		note(red, "error", pending.Kind+" "+pending.Name, differencePhrases[pending.Reason])
	}
	if result.ApplicationSetsUnread {
		note(yellow, "warning", "ApplicationSets",
			"they may not be listed, so their selectors were not compared; apply the Role in deploy/status-role.yaml")
	}
	for _, secret := range result.Unknown {
		note(yellow, "warning", secret.Secret,
			fmt.Sprintf("this Secret registers %q, which is not in the roster", secret.Name))
	}
	parts := lists.Map(lists.Filter(tables, func(rows [][]string) bool { return len(rows) > 1 }), columns)
	if notes.Len() > 0 {
		parts = append(parts, notes.String())
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// StatusProgress describes in one line what status --wait is still waiting for.
func StatusProgress(result *status.Status, err error) string {
	if err != nil {
		return "waiting: " + printable(err.Error())
	}
	line := "waiting: " + Count(result.Problems(), "problem")
	for _, c := range result.Clusters {
		if len(c.Problems) > 0 {
			return line + ", such as " + printable(c.Name+": "+c.Problems[0])
		}
	}
	if len(result.Pending) > 0 {
		first := result.Pending[0]
		return line + ", such as " + printable(first.Kind+" "+first.Name+": "+differencePhrases[first.Reason])
	}
	return line
}
