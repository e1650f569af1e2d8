package kustomize

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/helm"
)

// chart gathers one entry of helmCharts: the chart, from the repository or else downloaded, and its values.
func (g *gatherer) chart(k *kustomization, globals types.HelmGlobals, chart types.HelmChart) {
	if g.stopped() || !g.checkChart(k, chart) {
		return
	}
	g.enableHelm()
	home := cmp.Or(globals.ChartHome, types.HelmDefaultHome)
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

func (g *gatherer) enableHelm() {
	if g.request.Helm != nil {
		return
	}
	g.request.Helm = &Helm{
		Options: helm.Options{Helm: g.in.Helm}, KubeVersion: g.in.Edits.KubeVersion, APIVersions: g.in.Edits.APIVersions,
		Archives: map[string][]byte{},
	}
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
	if err != nil {
		return err
	}
	g.request.Helm.Archives[folder] = downloaded.Archive
	g.count(k, downloaded.Archive)
	return nil
}
