package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/argocd-roster/roster/internal/command/importer"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/infer"
)

// Import writes the summary of an import, and what is left to do. File is where the roster was saved, or "".
func Import(w io.Writer, result *importer.Result, file string) error {
	fmt.Fprintln(w, clustersSentence(result))
	if result.Managed > 0 {
		fmt.Fprintln(w, "Apart from any warning above, each object gets the sync option Delete=false, "+
			"and each recognised template gets Roster's checks.")
	}
	if result.Roots > 0 {
		fmt.Fprintf(w, "Found %s, with %s and %s.\n",
			Count(result.Roots, "root"), Count(result.Applications, "Application"),
			Count(result.ApplicationSets, "ApplicationSet"))
	}
	if len(result.OtherHubs) > 0 {
		fmt.Fprintf(w, "Some roots cannot be on one hub, so otherHubs has %s. Remove any that you do not run.\n",
			printable(lists.FirstFew(result.OtherHubs)))
	}
	missingApplications(w, result)
	BlindSpots(w, result.BlindSpots)
	if len(result.NotDeployed) > 0 {
		fmt.Fprintf(w, "Took %s to be examples or tests. If anything deploys them, remove them from notDeployed.\n",
			printable(lists.FirstFew(result.NotDeployed)))
	}
	for _, folder := range result.Rosters {
		fmt.Fprintf(w, "An Application syncs a roster in %s already. "+
			"The new roster does not see into it: run `roster diff %[1]s`.\n", printable(folder))
	}
	SkippedInput(w, result.Skipped)
	if len(result.Deposits) > 0 {
		fmt.Fprintln(w, "\nNo credential was copied. Put these in the secret store before the takeover:")
		rows := [][]string{{"STORE", "KEY", "PROPERTY", "WHAT", "FROM"}}
		for _, d := range result.Deposits {
			rows = append(rows, []string{d.Store, d.Key, d.Property, d.What, d.From.String()})
		}
		fmt.Fprint(w, columns(rows))
	}
	_, err := fmt.Fprintf(w, "\n%s\n", nextStep(result, file))
	return err
}

func missingApplications(w io.Writer, result *importer.Result) {
	switch {
	case len(result.Missing) > 0:
		fmt.Fprintf(w, "The tree lacks %d of the hub's %s, so diff does not check them. Add what creates them to roots:\n",
			len(result.Missing), Count(result.Listed, "Application"))
		for _, name := range result.Missing {
			fmt.Fprintf(w, "  %s\n", printable(name))
		}
	case result.Listed > 0:
		fmt.Fprintf(w, "The tree has all of the hub's %s.\n", Count(result.Listed, "Application"))
	}
}

func clustersSentence(result *importer.Result) string {
	const mostNames = 5
	if result.Managed+len(result.Unmanaged)+result.InTree == 0 {
		return "Found no cluster registration."
	}
	sentence := "Imported " + Count(result.Managed+len(result.Unmanaged), "cluster") + "."
	if result.Managed+len(result.Unmanaged) == 0 {
		sentence = "Took nothing over."
	}
	if result.InTree > 0 {
		sentence += " The roots register " + Count(result.InTree, "cluster") + "."
	}
	if len(result.Unmanaged) > 0 {
		names := lists.Map(result.Unmanaged, func(u importer.Unmanaged) string {
			if u.Owner == "" {
				return u.Name
			}
			return u.Name + " (owned by " + u.Owner + ")"
		})
		sentence += " These have managed: false, and are not taken over: " + lists.Few(names, mostNames, printable) + "."
	}
	return sentence
}

// SkippedInput writes one line for each reason for which an import left something out.
func SkippedInput(w io.Writer, all []infer.Skipped) {
	const mostPaths = 4
	byReason, reasons := lists.GroupBy(all, skipReason)
	if len(all) > 0 {
		fmt.Fprintln(w, "\nSkipped:")
	}
	for _, reason := range lists.SortedSet(reasons) {
		paths := lists.Map(byReason[reason], func(skipped infer.Skipped) string { return skipped.Path })
		fmt.Fprintf(w, "  %s\n    %s\n", lists.Few(paths, mostPaths, printable), printable(reason))
	}
}

// skipReasons has a sentence for each reason but DoesNotRender. A %s in it is the detail.
var skipReasons = map[infer.SkipReason]string{
	infer.Alternative:  "an alternative to %s, which was taken; choose another with --root PATH",
	infer.Example:      "in a folder of examples, tests or templates; if the hub runs it, pass --root PATH",
	infer.NotAManifest: "a patch, or a template that another tool fills in",
	infer.NotListed:    "the kustomization in or above its folder does not list it",
	infer.Excluded:     "the Application that reads its folder leaves it out",
	infer.NotApplied:   "it describes a cluster, and no root registers that; to add it with managed: false, name the file",
	infer.Placeholder:  "the chart's default values give the placeholder %s; pass the real ones with -f",
}

func skipReason(skipped infer.Skipped) string {
	cause, _, _ := strings.Cut(skipped.Detail, "\n")
	return cmp.Or(fill(skipReasons[skipped.Reason], skipped.Detail), cause)
}

func nextStep(result *importer.Result, file string) string {
	if result.UnlistedClusters {
		step, again := "import again", "roster import . - --preview-only"
		if file != "" {
			step, again = "delete "+printable(file)+" and import again", again+" --output-file "+printable(file)
		}
		return "Next: to add the clusters that git does not register, " + step +
			" with the hub's list, which has no credentials:\n  argocd cluster list -o json | " + again
	}
	if file != "" {
		return "Next: roster validate " + printable(file)
	}
	if result.Folder == "." {
		return "Next: save the roster as roster.yaml in this folder, and run: roster validate"
	}
	return fmt.Sprintf("Next: save the roster in the folder %s, and run: roster validate %[1]s", printable(result.Folder))
}
