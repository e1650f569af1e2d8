// Package jsonnet evaluates Jsonnet as Argo CD's repo server does.
package jsonnet

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/google/go-jsonnet"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine"
)

// Environment is what the programs of one source can read. Its paths start at the top of the repository.
type Environment struct {
	ExtVars, TLAs []argocd.JsonnetVariable // with the build variables expanded
	Search        []string                 // the folders for imports, of which the last wins
	Imports       map[string]Import        // each path that an import may lead to
}

// Import is what is at one path.
type Import struct {
	Text    []byte
	Exists  bool
	Problem string // why Roster cannot read it, or ""
}

// Evaluate returns the objects that a program gives. It must run in a worker.
func (e Environment) Evaluate(file string) ([]json.RawMessage, *engine.Failure) {
	vm := jsonnet.MakeVM()
	vm.SetTraceOut(io.Discard)
	for _, argument := range e.TLAs {
		define(argument, vm.TLAVar, vm.TLACode)
	}
	for _, variable := range e.ExtVars {
		define(variable, vm.ExtVar, vm.ExtCode)
	}
	files := &importer{Environment: e, contents: map[string]jsonnet.Contents{}}
	vm.Importer(files)

	text, err := vm.EvaluateFile("/" + file)
	switch {
	case files.problem != "":
		return nil, &engine.Failure{Message: files.problem, File: file, TooLong: true}
	case err != nil:
		return nil, explain(file, err)
	case len(text) > limit.ReleaseBytes:
		return nil, &engine.Failure{Message: file + " builds more than " + limit.Size(limit.ReleaseBytes), File: file, TooLong: true}
	}
	var objects []json.RawMessage
	if json.Unmarshal([]byte(text), &objects) != nil {
		objects = []json.RawMessage{[]byte(text)}
	}
	return objects, nil
}

func define(variable argocd.JsonnetVariable, asString, asCode func(name, value string)) {
	if variable.Code {
		asCode(variable.Name, variable.Value)
	} else {
		asString(variable.Name, variable.Value)
	}
}

// importer gives the interpreter the gathered files, with the top of the repository as its root folder.
type importer struct {
	Environment
	contents map[string]jsonnet.Contents // the interpreter needs the same value for each import of a file
	problem  string
}

// Import implements jsonnet.Importer.
func (i *importer) Import(from, imported string) (jsonnet.Contents, string, error) {
	names := []string{strings.TrimPrefix(imported, "/")} // the program itself
	if from != "" || !path.IsAbs(imported) {
		names = candidates(strings.TrimPrefix(from, "/"), imported, i.Search)
	}
	for _, name := range names {
		found, isGathered := i.Imports[name]
		switch {
		case !isGathered:
			i.problem = fmt.Sprintf("Roster cannot follow the import of %q", imported)
			return jsonnet.Contents{}, "", errors.New(i.problem)
		case found.Problem != "":
			i.problem = found.Problem
			return jsonnet.Contents{}, "", errors.New(i.problem)
		case found.Exists:
			if _, isKnown := i.contents[name]; !isKnown {
				i.contents[name] = jsonnet.MakeContentsRaw(found.Text)
			}
			return i.contents[name], "/" + name, nil
		}
	}
	return jsonnet.Contents{}, "", fmt.Errorf("cannot find the import %q beside the file, in the source's path or in jsonnet.libs", imported)
}

var place = lazy.Regexp(`(?m)(?:^|\s)/(\S+?):\(?(\d+):\d+`)

// explain keeps the first line of an error, and blames the innermost place in its trace.
func explain(file string, err error) *engine.Failure {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	failure := &engine.Failure{Message: "cannot evaluate " + file + ": " + strings.TrimPrefix(cause, "/"), File: file}
	if match := place().FindStringSubmatch(err.Error()); match != nil {
		failure.File = match[1]
		failure.Line, _ = strconv.Atoi(match[2]) // 0 if it is out of range
	}
	return failure
}
