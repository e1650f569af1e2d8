package kustomize

import (
	"encoding/json"
	"io/fs"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
)

// builtinConfig has every field by which one of Kustomize's builtin plugins names a file.
type builtinConfig struct {
	Path           string                      `json:"path"`
	Paths          []types.PatchStrategicMerge `json:"paths"`
	TargetFilePath string                      `json:"targetFilePath"`
	Replacements   []types.ReplacementField    `json:"replacements"`
	types.KvPairSources
	types.HelmGlobals
	types.HelmChart
}

// plugins gathers an entry of generators, transformers or validators. It may rewrite the entry.
func (g *gatherer) plugins(entry *string, yields purpose) {
	k := yields.pluginsOf
	if g.isInline(k, *entry) {
		g.pluginConfigs(k, k, k.name, []byte(*entry))
	} else {
		g.resource(k, entry, yields)
	}
}

// pluginConfigs gathers the files that the configs in data name. The user is the kustomization that runs
// the plugins, and the owner is the one that has the reference to the configs.
func (g *gatherer) pluginConfigs(user, owner *kustomization, reference string, data []byte) {
	configs, err := g.decodeObjects(owner, owner.describe(reference), data)
	if err != nil {
		return // Kustomize fails on it with the same error
	}
	gather := g.file
	if user != owner { // the owner may patch the config, and so replace a path that does not exist
		gather = g.fileIfPresent
	}
	for _, node := range configs {
		encoded, err := node.MarshalJSON()
		if err != nil {
			continue
		}
		if node.GetApiVersion() != konfig.BuiltinPluginApiVersion {
			g.externalPlugin(user, encoded)
			continue
		}
		var config builtinConfig
		_ = json.Unmarshal(encoded, &config) // it skips a field of the wrong type, which is Kustomize's to judge
		if node.GetKind() == "HelmChartInflationGenerator" {
			g.chart(user, config.ChartHome, config.HelmChart)
		}
		for _, name := range g.filesOfPlugin(user, node.GetKind(), config) {
			gather(user, name)
		}
	}
}

func (g *gatherer) filesOfPlugin(user *kustomization, kind string, c builtinConfig) []string {
	switch kind {
	case "ConfigMapGenerator", "SecretGenerator":
		return generatorFiles(c.KvPairSources)
	case "PatchTransformer", "PatchJson6902Transformer":
		return []string{c.Path}
	case "PatchStrategicMergeTransformer":
		return g.strategicMergeFiles(user, c.Paths)
	case "ValueAddTransformer":
		return []string{c.TargetFilePath}
	case "ReplacementTransformer":
		return replacementFiles(c.Replacements)
	}
	return nil
}

// externalPlugin reads each local file and folder that the config of an exec or KRM function plugin mentions. Roster
// never runs such a plugin, but a change to one of its files is a change to the source.
func (g *gatherer) externalPlugin(user *kustomization, encoded []byte) {
	unsupported := &engine.Unsupported{What: "a Kustomize plugin that is not built in"}
	if g.in.OptionsUnknown { // whoever uses such a plugin has most likely turned it on
		unsupported.Hint = "if the hub does not run it either, copy kustomize.buildOptions from argocd-cm to argocdSettings"
	}
	if g.in.OptionsUnknown || g.options.plugins {
		g.noteUnknown(unsupported)
	}
	plugin := *user
	plugin.unrestricted = true // a plugin opens files itself, so the load restrictor does not apply
	object.Walk(object.Decode(encoded), nil, func(_ []string, text string) {
		_, afterKey, _ := strings.Cut(text, "=") // as in a generator's key=path
		for _, reference := range []string{text, afterKey} {
			if !isHTTP(reference) {
				g.allAt(&plugin, reference)
			}
		}
	})
}

// refuseBuiltCharts keeps helm from being given a chart or values that were not gathered.
func (g *gatherer) refuseBuiltCharts() {
	if g.request.Helm != nil && g.builtGenerators {
		g.noteUnknown(&engine.Unsupported{
			What: "a kustomization that has Helm charts, and a folder in generators",
			Hint: "list the generators' files in place of their folder",
		})
	}
}

// allAt gathers a file, or all the files in a folder, if there is one.
func (g *gatherer) allAt(k *kustomization, reference string) {
	folder, isFolder, err := g.resolve(k, reference)
	if err != nil || !isFolder || reference == "" {
		g.fileIfPresent(k, reference)
		return
	}
	_ = fs.WalkDir(k.fsys, folder, func(name string, entry fs.DirEntry, err error) error { // it returns no error
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Type().IsRegular() && !filetype.IsDocumentation(name):
			g.load(k, reference, name)
		}
		return nil
	})
}
