package reposerver

import (
	"cmp"
	"context"
	"io/fs"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/directory"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
)

func (p *sourcePreparation) gatherDirectory() {
	settings := *cmp.Or(p.source.Directory, &argocd.Directory{})
	expand := func(variable argocd.JsonnetVariable) argocd.JsonnetVariable {
		variable.Value = p.expand(variable.Value)
		return variable
	}
	settings.Jsonnet.ExtVars, settings.Jsonnet.TLAs = lists.Map(settings.Jsonnet.ExtVars, expand), lists.Map(settings.Jsonnet.TLAs, expand)
	if !argocd.DisableExtensionFilter.In(p.server.config.Version) {
		settings.DisableExtensionFilter = false
	}
	found := gatherOnce(p.from.repository, directoryOf(keyOf(p.folder, settings)), func() gathered[directory.Request] {
		found := gather(p.from.repository, func(fsys fs.FS, _ *inputs) (directory.Request, error) {
			return directory.Prepare(fsys, p.folder, settings, p.server.config.Version)
		})
		key := newKey() // without the files that are marked to be skipped
		for _, file := range found.value.Files {
			key.text(file.Name)
			key.bytes(file.Text)
		}
		if programs := found.value.Jsonnet; len(programs.Imports) > 0 {
			key.settings(programs.ExtVars, programs.TLAs, programs.Search)
			key.digest(found.digest)
		}
		found.digest = key.sum()
		return found
	})
	p.inputs.add(found.inputs)
	p.key.text("directory")
	p.key.digest(found.digest)
	p.report(found.err)
	if found.err == nil {
		workers, request := p.server.config.Workers, found.value
		p.addStep(func(ctx context.Context, _ gotmpl.Seed) (engine.Output, error) {
			return directory.Task.Run(ctx, workers, request)
		})
	}
}
