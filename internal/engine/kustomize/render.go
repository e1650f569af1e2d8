package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/provenance"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/engine"
)

// render runs in a worker, which has no PATH, so Kustomize cannot find git.
func render(request Request) engine.Output {
	documents, err := renderDocuments(request)
	if err == nil {
		return engine.Output{Documents: documents}
	}
	failure, isFailure := errors.AsType[*engine.Failure](err)
	if !isFailure { // Roster could not do its part, and Argo CD may well render the source
		failure = &engine.Failure{Message: err.Error(), TooLong: true}
	}
	return engine.Output{Failure: failure}
}

func renderDocuments(request Request) ([]engine.Document, error) {
	files := newTree(request)
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // as on the command line
	if request.Unrestricted {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	if request.Helm != nil {
		folder, remove, err := useTemporaryFolder()
		if err != nil {
			return nil, err
		}
		defer remove()
		files.root = folder
		options.PluginConfig.HelmConfig, err = setUpHelm(files, request.Helm)
		if err != nil {
			return nil, err
		}
	}
	// Kustomize keeps the schema in a global. Parsing the builtin one takes as long as a hundred small
	// renders, so it is kept from one render to the next unless a kustomization has its own.
	if request.OwnSchema {
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	// Kustomize has no option for its HTTP client.
	network := http.DefaultTransport
	http.DefaultTransport = files
	defer func() { http.DefaultTransport = network }()

	documents, err := build(files, options)
	if err != nil {
		return nil, explain(files, err)
	}
	return documents, nil
}

func build(files *tree, options *krusty.Options) (documents []engine.Document, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the real Kustomize crashes on this input too
			openapi.ResetOpenAPI()
			err = fmt.Errorf("the build crashes: %v", cause)
		}
	}()
	built, err := krusty.MakeKustomizer(options).Run(files, files.root+files.request.Path)
	if err != nil {
		return nil, err
	}
	file := files.kustomizationIn(files.request.Path)
	ownVersion := "kustomize-" + provenance.GetProvenance().Semver()
	for _, r := range built.Resources() {
		if err := correctManagedBy(r, ownVersion); err != nil {
			return nil, err
		}
		encoded, err := r.MarshalJSON()
		if err != nil {
			return nil, err
		}
		documents = append(documents, engine.Document{JSON: encoded, File: file})
	}
	return documents, nil
}

// correctManagedBy fixes the label of buildMetadata: [managedByLabel], for which the library takes the
// version of the program that it is linked into.
func correctManagedBy(r *resource.Resource, ownVersion string) error {
	labels := r.GetLabels()
	if labels[konfig.ManagedbyLabelKey] != ownVersion {
		return nil
	}
	labels[konfig.ManagedbyLabelKey] = "kustomize-" + release
	return r.SetLabels(labels)
}

// kustomizationIn returns the kustomization file of a folder as a path in the source's repository, or "".
func (t *tree) kustomizationIn(folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if _, resolved, err := t.find(t.root + folder + "/" + name); err == nil {
			return inOwnRepository(resolved)
		}
	}
	return ""
}

func inOwnRepository(name string) string {
	if relative, isOwn := strings.CutPrefix(name, ownRepository+"/"); isOwn {
		return relative
	}
	return ""
}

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
