package reposerver

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Release is one Helm source of a job.
type Release struct {
	Name   string
	Source int          // an index into Request.Sources
	Chart  *helm.Source // nil unless the source can be rendered

	named     engine.ChartVersion // as the source names a chart of a Helm repository
	found     *helm.Source        // perhaps only a part of it, or nil
	isCurrent bool                // the chart is in the current revision
	options   helm.Options
	values    *values
}

// Values is one layer of a release's values.
type Values struct {
	helm.Override
	File  string   // of the current revision, or "" for inline values and parameters
	Field []string // of the source, or nil for the chart's own values
}

// OwnValues returns the layers that are written in the current revision, without the encrypted ones.
func (r *Release) OwnValues() (layers []Values) {
	if r.isCurrent && r.found != nil {
		if defaults, file := r.found.Defaults(); file != "" {
			layers = append(layers, Values{Override: defaults, File: file})
		}
	}
	for i, from := range r.values.origins {
		override := r.values.overrides[i]
		if from.isInline || from.file != "" && !from.isEncrypted && override.Flag == helm.ValuesFile {
			layers = append(layers, Values{override, from.file, from.field})
		}
	}
	return layers
}

// NewProbe is for a release whose Chart is set.
func (r *Release) NewProbe(workers *worker.Pool) *helm.Probe {
	options := r.options
	options.Seed = gotmpl.FirstSeed
	return r.Chart.NewProbe(workers, options, r.values.overrides)
}

func (r *Release) versions() []engine.ChartVersion {
	switch {
	case r.found != nil:
		return r.found.Versions()
	case r.named.Name != "":
		return []engine.ChartVersion{r.named}
	}
	return nil
}

// ChartVersions returns the charts of the job's sources, with their dependencies.
func (j *Job) ChartVersions() []engine.ChartVersion {
	return slices.Concat(lists.FlatMap(j.Releases, (*Release).versions), j.inKustomizations)
}

// hasChart reports whether any chart that could be read passes a test.
func (j *Job) hasChart(test func(*helm.Source) bool) bool {
	return slices.ContainsFunc(j.Releases, func(r *Release) bool { return r.found != nil && test(r.found) })
}
