// Package kustomize renders a kustomization as Argo CD's repo server does.
//
// By itself, Kustomize reads any file, runs git and helm, and fetches URLs. So Prepare follows every
// reference first, and the worker gives Kustomize only what was gathered.
//
// The version of sigs.k8s.io/kustomize/api must be the one in the Kustomize that Argo CD ships, since even
// its patch releases change the output.
package kustomize

import (
	"context"
	"io/fs"
	"path"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// release is the Kustomize whose library this is.
const release = "v5.8.1"

// Input is one Kustomize source.
type Input struct {
	FS           fs.FS            // the source's repository
	Path         string           // the folder with the kustomization
	Edits        argocd.Kustomize // with the build variables expanded, and the cluster's kubeVersion and apiVersions filled in
	BuildOptions string           // kustomize.buildOptions of argocd-cm
	Helm         helm.Version     // for helmCharts
	Remote       engine.Remote
	Decoder      *Decoder // or nil
	// OptionsUnknown is set if nothing states the hub's settings, so that BuildOptions is only a guess.
	OptionsUnknown bool
}

// Request is all that a worker needs. Equal inputs give requests with equal JSON.
//
// Its paths are in one tree, which holds the source's repository and that of each remote base.
type Request struct {
	Path  string            // the folder to build
	Files map[string][]byte // by their real paths
	Links map[string]string // the real path of each path that leads through a symlink
	URLs  map[string][]byte // remote files
	// Edited has the kustomizations with Argo CD's edits, or with local paths in place of remote bases.
	Edited map[string][]byte

	Unrestricted bool  // --load-restrictor LoadRestrictionsNone
	Helm         *Helm // nil if there is no chart, or no --enable-helm
	OwnSchema    bool  // a kustomization sets openapi
	// BuiltPlugins is set if a kustomization builds plugin configs. It can change the files that they name.
	BuiltPlugins bool
}

// Helm is what helmCharts needs.
type Helm struct {
	Options     helm.Options // the engine and the seed
	KubeVersion string
	APIVersions []string
	Charts      []string          // their folders
	Archives    map[string][]byte // downloaded charts, by the folder that helm would have pulled them into
}

// ownRepository is the folder of the source's repository in a request.
const ownRepository = "/repo"

// Prepare gathers the files that the kustomization reads. Its error is an *engine.Failure, an
// *engine.Unsupported or a *repo.Unavailable. After either of the last two, it has still read every local
// file that the kustomization names, and asked Remote for every remote one.
func Prepare(ctx context.Context, in Input) (Request, error) {
	options, optionsErr := parseOptions(in.BuildOptions, in.Edits.Version)
	g := newGatherer(ctx, in, options)
	own := &repository{fsys: in.FS, mount: ownRepository, unrestricted: options.unrestricted}
	if dir, found := g.findFolder(&kustomization{repository: own, dir: "."}, path.Clean(in.Path)); found {
		g.request.Path = own.mounted(dir)
		g.kustomization(&kustomization{repository: own, dir: dir}, ofResources)
	}
	g.refuseBuiltCharts()

	switch {
	case ctx.Err() != nil:
		return Request{}, ctx.Err()
	case optionsErr != nil: // with another option or version, a failure may be none
		return Request{}, optionsErr
	case g.failure != nil:
		return Request{}, g.failure
	case g.unknown != nil:
		return Request{}, g.unknown
	}
	return g.request, nil
}

const taskName = "kustomize"

// Task renders a request in a worker.
var Task = worker.Task[Request, engine.Output]{Name: taskName, Do: render, Program: runHelm}
