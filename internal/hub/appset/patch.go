package appset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/strategicpatch"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/schema"
)

// patched applies a rendered templatePatch. It cannot change the project or the namespace.
func (r *run) patched(application document.Object, text string) (document.Object, error) {
	patch, err := r.parsePatch(text)
	if err != nil || len(patch) == 0 {
		return application, err
	}
	original, _ := clone(application).(document.Object)
	changes, _ := clone(patch).(document.Object)
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(original, changes, patchRules{})
	if err != nil {
		return nil, fmt.Errorf("templatePatch does not apply: %w", err)
	}
	return document.Patch(merged, document.Object{
		"metadata": document.Object{"namespace": r.set.Namespace},
		"spec":     document.Object{"project": document.Get[string](application, "spec", "project")},
	}), nil
}

type parsedPatch struct {
	patch document.Object
	err   error
}

// parsePatch remembers each text, since most rows of a set render their patch alike.
func (r *run) parsePatch(text string) (document.Object, error) {
	if known, ok := r.patches.Load(text); ok {
		return known.(parsedPatch).patch, known.(parsedPatch).err
	}
	var p parsedPatch
	if err := kubeyaml.Unmarshal([]byte(text), &p.patch); err != nil {
		p.err = fmt.Errorf("templatePatch does not render to a YAML map: %w", err)
	} else if p.patch != nil {
		p.err = conform(p.patch)
	}
	r.patches.Store(text, p)
	return p.patch, p.err
}

// conform does to a patch what the controller's types do: a wrong type fails, and an unknown key is dropped.
func conform(patch document.Object) error {
	var found finding.List
	var unknownKeys keyPaths
	schema.ApplicationSet.Check(document.At(document.Patch(nil, patch), "spec", "template"), &unknownKeys, &found)
	for _, f := range found {
		if f.Rule == "schema" && !strings.HasSuffix(f.Message, "not empty") {
			return errors.New("in templatePatch, " + f.Message)
		}
	}
	for _, path := range unknownKeys {
		if len(path) > 2 && !strings.HasPrefix(path[len(path)-1], "$") { // a directive, such as $patch
			dropKey(patch, path[2:])
		}
	}
	return nil
}

func dropKey(value any, path []string) {
	switch v := value.(type) {
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && len(path) > 1 {
			dropKey(v[i], path[1:])
		}
	case document.Object:
		if len(path) > 1 {
			dropKey(v[path[0]], path[1:])
		} else {
			delete(v, path[0])
		}
	}
}

// keyPaths collects the keys that a schema check points at, which it does for unknown ones.
type keyPaths [][]string

func (*keyPaths) Locate(...string) diag.Position { return diag.Position{} }

func (k *keyPaths) LocateKey(path ...string) diag.Position {
	*k = append(*k, slices.Clone(path))
	return diag.Position{}
}

// patchRules are those of an Application: its finalizers merge, and every other list is replaced.
type patchRules struct{ inValues bool }

func (patchRules) Name() string { return "Application" }

func (p patchRules) LookupPatchMetadataForStruct(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	return patchRules{inValues: key == "valuesObject"}, strategicpatch.PatchMeta{}, p.knows(key)
}

// knows is asked about each map or list that both sides have. The controller finds no Go type for those in Helm values.
func (p patchRules) knows(key string) error {
	if p.inValues {
		return fmt.Errorf("both it and the template set valuesObject.%s, which Argo CD cannot merge; set it in one of them", key)
	}
	return nil
}

func (p patchRules) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	var meta strategicpatch.PatchMeta
	if key == "finalizers" {
		meta.SetPatchStrategies([]string{"merge"})
	}
	return p, meta, p.knows(key)
}
