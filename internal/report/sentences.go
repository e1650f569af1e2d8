package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// reasonSentences has a sentence for each reason. A %s in it is the outcome's subject.
var reasonSentences = map[diff.Reason]string{
	diff.HasFinalizer:       "it has the resources finalizer, and its cluster is still registered",
	diff.InClusterReachable: "it has the resources finalizer, and the in-cluster address stays reachable without its Secret",
	diff.DeletionResumes:    "it is already Terminating on the hub, with the resources finalizer, and this change ends the pause",
	diff.LeftoverPruned:     "an earlier change left it on the cluster, and the Application now prunes it",

	diff.NoFinalizer:             "it has no resources finalizer",
	diff.ClusterUnregistered:     "its cluster is no longer registered, so the workloads stay behind, unmanaged",
	diff.ApplicationSetNotPruned: "the ApplicationSet is not pruned, so it stays on the hub, and so does the Application",
	diff.RegistrationNotPruned:   "the cluster's registration is not pruned, so it stays on the hub, and so does the Application",
	diff.PolicyForbidsDeletion:   "under applicationsSync: %s the Application itself stays",
	diff.ApplicationNotPruned:    "its parent does not delete it, so it stays on the hub",
	diff.ApplicationSetFails:     "its ApplicationSet has an error, and so deletes nothing",
	diff.ParentNotRendered:       "its parent %s could not be rendered, so whether it is still there is not known",
	diff.ResourcesSpared:         "it has the resources finalizer, but every resource is spared",

	diff.DeletionMayArriveFirst:       "it may be deleted while its cluster is still registered",
	diff.ParentMayDelete:              "it has the resources finalizer, and what syncs it may be deleted",
	diff.RegistrationsDiffer:          "the roster and the tree register its cluster differently, and one of them does not select it",
	diff.DeleteHookRuns:               "deleting it runs the delete hook %s, which no finalizer setting prevents",
	diff.FinalizerMayArriveFirst:      "the same change gives the ApplicationSet a resources finalizer, which may arrive first",
	diff.PolicyMayArriveLate:          "the cluster's change may arrive before the ApplicationSet's applicationsSync",
	diff.PolicyEndsWithApplicationSet: "applicationsSync ends with its ApplicationSet, and the garbage collector may reach the Application first",
	diff.ApplicationSetMayArriveFirst: "the ApplicationSet's change may arrive while the cluster is still registered",
	diff.ClusterRenamed:               "the same server is registered under another name, so the deletion may reach it",
	diff.ClusterMayBeRenamed:          "a server is held in the secret store, so this may be a rename, and the deletion may reach it",
	diff.ApplicationsUnknown:          "the Applications that it stands for have the resources finalizer",
	diff.OutcomeUnknown:               "it has the resources finalizer, and what happens to it cannot be worked out offline",

	diff.MovesToOtherApplicationSet: "it moves to ApplicationSet %s, and its old ApplicationSet deletes it first",
	diff.MovesToOtherParent:         "its old parent may prune it before the new one takes it over",
	diff.ApplicationSetMoves:        "the ApplicationSet's old parent may prune it before another takes it over; see docs/migration.md",
	diff.ClusterSecretReplaced:      "its cluster's Secret is replaced, and in the meantime the ApplicationSet may delete it",
	diff.DeletedInBetween:           "its cluster and its ApplicationSet change at different moments, and in between it is deleted",
	diff.NamesMayChange:             "Roster cannot list these Applications, and the change may drop or rename them, which deletes them with the resources finalizer",
	diff.MovesToOtherNamespace:      "it moves to another namespace, and automated pruning deletes what it leaves behind",
	diff.PolicyForbidsUpdate:        "not applied, under applicationsSync: %s",

	diff.Pruned:                    "it leaves the source, and is pruned",
	diff.ApplicationDeleted:        "its Application is deleted with the resources finalizer",
	diff.ApplicationMayBeDeleted:   "its Application may be deleted with the resources finalizer",
	diff.NamespaceDeleted:          "it goes with the Namespace %s",
	diff.ForceReplaced:             "under Force=true,Replace=true a sync deletes it and creates it again",
	diff.ForceRecreated:            "its %s cannot be changed, so under Force=true a sync deletes it and creates it again",
	diff.RandomName:                "its name is random, so a sync creates another and prunes this one",
	diff.HookRecreated:             "it is a hook, which each sync deletes and creates again",
	diff.BecomesHook:               "it becomes a hook, which a sync deletes and creates again",
	diff.SyncsBeforeUpdate:         "the Application may sync the new files, and delete it, before its own update arrives",
	diff.ServerMayBeTheSame:        "the sync deletes it if the cluster's old and new server are the same, and one is held in the secret store",
	diff.HeldByOtherApplication:    "another Application syncs it too, and it is pruned unless that one is first",
	diff.DeletedByOtherApplication: "Application %s holds it too, and deletes it",

	diff.PruneDisabled:        "Prune=false keeps it running, unmanaged",
	diff.DeleteDisabled:       "Delete=false keeps it running, unmanaged",
	diff.HelmKeeps:            "helm.sh/resource-policy keeps it running, unmanaged",
	diff.NeverTracked:         "Argo CD never deletes a CRD",
	diff.HookNotPruned:        "hooks are not pruned",
	diff.NoAutomatedPruning:   "the Application does not prune by itself, so it stays until someone syncs with pruning",
	diff.EmptySourceRefused:   "the source is empty, and without allowEmpty Argo CD refuses to prune everything",
	diff.WaitsForConfirmation: "Argo CD waits until someone confirms the deletion",
	diff.Orphaned:             "its Application is deleted without the resources finalizer, so it keeps running, unmanaged",
	diff.LeftOnOldCluster:     "the Application moves to another cluster, so the old copy keeps running, unmanaged",
}

func reasonSentence(o diff.Outcome) string {
	return strings.Replace(reasonSentences[o.Reason], "%s", o.Subject, 1)
}

func causeSentence(a *diff.Application) string {
	parts := make([]string, len(a.Causes))
	for i, cause := range a.Causes {
		switch cause.Kind {
		case diff.ClusterChanged:
			parts[i] = clusterCause(cause.Cluster, a.Change)
		case diff.LocalClusterChanged:
			parts[i] = "a Secret with the in-cluster address was added or removed"
		case diff.ApplicationSetAdded:
			parts[i] = "ApplicationSet " + cause.Name + " added"
		case diff.ApplicationSetRemoved:
			parts[i] = "ApplicationSet " + cause.Name + " removed"
		case diff.ApplicationSetChanged:
			parts[i] = "ApplicationSet " + cause.Name + " changed"
		case diff.ApplicationSetMoved:
			parts[i] = "ApplicationSet " + cause.Name + " leaves its parent"
		case diff.ParentChanged:
			parts[i] = "what Application " + cause.Name + " renders changed"
		case diff.FileChanged:
			parts[i] = cause.Name + " changed"
		case diff.GeneratorInputChanged:
			parts[i] = "the files or clusters that ApplicationSet " + cause.Name + " reads changed"
		}
	}
	return strings.Join(parts, "; ")
}

// clusterCause leaves out the details that have no effect on an Application.
func clusterCause(c *diff.Cluster, effect diff.Change) string {
	seen := detailPhrases(lists.Filter(c.Details, func(d diff.Detail) bool { return d.GeneratorsSee() }))
	switch {
	case c.Change == diff.Renamed && effect != diff.Create:
		return strings.Join(append([]string{c.Was + ": renamed to " + c.Name}, seen...), ", ")
	case c.Change == diff.Changed && !c.SecretReplaced():
		return c.Name + ": " + strings.Join(seen, ", ")
	}
	return c.Name + ": " + clusterSummary(c)
}

// clusterSummary says what changes, without the cluster's name.
func clusterSummary(c *diff.Cluster) string {
	phrases := detailPhrases(c.Details)
	switch c.Change {
	case diff.Changed:
	case diff.Renamed:
		phrases = slices.Insert(phrases, 0, "renamed from "+c.Was)
	default:
		phrases = slices.Insert(phrases, 0, string(c.Change))
	}
	return strings.Join(phrases, ", ")
}

func detailPhrases(details []diff.Detail) []string {
	var phrases []string
	for _, d := range details {
		phrases = append(phrases, detailPhrase(d))
	}
	return phrases
}

func detailPhrase(d diff.Detail) string {
	const longest = 120
	what := strings.TrimSpace(string(d.Field) + " " + d.Key)
	switch {
	case d.Field == diff.AuthField:
		return "its credentials change"
	case d.Field == diff.SettingsField:
		return "its settings change"
	case d.Field == diff.LabelField && d.Key == fleet.PurposeLabel:
		what = "purpose"
	case d.Field == diff.LabelField && d.Key == fleet.ActiveLabel:
		what = "active"
	}
	from, to := "", ""
	if d.From != nil {
		from = *d.From
	}
	if d.To != nil {
		to = *d.To
	}
	switch {
	case d.Key != "" && d.To == nil:
		return what + " removed"
	case d.Key != "" && d.From == nil:
		return what + " added: " + shortened(to, longest)
	}
	return what + " " + fromTo(from, to, longest)
}

func fieldLine(f diff.Field) string {
	const longest = 200
	return f.Path + ": " + fromTo(f.From, f.To, longest)
}

func fromTo(from, to string, longest int) string {
	return cmp.Or(shortened(from, longest), "(none)") + " → " + cmp.Or(shortened(to, longest), "(none)")
}

func shortened(text string, longest int) string {
	if characters := []rune(text); len(characters) > longest {
		return string(characters[:longest]) + "…"
	}
	return text
}

func noteSentence(n diff.Note) string {
	switch n.Kind {
	case diff.FirstImport:
		return "The base has no roster, so this is a first import. Only what its roots and listed files reach in the base is compared."
	case diff.RosterMoved:
		return "The roster was moved or copied, so " + n.To + " is compared with the base's " + n.From + "."
	case diff.WithoutUntracked:
		return "This is the change as git tracks it, without " + n.Subject + ". If that belongs to the change, run `git add`."
	case diff.EarlierBase:
		return fmt.Sprintf("The base is invalid, so this is compared with %.8s, the last commit that Argo CD could apply.", n.Subject)
	case diff.BaseHasErrors:
		return "The base has errors, so what its ApplicationSets and charts could not generate counts as new: " + n.Subject
	case diff.RegistrationPruned:
		return n.Subject + " becomes unmanaged, so Argo CD prunes its registration, and its Applications are deleted unless " +
			"another tool has registered it by then. docs/migration.md shows how to hand it over."
	case diff.HubNotAtBase:
		return "The hub is not at the base, so this plan includes what earlier changes have yet to do. It differs in " +
			n.Subject + ". `roster status --wait` on the base returns when the hub has caught up."
	case diff.SecondCopy:
		return fmt.Sprintf("The Helm release of %s is renamed from %s to %s, so a second copy starts on %s with empty volumes, "+
			"and the old one keeps running. Set helm.releaseName to the old name.", n.Subject, n.From, n.To, n.Cluster)
	case diff.WaitForHub:
		return "This change adds a safeguard. Before you merge a change that relies on it, wait until the hub has applied it: " +
			"run `roster status --wait`, or check that change with --live."
	case diff.DescriptionEdited:
		return "The change edits how the roster describes the hub (" + n.Subject + "). Merging does not apply that, so the files " +
			"were judged under the old and the new description."
	case diff.NothingDeploys:
		return "Nothing deploys the new " + n.Subject + ", because the source of that folder leaves it out."
	case diff.ForOtherRoster:
		return "The change edits files of another hub, which this run does not check. Run `roster diff " + n.Subject + "` too."
	case diff.NoLongerActive:
		return n.Subject + " is no longer active. Workloads that were selected by active: true and are kept go on running there, " +
			"unmanaged. To stop them instead, select every hub and scale by the active label."
	}
	return n.Subject
}
