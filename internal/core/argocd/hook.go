package argocd

import (
	"slices"
	"strings"
)

// Helm's annotations that Argo CD honours.
const (
	HelmHookAnnotation             = "helm.sh/hook"
	HelmHookDeletePolicyAnnotation = "helm.sh/hook-delete-policy"
	ResourcePolicyAnnotation       = "helm.sh/resource-policy"
)

// Role is what Argo CD does with a rendered object.
type Role int

// The roles of an object.
const (
	Ordinary   Role = iota // it is compared, synced and pruned
	SyncHook               // it is created during a sync, and neither compared nor pruned
	DeleteHook             // it is created when its Application is deleted
	Ignored                // it is never applied, as Helm's test and rollback hooks are not
)

// RoleOf reads an object's annotations. Helm's hook counts only where Argo CD's is absent.
func RoleOf(annotations map[string]string) Role {
	hooks, isHook := annotations[HookAnnotation]
	deleting, syncing := []string{"PreDelete", "PostDelete"}, []string{"PreSync", "Sync", "PostSync", "SyncFail"}
	if !isHook {
		hooks, isHook = annotations[HelmHookAnnotation]
		deleting, syncing = []string{"pre-delete", "post-delete"}, []string{"pre-install", "pre-upgrade", "post-install", "post-upgrade"}
	}
	hasAny := func(wanted []string) bool {
		return slices.ContainsFunc(strings.Split(hooks, ","), func(hook string) bool { return slices.Contains(wanted, strings.TrimSpace(hook)) })
	}
	switch {
	case !isHook || hooks == "crd-install":
		return Ordinary
	case hasAny(deleting):
		return DeleteHook
	case hasAny(syncing):
		return SyncHook
	}
	return Ignored
}

// HookIsRecreated reports a sync hook that stays after a sync, and that the next sync deletes and creates again.
// That is the default.
func HookIsRecreated(annotations map[string]string) bool {
	policy := annotations[HookDeletePolicyAnnotation] + annotations[HelmHookDeletePolicyAnnotation]
	policy = strings.ToLower(strings.ReplaceAll(policy, "-", ""))
	stays := !strings.Contains(policy, "hooksucceeded")
	return RoleOf(annotations) == SyncHook && stays && (policy == "" || strings.Contains(policy, "beforehookcreation"))
}
