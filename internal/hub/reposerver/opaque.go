package reposerver

// Roster cannot run plugins or Jsonnet. This file finds what they would read, so that a change to it is noticed.

import (
	"io/fs"
	"path"
	"regexp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/directory"
)

func (p *sourcePreparation) gatherPlugin() {
	plugin := *p.source.Plugin
	plugin.Env = slices.Clone(plugin.Env)
	for i, variable := range plugin.Env {
		plugin.Env[i].Value = p.expand(variable.Value)
	}
	// A plugin gets all of these in its environment.
	request := p.request
	p.key.settings("plugin", plugin, p.folder, p.instanceName(), request.DestinationNamespace, request.KubeVersion, request.APIVersions)
	p.gatherOpaque(keyOf("plugin", p.folder), func(fsys fs.FS) error { return readAll(fsys, p.folder, map[string]bool{}) })

	what := "the plugin " + plugin.Name
	if plugin.Name == "" {
		what = "a source that a plugin discovers"
	}
	p.report(blame(&engine.Unsupported{What: what}, "plugin"))
}

func (p *sourcePreparation) gatherOpaque(key Key, read func(fsys fs.FS) error) {
	found := p.from.opaque.Get(key, func() gathered[struct{}] {
		return gather(p.from.repository, func(fsys fs.FS, _ *inputs) (struct{}, error) { return struct{}{}, read(fsys) })
	})
	p.inputs.add(found.inputs)
	p.key.digest(found.digest)
	p.report(found.err)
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

// jsonnetImport matches an import. The language allows only a literal there, so all of them can be found.
var jsonnetImport = regexp.MustCompile(`\bimport(?:str|bin)?(?:\s|(?s:/\*.*?\*/)|(?://|#).*)*@?(?:"([^"]*)"|'([^']*)')`)

func (p *sourcePreparation) gatherJsonnet(filesDigest Key, files []directory.File, settings argocd.Jsonnet) {
	programs := lists.Filter(files, directory.File.IsJsonnet)
	variables := slices.Concat(settings.ExtVars, settings.TLAs)
	var code []string
	for i, variable := range variables {
		variables[i].Value = p.expand(variable.Value)
		if variable.Code {
			code = append(code, variables[i].Value)
			programs = append(programs, directory.File{Name: path.Join(p.folder, "code"), Text: []byte(variables[i].Value)})
		}
	}
	p.key.settings(variables, len(settings.ExtVars), settings.Libs)
	searched := append([]string{p.folder}, settings.Libs...)
	p.gatherOpaque(keyOf(filesDigest, searched, code), func(fsys fs.FS) error {
		readImports(fsys, programs, searched)
		return nil
	})
}

// readImports reads every file that the programs may import, directly or not.
func readImports(fsys fs.FS, programs []directory.File, searched []string) {
	seen := map[string]bool{}
	for ; len(programs) > 0; programs = programs[1:] {
		program := programs[0]
		for _, match := range jsonnetImport.FindAllSubmatch(program.Text, -1) {
			imported := string(match[1]) + string(match[2])
			for _, folder := range append([]string{path.Dir(program.Name)}, searched...) {
				name := path.Join(".", folder, imported)
				if seen[name] {
					continue
				}
				seen[name] = true
				if text, err := source.ReadFile(fsys, name); err == nil {
					programs = append(programs, directory.File{Name: name, Text: text})
				}
			}
		}
	}
}
