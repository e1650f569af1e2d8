package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/argocd-roster/roster/internal/command/live"
)

// StatusTable writes a line for each cluster, and below them whatever is amiss.
func StatusTable(w io.Writer, status *live.Status, s Style) error {
	rows := [][]string{{"CLUSTER", "EXTERNALSECRET", "SECRET", "EXPIRES", "HEALTHY APPS"}}
	var notes strings.Builder
	note := func(colour, kind, about, text string) {
		fmt.Fprintf(&notes, "%s %s\n", s.paint(colour, kind+":"), printable(about+": "+text))
	}
	health := func(about string, h live.Health) {
		for _, problem := range h.Problems {
			note(red, "error", about, problem)
		}
		for _, warning := range h.Warnings {
			note(yellow, "warning", about, warning)
		}
	}
	for _, c := range status.Clusters {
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
	for _, a := range status.Access {
		tables[1] = append(tables[1], []string{a.Access, a.Namespace + "/" + a.Secret, a.ExternalSecret})
		health("access "+a.Access, a.Health)
	}
	for _, r := range status.Releases {
		tables[2] = append(tables[2], []string{r.Chart, r.Cluster, r.Sync, r.State})
		health("chart "+r.Chart, r.Health)
	}
	for _, a := range status.Terminating {
		note(red, "error", a.Name, fmt.Sprintf("the Application is Terminating since %s, held by %s", a.Since.Format(time.RFC3339), strings.Join(a.Finalizers, ", ")))
	}
	for _, stranger := range status.Unknown {
		note(yellow, "warning", stranger.Secret, fmt.Sprintf("this Secret registers %q, which the roster does not know", stranger.Name))
	}
	var parts []string
	for _, rows := range tables {
		if len(rows) > 1 {
			parts = append(parts, columns(rows))
		}
	}
	if notes.Len() > 0 {
		parts = append(parts, notes.String())
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

// StatusProgress says in one line what is still awaited.
func StatusProgress(status *live.Status, err error) string {
	if err != nil {
		return "waiting: " + printable(err.Error())
	}
	line := "waiting: " + Count(status.Problems(), "problem")
	for _, c := range status.Clusters {
		if len(c.Problems) > 0 {
			return line + ", such as " + printable(c.Name+": "+c.Problems[0])
		}
	}
	return line
}
