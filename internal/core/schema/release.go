package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// fieldOf names a field by its parent's key. A list's index does not count as a key.
type fieldOf struct{ parent, key string }

// laterFields are in the ApplicationSet's schema, although the default release of Argo CD lacks them.
var laterFields = map[fieldOf]argocd.Feature{
	{"source", "tagPrefix"}:                 argocd.TagPrefix,
	{"sources", "tagPrefix"}:                argocd.TagPrefix,
	{"github", "excludeArchivedRepos"}:      argocd.ArchivedRepositories,
	{"gitea", "excludeArchivedRepos"}:       argocd.ArchivedRepositories,
	{"gitlab", "includeArchivedRepos"}:      argocd.ArchivedRepositories,
	{"syncSource", "repoURL"}:               argocd.SyncSourceRepository,
	{"generators", "oci"}:                   argocd.OCIGenerator,
	{"directory", "disableExtensionFilter"}: argocd.DisableExtensionFilter,
}

// freeForm are the fields whose keys are the user's own.
var freeForm = []string{"valuesObject", "values", "elements", "parameters"}

// CheckApplicationSet holds an ApplicationSet to its schema, and to the hub's release. On a release that is newer
// than Roster, an unknown key is only a warning, so that the next release blocks nobody.
func CheckApplicationSet(set object.Object, hub fleet.Version, where diag.Locator, found *finding.List) {
	var problems finding.List
	ApplicationSet.Check(set, where, &problems)
	for _, problem := range problems {
		if finding.UnknownKey.Is(problem) && argocd.IsNewerThanKnown(hub) {
			found.Add(finding.NewerField, problem.Position, "%s, which may be new since Argo CD %s", problem.Message, argocd.NewestKnown).
				Hint("%s", problem.Hint)
		} else {
			*found = append(*found, problem)
		}
	}
	checkLaterFields(set["spec"], []string{"spec"}, "spec", hub, where, found)
}

func checkLaterFields(value any, path []string, parent string, hub fleet.Version, where diag.Locator, found *finding.List) {
	for i, item := range object.Get[[]any](value) {
		checkLaterFields(item, append(slices.Clip(path), strconv.Itoa(i)), parent, hub, where, found)
	}
	fields := object.Get[object.Object](value)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		below := append(slices.Clip(path), key)
		if feature, isLater := laterFields[fieldOf{parent, key}]; isLater && !feature.In(hub) {
			found.Add(finding.NeedsNewerArgoCD, where.LocateKey(below...), "%s needs Argo CD %s", key, feature.Since()).
				Hint("remove it, or raise argocdVersion if the hub runs %s or later", feature.Since())
		}
		if !slices.Contains(freeForm, key) {
			checkLaterFields(fields[key], below, key, hub, where, found)
		}
	}
}

// KeyPaths is a locator that collects the keys that a check points at, which it does for unknown ones.
type KeyPaths [][]string

// Locate implements diag.Locator.
func (*KeyPaths) Locate(...string) diag.Position { return diag.Position{} }

// LocateKey implements diag.Locator.
func (k *KeyPaths) LocateKey(path ...string) diag.Position {
	*k = append(*k, slices.Clone(path))
	return diag.Position{}
}

// NewerFields returns the paths of the keys in an ApplicationSet that only a hub newer than Roster could know.
func NewerFields(set object.Object, hub fleet.Version) KeyPaths {
	var paths KeyPaths
	if argocd.IsNewerThanKnown(hub) {
		ApplicationSet.Check(set, &paths, new(finding.List))
	}
	return paths
}

// InOtherCase returns the key of an ApplicationSet that an unknown one differs from only in its case, or "".
func InOtherCase(path []string) string {
	parent := resolve(ApplicationSet.at(path[:len(path)-1]), nil)
	if parent == nil {
		return ""
	}
	isSame := func(key string) bool { return strings.EqualFold(key, path[len(path)-1]) }
	return lists.Find(slices.Collect(maps.Keys(parent.Properties)), isSame)
}
