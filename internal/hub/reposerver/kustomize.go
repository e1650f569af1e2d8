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

func (p *sourcePreparation) gatherKustomize(ctx context.Context) {
	server, from := p.server, p.from.repository
	input := kustomize.Input{
		Path: p.folder, Edits: p.kustomizeEdits(), Decoder: server.config.Kustomizations,
		Helm:         helm.VersionIn(server.config.Version),
		BuildOptions: server.config.BuildOptions, OptionsUnknown: server.config.BuildOptionsAreUnknown,
	}
	prepare := func(ctx context.Context) gathered[kustomize.Request] {
		return gather(from, func(fsys fs.FS, record *inputs) (kustomize.Request, error) {
			input := input
			input.FS, input.Remote = fsys, remote{server, record}
			return kustomize.Prepare(ctx, input)
		})
	}
	settings := keyOf(input.Path, input.Edits, input.BuildOptions, input.OptionsUnknown)
	found := from.kustomizations.Get(settings, func() gathered[bool] {
		prepared := prepare(ctx)
		digest := keyOf(settings, prepared.digest)
		if prepared.err == nil {
			digest = keyOfKustomizeRequest(prepared.value)
		}
		return gathered[bool]{value: prepared.value.Helm != nil, err: prepared.err, inputs: prepared.inputs, digest: digest}
	})
	p.inputs.add(found.inputs)
	p.job.HasChart = p.job.HasChart || found.value
	p.key.text("kustomize")
	p.key.digest(found.digest)
	p.report(found.err)
	if found.err != nil {
		return
	}
	// The request is built again from the cached files. Kept, it would hold a copy of the base for each overlay.
	p.addStep(func(ctx context.Context, seed gotmpl.Seed) (engine.Output, error) {
		prepared := prepare(ctx)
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
	if strings.Contains(p.server.config.BuildOptions, "--enable-helm") { // nothing else reads them
		edits.KubeVersion = cmp.Or(edits.KubeVersion, helm.WithPatchNumber(p.request.KubeVersion))
		if len(edits.APIVersions) == 0 {
			edits.APIVersions = p.request.APIVersions
		}
	}
	return edits
}
