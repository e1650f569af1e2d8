package jsonnet

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"syscall"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
)

// importOf matches an import. The language allows only a literal there, so all of them can be found.
var importOf = lazy.Regexp(`\bimport(?:str|bin)?(?:\s|(?s:/\*.*?\*/)|(?://|#).*)*@?(?:"([^"]*)"|'([^']*)')`)

// ImportsIn returns the paths that a program imports, as they are written.
func ImportsIn(text []byte) []string {
	return lists.Map(importOf().FindAllSubmatch(text, -1), func(match [][]byte) string { return string(match[1]) + string(match[2]) })
}

// candidates returns the paths that an import is looked for at, in order.
func candidates(from, imported string, search []string) []string {
	if path.IsAbs(imported) {
		return []string{imported}
	}
	names := []string{path.Join(path.Dir(from), imported)}
	for _, folder := range slices.Backward(search) {
		names = append(names, path.Join(folder, imported))
	}
	return names
}

// Gather reads some programs, and every file that they may import, directly or not. The error is an *engine.Failure.
func Gather(fsys fs.FS, folder string, programs []string, settings argocd.Jsonnet) (Environment, error) {
	e := Environment{ExtVars: settings.ExtVars, TLAs: settings.TLAs, Search: []string{folder}, Imports: map[string]Import{}}
	for _, written := range settings.Libs {
		library := path.Join(".", written)
		if !fs.ValidPath(library) {
			return e, &engine.Failure{Message: fmt.Sprintf("the library %s %v", written, source.ErrOutside)}
		}
		e.Search = append(e.Search, library)
	}

	// Each entry has the candidates of one import.
	queue := lists.Map(programs, func(program string) []string { return []string{program} })
	enqueue := func(from string, text []byte) {
		for _, imported := range ImportsIn(text) {
			queue = append(queue, candidates(from, imported, e.Search))
		}
	}
	for _, variable := range slices.Concat(e.ExtVars, e.TLAs) {
		if variable.Code {
			enqueue("", []byte(variable.Value))
		}
	}
	for size := 0; len(queue) > 0; queue = queue[1:] {
		for _, name := range queue[0] {
			if _, isKnown := e.Imports[name]; !isKnown {
				e.Imports[name] = read(fsys, name)
				size += len(e.Imports[name].Text)
				enqueue(name, e.Imports[name].Text)
			}
			if e.Imports[name].Exists {
				break
			}
		}
		if size > limit.InputBytes {
			return e, &engine.Failure{Message: "the imports of " + folder + " are more than " + limit.Size(limit.InputBytes), TooLong: true}
		}
	}
	return e, nil
}

func read(fsys fs.FS, name string) Import {
	if !fs.ValidPath(name) {
		return Import{Problem: fmt.Sprintf("the import %s %v", name, source.ErrOutside)}
	}
	text, err := source.ReadFile(fsys, name)
	switch {
	case err == nil:
		return Import{Text: text, Exists: true}
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		return Import{}
	}
	return Import{Problem: fmt.Sprintf("cannot read the import %s: %v", name, err)}
}
