package hub

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/mask"
)

// The sentences are here, and not with the reports, because findings quote them too.

// What names the unknown thing.
func (u *Unknown) What() string {
	name := u.Name
	if u.Subject == ADestination {
		name = mask.Message(name)
	}
	return strings.Replace(cmp.Or(subjects[u.Subject], "%s"), "%s", name, 1)
}

// Why says why it is unknown.
func (u *Unknown) Why() string {
	why, detail := cmp.Or(whyBySubject[about{u.Reason, u.Subject}], whys[u.Reason], string(u.Reason)), u.Detail
	if u.Reason == NewerRelease {
		detail = cmp.Or(detail, "a function in its template")
	}
	why = mask.Message(strings.Replace(why, "%s", detail, 1))
	if u.InBase {
		return why + ", in the base"
	}
	return why
}

// Hint says how to make it checkable.
func (u *Unknown) Hint() string {
	return cmp.Or(u.Remedy, hints[u.Reason], "check it by hand, and acknowledge it with --allow-unknown")
}

// A %s in one of these is the unknown's name.
var subjects = map[Subject]string{
	ADestination:       "whether %s is registered",
	AGenerator:         "the %s generator",
	ASelectorMatch:     "whether the selector matches",
	APostSelectorMatch: "whether the post selector matches",
	AMerge:             "which rows merge",
	Deletions:          "the deletions",
	ChartDeletions:     "what is removed from chart %s",
	ASource:            "the resources",
	EarlierClusters:    "what runs on the hub today",
	Leftovers:          "the leftovers",
	Survival:           "the fate of the workloads",
	Children:           "the child Applications",
	UnclaimedFiles:     "whatever deploys these files",
	AStandby:           "whether the standby %s pauses the other clusters",
	AnEdit:             "the edit to %s",
	AnUnreachedRelease: "the Applications in %s",
	AnUpgrade:          "what Argo CD %s renders",
	EveryChange:        "every change",
}

// A %s in one of these is the unknown's detail.
var whys = map[Reason]string{
	StoredValue:           "it depends on a value in the secret store",
	StoredHash:            "it depends on a value in the secret store",
	NewerRelease:          "Roster does not know %s",
	NotReached:            "no root reaches this ApplicationSet, and it may select a cluster that the change edits",
	UnstableFunction:      "it depends on the current time or on a random value",
	NoClusters:            "neither the roster nor the tree lists the hub's clusters",
	NeedsNetwork:          "it needs the network",
	OtherRepository:       "it reads %s, which is neither this repository nor in the download cache",
	OtherRevision:         "it reads revision %s, which this clone does not have",
	UnknownSettings:       "its settings depend on something unknown",
	ApplicationSetFailed:  "an error stops the ApplicationSet",
	ChartFailed:           "the chart was not rendered",
	NotDownloaded:         "%s",
	HostNotAllowed:        "%s",
	DownloadFailed:        "%s",
	UnsupportedSource:     "%s",
	RenderStopped:         "%s",
	MayBeThisRepository:   "its source is in %s, which may be this repository, since its path exists here",
	DefaultBranchGuessed:  "it tracks HEAD, and git does not record which branch that is",
	SelectsNoCluster:      "the ApplicationSet selects no cluster that Roster knows, and the hub may have one",
	ApplicationInvalid:    "the ApplicationSet controller does not accept the Application, so the hub may run an earlier version",
	OtherArgoCD:           "it is synced to %s, whose own Argo CD runs it",
	MayUsePlugin:          "its folder has settings and no manifest, so a plugin that a sidecar discovers may render it",
	DeclaredTwice:         "two roots declare it differently, and Roster does not know which is applied last",
	OtherHub:              "the change gives Roster's own Application another hub or destination, which decides how every cluster is registered",
	FileHasError:          "the file has an error: %s",
	PolicyUnstated:        "only applicationsSync keeps the workloads, and a controller with a policy of its own ignores that",
	ReleaseUnstated:       "only a recent release of Argo CD keeps the workloads, and no argocdVersion says which one the hub runs",
	FieldIgnored:          "only the sync policy or the finalizers in git keep the workloads, and the hub does not update those on this Application",
	SafeguardNotApplied:   "the change adds a safeguard that starts no sync, because of ignoreDifferences or manifest-generate-paths",
	DeletionApproved:      "deletion-approved lets Argo CD go ahead with any deletion that waits for confirmation",
	ExclusionEnds:         "Argo CD starts to manage more kinds, and prunes those objects that left their sources in the meantime",
	NotModelled:           "Roster does not know what it does on this release of Argo CD",
	StaleSetting:          "it leaves Argo CD's ConfigMap, and argocdSettings still has it",
	TooManyVersions:       fmt.Sprintf("the hub can pass through more than %d versions of it, or does not settle", limit.Versions),
	HubMayBeBehind:        "%s",
	PruningStarts:         "pruning is turned on, which deletes whatever earlier changes left in place",
	EmptySourceEnds:       "Argo CD refused to prune while the source was empty, and now prunes whatever the source held before that",
	DeletionsStart:        "applicationsSync no longer forbids deletion, so the Applications that earlier changes left in place are deleted",
	StandbyTakesOver:      "with the resources finalizer, a deletion may be pending on the standby, and goes ahead when that takes over",
	ReconciliationResumes: "skipReconcile ends, so a deletion that started during the pause goes ahead",
	StandbyNeedsVersion:   "the roster does not state an argocdVersion of 3.4 or later, and an older Argo CD would sync the whole fleet",
	RenderFailed:          "the source does not render: %s",
	NotMerged:             "the target branch has moved on, and %s",
	SubmoduleMissing:      "this clone does not have the commit of that submodule",
	FileUnreadable:        "git cannot read it",
	FileFiltered:          "it is stored through a git filter, so Argo CD may read other content than the working tree has",
	NotCommitted:          "it destroys or breaks more without %s, which git does not track yet",
	RosterDeleted:         "the change deletes the roster, so nothing describes the hub afterwards",
	BaseFileInvalid:       "the hub may still run an earlier version of it, since it does not parse: %s",
	NoRosterInBase:        "the base has no roster, and no root shows these clusters' registrations",
	BaseInvalid:           "the base is invalid: %s",
}

type about struct {
	Reason
	Subject
}

var whyBySubject = map[about]string{
	{StoredValue, ADestination}:       "a cluster's %s is held in the secret store",
	{StoredValue, ASelectorMatch}:     "a label is held in the secret store",
	{StoredValue, APostSelectorMatch}: "a value is held in the secret store",
	{StoredValue, AMerge}:             "a merge key is held in the secret store",
	{NoClusters, UnclaimedFiles}:      "an ApplicationSet would read these files for a cluster that git does not list",
	{NoClusters, ADestination}:        "git does not list it, and another tool may register it",
	{NotReached, AnUnreachedRelease}:  "an Application that no root reaches renders the same chart with values of its own",
	{StaleSetting, AnUpgrade}:         "the change upgrades Argo CD's image, and argocdVersion names another release",
	{NotReached, UnclaimedFiles}:      "Argo CD could deploy these files, and nothing in the tree reads them",
}

const (
	fixFirst     = "fix the error in a change of its own; compare the result with the hub by hand, and pass --allow-unknown for it"
	seeLeftovers = "run with --live, which sees what is left on the hub"
	stateValue   = "write the value in the roster if it is no secret, or let diff pass with --allow-unknown"
)

var hints = map[Reason]string{
	NotDownloaded:        "run with --fetch",
	OtherRepository:      "run with --fetch",
	NoClusters:           "add the clusters to the roster; `roster import` reads them from `argocd cluster list -o json`",
	NewerRelease:         "check the spelling, or upgrade Roster; until then, check it by hand and pass --allow-unknown for it",
	NoRosterInBase:       "add a root that reaches the registrations as they are today",
	OtherHub:             "compare the output of `roster generate --hub NAME` for both, and pass --allow-unknown for the Application",
	NotReached:           "add what applies it to roots; if nothing does, add it to notDeployed",
	SelectsNoCluster:     "add that cluster to the roster with managed: false; if there is none, mark the selector with # roster:ignore empty-selector",
	OtherArgoCD:          "add that Argo CD to otherHubs, with the Application as a root; if that cluster is the hub, give it the hub's server",
	DeclaredTwice:        "remove one of the two",
	ApplicationInvalid:   "fix the error that `roster validate` reports, in a change of its own",
	FileHasError:         fixFirst,
	ApplicationSetFailed: fixFirst,
	ChartFailed:          fixFirst,
	RenderFailed:         fixFirst,
	PolicyUnstated: "copy applicationsetcontroller.policy from argocd-cmd-params-cm to argocdSettings, in a change of its own; " +
		"if the hub has none, write argocdSettings: {}",
	ReleaseUnstated:       "set argocdVersion to the release that the hub runs, in a change of its own",
	FieldIgnored:          "run with --live, which sees the Application as it is on the hub",
	SafeguardNotApplied:   "in the same change, stop ignoring the annotation, or add the edited file to manifest-generate-paths",
	NotModelled:           "check the spelling and argocdVersion; if both are right, check it by hand and pass --allow-unknown for it",
	StaleSetting:          "remove it from argocdSettings, which does not need the keys that the tree has",
	TooManyVersions:       "split the change into smaller ones",
	DeletionApproved:      seeLeftovers,
	PruningStarts:         seeLeftovers,
	EmptySourceEnds:       seeLeftovers,
	DeletionsStart:        seeLeftovers,
	ReconciliationResumes: seeLeftovers,
	StandbyTakesOver:      "see that `roster status` on the standby reports no Terminating Application, or run with --live and --hub against it",
	StoredValue:           stateValue,
	StoredHash:            stateValue,
	StandbyNeedsVersion:   "set argocdVersion to the release that the hubs run, and upgrade them first if it is older than 3.4",
	HostNotAllowed:        "if you trust the host, add it with --allow-host",
	MayBeThisRepository:   "if it is, add it to repository.aliases, or as a git remote; if it is not, run with --fetch",
	DefaultBranchGuessed:  "run `git remote set-head origin BRANCH`, or set repository.revision",
	DownloadFailed:        "check the URL, the version and the credentials for it",
	OtherRevision:         "run `git fetch --tags origin`, or check out with fetch-depth: 0",
}
