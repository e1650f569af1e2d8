// Package sidecar runs Roster as an Argo CD plugin. It reads the request from the environment.
package sidecar

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/plugin"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// Request is one call from Argo CD.
type Request struct {
	plugin.Parameters
	Repository fs.FS
	Roster     string   // its path in Repository
	served     []string // the hub's API versions, if Argo CD passes them
}

// Read takes the request from the environment and the working directory, which is the Application's path.
// The limits apply unless a plugin parameter changes them.
func Read(env func(string) (string, bool), limits worker.Limits) (Request, error) {
	get := func(name string) string { value, _ := env(name); return value }
	parameters, err := plugin.Decode(get("ARGOCD_APP_PARAMETERS"), limits)
	if err != nil {
		return Request{}, err
	}
	here, err := workspace.Real(".")
	if err != nil {
		return Request{}, err
	}
	root := repositoryRoot(here, get("ARGOCD_APP_SOURCE_PATH"))
	file, err := filepath.Rel(root, filepath.Join(here, parameters.File))
	if err != nil || filepath.IsAbs(parameters.File) || !filepath.IsLocal(file) {
		return Request{}, fmt.Errorf("plugin parameter file: %q leads outside the repository", parameters.File)
	}
	found, err := workspace.FileAt(filepath.Join(root, file))
	if err != nil {
		return Request{}, fmt.Errorf("no roster at %q in the repository; "+
			"correct the Application's path, or its plugin parameter file", file)
	}
	file, err = filepath.Rel(root, found)
	if err != nil {
		return Request{}, err
	}
	repository, err := workspace.Confine(root)
	return Request{
		Parameters: parameters,
		Repository: repository,
		Roster:     filepath.ToSlash(file),
		served:     strings.FieldsFunc(get("KUBE_API_VERSIONS"), func(r rune) bool { return r == ',' }),
	}, err
}

// repositoryRoot finds the root by removing the source path from the end of the working directory. There may be no
// .git to look for. With manifest-generate-paths Argo CD sends only a subtree, so it stops where the names differ.
func repositoryRoot(here, sourcePath string) string {
	rest := path.Clean("/" + sourcePath)
	for rest != "/" && path.Base(rest) == filepath.Base(here) {
		rest, here = path.Dir(rest), filepath.Dir(here)
	}
	return here
}

// CheckServed fails when the hub lacks the ExternalSecret version in the manifests. Switching to the
// other would work, but then the diff in the pull request would not be what is applied.
func (r Request) CheckServed(result *generator.Result) error {
	const group = eso.Group + "/"
	serves := func(version string) bool { return slices.Contains(r.served, version+"/ExternalSecret") }
	version := group + result.Fleet.ExternalSecretsVersion
	needsESO := slices.ContainsFunc(result.Manifests, func(m generator.Manifest) bool { return m.Kind == "ExternalSecret" })
	if len(r.served) == 0 || serves(version) || !needsESO {
		return nil
	}
	for _, other := range []string{"v1", "v1beta1"} {
		if serves(group + other) {
			return fmt.Errorf("the hub does not serve ExternalSecret in %s; write externalSecretsVersion: %s in %s",
				version, other, r.Roster)
		}
	}
	return fmt.Errorf("the hub does not serve ExternalSecret in %s, which externalSecretsVersion in %s chooses, "+
		"nor in any other version; install External Secrets Operator there", version, r.Roster)
}

// Condition formats the findings that stop a run for the Application's condition. Argo CD shows a condition as one
// paragraph, so there are no source excerpts and only the first few findings are listed.
func (r Request) Condition(findings []diag.Finding) error {
	const most = 5
	var sentences []string
	for _, f := range findings {
		if f.Severity == diag.Error || r.Strict {
			sentences = append(sentences, fmt.Sprintf("%s - %s.", f, strings.TrimSuffix(f.Hint, ".")))
		}
	}
	if more := len(sentences) - most; more > 0 {
		sentences = append(sentences[:most], fmt.Sprintf("And %d more: run `roster validate` to see all.", more))
	}
	if len(sentences) == 0 {
		return nil
	}
	return errors.New(strings.Join(sentences, "\n"))
}
