package kustomize

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"

	"helm.sh/helm/v3/pkg/chart/loader"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// setUpHelm writes the files below the tree's root on disk, where helm reads them. Kustomize finds every
// chart there, and so has none to pull.
func setUpHelm(files *tree, charts *Helm) (types.HelmConfig, error) {
	for folder, archive := range charts.Archives {
		unpacked, err := loader.LoadArchiveFiles(bytes.NewReader(archive))
		if err != nil {
			return types.HelmConfig{}, &engine.Failure{Message: fmt.Sprintf("the chart %s is invalid: %v", path.Base(folder), err)}
		}
		for _, file := range unpacked {
			files.add(path.Join(folder, file.Name), file.Data)
		}
	}
	if err := files.writeToDisk(charts.Charts); err != nil {
		return types.HelmConfig{}, err
	}
	command, err := worker.Command(taskName, charts.Options)
	return types.HelmConfig{Enabled: true, Command: command, KubeVersion: charts.KubeVersion, ApiVersions: charts.APIVersions}, err
}

// runHelm is what Kustomize starts in place of helm, so that a chart gets the same engine and seed as any other.
func runHelm(settings json.RawMessage, args []string) (string, error) {
	var options helm.Options
	if err := json.Unmarshal(settings, &options); err != nil {
		return "", err
	}
	return helm.Command(options, args)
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
