package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/plan"
)

// advice is a remedy as sentences. The names in it are escaped for the document's format.
type advice struct {
	Title string
	Steps []adviceStep

	remedy plan.Remedy
}

type adviceStep struct {
	Text  string
	Edits []string
}

// adviser formats the remedies of a view.
type adviser struct {
	View
	write func(string) string
}

// advise leaves out that there is no safe path once the harm is acknowledged.
func (v adviser) advise() (all []advice) {
	for _, r := range v.Remedies {
		names := lists.Few(r.Applications, 3, v.write)
		a := advice{remedy: r}
		switch r.Kind {
		case plan.SafePath:
			a.Title = "Safe path: these steps keep the workloads of " + names + ". Roster has checked each of them."
			if r.IsPartial {
				a.Title += " They do not solve the other problems of this change."
			}
			a.Steps = v.safeSteps(r)
		case plan.Retirement:
			a.Title = "The workloads of " + names + " keep running. If you mean to delete them:"
			a.Steps = v.retirementSteps(r)
		case plan.NoSafePath:
			if !v.Whole().HasUnacknowledgedHarm() {
				continue
			}
			a.Title = "There is no safe path for " + names + ": an earlier pull request can make a rename " +
				"or a move safe, and Roster found none that avoids all this harm. Back up any data before you merge."
		}
		all = append(all, a)
	}
	return all
}

const waitForHub = "Wait until the hub has applied it: `roster status --wait`."

func (v adviser) safeSteps(r plan.Remedy) []adviceStep {
	if len(r.First) == 0 {
		const text = "Kubernetes cannot rename an object, so a release must keep its name. Edit this change:"
		return []adviceStep{{text, v.editSentences(r.Then)}}
	}
	first := adviceStep{"Merge a pull request with only this:", v.editSentences(r.First)}
	if r.Patch != "" {
		first.Text = "Merge a pull request with only this, which `--safeguard-patch FILE` writes as a patch:"
	}
	then := adviceStep{Text: "Rebase this change, and merge it."}
	if dropped := phrasesFor(r.First, temporaryValues); dropped != "" {
		then.Text += " It should remove " + dropped + " again."
	}
	switch {
	case len(r.Then) == 0:
		then.Text += " Where the rebase conflicts, take the lines of this change."
	case slices.EqualFunc(r.First, r.Then, plan.Edit.Equal):
		then.Text += " It must keep the edits of step 1, also where they conflict."
	default:
		then.Text, then.Edits = then.Text+" It must have this too:", v.editSentences(r.Then)
	}
	steps := []adviceStep{first, {Text: waitForHub + " Until `syncDelay` has passed, only `diff --live` sees that."}, then}
	if undone := phrasesFor(r.First, undoSentences); undone != "" {
		steps = append(steps, adviceStep{Text: "When that has synced, you may " + undone + "."})
	}
	return steps
}

// phrasesFor joins what a table says of some edits. It is "" if the table has none of them.
func phrasesFor(edits []plan.Edit, table map[plan.EditKind]string) string {
	return joinDistinct(" and ", lists.Map(edits, func(e plan.Edit) string { return table[e.Kind] })...)
}

func (v adviser) retirementSteps(r plan.Remedy) (steps []adviceStep) {
	if len(r.First) > 0 {
		steps = []adviceStep{{"First merge a pull request with only this:", v.editSentences(r.First)}, {Text: waitForHub}}
	}
	const acknowledge = " That report prints the `--allow-destroy` that it needs."
	switch {
	case len(r.Clusters) > 0:
		clusters := lists.Few(r.Clusters, 3, v.write)
		keep := "Argo CD deletes nothing on a cluster that is no longer registered. So keep " + clusters + " for now, " +
			"and in a pull request of its own remove those Applications, or the labels that select the cluster."
		steps = append(steps,
			adviceStep{Text: keep + acknowledge},
			adviceStep{Text: "Run `roster status --wait`, and then merge this change."})
	case len(r.ByHand) > 0:
		commands := lists.Map(r.ByHand, func(o hub.ID) string {
			namespace, name := shellWord(o.Namespace), shellWord(o.Name)
			return code(fmt.Sprintf("kubectl -n %s delete %s %s", namespace, strings.ToLower(o.Kind), name))
		})
		const text = "Merge this change. Argo CD does not prune what it removes, so then run this on the hub:"
		steps = append(steps, adviceStep{text, v.shortened(commands)})
	default:
		steps = append(steps, adviceStep{Text: "Rebase this change, and merge it." + acknowledge})
	}
	if slices.ContainsFunc(r.First, func(e plan.Edit) bool { return e.Kind == plan.StopPreserving }) {
		steps = append(steps,
			adviceStep{Text: "If the ApplicationSet stays, undo step 1, since it applies to all its Applications."})
	}
	return steps
}

// A %s in one of these is the value that the edit sets.
var editSentences = map[plan.EditKind]string{
	plan.RemoveFinalizer:   "remove the finalizer `" + argocd.ResourcesFinalizer + "`",
	plan.AddFinalizer:      "add the finalizer `" + argocd.ResourcesFinalizer + "`",
	plan.PreserveResources: "set `spec.syncPolicy.preserveResourcesOnDeletion: true`, with no resources finalizer in the template",
	plan.StopPreserving:    "set `spec.syncPolicy.preserveResourcesOnDeletion: false`",
	plan.AllowDelete:       "remove `Delete=false` and `" + argocd.ResourcePolicyAnnotation + ": keep` from its annotations",
	plan.DisablePrune:      "add `Prune=false` to the annotation `" + argocd.SyncOptionsAnnotation + "`",
	plan.DisableDelete:     "add `Delete=false` to the annotation `" + argocd.SyncOptionsAnnotation + "`",
	plan.OrphanSecret:      "set `spec.target.creationPolicy: Orphan`",
	plan.PinRelease:        "set %s in the source",
	plan.WidenSelector:     "select %s",
}

var entrySentences = map[plan.EditKind]string{
	plan.DisablePrune: "add `Prune=false` to `syncOptions`",
	plan.OrphanSecret: "set `externalSecret.spec.target.creationPolicy: Orphan`",
}

// temporaryValues are those that only the old version of an object needs.
var temporaryValues = map[plan.EditKind]string{
	plan.DisablePrune: "`Prune=false`", plan.DisableDelete: "`Delete=false`", plan.OrphanSecret: "`creationPolicy: Orphan`",
}

var undoSentences = map[plan.EditKind]string{
	plan.RemoveFinalizer:   "add the finalizer again",
	plan.PreserveResources: "turn `preserveResourcesOnDeletion` off again",
	plan.WidenSelector:     "drop the old value from the selector",
}

func (v adviser) editSentences(edits []plan.Edit) []string {
	return v.shortened(lists.Map(edits, v.editSentence))
}

func (v adviser) shortened(lines []string) []string {
	if most := v.most(10); len(lines) > most {
		return append(lines[:most:most], fmt.Sprintf("and %d more, which `--full` lists", len(lines)-most))
	}
	return lines
}

func (v adviser) editSentence(e plan.Edit) string {
	sentence := editSentences[e.Kind]
	if e.InRoster && entrySentences[e.Kind] != "" {
		sentence = entrySentences[e.Kind]
	}
	value := "helm.releaseName: " + strconv.Quote(e.Value)
	if e.Kind == plan.WidenSelector {
		value = fmt.Sprintf("{key: %s, operator: In, values: [%q, %q]}", e.Label, e.Value, e.NewValue)
	}
	subject := v.write(e.ObjectKind + " " + e.Name + ifOnHub(e.Hub))
	switch {
	case e.Position.Line > 0:
		subject += " in " + v.write(e.Position.File+":"+strconv.Itoa(e.Position.Line))
	case e.Position.File != "":
		subject += ", from " + v.write(e.Position.File)
	case e.Application != "":
		subject += ", from the source of " + v.write(e.Application)
	}
	return subject + ": " + fill(sentence, code(value))
}
