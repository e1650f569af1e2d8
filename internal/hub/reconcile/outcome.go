package reconcile

// Fate is what happens to workloads.
type Fate string

// The fates, worst first.
const (
	Destroyed Fate = "destroyed"
	AtRisk    Fate = "at-risk" // a race or an unknown decides
	Kept      Fate = "kept"
)

// Outcome is a fate with its reason. A change that Argo CD does not apply has a reason and no fate.
type Outcome struct {
	Fate    Fate
	Reason  Reason
	Subject string // what the reason names: such as a policy, an Application or a Namespace
}

// Harms reports whether workloads are destroyed or at risk.
func (o Outcome) Harms() bool { return o.Fate == Destroyed || o.Fate == AtRisk }

// Reason explains an outcome, and decides nothing. Scripts see its values.
type Reason string

// Why an Application's workloads are destroyed or kept.
const (
	HasFinalizer        Reason = "has-finalizer"
	DeletionResumes     Reason = "deletion-resumes"
	NoFinalizer         Reason = "no-finalizer"
	ClusterUnregistered Reason = "cluster-unregistered"
	ResourcesSpared     Reason = "resources-spared"
)

// Why an Application that the head does not have stays on the hub.
const (
	ApplicationNotPruned    Reason = "application-not-pruned"
	ApplicationSetNotPruned Reason = "applicationset-not-pruned"
	RegistrationNotPruned   Reason = "registration-not-pruned"
	PolicyForbidsDeletion   Reason = "policy-forbids-deletion"
	ApplicationSetFails     Reason = "applicationset-fails"
	ParentNotRendered       Reason = "parent-not-rendered"
)

// Why an Application may be deleted.
const (
	DeletedInBetween             Reason = "deleted-in-between"
	MovesToOtherParent           Reason = "moves-to-other-parent"
	ParentMayDelete              Reason = "parent-may-delete"
	ClusterSecretReplaced        Reason = "cluster-secret-replaced"
	RegistrationsDiffer          Reason = "registrations-differ"
	PolicyEndsWithApplicationSet Reason = "policy-ends-with-applicationset"
	NamesMayChange               Reason = "names-may-change"
	OutcomeUnknown               Reason = "outcome-unknown"
)

// aboutApplications are the doubts whose sentences fit an Application's workloads.
var aboutApplications = []Reason{
	DeletedInBetween, MovesToOtherParent, ClusterSecretReplaced, RegistrationsDiffer, PolicyEndsWithApplicationSet,
	NamesMayChange, OutcomeUnknown,
}

// Why the deletion of an Application may take its workloads along.
const (
	FinalizerMayArriveFirst Reason = "finalizer-may-arrive-first"
	DeletionMayArriveFirst  Reason = "deletion-may-arrive-first"
	ClusterRenamed          Reason = "cluster-renamed"
	ClusterMayBeRenamed     Reason = "cluster-may-be-renamed"
	DeleteHookRuns          Reason = "delete-hook-runs"
	MovesToOtherNamespace   Reason = "moves-to-other-namespace"
)

// Why a resource is destroyed or at risk. The causes of package loss are reasons too.
const (
	Pruned                    Reason = "pruned"
	LeftoverPruned            Reason = "leftover-pruned"
	ApplicationDeleted        Reason = "application-deleted"
	ApplicationMayBeDeleted   Reason = "application-may-be-deleted"
	NamespaceDeleted          Reason = "namespace-deleted"
	DefinitionDeleted         Reason = "crd-deleted"
	DeletedByOtherApplication Reason = "deleted-by-other-application"
	ForceReplaced             Reason = "force-replaced"
	ForceRecreated            Reason = "force-recreated"
	ForceRefused              Reason = "force-refused"
	RandomName                Reason = "random-name"
	HookRecreated             Reason = "hook-recreated"
	BecomesHook               Reason = "becomes-hook"
	SyncsBeforeUpdate         Reason = "syncs-before-update"
	ServerMayBeTheSame        Reason = "server-may-be-the-same"
	HeldByOtherApplication    Reason = "held-by-other-application"
	SyncedBeforeSkip          Reason = "synced-before-skip"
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
	NamespaceManaged     Reason = "namespace-managed"
	Orphaned             Reason = "orphaned"
	LeftOnOldCluster     Reason = "left-on-old-cluster"
)

// Why Argo CD does not apply an edit.
const (
	KindExcluded        Reason = "kind-excluded" // which also keeps a resource
	DifferenceIgnored   Reason = "difference-ignored"
	SyncSkips           Reason = "sync-skips"
	PolicyForbidsUpdate Reason = "policy-forbids-update"
)
