package reposerver

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/kustomize"
)

// overlay is what is kept of a gathered kustomization.
type overlay struct {
	hasChart bool
	gap      *engine.Gap
	versions []engine.ChartVersion
}

func (p *sourcePreparation) gatherKustomize(ctx context.Context) {
	server, from := p.server, p.from.repository
	input := kustomize.Input{
		Path: p.folder, Edits: p.kustomizeEdits(), Decoder: &server.config.Shared.kustomizations,
		Helm:         helm.VersionIn(server.config.Version),
		BuildOptions: p.kustomizeOptions(), OptionsUnknown: server.config.BuildOptionsAreUnknown && p.buildOptions == nil,
	}
	prepare := func(ctx context.Context) (prepared gathered[kustomize.Request], gap *engine.Gap) {
		prepared = gather(from, func(fsys fs.FS, record *inputs) (request kustomize.Request, err error) {
			input := input
			input.FS, input.Remote = fsys, remote{server, record}
			request, gap, err = kustomize.Prepare(ctx, input)
			return request, err
		})
		return prepared, gap
	}
	settings := keyOf(input.Path, input.Edits, input.BuildOptions, input.OptionsUnknown)
	found := gatherOnce(from, kustomizationOf(settings), func() gathered[overlay] {
		prepared, gap := prepare(ctx)
		digest := keyOf(settings, prepared.digest)
		if prepared.err == nil && gap == nil {
			digest = keyOfKustomizeRequest(prepared.value)
		}
		kept := overlay{prepared.value.Helm != nil, gap, prepared.value.ChartVersions}
		return gathered[overlay]{value: kept, err: prepared.err, inputs: prepared.inputs, digest: digest}
	})
	p.inputs.add(found.inputs)
	p.job.HasChart = p.job.HasChart || found.value.hasChart
	p.job.inKustomizations = append(p.job.inKustomizations, found.value.versions...)
	p.key.text("kustomize")
	p.key.digest(found.digest)
	p.report(found.err)
	if found.err != nil {
		return
	}
	p.reportGap(found.value.gap)
	// The request is built again from the cached files. Kept, it would hold a copy of the base for each overlay.
	p.addStep(func(ctx context.Context, seed gotmpl.Seed) (engine.Output, error) {
		prepared, _ := prepare(ctx)
		if prepared.err != nil {
			return engine.Output{}, prepared.err
		}
		charts := prepared.value.Helm
		if charts != nil {
			charts.Options.Seed = seed
		}
		output, err := kustomize.Task.Run(ctx, server.config.Workers, prepared.value)
		// Kustomize runs Helm as a program of its own, which cannot say what a chart has read.
		output.Reads = engine.Reads{AnyAPI: charts != nil, Seed: charts != nil}
		return output, err
	})
}

// keyOfKustomizeRequest hashes the files as they are, since encoding them as JSON would take longer than gathering them.
func keyOfKustomizeRequest(request kustomize.Request) Key {
	key := newKey()
	for _, name := range slices.Sorted(maps.Keys(request.Files)) {
		key.text(name)
		key.bytes(request.Files[name])
	}
	request.Files = nil
	key.settings(request)
	return key.sum()
}

// kustomizeEdits returns the source's settings, with the build variables and the cluster's facts filled in.
func (p *sourcePreparation) kustomizeEdits() argocd.Kustomize {
	edits := *cmp.Or(p.source.Kustomize, &argocd.Kustomize{})
	edits.Images, edits.CommonLabels = lists.Map(edits.Images, p.expand), lists.MapValues(edits.CommonLabels, p.expand)
	if edits.CommonAnnotationsEnvsubst {
		edits.CommonAnnotations = lists.MapValues(edits.CommonAnnotations, p.expand)
	}
	if strings.Contains(p.kustomizeOptions(), "--enable-helm") { // nothing else reads them
		edits.KubeVersion = cmp.Or(edits.KubeVersion, helm.WithPatchNumber(p.request.KubeVersion))
		if len(edits.APIVersions) == 0 {
			edits.APIVersions = p.request.APIVersions
		}
	}
	return edits
}

func (p *sourcePreparation) kustomizeOptions() string {
	return *cmp.Or(p.buildOptions, &p.server.config.BuildOptions)
}
