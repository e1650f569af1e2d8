package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/plan"
)

// accountSentence says why a changed file has its account.
func accountSentence(f plan.File) string {
	switch f.Why {
	case plan.InBlindSpot:
		return "a part of the tree that Roster could not follow may read it: " + f.Subject
	case plan.ReadByRoster:
		return "it is part of the roster"
	case plan.ReadByRoots:
		return "it is under roots or existingApplicationSets"
	case plan.ReadByGenerator:
		return "a generator of " + f.Subject + " reads it"
	case plan.ReadByApplications:
		return "the source of " + lists.FirstFew(f.Applications) + " reads it"
	case plan.ReadByOtherRoster:
		return "the tree of " + f.Subject + " reads it, and that roster's diff judges it"
	case plan.DeclaredNotDeployed:
		return "it matches notDeployed"
	case plan.LeftOutOfFolder, plan.ManifestLeftOut:
		return "the source in " + f.Subject + " leaves it out"
	case plan.TrackedElsewhere:
		return f.Subject + " reads it at another revision, which the merge does not move"
	case plan.PickedByNoRow:
		return "no Application of " + f.Subject + " picks this values file"
	case plan.NamedByUnreached:
		return f.Subject + " names it, and the tree does not lead there"
	case plan.ForUnlistedCluster:
		return f.Subject + " would read it for a cluster that Roster does not know"
	case plan.PickedByName:
		return "its chart picks files by name, and the change has no effect here, so it may be another hub's"
	case plan.UsableByArgoCD:
		return "Argo CD could use it, and nothing in the tree does"
	}
	return "Argo CD has no use for such a file, and nothing names it"
}

// uncheckedItem adds to what could not be checked the changed files behind it.
func uncheckedItem(u hub.Unknown, what string) string {
	switch {
	case u.Subject == hub.UnclaimedFiles:
		return lists.FirstFew(u.Files)
	case len(u.Files) == 0 || slices.Equal(u.Files, []string{u.Name}):
		return what
	}
	return what + " (changed: " + lists.FirstFew(u.Files) + ")"
}

// BlindSpots writes the parts of the tree that Roster could not follow, with one line for each cause.
func BlindSpots(w io.Writer, spots []hub.Unknown) {
	if len(spots) == 0 {
		return
	}
	var causes []string
	owners := map[string][]string{}
	for _, spot := range spots {
		cause := spot.Why() + "; " + spot.Hint()
		if spot.Subject == hub.Children {
			cause = "may hold Applications, and " + cause
		}
		if owners[cause] == nil {
			causes = append(causes, cause)
		}
		owners[cause] = append(owners[cause], cmp.Or(spot.Application, spot.ApplicationSet))
	}
	fmt.Fprintf(w, "The tree has %s, which diff cannot check:\n", Count(len(spots), "blind spot"))
	const mostCauses = 10
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		fmt.Fprintf(w, "  %s: %s\n", printable(lists.FirstFew(owners[cause])), printable(cause))
	}
	if len(causes) > mostCauses {
		fmt.Fprintln(w, "  `roster apps -o json` lists the others.")
	}
}
