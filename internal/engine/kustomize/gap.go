package kustomize

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
)

// This file leaves the entries that Roster cannot follow out of a build, so that the others still give their resources.

// gap is the entries that were left out.
type gap struct {
	cause       error // of the first
	names       []string
	settings    []any    // of each entry
	files       []string // that they use, by their paths in the request
	runsProgram bool
}

// filesUsedBy returns the files that a step of the gathering uses.
func (g *gatherer) filesUsedBy(step func()) []string {
	start := len(g.loaded)
	step()
	return lists.SortedSet(g.loaded[start:])
}

// attempt runs a step, and returns what it could not follow in place of making the whole source unknown.
func (g *gatherer) attempt(step func()) (files []string, unknown error) {
	earlier := g.unknown
	g.unknown = nil
	files = g.filesUsedBy(step)
	unknown, g.unknown = g.unknown, earlier
	return files, unknown
}

func (g *gatherer) leaveOut(k *kustomization, name string, settings any, files []string, cause error) {
	k.changed, k.leadsToGap = true, append(k.leadsToGap, name)
	g.gap.cause, g.gap.names = cmp.Or(g.gap.cause, cause), append(g.gap.names, name)
	g.gap.settings, g.gap.files = append(g.gap.settings, settings), append(g.gap.files, files...)
}

// optional gathers an entry of resources, and empties it if it is a remote one that Roster does not have.
func (g *gatherer) optional(k *kustomization, entry *string, yields purpose) {
	reference := *entry
	files, unknown := g.attempt(func() { g.resource(k, entry, yields) })
	_, isRemoteBase := parseRemoteBase(reference)
	isMissingRemote := (isRemoteBase || isHTTP(reference)) && *entry == reference
	if unknown == nil || !isMissingRemote || yields != ofResources {
		g.noteUnknown(unknown)
		return
	}
	*entry = ""
	g.leaveOut(k, reference, nil, files, unknown)
}

// isMissingChart gathers an entry of helmCharts.
func (g *gatherer) isMissingChart(k *kustomization, chart types.HelmChart) bool {
	if g.options.forCharts != "" {
		g.noteUnknown(unsupportedOption(g.options.forCharts))
	}
	globals := cmp.Or(k.fields.HelmGlobals, &types.HelmGlobals{})
	files, unknown := g.attempt(func() { g.chart(k, globals.ChartHome, chart) })
	if unknown == nil {
		return false
	}
	// Another release of the same chart must ask for it again.
	if charts := g.request.Helm; charts != nil {
		charts.Charts = slices.DeleteFunc(charts.Charts, func(folder string) bool {
			return path.Base(folder) == chart.Name && charts.Archives[folder] == nil && g.request.Files[folder+"/Chart.yaml"] == nil
		})
	}
	g.leaveOut(k, chart.Name, []any{chart, globals}, files, unknown)
	return true
}

// finishGap returns nil if nothing was left out.
func (g *gatherer) finishGap() *engine.Gap {
	if g.gap.cause == nil {
		return nil
	}
	settings, files := g.gap.settings, g.gap.files
	for _, k := range g.all {
		if len(k.leadsToGap) > 0 {
			settings, files = append(settings, k.mounted(k.dir), k.leadsToGap, onlyTransformers(k.fields)), append(files, k.transformedBy...)
			k.fields.MetaData = cmp.Or(k.fields.MetaData, &types.ObjectMeta{Name: "partial"}) // Kustomize refuses an empty file
		}
		if len(k.leadsToGap) > 0 || k.fields.Kind == types.ComponentKind {
			g.aimPatches(k)
		}
	}

	result := &engine.Gap{Cause: g.gap.cause, Names: g.gap.names, RunsProgram: g.gap.runsProgram}
	digest := sha256.New()
	digest.Write(object.Encode([]any{settings, g.in.Edits}))
	for _, name := range lists.SortedSet(files) {
		fmt.Fprintf(digest, "%q %x\n", name, sha256.Sum256(g.request.Files[name]))
		if file := inOwnRepository(name); file != "" {
			result.Files = append(result.Files, file)
		}
	}
	if !slices.ContainsFunc(g.all, mayCopyValues) {
		result.Input = digest.Sum(nil)
	}
	return result
}

// mayCopyValues reports a kustomization that can copy a value from any resource into the gap.
func mayCopyValues(k *kustomization) bool {
	seesGap := len(k.leadsToGap) > 0 || k.fields.Kind == types.ComponentKind
	return seesGap && len(k.fields.Replacements)+len(k.fields.Vars)+len(k.fields.Transformers) > 0 //nolint:staticcheck // vars still build
}

// onlyTransformers drops the fields that only add resources.
func onlyTransformers(fields types.Kustomization) []any {
	generators := lists.Filter(generatorsIn(fields), editsExisting)
	fields.Resources, fields.Generators, fields.HelmCharts = nil, nil, nil
	fields.ConfigMapGenerator, fields.SecretGenerator = nil, nil
	return []any{fields, generators}
}

// aimPatches gives each patch a target. It then does nothing if its resource is in the gap, and does not fail the build.
func (g *gatherer) aimPatches(k *kustomization) {
	var written, aimed []types.Patch
	for _, entry := range k.fields.PatchesStrategicMerge { //nolint:staticcheck // they still build
		if g.isInline(k, string(entry)) {
			written = append(written, types.Patch{Patch: string(entry)})
		} else {
			written = append(written, types.Patch{Path: string(entry)})
		}
	}
	for _, patch := range append(written, k.fields.Patches...) {
		aimed = append(aimed, g.withTargets(k, patch)...)
	}
	k.fields.Patches, k.fields.PatchesStrategicMerge, k.changed = aimed, nil, true //nolint:staticcheck // they still build
}

// withTargets returns one patch for each document. It returns the patch as it is if it has a target, or cannot be read.
func (g *gatherer) withTargets(k *kustomization, patch types.Patch) []types.Patch {
	text := []byte(patch.Patch)
	if resolved, _, err := g.resolve(k, patch.Path); patch.Path != "" && err == nil {
		text = g.request.Files[k.mounted(resolved)]
	}
	documents, err := g.decodeObjects(k, k.describe(patch.Path), text)
	if patch.Target != nil || err != nil || len(documents) == 0 {
		return []types.Patch{patch}
	}
	return lists.Map(documents, func(document *kyaml.RNode) types.Patch {
		target := &types.Selector{ResId: resid.ResId{Name: regexp.QuoteMeta(document.GetName()), Namespace: document.GetNamespace()}}
		target.Kind = document.GetKind()
		return types.Patch{Patch: document.MustString(), Target: target, Options: patch.Options}
	})
}
