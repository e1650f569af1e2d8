package kustomize

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
)

// kustomization is one folder's kustomization file, and how the build came to it.
type kustomization struct {
	*repository
	dir  string // a real path in the repository
	name string // of the file in that folder
	file string // its real path
	text []byte // as it is in the repository

	fields  types.Kustomization
	changed bool // the fields differ from the text

	parent    *kustomization
	reference string // by which the parent names it
	depth     int

	loaded        []string // the files that it and its bases use
	transformedBy []string // those of them that can change a resource of one of its bases
	leadsToGap    []string // its entries that are part of the gap, or hold such a part
}

// describe returns a local reference as a path in the repository.
func (k *kustomization) describe(reference string) string { return path.Join(k.dir, reference) }

// purpose says what a list of files and folders yields. The files that a plugin config names are relative
// to the kustomization that runs the plugin, wherever the config comes from.
type purpose struct {
	pluginsOf *kustomization
	generates bool // the plugins are generators
}

var ofResources purpose

type visit struct {
	folder string
	purpose
}

// kustomization gathers a folder's kustomization, and all that it names.
func (g *gatherer) kustomization(k *kustomization, yields purpose) {
	key := visit{k.mounted(k.dir), yields}
	switch first := g.visited[key]; {
	case g.stopped():
		return
	case first != nil:
		g.loaded = append(g.loaded, first.loaded...)
	default:
		g.visited[key] = k
		k.loaded = g.filesUsedBy(func() { g.visit(k, yields) })
	}
	if k.parent != nil && len(g.visited[key].leadsToGap) > 0 {
		k.parent.leadsToGap = append(k.parent.leadsToGap, k.reference)
	}
}

func (g *gatherer) visit(k *kustomization, yields purpose) {
	if !g.read(k) {
		return
	}
	if k.parent == nil {
		if err := edit(k, g.in.Edits); err != nil {
			g.fail(k, "", engine.Failure{Message: err.Error()})
		}
	}
	g.all = append(g.all, k)
	g.followReferences(k, yields)
}

// writeEdited adds the kustomizations whose fields differ from their text to the request.
func (g *gatherer) writeEdited() {
	for _, k := range lists.Filter(g.all, func(k *kustomization) bool { return k.changed }) {
		text, err := yaml.Marshal(k.fields)
		if err != nil {
			g.fail(k, "", engine.Failure{Message: err.Error()})
		}
		g.request.Edited[k.mounted(path.Join(k.dir, k.name))] = text
		g.count(k, text)
	}
}

// read finds and decodes the kustomization file.
func (g *gatherer) read(k *kustomization) bool {
	var names []string
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if resolved, isFolder, err := g.resolve(k, name); err == nil && !isFolder {
			names = append(names, name)
			k.file = resolved
		}
	}
	switch {
	case len(names) > 1:
		g.fail(k, "", engine.Failure{Message: fmt.Sprintf("%s has both %s and %s", k.dir, names[0], names[1])})
		return false
	case len(names) == 0:
		g.fail(cmp.Or(k.parent, k), k.reference, engine.Failure{Message: k.dir + " has no kustomization.yaml"})
		return false
	}
	k.name = names[0]
	k.text = g.load(k, k.name, k.file)
	if k.text == nil || !g.safeToDecode(k, k.file, k.text) {
		return false
	}
	decoder := g.in.Decoder
	if decoder == nil || k.parent == nil && hasEdits(g.in.Edits) {
		decoder = new(Decoder) // the edits may change any field
	}
	var err error
	k.fields, err = decoder.decode(k.text)
	if err != nil {
		g.fail(k, "", engine.Failure{Message: err.Error(), File: k.file, Line: lineOfError(k.text, err.Error())})
	}
	return err == nil
}

// safeToDecode refuses YAML that is too large once its aliases are written out. Only a worker has a memory limit.
func (g *gatherer) safeToDecode(k *kustomization, name string, data []byte) bool {
	mayHaveAliases := bytes.ContainsRune(data, '&') && bytes.ContainsRune(data, '*')
	if !mayHaveAliases && len(data) < limit.FileEntries {
		return true
	}
	var found finding.List
	source.Parse(name, data, &found)
	f := lists.Find(found, finding.Limit.Is)
	if f.Message != "" {
		g.fail(k, "", engine.Failure{Message: f.Message, File: name, Line: f.Position.Line, TooLong: true})
	}
	return f.Message == ""
}

func (g *gatherer) followReferences(k *kustomization, yields purpose) {
	fields := &k.fields
	for i := range fields.Resources {
		g.optional(k, &fields.Resources[i], yields)
	}
	k.transformedBy = g.filesUsedBy(func() { g.followTransformers(k, yields) })
	for i := range fields.Generators {
		g.generator(k, &fields.Generators[i])
	}
	for _, generator := range generatorsIn(*fields) {
		files := g.filesUsedBy(func() { g.files(k, generatorFiles(generator.KvPairSources)) })
		if editsExisting(generator) {
			k.transformedBy = append(k.transformedBy, files...)
		}
	}
	g.request.OwnSchema = g.request.OwnSchema || len(fields.OpenAPI) > 0

	var charts []types.HelmChart
	for _, chart := range fields.HelmCharts {
		if !g.isMissingChart(k, chart) {
			charts = append(charts, chart)
		}
	}
	isDropped := func(entry string) bool { return k.changed && entry == "" }
	fields.Resources, fields.Generators = slices.DeleteFunc(fields.Resources, isDropped), slices.DeleteFunc(fields.Generators, isDropped)
	fields.HelmCharts = charts
}

// followTransformers gathers all that can change the resources of a kustomization's bases.
func (g *gatherer) followTransformers(k *kustomization, yields purpose) {
	fields := &k.fields
	for i := range fields.Components {
		g.base(k, &fields.Components[i], yields)
	}
	for _, list := range [][]string{fields.Transformers, fields.Validators} {
		for i := range list {
			g.plugins(&list[i], purpose{pluginsOf: k})
		}
	}
	mergePatches, jsonPatches := fields.PatchesStrategicMerge, fields.PatchesJson6902 //nolint:staticcheck // they still build
	g.files(k, slices.Concat(fields.Crds, fields.Configurations, []string{fields.OpenAPI["path"]}))
	g.files(k, g.strategicMergeFiles(k, mergePatches))
	g.files(k, lists.Map(slices.Concat(fields.Patches, jsonPatches), func(patch types.Patch) string { return patch.Path }))
	g.files(k, replacementFiles(fields.Replacements))
}

func (g *gatherer) files(k *kustomization, references []string) {
	for _, reference := range references {
		g.file(k, reference)
	}
}

func generatorsIn(fields types.Kustomization) []types.GeneratorArgs {
	return slices.Concat(
		lists.Map(fields.ConfigMapGenerator, func(each types.ConfigMapArgs) types.GeneratorArgs { return each.GeneratorArgs }),
		lists.Map(fields.SecretGenerator, func(each types.SecretArgs) types.GeneratorArgs { return each.GeneratorArgs }),
	)
}

func editsExisting(generator types.GeneratorArgs) bool {
	return generator.Behavior == "merge" || generator.Behavior == "replace"
}

// strategicMergeFiles leaves out the patches that are written inline.
func (g *gatherer) strategicMergeFiles(k *kustomization, patches []types.PatchStrategicMerge) []string {
	entries := lists.Map(patches, func(patch types.PatchStrategicMerge) string { return string(patch) })
	return lists.Filter(entries, func(entry string) bool { return !g.isInline(k, entry) })
}

// isInline tells YAML from a path, in the fields that take either. It reports invalid YAML itself, because
// Kustomize would take it for a path, and repeat it whole in the error.
func (g *gatherer) isInline(k *kustomization, entry string) bool {
	if !strings.ContainsAny(entry, "\n{") && !strings.Contains(entry, ": ") {
		return false
	}
	if _, _, err := g.resolve(k, entry); err == nil {
		return false
	}
	if _, err := g.decodeObjects(k, k.file, []byte(entry)); err != nil {
		firstLine, _, _ := strings.Cut(entry, "\n")
		g.fail(k, firstLine, engine.Failure{Message: "an inline patch or plugin config is invalid: " + mask.NewSecrets().KustomizeError(err.Error())})
	}
	return true
}

// decodeObjects reads YAML as Kustomize does. It returns nothing for YAML past a limit, which it reports.
func (g *gatherer) decodeObjects(k *kustomization, name string, data []byte) ([]*kyaml.RNode, error) {
	if !g.safeToDecode(k, name, data) {
		return nil, nil
	}
	return provider.NewDepProvider().GetResourceFactory().RNodesFromBytes(data)
}

func replacementFiles(replacements []types.ReplacementField) []string {
	return lists.Map(replacements, func(replacement types.ReplacementField) string { return replacement.Path })
}

func generatorFiles(sources types.KvPairSources) []string {
	files := slices.Clone(sources.EnvSources)
	for _, entry := range sources.FileSources {
		if parts := strings.Split(entry, "="); len(parts) <= 2 { // [key=]path; Kustomize refuses any other form
			files = append(files, parts[len(parts)-1])
		}
	}
	return files
}

// resource gathers an entry that is a file or a base, local or remote. It may rewrite the entry.
func (g *gatherer) resource(k *kustomization, entry *string, yields purpose) {
	if g.stopped() {
		return
	}
	reference := *entry
	var data []byte
	if isHTTP(reference) {
		data = g.remoteResource(k, entry, yields)
	} else if resolved, isFolder, err := g.resolve(k, reference); err == nil && !isFolder {
		data = g.load(k, reference, resolved)
	} else {
		g.base(k, entry, yields)
	}
	if data != nil && yields != ofResources {
		g.pluginConfigs(yields.pluginsOf, k, reference, data)
	}
}

// base gathers an entry that is a folder, local or remote. It may rewrite the entry.
func (g *gatherer) base(k *kustomization, entry *string, yields purpose) {
	if base, isRemote := parseRemoteBase(*entry); isRemote {
		g.noteUnknown(g.remoteBase(k, entry, base, yields))
		return
	}
	if dir, found := g.findFolder(k, *entry); found {
		g.descend(&kustomization{repository: k.repository, dir: dir, parent: k, reference: *entry}, yields)
	}
}

func (g *gatherer) descend(k *kustomization, yields purpose) {
	k.depth = k.parent.depth + 1
	if k.depth > limit.KustomizeNesting {
		g.exceed(k.parent, k.reference, "bases and components are nested more than %d deep", limit.KustomizeNesting)
		return
	}
	for above := k.parent; above != nil; above = above.parent {
		if above.repository == k.repository && above.dir == k.dir {
			g.fail(k.parent, k.reference, engine.Failure{Message: "the kustomization in " + k.dir + " includes itself"})
			return
		}
	}
	g.request.BuiltPlugins = g.request.BuiltPlugins || yields != ofResources
	g.builtGenerators = g.builtGenerators || yields.generates
	g.kustomization(k, yields)
}
