package argocd

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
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

func withValues(names []string, values ...string) []string {
	return lists.FlatMap(names, func(name string) []string {
		return lists.Map(values, func(value string) string { return name + "=" + value })
	})
}

// SplitList splits an annotation such as sync-options as Argo CD does. It trims each item, and keeps inner spaces.
func SplitList(annotation string) (items []string) {
	for item := range strings.SplitSeq(annotation, ",") {
		if trimmed := strings.TrimSpace(item); trimmed != "" {
			items = append(items, trimmed)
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

// RolloutStep is one step of an ApplicationSet's RollingSync strategy.
type RolloutStep struct {
	MatchExpressions []fleet.Requirement `json:"matchExpressions"`
	MaxUpdate        *intstr.IntOrString `json:"maxUpdate"`
}

// Selects reports whether the step takes an Application with these labels. Unlike a label selector, it knows
// only In and NotIn. Any other operator fails where the label is present.
func (s RolloutStep) Selects(labels map[string]string) bool {
	return !slices.ContainsFunc(s.MatchExpressions, func(r fleet.Requirement) bool {
		value, isPresent := labels[r.Key]
		isListed := isPresent && slices.Contains(r.Values, value)
		switch r.Operator {
		case "In":
			return !isListed
		case "NotIn":
			return isListed
		}
		return isPresent
	})
}
