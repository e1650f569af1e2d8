package appset

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/strategicpatch"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/document"
	"github.com/argocd-roster/roster/internal/finding"
	"github.com/argocd-roster/roster/internal/schema"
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
		p.err = wrongTypes(p.patch)
	}
	r.patches.Store(text, p)
	return p.patch, p.err
}

// wrongTypes fails as the controller does. It passes over unknown keys, which the controller drops.
func wrongTypes(patch document.Object) error {
	var found finding.List
	schema.ApplicationSet.Check(document.At(document.Patch(nil, patch), "spec", "template"), nowhere{}, &found)
	for _, f := range found {
		if f.Rule == "schema" && !strings.HasSuffix(f.Message, "not empty") {
			return errors.New("in templatePatch, " + f.Message)
		}
	}
	return nil
}

type nowhere struct{}

func (nowhere) Locate(...string) diag.Position    { return diag.Position{} }
func (nowhere) LocateKey(...string) diag.Position { return diag.Position{} }

// patchRules are those of an Application: its finalizers merge, and every other list is replaced.
type patchRules struct{}

func (patchRules) Name() string { return "Application" }

func (p patchRules) LookupPatchMetadataForStruct(string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	return p, strategicpatch.PatchMeta{}, nil
}

func (p patchRules) LookupPatchMetadataForSlice(key string) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	var meta strategicpatch.PatchMeta
	if key == "finalizers" {
		meta.SetPatchStrategies([]string{"merge"})
	}
	return p, meta, nil
}
