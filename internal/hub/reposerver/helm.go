package reposerver

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
)

// gatherHelm gathers the values even if Roster does not have the chart.
func (p *sourcePreparation) gatherHelm(ctx context.Context) {
	settings := *cmp.Or(p.source.Helm, &argocd.Helm{})
	options := p.helmOptions(settings)
	p.job.HasChart = true
	p.key.settings("helm", options)

	problems := p.problems
	p.checkHelm(settings, options)
	values := p.gatherValues(ctx, settings)
	chart := p.loadChart(ctx, options.Helm)
	canRender := chart != nil && p.problems == problems
	release := &Release{Name: options.Name, Source: p.index, found: chart, isCurrent: p.isCurrent(), options: options, values: values}
	release.named = engine.ChartVersion{Name: p.source.Chart, Version: p.source.TargetRevision}
	p.job.Releases = append(p.job.Releases, release)

	workers := p.server.config.Workers
	switch {
	case canRender:
		release.Chart = chart
		p.reportMissingDependency(chart.Gap, options, values)
		p.addStep(func(ctx context.Context, seed gotmpl.Seed) (engine.Output, error) {
			seeded := options
			seeded.Seed = seed
			output, err := chart.Render(ctx, workers, seeded, values.overrides)
			return output, values.explain(err)
		})
	case len(values.overrides) > 0:
		check := func(ctx context.Context, _ gotmpl.Seed) (engine.Output, error) {
			return engine.Output{}, values.explain(helm.CheckValues(ctx, workers, options.Helm, values.overrides))
		}
		p.job.steps = append(p.job.steps, step{source: p.index, current: p.isCurrent(), run: check})
	}
}

// reportMissingDependency takes the chart's gap, which may be nil.
func (p *sourcePreparation) reportMissingDependency(ofChart *engine.Gap, options helm.Options, v *values) {
	if ofChart == nil {
		return
	}
	gap, input := *ofChart, keyOf(ofChart.Input, options)
	gap.Input, gap.Files = input[:], slices.Concat(gap.Files, lists.Map(v.origins, func(o origin) string { return o.file }))
	p.reportGap(&gap)
	p.job.gaps[len(p.job.gaps)-1].isDependency = true
}

func (p *sourcePreparation) helmOptions(settings argocd.Helm) helm.Options {
	options := helm.OptionsFor(p.server.config.Version,
		helm.Capabilities{KubeVersion: settings.KubeVersion, APIVersions: settings.APIVersions},
		helm.Capabilities{KubeVersion: p.request.KubeVersion, APIVersions: p.request.APIVersions})
	options.Name = cmp.Or(settings.ReleaseName, p.request.Name)
	options.Namespace = cmp.Or(settings.Namespace, p.request.DestinationNamespace, "default")
	options.SkipCRDs, options.SkipTests = settings.SkipCRDs, settings.SkipTests
	options.SkipSchemaValidation = settings.SkipSchemaValidation
	return options
}

func (p *sourcePreparation) checkHelm(settings argocd.Helm, options helm.Options) {
	knownVersion := settings.Version == "" || settings.Version == "v3" || (settings.Version == "v4" && options.Helm != helm.Version3)
	if !knownVersion {
		p.report(blame(failuref("Argo CD does not have Helm %q; remove the version", settings.Version), "helm", "version"))
	}
	if strings.Contains(options.Name, "{{") {
		unsupported := &engine.Unsupported{What: "a release name that is a template", Hint: "write the name out"}
		p.report(blame(unsupported, "helm", "releaseName"))
	}
}

// loadChart returns nil if the source's folder cannot be read.
func (p *sourcePreparation) loadChart(ctx context.Context, version helm.Version) *helm.Source {
	if p.folder == "" {
		return nil
	}
	found := gatherOnce(p.from.repository, chartAt(p.folder), func() gathered[*helm.Source] {
		found := gather(p.from.repository, func(fsys fs.FS, record *inputs) (*helm.Source, error) {
			return helm.LoadSource(ctx, fsys, p.folder, remote{p.server, record})
		})
		found.inputs.files = slices.DeleteFunc(found.inputs.files, func(file string) bool { return found.value.Uses[file] == helm.Unused })
		return found
	})
	p.inputs.add(found.inputs)
	p.key.digest(found.value.UsedDigest)
	p.report(found.err)
	p.report(found.value.CheckFileSizes(version))
	return found.value
}

var yamlLine = regexp.MustCompile(`yaml: line (\d+):`)

// explain turns an error about one override into a failure of the field or file that it came from.
func (v *values) explain(err error) error {
	bad, isBad := errors.AsType[*helm.ValuesError](err)
	if !isBad {
		return err
	}
	origin := v.origins[bad.Index]
	failure := failuref("cannot parse %s: %s", origin.what, bad.Message)
	if line := yamlLine.FindStringSubmatch(bad.Message); line != nil && origin.file != "" {
		failure.Line, _ = strconv.Atoi(line[1])
	}
	return fieldError{error: failure, field: origin.field, file: origin.file}
}
