package kustomize

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/provenance"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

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
