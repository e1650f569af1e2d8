package argocd

import (
	"slices"
	"strings"
)

// Sync options that keep Argo CD from deleting an object.
const (
	PruneFalse    = "Prune=false"
	PruneConfirm  = "Prune=confirm"
	DeleteFalse   = "Delete=false"
	DeleteConfirm = "Delete=confirm"
)

// Sync options that say how an object is applied. With both of the first two, it is deleted and created again.
const (
	ForceTrue          = "Force=true"
	ReplaceTrue        = "Replace=true"
	ApplyOutOfSyncOnly = "ApplyOutOfSyncOnly=true"

	RespectIgnoreDifferences = "RespectIgnoreDifferences=true"
	CreateNamespace          = "CreateNamespace=true"
)

// SyncOption returns the value of a sync option, such as "false" for Prune, or "". An object's own options
// win over those of its Application.
func SyncOption(name string, own, ofApplication []string) string {
	for _, option := range slices.Concat(own, ofApplication) {
		if value, found := strings.CutPrefix(option, name+"="); found {
			return value
		}
	}
	return ""
}

// KnownSyncOptions are the valid sync options.
var KnownSyncOptions = slices.Concat(
	[]string{PruneConfirm, DeleteConfirm},
	withValues([]string{"PrunePropagationPolicy"}, "foreground", "background", "orphan"),
	withValues([]string{
		"Prune", "Delete", "PruneLast", "Replace", "Force", "Validate", "ServerSideApply", "SkipDryRunOnMissingResource",
		"ClientSideApplyMigration", "DisableClientSideApplyMigration", "ApplyOutOfSyncOnly", "CreateNamespace",
		"FailOnSharedResource", "RespectIgnoreDifferences",
	}, "true", "false"),
)

func withValues(names []string, values ...string) (options []string) {
	for _, name := range names {
		for _, value := range values {
			options = append(options, name+"="+value)
		}
	}
	return options
}

// SplitList splits an annotation such as sync-options as Argo CD does. It trims each item, and keeps inner spaces.
func SplitList(annotation string) (items []string) {
	for item := range strings.SplitSeq(annotation, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// ApplicationsSync is the policy that says what the ApplicationSet controller may do to Applications.
type ApplicationsSync string

// The values of applicationsSync.
const (
	Sync         ApplicationsSync = "sync"
	CreateOnly   ApplicationsSync = "create-only"
	CreateUpdate ApplicationsSync = "create-update"
	CreateDelete ApplicationsSync = "create-delete"
)

// Deletes reports whether the controller deletes an Application that is no longer generated.
func (p ApplicationsSync) Deletes() bool { return p == Sync || p == CreateDelete }

// Updates reports whether the controller changes an Application that exists.
func (p ApplicationsSync) Updates() bool { return p != CreateOnly && p != CreateDelete }
