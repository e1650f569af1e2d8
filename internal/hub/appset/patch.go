package appset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/strategicpatch"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
)

// patched applies a rendered templatePatch. It cannot change the project or the namespace.
func (r *run) patched(application object.Object, text string) (object.Object, error) {
	patch, err := r.patches.Get(text, func() (object.Object, error) { return parsePatch(text) })
	if err != nil || len(patch) == 0 {
		return application, err
	}
	original, _ := clone(application).(object.Object)
	changes, _ := clone(patch).(object.Object)
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(original, changes, patchRules{})
	if err != nil {
		return nil, fmt.Errorf("templatePatch does not apply: %w", err)
	}
	return object.Patch(merged, object.Object{
		"metadata": object.Object{"namespace": r.appSet.Namespace},
		"spec":     object.Object{"project": object.Get[string](application, "spec", "project")},
	}), nil
}

func parsePatch(text string) (patch object.Object, _ error) {
	if err := kubeyaml.Unmarshal([]byte(text), &patch); err != nil {
		return nil, fmt.Errorf("templatePatch does not render to a YAML map: %w", err)
	}
	if patch == nil {
		return nil, nil
	}
	return patch, conform(patch)
}

// conform does to a patch what the controller's types do: a wrong type fails, and an unknown key is dropped.
func conform(patch object.Object) error {
	var found finding.List
	var unknownKeys schema.KeyPaths
	asTemplate := object.At(withoutEmptyStrings(object.Patch(nil, patch)), "spec", "template")
	schema.ApplicationSet.Check(asTemplate, &unknownKeys, &found)
	if i := slices.IndexFunc(found, finding.Schema.Is); i >= 0 {
		return errors.New("in templatePatch, " + found[i].Message)
	}
	for _, path := range unknownKeys {
		// The controller ignores a key's case here, but takes the template's value where both spellings meet.
		if known := schema.InOtherCase(path); known != "" {
			return fmt.Errorf("in templatePatch, write %q as %q", path[len(path)-1], known)
		}
		if len(path) > 2 && !strings.HasPrefix(path[len(path)-1], "$") { // a directive, such as $patch
			dropKey(patch, path[2:])
		}
	}
	return nil
}

// withoutEmptyStrings hides them from the schema, since the controller's types take an empty string anywhere
// that they take a string.
func withoutEmptyStrings(patch object.Object) any {
	return copyWith(patch, func(leaf any) any {
		if leaf == "" {
			return "x"
		}
		return leaf
	})
}

func dropKey(value any, path []string) {
	switch v := value.(type) {
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && len(path) > 1 {
			dropKey(v[i], path[1:])
		}
	case object.Object:
		if len(path) > 1 {
			dropKey(v[path[0]], path[1:])
		} else {
			delete(v, path[0])
		}
	}
}

// patchRules are those of an Application: its finalizers merge, and every other list is replaced.
type patchRules struct{ inValues bool }

func (patchRules) Name() string { return "Application" }

func (p patchRules) LookupPatchMetadataForStruct(
	key string,
) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	return patchRules{inValues: key == "valuesObject"}, strategicpatch.PatchMeta{}, p.knows(key)
}

// knows is asked about each map or list that both the template and the patch have. The controller finds no Go type
// for those in Helm values.
func (p patchRules) knows(key string) error {
	if p.inValues {
		return fmt.Errorf("both it and the template set valuesObject.%s, which Argo CD cannot merge; "+
			"set it in one of them", key)
	}
	return nil
}

func (p patchRules) LookupPatchMetadataForSlice(
	key string,
) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	var meta strategicpatch.PatchMeta
	if key == "finalizers" {
		meta.SetPatchStrategies([]string{"merge"})
	}
	return p, meta, p.knows(key)
}
