package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/engine"
)

// The parts of Kustomize's errors. They are plain strings, so only their text tells where a problem is.
var (
	// Each base on the way to the problem adds a clause that ends in its folder.
	baseClause = regexp.MustCompile(`(?s)^.*(?:recursed accumulation of|couldn't make target for) path '([^']*)': `)
	// Kustomize tries each resource as a file and then as a folder, and reports both errors.
	fileClause   = regexp.MustCompile(`(?s)accumulation err='(.*)': must build at directory.*`)
	folderClause = regexp.MustCompile(`(?s)accumulation err='.*': recursed merging from path`)
	// What helm printed is followed by its command line, and by how it ended.
	helmClause = regexp.MustCompile(`(?s)(?:: )?unable to run: '.* installed\?\): (.*)`)
	yamlLine   = regexp.MustCompile(`yaml: (?:unmarshal errors:\s+)?line (\d+)`)
	badField   = regexp.MustCompile(`unknown field "([^"]+)"|struct field \S*?(\w+) of type`)
)

// explain turns an error of the build into a failure that names the file to blame.
func explain(files *tree, err error) *engine.Failure {
	message, folder := err.Error(), files.request.Path
	if match := baseClause.FindStringSubmatch(message); match != nil {
		message, folder = message[len(match[0]):], strings.TrimPrefix(match[1], files.root)
	}
	failure := &engine.Failure{File: cmp.Or(files.kustomizationIn(folder), files.kustomizationIn(files.request.Path))}
	if file := inOwnRepository(files.lastRead); file != "" && strings.Contains(message, "MalformedYAMLError") {
		failure.File, failure.Line = file, lineOfError(nil, message)
	}

	if match := helmClause.FindStringSubmatch(message); match != nil {
		if !strings.HasPrefix(match[1], "exit status 1") {
			failure.Message, failure.TooLong = "a Helm chart was stopped at the limit on CPU time or memory", true
			return failure
		}
		message = strings.TrimSuffix(message, match[0])
	}
	missedPluginFile := files.request.BuiltPlugins && (files.missed || strings.Contains(message, "--enable-helm"))

	message = folderClause.ReplaceAllString(message, "adding the objects of")
	message = fileClause.ReplaceAllString(message, "$1")
	message = strings.ReplaceAll(message, files.root+ownRepository+"/", "")
	message = strings.TrimPrefix(message, "accumulating resources: ")
	failure.Message = secretsIn(files.request).KustomizeError(message)
	if missedPluginFile {
		failure.TooLong = true
		failure.Message = "Roster cannot follow a path that a kustomization sets in a plugin config: " + failure.Message
	}
	return failure
}

// secretsIn returns what may be secret in the files of a build that gave no Secret.
func secretsIn(request Request) *mask.Secrets {
	secrets := mask.NewSecrets()
	for name, data := range request.Files {
		isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) || path.Base(name) == "Kustomization"
		if isManifest {
			secrets.AddFile(string(data))
		} else { // a generator may read it
			secrets.Add(path.Base(name), string(data))
		}
	}
	return secrets
}

// lineOfError returns the line that an error in decoding a file is about, or 0.
func lineOfError(data []byte, message string) int {
	if match := yamlLine.FindStringSubmatch(message); match != nil {
		line, _ := strconv.Atoi(match[1]) // 0 if it is out of range
		return line
	}
	if match := badField.FindStringSubmatch(message); match != nil {
		return lineOf(data, match[1]+match[2]+":")
	}
	return 0
}
