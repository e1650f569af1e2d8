package hub

import (
	"cmp"
	"fmt"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/mask"
)

// What names the unknown thing. It is here, and not with the reports, because findings quote it too.
func (u *Unknown) What() string {
	switch u.Subject {
	case ADestination:
		return "whether " + mask.Message(u.Name) + " is registered"
	case AGenerator:
		return "the " + u.Name + " generator"
	case ASelectorMatch:
		return "whether the selector matches"
	case APostSelectorMatch:
		return "whether the post selector matches"
	case AMerge:
		return "which rows merge"
	case Deletions:
		return "the deletions"
	case ChartDeletions:
		return "what is removed from chart " + u.Name
	case ASource:
		return "the resources"
	case EarlierClusters:
		return "what runs on the hub today"
	case Leftovers:
		return "the leftovers"
	case Survival:
		return "the fate of the workloads"
	case Children:
		return "the child Applications"
	case UnclaimedFiles:
		return "whatever deploys these files"
	case AStandby:
		return "whether the standby " + u.Name + " pauses the other clusters"
	case AnEdit:
		return "the edit to " + u.Name
	case EveryChange:
		return "every change"
	}
	return u.Name
}

// Why says why it is unknown.
func (u *Unknown) Why() string {
	why := mask.Message(u.why())
	if u.InBase {
		return why + ", in the base"
	}
	return why
}

func (u *Unknown) why() string {
	switch u.Reason {
	case StoredValue, StoredHash:
		return u.whatIsStored()
	case UnstableFunction:
		return "it depends on the current time or on a random value"
	case NoClusters:
		return "neither the roster nor the tree lists the hub's clusters"
	case NewerRelease:
		return "Roster does not know " + cmp.Or(u.Detail, "a function in its template")
	case NeedsNetwork:
		return "it needs the network"
	case OtherRepository:
		return fmt.Sprintf("it reads %s, which is neither this repository nor in the download cache", u.Detail)
	case OtherRevision:
		return fmt.Sprintf("it reads revision %s, which this clone does not have", u.Detail)
	case UnknownSettings:
		return "its settings depend on something unknown"
	case ApplicationSetFailed:
		return "an error stops the ApplicationSet"
	case ChartFailed:
		return "the chart was not rendered"
	case NotDownloaded, HostNotAllowed, DownloadFailed, UnsupportedSource, RenderStopped:
		return u.Detail
	case MayBeThisRepository:
		return "its source is in " + u.Detail + ", which may be this repository, since its path exists here"
	case DefaultBranchGuessed:
		return "it tracks HEAD, and git does not record which branch that is"
	case NotReached:
		return u.whatIsNotReached()
	case SelectsNoCluster:
		return "the ApplicationSet selects no cluster that Roster knows, and the hub may have one"
	case ApplicationInvalid:
		return "the ApplicationSet controller does not accept the Application, so the hub may run an earlier version"
	case OtherArgoCD:
		return "it is synced to " + u.Detail + ", whose own Argo CD runs it"
	case MayUsePlugin:
		return "its folder has settings and no manifest, so a plugin that a sidecar discovers may render it"
	case DeclaredTwice:
		return "two roots declare it differently, and Roster does not know which is applied last"
	case OtherHub:
		return "the change gives Roster's own Application another hub or destination, which decides how every cluster is registered"
	case FileHasError:
		return "the file has an error: " + u.Detail
	case PolicyUnstated:
		return "only applicationsSync keeps the workloads, and a controller with a policy of its own ignores that"
	case ReleaseUnstated:
		return "only a recent release of Argo CD keeps the workloads, and no argocdVersion says which one the hub runs"
	case FieldIgnored:
		return "only the sync policy or the finalizers in git keep the workloads, and the hub does not update those on this Application"
	case DeletionApproved:
		return "deletion-approved lets Argo CD go ahead with any deletion that waits for confirmation"
	case ExclusionEnds:
		return "Argo CD starts to manage more kinds, and prunes those objects that left their sources in the meantime"
	case NotModelled:
		return "Roster does not know what it does on this release of Argo CD"
	case StaleSetting:
		return "it leaves Argo CD's ConfigMap, and argocdSettings still has it"
	case TooManyVersions:
		return fmt.Sprintf("the hub can pass through more than %d versions of it, or does not settle", limit.Versions)
	case HubMayBeBehind:
		return u.Detail
	case PruningStarts:
		return "pruning is turned on, which deletes whatever earlier changes left in place"
	case EmptySourceEnds:
		return "Argo CD refused to prune while the source was empty, and now prunes whatever the source held before that"
	case DeletionsStart:
		return "applicationsSync no longer forbids deletion, so the Applications that earlier changes left in place are deleted"
	case ReconciliationResumes:
		return "skipReconcile ends, so a deletion that started during the pause goes ahead"
	case StandbyNeedsVersion:
		return "the roster does not state an argocdVersion of 3.4 or later, and an older Argo CD would sync the whole fleet"
	case RenderFailed:
		return "the source does not render: " + u.Detail
	case NotMerged:
		return "the target branch has moved on, and " + u.Detail
	case SubmoduleMissing:
		return "this clone does not have the commit of that submodule"
	case FileUnreadable:
		return "git cannot read it"
	case FileFiltered:
		return "it is stored through a git filter, so Argo CD may read other content than the working tree has"
	case NotCommitted:
		return "it destroys or breaks more without " + u.Detail + ", which git does not track yet"
	case RosterDeleted:
		return "the change deletes the roster, so nothing describes the hub afterwards"
	case BaseFileInvalid:
		return "the hub may still run an earlier version of it, since it does not parse: " + u.Detail
	case NoRosterInBase:
		return "the base has no roster, and no root shows these clusters' registrations"
	case BaseInvalid:
		return "the base is invalid: " + u.Detail
	}
	return string(u.Reason)
}

// Hint says how to make it checkable.
func (u *Unknown) Hint() string {
	if u.Remedy != "" {
		return u.Remedy
	}
	switch u.Reason {
	case NotDownloaded, OtherRepository:
		return "run with --fetch"
	case NoClusters:
		return "add the clusters to the roster; `roster import` reads them from kubectl"
	case NewerRelease:
		return "check the spelling, or upgrade Roster; until then, check it by hand and pass --allow-unknown for it"
	case NoRosterInBase:
		return "add a root that reaches the registrations as they are today"
	case OtherHub:
		return "compare the output of `roster generate --hub NAME` for both, and pass --allow-unknown for the Application"
	case NotReached:
		return "add what applies it to roots; if nothing does, add it to notDeployed"
	case SelectsNoCluster:
		return "add that cluster to the roster with managed: false; if there is none, mark the selector with # roster:ignore empty-selector"
	case OtherArgoCD:
		return "add a roster for that Argo CD, with the Application as a root; if that cluster is the hub, give it the hub's server"
	case DeclaredTwice:
		return "remove one of the two"
	case ApplicationInvalid:
		return "fix the error that `roster validate` reports, in a change of its own"
	case FileHasError, ApplicationSetFailed, ChartFailed, RenderFailed:
		return "fix the error in a change of its own; compare the result with the hub by hand, and pass --allow-unknown for it"
	case PolicyUnstated:
		return "copy applicationsetcontroller.policy from argocd-cmd-params-cm to argocdSettings, in a change of its own; " +
			"if the hub has none, write argocdSettings: {}"
	case ReleaseUnstated:
		return "set argocdVersion to the release that the hub runs, in a change of its own"
	case FieldIgnored:
		return "run with --live, which sees the Application as it is on the hub"
	case NotModelled:
		return "check the spelling and argocdVersion; if both are right, check it by hand and pass --allow-unknown for it"
	case StaleSetting:
		return "remove it from argocdSettings, which does not need the keys that the tree has"
	case TooManyVersions:
		return "split the change into smaller ones"
	case DeletionApproved, PruningStarts, EmptySourceEnds, DeletionsStart, ReconciliationResumes:
		return "run with --live, which sees what is left on the hub"
	case StoredValue, StoredHash:
		return "write the value in the roster if it is no secret, or let diff pass with --allow-unknown"
	case StandbyNeedsVersion:
		return "set argocdVersion to the release that the hubs run, and upgrade them first if it is older than 3.4"
	case HostNotAllowed:
		return "if you trust the host, add it with --allow-host"
	case MayBeThisRepository:
		return "if it is, set repository.url to it, or add it as a git remote; if it is not, run with --fetch"
	case DefaultBranchGuessed:
		return "run `git remote set-head origin BRANCH`, or set repository.revision"
	case DownloadFailed:
		return "check the URL, the version and the credentials for it"
	case OtherRevision:
		return "run `git fetch --tags origin`, or check out with fetch-depth: 0"
	}
	return "check it by hand, and acknowledge it with --allow-unknown"
}

func (u *Unknown) whatIsStored() string {
	switch u.Subject {
	case ADestination:
		return "a cluster's " + u.Detail + " is held in the secret store"
	case ASelectorMatch:
		return "a label is held in the secret store"
	case APostSelectorMatch:
		return "a value is held in the secret store"
	case AMerge:
		return "a merge key is held in the secret store"
	}
	return "it depends on a value in the secret store"
}

func (u *Unknown) whatIsNotReached() string {
	if u.Subject == UnclaimedFiles {
		return "Argo CD could deploy these files, and nothing in the tree reads them"
	}
	return "no root reaches this ApplicationSet, and it may select a cluster that the change edits"
}
