package kustomize

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart/loader"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/repo"
)

// chart gathers one entry of helmCharts: the chart, from the repository or else downloaded, and its values.
func (g *gatherer) chart(k *kustomization, chartHome string, chart types.HelmChart) {
	if g.stopped() || !g.checkChart(k, chart) {
		return
	}
	if g.request.Helm == nil {
		g.request.Helm = &Helm{Options: helm.Options{Helm: g.in.Helm}, Archives: map[string][]byte{}}
		g.request.Helm.KubeVersion, g.request.Helm.APIVersions = g.in.Edits.KubeVersion, g.in.Edits.APIVersions
	}
	g.request.ChartVersions = append(g.request.ChartVersions, engine.ChartVersion{Name: chart.Name, Version: chart.Version})
	home := cmp.Or(chartHome, types.HelmDefaultHome)
	if chart.Repo != "" && chart.Version != "" {
		home = path.Join(home, chart.Name+"-"+chart.Version)
	}
	folder := path.Join(home, chart.Name)
	named := path.Join(k.dir, folder)
	if path.IsAbs(folder) || !fs.ValidPath(named) {
		g.noteUnknown(&engine.Unsupported{What: "a chart whose chartHome is outside the repository", Hint: "remove chartHome"})
		return
	}
	if !slices.Contains(g.request.Helm.Charts, k.mounted(named)) {
		g.request.Helm.Charts = append(g.request.Helm.Charts, k.mounted(named))
		g.chartFiles(k, folder, chart)
	}

	// A downloaded chart brings its own files, and Kustomize reads valuesFile only after the download.
	valuesFile := cmp.Or(chart.ValuesFile, path.Join(folder, "values.yaml"))
	if strings.HasPrefix(path.Clean(valuesFile), folder+"/") {
		g.fileIfPresent(k, valuesFile)
	} else {
		g.file(k, valuesFile)
	}
	for _, name := range chart.AdditionalValuesFiles {
		g.file(k, name)
	}
}

func (g *gatherer) checkChart(k *kustomization, chart types.HelmChart) bool {
	var problem string
	switch {
	case !g.options.helm:
		problem = "a Helm chart in a kustomization needs --enable-helm in kustomize.buildOptions"
	case chart.Name == "":
		problem = "a Helm chart in the kustomization has no name"
	case strings.HasPrefix(chart.ReleaseName, "-"): // helm would take it for a flag
		problem = "a releaseName cannot start with -"
	case strings.Contains(chart.Name, ".."), strings.ContainsAny(chart.Name+strings.Join(chart.AdditionalValuesFiles, ""), `,"`):
		// The name is part of a temporary file's path, and helm splits the path of a values file at commas.
		g.noteUnknown(&engine.Unsupported{What: "a chart with .. in its name, or a comma or quote in a path", Hint: "rename it"})
		return false
	case strings.Contains(chart.NameTemplate, "{{"):
		g.noteUnknown(&engine.Unsupported{What: "a release name that is a template", Hint: "write the name out"})
		return false
	default:
		return true
	}
	g.fail(k, cmp.Or(chart.Name, "helmCharts"), engine.Failure{Message: problem})
	return false
}

func (g *gatherer) chartFiles(k *kustomization, folder string, chart types.HelmChart) {
	named := path.Join(k.dir, folder)
	_, isFolder, err := g.resolve(k, folder)
	switch {
	case isFolder:
		skip := func(string, fs.FileInfo) bool { return g.stopped() }
		err = source.Subtree(k.fsys, named, skip, func(name string, data []byte) error {
			g.add(k, k.mounted(path.Join(named, name)), data)
			return nil
		})
	case chart.Repo != "" && (err == nil || isMissing(err)):
		g.noteUnknown(g.downloadChart(k, k.mounted(named), chart))
		return
	case err == nil:
		err = fs.ErrNotExist
	}
	if err != nil {
		g.failToRead(k, folder, err)
	}
}

func (g *gatherer) downloadChart(k *kustomization, folder string, chart types.HelmChart) error {
	if err := g.askRemote(k, chart.Repo); err != nil {
		return err
	}
	version := chart.Version
	if chart.Version == "" && chart.Devel {
		version = ">0.0.0-0"
	}
	downloaded, err := g.in.Remote.Chart(g.ctx, chart.Repo, chart.Name, version)
	if repo.IsVersionMissing(err) {
		g.fail(k, cmp.Or(chart.Version, chart.Name), engine.Failure{Message: err.Error()})
		return nil
	}
	if err != nil {
		return err
	}
	g.request.Helm.Archives[folder] = downloaded.Archive
	g.count(k, downloaded.Archive)
	return nil
}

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
	// A worker's temporary folder exists only during a render. The parent removes it if it has to kill the worker.
	isWorkersOwn := os.Mkdir(previous, 0o700) == nil
	folder, err = os.MkdirTemp(previous, "roster-kustomize-")
	if err != nil {
		return "", nil, err
	}
	remove = func() {
		_ = os.Setenv("TMPDIR", previous) // fails only for an invalid name
		_ = os.RemoveAll(folder)
		if isWorkersOwn {
			_ = os.Remove(previous)
		}
	}
	return folder, remove, os.Setenv("TMPDIR", folder)
}
