package diff

import "slices"

// Fate is what happens to workloads.
type Fate string

// The fates, worst first.
const (
	Destroyed Fate = "destroyed"
	AtRisk    Fate = "at-risk" // a race or an unknown decides
	Kept      Fate = "kept"
)

var fates = []Fate{Destroyed, AtRisk, Kept}

// rank is lower for a worse fate, and highest for none.
func (f Fate) rank() int {
	if i := slices.Index(fates, f); i >= 0 {
		return i
	}
	return len(fates)
}

func (f Fate) worseThan(other Fate) bool { return f.rank() < other.rank() }

// Outcome is a fate with its reason.
type Outcome struct {
	Fate    Fate
	Reason  Reason
	Subject string // what the reason names: such as a policy, an Application or a Namespace
}

func destroyed(reason Reason) Outcome { return Outcome{Fate: Destroyed, Reason: reason} }
func atRisk(reason Reason) Outcome    { return Outcome{Fate: AtRisk, Reason: reason} }
func kept(reason Reason) Outcome      { return Outcome{Fate: Kept, Reason: reason} }

func (o Outcome) naming(subject string) Outcome {
	o.Subject = subject
	return o
}

// Harms reports whether workloads are destroyed or at risk.
func (o Outcome) Harms() bool { return o.Fate == Destroyed || o.Fate == AtRisk }

// Stays reports whether Argo CD leaves the Application in place, although nothing generates it any more.
func (o Outcome) Stays() bool {
	return slices.Contains([]Reason{
		ApplicationNotPruned, ApplicationSetNotPruned, RegistrationNotPruned, PolicyForbidsDeletion, ApplicationSetFails, ParentNotRendered,
	}, o.Reason)
}

// Reason says why a fate is what it is. Its values are promised to scripts.
type Reason string

// Why the workloads of a deleted Application are destroyed.
const (
	HasFinalizer       Reason = "has-finalizer"
	InClusterReachable Reason = "in-cluster-reachable"
	DeletionResumes    Reason = "deletion-resumes"
)

// Why they are kept.
const (
	NoFinalizer             Reason = "no-finalizer"
	ClusterUnregistered     Reason = "cluster-unregistered"
	ApplicationSetNotPruned Reason = "applicationset-not-pruned"
	RegistrationNotPruned   Reason = "registration-not-pruned"
	PolicyForbidsDeletion   Reason = "policy-forbids-deletion"
	ApplicationNotPruned    Reason = "application-not-pruned"
	ApplicationSetFails     Reason = "applicationset-fails"
	ParentNotRendered       Reason = "parent-not-rendered"
	ResourcesSpared         Reason = "resources-spared"
)

// Why they are at risk.
const (
	FinalizerMayArriveFirst      Reason = "finalizer-may-arrive-first"
	PolicyMayArriveLate          Reason = "policy-may-arrive-late"
	PolicyEndsWithApplicationSet Reason = "policy-ends-with-applicationset"
	ApplicationSetMayArriveFirst Reason = "applicationset-may-arrive-first"
	ClusterRenamed               Reason = "cluster-renamed"
	ClusterMayBeRenamed          Reason = "cluster-may-be-renamed"
	DeletionMayArriveFirst       Reason = "deletion-may-arrive-first"
	ParentMayDelete              Reason = "parent-may-delete"
	RegistrationsDiffer          Reason = "registrations-differ"
	DeleteHookRuns               Reason = "delete-hook-runs"
	ApplicationsUnknown          Reason = "applications-unknown"
	OutcomeUnknown               Reason = "outcome-unknown"
)

// Why an Application that both revisions have is at risk, or is not updated.
const (
	MovesToOtherApplicationSet Reason = "moves-to-other-applicationset"
	MovesToOtherParent         Reason = "moves-to-other-parent"
	ApplicationSetMoves        Reason = "applicationset-moves"
	ClusterSecretReplaced      Reason = "cluster-secret-replaced"
	DeletedInBetween           Reason = "deleted-in-between"
	NamesMayChange             Reason = "names-may-change"
	MovesToOtherNamespace      Reason = "moves-to-other-namespace"
	PolicyForbidsUpdate        Reason = "policy-forbids-update"
)

// Why a resource is destroyed or at risk.
const (
	Pruned                    Reason = "pruned"
	LeftoverPruned            Reason = "leftover-pruned"
	ApplicationDeleted        Reason = "application-deleted"
	ApplicationMayBeDeleted   Reason = "application-may-be-deleted"
	NamespaceDeleted          Reason = "namespace-deleted"
	ForceReplaced             Reason = "force-replaced"
	ForceRecreated            Reason = "force-recreated"
	RandomName                Reason = "random-name"
	HookRecreated             Reason = "hook-recreated"
	BecomesHook               Reason = "becomes-hook"
	SyncsBeforeUpdate         Reason = "syncs-before-update"
	ServerMayBeTheSame        Reason = "server-may-be-the-same"
	HeldByOtherApplication    Reason = "held-by-other-application"
	DeletedByOtherApplication Reason = "deleted-by-other-application"
)

// Why a resource is kept.
const (
	PruneDisabled        Reason = "prune-disabled"
	DeleteDisabled       Reason = "delete-disabled"
	HelmKeeps            Reason = "helm-keeps"
	NeverTracked         Reason = "never-tracked"
	HookNotPruned        Reason = "hook-not-pruned"
	NoAutomatedPruning   Reason = "no-automated-pruning"
	EmptySourceRefused   Reason = "empty-source-refused"
	WaitsForConfirmation Reason = "waits-for-confirmation"
	Orphaned             Reason = "orphaned"
	LeftOnOldCluster     Reason = "left-on-old-cluster"
)
