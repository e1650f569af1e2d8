package kustomize

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// setUpHelm writes the files below the tree's root on disk, where helm reads them. Kustomize finds every
// chart there, and so has none to pull.
func setUpHelm(files *tree, helm *Helm) (types.HelmConfig, error) {
	for folder, archive := range helm.Archives {
		unpacked, err := loader.LoadArchiveFiles(bytes.NewReader(archive))
		if err != nil {
			return types.HelmConfig{}, &engine.Failure{Message: fmt.Sprintf("the chart %s is invalid: %v", path.Base(folder), err)}
		}
		for _, file := range unpacked {
			files.add(path.Join(folder, file.Name), file.Data)
		}
	}
	if err := files.writeToDisk(helm.Charts); err != nil {
		return types.HelmConfig{}, err
	}
	for _, folder := range helm.Charts {
		// If the chart does not load, helm says why.
		if loaded, err := loader.LoadDir(files.root + folder); err == nil && hasExternalSchema(loaded) {
			return types.HelmConfig{}, fmt.Errorf(
				"a values.schema.json in the chart %s refers to another file, which helm would download", path.Base(folder))
		}
	}
	program := worker.Program{
		Path:        helm.Program,
		Subcommands: []string{"version", "template"},
		Environment: []string{"HOME=" + filepath.Join(files.root, "home")}, // which has no plugin, login or kubeconfig
	}
	command, err := program.Command()
	return types.HelmConfig{Enabled: true, Command: command, KubeVersion: helm.KubeVersion, ApiVersions: helm.APIVersions}, err
}

// hasExternalSchema reports whether validating the values would make helm open a URL or a file.
func hasExternalSchema(c *chart.Chart) bool {
	var schema any
	_ = json.Unmarshal(c.Schema, &schema) // helm reports an invalid one
	external := false
	object.Walk(schema, nil, func(keys []string, text string) {
		if len(keys) == 0 {
			return
		}
		switch keys[len(keys)-1] {
		case "$ref", "$dynamicRef", "$recursiveRef":
			external = external || !strings.HasPrefix(text, "#")
		case "$schema":
			_, address, _ := strings.Cut(text, "://")
			external = external || !strings.HasPrefix(address, "json-schema.org/") // those are built in
		}
	})
	return external || slices.ContainsFunc(c.Dependencies(), hasExternalSchema)
}

// useTemporaryFolder makes a folder for one render, and the function that removes it. Kustomize's own
// temporary files go there too, since it leaves them behind after some errors.
func useTemporaryFolder() (folder string, remove func(), err error) {
	previous := os.TempDir()
	folder, err = os.MkdirTemp(previous, "roster-kustomize-")
	if err != nil {
		return "", nil, err
	}
	remove = func() {
		_ = os.Setenv("TMPDIR", previous) // fails only for an invalid name
		_ = os.RemoveAll(folder)
	}
	return folder, remove, os.Setenv("TMPDIR", folder)
}
