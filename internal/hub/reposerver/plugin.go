package reposerver

// Roster runs no plugin. It renders one that wraps a tool with that tool, and finds what any other would read, so that a
// change to it is noticed.

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/hub/wrapper"
)

// unwrap gives the source the settings of the tool that its plugin wraps. It returns PluginTool for any other plugin.
func (p *sourcePreparation) unwrap(suggested Tool) Tool {
	plugin := p.source.Plugin
	if p.server.config.Wrapper == nil || plugin.Name == argocd.PluginName {
		return PluginTool
	}
	tools := map[Tool]wrapper.Tool{DirectoryTool: wrapper.Directory, HelmTool: wrapper.Helm, KustomizeTool: wrapper.Kustomize}
	w := p.server.config.Wrapper(plugin.Name, tools[suggested])
	unused := lists.KeyBy(plugin.Env, func(variable argocd.PluginVariable) string { return "ARGOCD_ENV_" + variable.Name })
	given := maps.Clone(unused)
	lookup := func(name string) (string, bool) {
		delete(unused, name)
		if strings.HasPrefix(name, "ARGOCD_ENV_") {
			return p.expand(given[name].Value), true
		}
		value := p.expand("${" + name + "}")
		return value, value != "" || name == "ARGOCD_APP_NAMESPACE"
	}

	tool := PluginTool
	switch w.Tool {
	case wrapper.Kustomize:
		tool, p.buildOptions = KustomizeTool, &w.Arguments
	case wrapper.Directory:
		tool, p.source.Directory = DirectoryTool, &argocd.Directory{Recurse: true}
	case wrapper.Helm:
		if settings, isKnown := w.HelmSettings(lookup); isKnown {
			tool, p.source.Helm = HelmTool, &settings
		}
	}
	if tool == PluginTool {
		p.key.text(w.Definition)
	}
	if tool != PluginTool && w.IsDeclared && len(unused)+len(plugin.Parameters) > 0 {
		cause := &engine.Unsupported{What: "what the plugin " + plugin.Name + " does with its env and parameters"}
		input := keyOf(unused, plugin.Parameters)
		p.reportGap(&engine.Gap{Cause: cause, Input: input[:]})
	}
	return tool
}

func (p *sourcePreparation) gatherPlugin() {
	p.job.RunsPlugin = true
	plugin := *p.source.Plugin
	plugin.Env = slices.Clone(plugin.Env)
	for i, variable := range plugin.Env {
		plugin.Env[i].Value = p.expand(variable.Value)
	}
	// A plugin gets all of these in its environment.
	request := p.request
	p.key.settings("plugin", plugin, p.folder, p.instanceName(), request.DestinationNamespace, request.KubeVersion, request.APIVersions)
	found := gatherOnce(p.from.repository, pluginAt(p.folder), func() gathered[struct{}] {
		return gather(p.from.repository, func(fsys fs.FS, _ *inputs) (struct{}, error) {
			return struct{}{}, readAll(fsys, p.folder, map[string]bool{})
		})
	})
	p.inputs.add(found.inputs)
	p.key.digest(found.digest)
	p.report(found.err)

	what := "the plugin " + plugin.Name
	if plugin.Name == "" {
		what = "a source that a plugin discovers"
	}
	p.report(blame(&engine.Unsupported{What: what}, "plugin"))
}

// readAll reads the files at or below a path, apart from documentation and other tools' settings, and follows symlinks.
// Unlike a render, it goes on after a broken symlink or a file that is too large, since the plugin may never look at those.
func readAll(fsys fs.FS, name string, seen map[string]bool) error {
	resolved, err := source.RealPath(fsys, name)
	if err != nil || seen[resolved] {
		return nil
	}
	seen[resolved] = true
	if info, err := fs.Stat(fsys, resolved); err == nil && !info.IsDir() {
		_, _ = source.ReadFile(fsys, resolved)
		return nil
	}
	entries, err := fs.ReadDir(fsys, resolved)
	for _, entry := range entries {
		below := path.Join(resolved, entry.Name())
		if filetype.IsDocumentation(below) || filetype.IsToolSettings(below) || filetype.IsDotfile(entry.Name()) {
			continue
		}
		if err := readAll(fsys, below, seen); err != nil {
			return err
		}
	}
	return err
}
