package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/kube/loss"
	"github.com/argocd-roster/roster/internal/plan"
)

// reasonSentences has a sentence for each reason. A %s in it is the outcome's subject.
var reasonSentences = map[reconcile.Reason]string{
	reconcile.HasFinalizer:    "it has the resources finalizer, and its cluster is still registered",
	reconcile.DeletionResumes: "it is already Terminating on the hub, with the resources finalizer, and this change ends the pause",

	reconcile.NoFinalizer:             "it has no resources finalizer",
	reconcile.ClusterUnregistered:     "its cluster is no longer registered, so the workloads stay behind, unmanaged",
	reconcile.ApplicationSetNotPruned: "the ApplicationSet is not pruned, so it stays on the hub, and so does the Application",
	reconcile.RegistrationNotPruned:   "the cluster's registration is not pruned, so it stays on the hub, and so does the Application",
	reconcile.PolicyForbidsDeletion:   "under applicationsSync: %s the Application itself stays",
	reconcile.ApplicationNotPruned:    "its parent does not delete it, so it stays on the hub",
	reconcile.ApplicationSetFails:     "its ApplicationSet has an error, and so deletes nothing",
	reconcile.ParentNotRendered:       "its parent %s could not be rendered, so whether it is still there is not known",
	reconcile.ResourcesSpared:         "it has the resources finalizer, but every resource is spared",

	reconcile.DeletionMayArriveFirst:       "it may be deleted while its cluster is still registered",
	reconcile.ParentMayDelete:              "it has the resources finalizer, and it may be deleted, by itself or along with what syncs it",
	reconcile.RegistrationsDiffer:          "the roster and the tree register its cluster differently, and one of them does not select it",
	reconcile.DeleteHookRuns:               "deleting it runs the delete hook %s, which no finalizer setting prevents",
	reconcile.FinalizerMayArriveFirst:      "the same change gives the ApplicationSet a resources finalizer, which may arrive first",
	reconcile.PolicyEndsWithApplicationSet: "applicationsSync ends with its ApplicationSet, and the garbage collector may reach the Application first",
	reconcile.ClusterRenamed:               "the same server is registered under another name, so the deletion may reach it",
	reconcile.ClusterMayBeRenamed:          "a server is held in the secret store, so this may be a rename, and the deletion may reach it",
	reconcile.OutcomeUnknown:               "it has the resources finalizer, and what happens to it cannot be worked out offline",

	reconcile.MovesToOtherParent:    "it, or its ApplicationSet, may be deleted by the old parent before the new one takes it over; see docs/migration.md",
	reconcile.ClusterSecretReplaced: "its cluster's Secret is replaced, and in the meantime the ApplicationSet may delete it",
	reconcile.DeletedInBetween:      "the parts of this change reach the hub at different moments, and in between its ApplicationSet deletes it",
	reconcile.NamesMayChange:        "Roster cannot list these Applications, and the change may drop or rename them, which deletes them with the resources finalizer",
	reconcile.MovesToOtherNamespace: "it moves to another namespace, and automated pruning deletes what it leaves behind",
	reconcile.PolicyForbidsUpdate:   "applicationsSync: %s forbids the update",

	reconcile.Pruned:                    "it leaves the source, and is pruned",
	reconcile.LeftoverPruned:            "an earlier change left it on the cluster, and the Application now prunes it",
	reconcile.ApplicationDeleted:        "its Application is deleted with the resources finalizer",
	reconcile.ApplicationMayBeDeleted:   "its Application may be deleted with the resources finalizer",
	reconcile.NamespaceDeleted:          "it goes with the Namespace %s",
	reconcile.DefinitionDeleted:         "it goes with the CRD %s",
	reconcile.SyncedBeforeSkip:          "it has the hook Skip, and is deleted if it was synced before it got that",
	reconcile.ForceReplaced:             "under Force=true,Replace=true a sync deletes it and creates it again",
	reconcile.ForceRecreated:            "its %s cannot be changed, so under Force=true a sync deletes it and creates it again",
	reconcile.ForceRefused:              "%s, and under Force=true a sync deletes what it cannot update",
	reconcile.RandomName:                "its name is random, so a sync creates another and prunes this one",
	reconcile.HookRecreated:             "it is a hook, which each sync deletes and creates again",
	reconcile.BecomesHook:               "a hook has its name, so a sync deletes it and creates it again",
	reconcile.SyncsBeforeUpdate:         "the Application may sync the new files, and delete it, before the rest of this change reaches the hub",
	reconcile.ServerMayBeTheSame:        "it is deleted if the old and the new address lead to the same API server",
	reconcile.HeldByOtherApplication:    "another Application syncs it too, and it is pruned unless that one is first",
	reconcile.DeletedByOtherApplication: "Application %s has an object of the same name, and deletes it",

	reconcile.Reason(loss.ScaledDown):           "its pod leaves the StatefulSet %s, which has whenScaled: Delete",
	reconcile.Reason(loss.StatefulSetDeleted):   "it goes with the %s, which has whenDeleted: Delete",
	reconcile.Reason(loss.ClaimDeleted):         "its reclaim policy erases it when the %s is deleted",
	reconcile.Reason(loss.VolumeReleased):       "it is no longer retained, and no PVC in git is bound to it; if it is Released, it is erased at once",
	reconcile.Reason(loss.OwnerDeleted):         "the garbage collector deletes it along with its owner, the %s",
	reconcile.Reason(loss.OwnerMayBeMissing):    "it gains the owner %s, and the garbage collector deletes it unless that has the UID in the manifest",
	reconcile.Reason(loss.MountMoves):           "its mount %s, so it starts without its data",
	reconcile.Reason(loss.LoadBalancerReleased): "it is no longer of the type LoadBalancer, which releases the load balancer and its address",
	reconcile.Reason(loss.PasswordRandom):       "the fixed value of %s becomes random, so whatever was set up with the old one no longer accepts it",
	reconcile.Reason(loss.OperatorDeletes):      "%s",

	reconcile.PruneDisabled:        "Prune=false keeps it running, unmanaged",
	reconcile.DeleteDisabled:       "Delete=false keeps it running, unmanaged",
	reconcile.HelmKeeps:            "helm.sh/resource-policy keeps it running, unmanaged",
	reconcile.NeverTracked:         "Argo CD does not delete this CRD",
	reconcile.HookNotPruned:        "hooks are not pruned",
	reconcile.NoAutomatedPruning:   "the Application does not prune by itself, so it stays until someone syncs with pruning",
	reconcile.EmptySourceRefused:   "the source is empty, and without allowEmpty Argo CD refuses to prune everything",
	reconcile.WaitsForConfirmation: "Argo CD waits until someone confirms the deletion",
	reconcile.NamespaceManaged:     "managedNamespaceMetadata keeps the destination's Namespace",
	reconcile.Orphaned:             "its Application is deleted without the resources finalizer, so it keeps running, unmanaged",
	reconcile.LeftOnOldCluster:     "the Application moves to another cluster, so the old copy keeps running, unmanaged",

	reconcile.KindExcluded:      "its kind is excluded in the hub's settings, so Argo CD neither applies nor deletes it",
	reconcile.DifferenceIgnored: "Argo CD is set to ignore differences in these fields",
	reconcile.SyncSkips:         "it has the hook Skip, so a sync leaves it out",
}

// fill puts a subject into a sentence that may have a %s.
func fill(sentence, subject string) string { return strings.Replace(sentence, "%s", subject, 1) }

func reasonSentence(o reconcile.Outcome) string { return fill(reasonSentences[o.Reason], o.Subject) }

// resourceReason also says where the edit is, if one field does the harm.
func resourceReason(r *plan.Resource) string {
	if r.Position.File == "" {
		return reasonSentence(r.Outcome)
	}
	where := strings.TrimSpace(string(r.Field) + " at " + r.Position.String())
	return reasonSentence(r.Outcome) + " (" + where + ")"
}

// causeSentences has a sentence for each cause but a cluster's change. A %s in it is the cause's name.
var causeSentences = map[plan.CauseKind]string{
	plan.LocalClusterChanged:   "a Secret with the in-cluster address was added or removed",
	plan.ApplicationSetAdded:   "ApplicationSet %s added",
	plan.ApplicationSetRemoved: "ApplicationSet %s removed",
	plan.ApplicationSetChanged: "ApplicationSet %s changed",
	plan.ApplicationSetMoved:   "ApplicationSet %s leaves its parent",
	plan.ParentChanged:         "what Application %s renders changed",
	plan.FileChanged:           "%s changed",
	plan.GeneratorInputChanged: "the files or clusters that ApplicationSet %s reads changed",
}

func causeSentence(a *plan.Application) string {
	return strings.Join(lists.Map(a.Causes, func(cause plan.Cause) string {
		if cause.Kind == plan.ClusterChanged {
			return clusterCause(cause.Cluster, a.Change)
		}
		return fill(causeSentences[cause.Kind], cause.Name)
	}), "; ")
}

// clusterCause leaves out the details that have no effect on an Application.
func clusterCause(c *plan.Cluster, effect plan.Change) string {
	seen := lists.Map(lists.Filter(c.Details, plan.Detail.GeneratorsSee), detailPhrase)
	switch {
	case c.Change == plan.Renamed && effect != plan.Create:
		return strings.Join(append([]string{c.Was + ": renamed to " + c.Name}, seen...), ", ")
	case c.Change == plan.Changed && !c.SecretReplaced():
		return c.Name + ": " + strings.Join(seen, ", ")
	}
	return c.Name + ": " + clusterSummary(c)
}

// clusterSummary says what changes, without the cluster's name.
func clusterSummary(c *plan.Cluster) string {
	phrases := lists.Map(c.Details, detailPhrase)
	switch c.Change {
	case plan.Changed:
	case plan.Renamed:
		phrases = slices.Insert(phrases, 0, "renamed from "+c.Was)
	default:
		phrases = slices.Insert(phrases, 0, string(c.Change))
	}
	return strings.Join(phrases, ", ")
}

func detailPhrase(d plan.Detail) string {
	const longest = 120
	what := strings.TrimSpace(string(d.Field) + " " + d.Key)
	switch {
	case d.Field == plan.AuthField:
		return "its credentials change"
	case d.Field == plan.SettingsField:
		return "its settings change"
	case d.Field == plan.LabelField && d.Key == fleet.PurposeLabel:
		what = "purpose"
	case d.Field == plan.LabelField && d.Key == fleet.ActiveLabel:
		what = "active"
	}
	from, to := *cmp.Or(d.From, new("")), *cmp.Or(d.To, new(""))
	switch {
	case d.Key != "" && d.To == nil:
		return what + " removed"
	case d.Key != "" && d.From == nil:
		return what + " added: " + shortened(to, longest)
	}
	return what + " " + fromTo(from, to, longest)
}

func fieldLine(f plan.Field) string {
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

// noteSentences has a sentence for each kind of note. A %s in it is the note's subject.
var noteSentences = map[plan.NoteKind]string{
	plan.FirstImport:      "The base has no roster, so this is a first import. Only what its roots and listed files reach in the base is compared.",
	plan.RosterMoved:      "The roster was moved or copied, so {to} is compared with the base's {from}.",
	plan.WithoutUntracked: "This is the change as git tracks it, without %s. If that belongs to the change, run `git add`.",
	plan.EarlierBase:      "The base is invalid, so this is compared with %s, the last commit that Argo CD could apply.",
	plan.NewStandby:       "The change adds the standby %s, which has nothing to lose yet. So this is what it does on the active hub, {to}.",
	plan.OnOtherHub:       "Each hub follows this branch, and this is what the change does on %s.",
	plan.BaseHasErrors:    "The base has errors, so what its ApplicationSets and charts could not generate counts as new: %s",
	plan.Inferred:         "There is no roster, so Roster assumed %s. To correct that, start from `roster import . --preview-only`.",
	plan.NothingDeploys:   "Nothing deploys the new %s, because the source of that folder leaves it out.",
	plan.ForOtherRoster:   "The change edits files of another hub, which this run does not check. Run `roster diff %s` too.",
	plan.RegistrationPruned: "%s becomes unmanaged, so Argo CD prunes its registration, and its Applications are deleted unless " +
		"another tool has registered it by then. docs/migration.md shows how to hand it over.",
	plan.HubNotAtBase: "The hub is not at the base, so this plan includes what earlier changes have yet to do. It differs in %s. " +
		"`roster status --wait` on the base returns when the hub has caught up.",
	plan.SecondCopy: "The Helm release of %s is renamed, as from {from} to {to} on {cluster}, so a second copy starts with empty volumes, " +
		"and the old one keeps running. Set helm.releaseName to the old name.",
	plan.RandomSecret: "The %s has a random value for {from}, so this sync of {to} replaces it. lookup cannot keep it under Argo CD: " +
		"use an existing Secret, or ignore the difference and set RespectIgnoreDifferences=true.",
	plan.WaitForHub: "This change adds a safeguard. Before you merge a change that relies on it, wait until the hub has applied it: " +
		"run `roster status --wait`, or check that change with --live.",
	plan.DescriptionEdited: "The change edits how the roster describes the hub (%s). Merging does not apply that, so the files " +
		"were judged under the old and the new description.",
	plan.OutsideGeneratePaths: "The change edits no file in the manifest-generate-paths of %s, so Argo CD keeps its cached manifests. " +
		"It applies the change later, when the cache expires or a listed file changes.",
	plan.NoLongerActive: "%s is no longer active. Workloads that were selected by active: true and are kept go on running there, " +
		"unmanaged. To stop them instead, select every hub and scale by the active label.",
}

func noteSentence(n plan.Note) string {
	fields := strings.NewReplacer("%s", n.Subject, "{from}", n.From, "{to}", n.To, "{cluster}", n.Cluster)
	return fields.Replace(noteSentences[n.Kind])
}

func ifAcknowledged(allowed bool) string {
	if allowed {
		return " (acknowledged)"
	}
	return ""
}

func ifOnHub(name string) string {
	if name == "" {
		return ""
	}
	return " (hub " + name + ")"
}

func applicationReason(a *plan.Application) string {
	if a.Change == plan.Delete && a.Fate == reconcile.Destroyed {
		return "the Application is deleted: " + reasonSentence(a.Outcome)
	}
	return reasonSentence(a.Outcome)
}

// stepLine writes one step of a rollout, with at most so many names.
func stepLine(step plan.RolloutStep, maxNames int, write func(string) string) string {
	line := fmt.Sprintf("%d. %s", step.Number, lists.Few(step.Applications, maxNames, write))
	switch step.MaxUpdate {
	case "":
		return line
	case "0", "0%":
		return line + " (waits for a manual sync)"
	}
	return line + " (" + write(step.MaxUpdate) + " at a time)"
}
