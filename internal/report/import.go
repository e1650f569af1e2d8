package report

import (
	"fmt"
	"io"

	"github.com/argocd-roster/roster/internal/command/importer"
)

// Import writes what is left to do after an import.
func Import(w io.Writer, result *importer.Result) error {
	fmt.Fprintf(w, "Imported %s. Beside any warning above, each object gains the sync option Delete=false, "+
		"and each recognised template gains Roster's checks.\n", Count(result.Clusters, "cluster"))
	if len(result.Deposits) == 0 {
		return nil
	}
	fmt.Fprintln(w, "\nNo credential was copied. Put these in the secret store before the takeover:")
	rows := [][]string{{"STORE", "KEY", "PROPERTY", "WHAT", "FROM"}}
	for _, d := range result.Deposits {
		rows = append(rows, []string{d.Store, d.Key, d.Property, d.What, d.From.String()})
	}
	return table(w, rows)
}
