package reposerver

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/repo"
)

// Tool is the type of a source.
type Tool int

// The types of source.
const (
	unknownTool Tool = iota // its folder cannot be read
	DirectoryTool
	HelmTool
	KustomizeTool
	PluginTool
)

// folder is what a source's path holds.
type folder struct {
	path      string // without symlinks
	tool      Tool   // that its files suggest
	overrides []string
}

// addressField is the field to blame for a repository that cannot be opened.
func addressField(at address, err error) string {
	unavailable, _ := errors.AsType[*repo.Unavailable](err)
	switch {
	case unavailable != nil && unavailable.Cause == repo.RevisionMissing, repo.IsVersionMissing(err):
		return "targetRevision"
	case at.chart != "":
		return "chart"
	}
	return "repoURL"
}

// chooseTool reads the source's folder, and applies the overrides in it. If the folder cannot be read, a Helm
// source is still gathered, because its values may come from elsewhere.
func (p *sourcePreparation) chooseTool(at address) (Tool, error) {
	detected, folderErr := p.enterFolder(at)
	explicit, err := explicitTool(p.source)
	switch {
	case err != nil:
		return unknownTool, err
	case p.folder == "" && (explicit == HelmTool || explicit == unknownTool && at.chart != ""):
		p.key.text(p.source.Path, p.source.TagPrefix)
		return HelmTool, folderErr
	case p.folder == "":
		return unknownTool, folderErr
	case explicit == PluginTool:
		return p.unwrap(detected), folderErr
	case explicit != unknownTool:
		return explicit, folderErr
	}
	return detected, folderErr
}

func (p *sourcePreparation) enterFolder(at address) (Tool, error) {
	if p.from.repository == nil {
		return unknownTool, nil
	}
	p.report(p.from.checkSymlinks())
	name := p.source.Path
	if at.chart != "" {
		name = "."
	}
	found := gatherOnce(p.from.repository, folderAt(name), func() gathered[folder] {
		return gather(p.from.repository, func(fsys fs.FS, _ *inputs) (folder, error) { return readFolder(fsys, name) })
	})
	p.inputs.add(found.inputs)
	if found.err != nil {
		return unknownTool, blame(found.err, "path")
	}
	p.folder = found.value.path
	for _, override := range []string{".argocd-source.yaml", ".argocd-source-" + p.instanceName() + ".yaml"} {
		if lists.InSorted(found.value.overrides, override) {
			p.report(p.applyOverride(path.Join(p.folder, override)))
		}
	}
	return found.value.tool, nil
}

func readFolder(fsys fs.FS, name string) (folder, error) {
	if path.IsAbs(name) {
		return folder{}, failuref("the path %s is absolute; write it from the repository's root, without the first /", name)
	}
	resolved, err := source.RealPath(fsys, path.Clean(name))
	if err != nil {
		return folder{}, readFailure("path", name, err)
	}
	if info, err := fs.Stat(fsys, resolved); err == nil && !info.IsDir() {
		return folder{}, failuref("the path %s is a file, not a folder", name)
	}
	entries, err := fs.ReadDir(fsys, resolved)
	if err != nil {
		return folder{}, readFailure("path", name, err)
	}
	found := folder{path: resolved, tool: DirectoryTool}
	for _, entry := range entries { // the last one by name decides
		switch name := entry.Name(); {
		case entry.IsDir():
		case strings.HasSuffix(name, "Chart.yaml"):
			found.tool = HelmTool
		case argocd.IsKustomization(name):
			found.tool = KustomizeTool
		case strings.HasPrefix(name, ".argocd-source"):
			found.overrides = append(found.overrides, name)
		}
	}
	return found, nil
}

func explicitTool(s argocd.Source) (Tool, error) {
	var names []string
	chosen := unknownTool
	block := func(name string, tool Tool, isPresent bool) {
		if isPresent {
			names, chosen = append(names, name), tool
		}
	}
	block("directory", DirectoryTool, s.Directory != nil)
	block("helm", HelmTool, s.Helm != nil)
	block("kustomize", KustomizeTool, s.Kustomize != nil)
	block("plugin", PluginTool, s.Plugin != nil)
	if len(names) > 1 {
		return unknownTool, blame(failuref("the source has the blocks %s; keep one", strings.Join(names, " and ")), names[1])
	}
	return chosen, nil
}

func (p *sourcePreparation) applyOverride(name string) error {
	read := p.from.file(name)
	p.inputs.add(read.inputs)
	if errors.Is(read.err, fs.ErrNotExist) {
		return nil // a symlink to nothing
	}
	if read.err != nil {
		return readFailure("file", name, read.err)
	}
	merged, err := mergeOverride(p.source, read.value.data)
	if err != nil {
		p.key.digest(read.digest)
		return &engine.Failure{Message: fmt.Sprintf("%s: %v", name, err), File: name}
	}
	p.source = merged
	return nil
}

// mergeOverride applies a JSON merge patch. Argo CD decodes the result over the source that it had, so a null
// removes nothing.
func mergeOverride(original argocd.Source, override []byte) (merged argocd.Source, err error) {
	before := object.Encode(original)
	patch, err := yaml.YAMLToJSON(override)
	if err != nil {
		return merged, err
	}
	after, err := jsonpatch.MergePatch(before, patch)
	if err != nil {
		return merged, err
	}
	err = errors.Join(json.Unmarshal(before, &merged), json.Unmarshal(after, &merged))
	merged.RepoURL, merged.TargetRevision = original.RepoURL, original.TargetRevision
	merged.Path, merged.Chart = original.Path, original.Chart
	return merged, err
}
