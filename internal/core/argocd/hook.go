package argocd

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
)

// Helm's annotations that Argo CD honours.
const (
	HelmHookAnnotation             = "helm.sh/hook"
	HelmHookDeletePolicyAnnotation = "helm.sh/hook-delete-policy"
	HelmHookWeightAnnotation       = "helm.sh/hook-weight"
	ResourcePolicyAnnotation       = "helm.sh/resource-policy"
)

// Role is what a sync does with a rendered object.
type Role uint8

// The roles of an object.
const (
	Ordinary   Role = iota // it is compared, synced and pruned
	Skipped                // it is never applied, and is pruned when it leaves the source
	SyncHook               // it is created during a sync, and neither compared nor pruned
	DeleteHook             // it is created only when its Application is deleted
	Ignored                // it is dropped from the source, as Helm's test and rollback hooks are
)

// Phase is the first part of a sync in which an object is applied.
type Phase int8

// The phases, in their order.
const (
	PreSync Phase = iota - 1
	InSync
	PostSync
	NoPhase // a sync that succeeds does not apply it
)

// Hook is what an object's hook annotations say.
type Hook struct {
	Role  Role
	Phase Phase
	// IsDeletedFirst is set for a sync hook that deletes any object of its name before it is created.
	IsDeletedFirst bool
	// IsDeletedAfter is set for a sync hook that is deleted once it has succeeded.
	IsDeletedAfter bool

	isPreDelete, isPostDelete bool
}

// HookOf reads an object's annotations. For a sync, Helm's hooks count only where Argo CD's name no valid one.
// Delete hooks count under either key.
func HookOf(annotations map[string]string) Hook {
	ownText, hasOwn := annotations[HookAnnotation]
	helmText, hasHelm := annotations[HelmHookAnnotation]
	own, helm := SplitList(ownText), SplitList(helmText)
	isHook := hasOwn || hasHelm && helmText != "crd-install"
	if !isHook {
		return Hook{}
	}
	h := Hook{
		Phase:        NoPhase,
		isPreDelete:  slices.Contains(own, "PreDelete") || slices.Contains(helm, "pre-delete"),
		isPostDelete: slices.Contains(own, "PostDelete") || slices.Contains(helm, "post-delete"),
	}
	skips := slices.Contains(own, "Skip")
	syncs := hasAny(own, "PreSync", "Sync", "PostSync", "SyncFail") ||
		!skips && hasAny(helm, "pre-install", "pre-upgrade", "post-install", "post-upgrade")
	switch {
	case syncs:
		h.Role, h.Phase = SyncHook, phaseOf(own, helm)
		h.IsDeletedFirst, h.IsDeletedAfter = deletionPolicy(annotations)
	case h.isPreDelete || h.isPostDelete:
		h.Role = DeleteHook
	case skips:
		h.Role = Skipped
	default:
		h.Role = Ignored
	}
	return h
}

func phaseOf(own, helm []string) Phase {
	switch {
	case hasAny(own, "PreSync"):
		return PreSync
	case hasAny(own, "Sync"):
		return InSync
	case hasAny(own, "PostSync"):
		return PostSync
	case hasAny(own, "SyncFail"):
		return NoPhase
	case hasAny(helm, "pre-install", "pre-upgrade"):
		return PreSync
	}
	return PostSync
}

// deletionPolicy is BeforeHookCreation, unless the hook has a valid policy.
func deletionPolicy(annotations map[string]string) (isDeletedFirst, isDeletedAfter bool) {
	own, helm := SplitList(annotations[HookDeletePolicyAnnotation]), SplitList(annotations[HelmHookDeletePolicyAnnotation])
	has := func(ownName, helmName string) bool { return hasAny(own, ownName) || hasAny(helm, helmName) }
	isDeletedAfter = has("HookSucceeded", "hook-succeeded")
	hasOther := isDeletedAfter || has("HookFailed", "hook-failed")
	return has("BeforeHookCreation", "before-hook-creation") || !hasOther, isDeletedAfter
}

// IsHook reports an object that is no resource of its Application.
func (h Hook) IsHook() bool { return h.Role == SyncHook || h.Role == DeleteHook }

// RunsOnDeletion reports whether a release creates the object when its Application is deleted.
func (h Hook) RunsOnDeletion(release fleet.Version) bool {
	return h.isPostDelete || h.isPreDelete && PreDeleteHooks.In(release)
}

func hasAny(list []string, wanted ...string) bool {
	return slices.ContainsFunc(list, func(item string) bool { return slices.Contains(wanted, item) })
}
