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

// accountSentences say why a changed file has its account. A %s in one is the file's subject.
var accountSentences = map[plan.Why]string{
	plan.InBlindSpot:         "a part of the tree that Roster could not follow may read it: %s",
	plan.ReadByRoster:        "it is part of the roster",
	plan.ReadByRoots:         "it is under roots or existingApplicationSets",
	plan.ReadByGenerator:     "a generator of %s reads it",
	plan.ReadByOtherRoster:   "the tree of %s reads it, and that roster's diff judges it",
	plan.DeclaredNotDeployed: "it matches notDeployed",
	plan.LeftOutOfFolder:     "the source in %s leaves it out",
	plan.ManifestLeftOut:     "the source in %s leaves it out",
	plan.TrackedElsewhere:    "%s reads it at another revision, which the merge does not move",
	plan.PickedByNoRow:       "no Application of %s picks this values file",
	plan.NamedByUnreached:    "%s names it, and the tree does not lead there",
	plan.ForUnlistedCluster:  "%s would read it for a cluster that Roster does not know",
	plan.PickedByName:        "its chart picks files by name, and the change has no effect here, so it may be another hub's",
	plan.UsableByArgoCD:      "Argo CD could use it, and nothing in the tree does",
}

func accountSentence(f plan.File) string {
	if f.Why == plan.ReadByApplications {
		return "the source of " + lists.FirstFew(f.Applications) + " reads it"
	}
	sentence := cmp.Or(accountSentences[f.Why], "Argo CD has no use for such a file, and nothing names it")
	return fill(sentence, f.Subject)
}

// BlindSpots writes the parts of the tree that Roster could not follow, with one line for each cause.
func BlindSpots(w io.Writer, spots []hub.Unknown) {
	if len(spots) == 0 {
		return
	}
	byCause, causes := lists.GroupBy(spots, func(spot hub.Unknown) string {
		if spot.Subject == hub.Children {
			return "may hold Applications, and " + spot.Why() + "; " + spot.Hint()
		}
		return spot.Why() + "; " + spot.Hint()
	})
	fmt.Fprintf(w, "The tree has %s, which diff cannot check:\n", Count(len(spots), "blind spot"))
	const mostCauses = 10
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		owners := lists.Map(byCause[cause], func(u hub.Unknown) string { return ownerOf(u) + ifOnHub(u.Hub) })
		fmt.Fprintf(w, "  %s: %s\n", printable(lists.FirstFew(owners)), printable(cause))
	}
	if len(causes) > mostCauses {
		fmt.Fprintln(w, "  `roster apps -o json` lists the others.")
	}
}

func ownerOf(u hub.Unknown) string { return cmp.Or(u.Application, u.ApplicationSet) }

// Unknowns writes what cannot be worked out offline, a line each.
func Unknowns(w io.Writer, unknowns []hub.Unknown, s Style) {
	// Two generators of one ApplicationSet may be unknown for the same reason.
	for _, sentence := range slices.Compact(lists.Map(unknowns, unknownSentence)) {
		fmt.Fprintf(w, "%s %s\n", s.paint(yellow, "unknown:"), printable(sentence))
	}
}

func unknownSentence(u hub.Unknown) string { return unknownFact(u) + "; " + u.Hint() }

func unknownFact(u hub.Unknown) string {
	subject := unknownSubject(u)
	if len(u.Clusters) > 0 && u.Subject != hub.ASource {
		subject += ", for " + lists.FirstFew(u.Clusters)
	}
	return subject + ": " + u.Why()
}

func unknownSubject(u hub.Unknown) string {
	if owner := ownerOf(u); owner != "" {
		return u.What() + " of " + owner + ifOnHub(u.Hub)
	}
	return u.What() + ifOnHub(u.Hub)
}

// Assumptions says what Roster took for granted in a repository that has no roster.
func Assumptions(w io.Writer, assumed string) {
	fmt.Fprintln(w, printable(noteSentence(plan.Note{Kind: plan.Inferred, Subject: assumed})))
}
