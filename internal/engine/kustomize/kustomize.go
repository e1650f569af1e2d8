// Package kustomize renders a kustomization as Argo CD's repo server does.
//
// By itself, Kustomize reads any file, runs git and helm, and fetches URLs. So Prepare follows every
// reference first, and the worker gives Kustomize only what was gathered.
//
// The version of sigs.k8s.io/kustomize/api must be the one in the Kustomize that Argo CD ships, since even
// its patch releases change the output.
package kustomize

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/parallel"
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

	ChartVersions []engine.ChartVersion `json:"-"` // for reports, also of the charts that are left out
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

// Prepare gathers the files that the kustomization reads. The gap, if there is one, is left out of the request. The error
// is an *engine.Failure, an *engine.Unsupported or a *repo.Unavailable. After either of the last two, it has still read
// every local file that the kustomization names, and asked Remote for every remote one.
func Prepare(ctx context.Context, in Input) (Request, *engine.Gap, error) {
	options, optionsErr := parseOptions(in.BuildOptions, in.Edits.Version)
	g := newGatherer(ctx, in, options)
	own := &repository{fsys: in.FS, mount: ownRepository, unrestricted: options.unrestricted}
	if dir, found := g.findFolder(&kustomization{repository: own, dir: "."}, path.Clean(in.Path)); found {
		g.request.Path = own.mounted(dir)
		g.kustomization(&kustomization{repository: own, dir: dir}, ofResources)
	}
	g.refuseBuiltCharts()
	gap := g.finishGap()
	g.writeEdited()
	// With another option or version, a failure may be none.
	if err := cmp.Or(ctx.Err(), optionsErr, g.failure, g.unknown); err != nil {
		return Request{}, nil, err
	}
	return g.request, gap, nil
}

const taskName = "kustomize"

// Task renders a request in a worker.
var Task = worker.Task[Request, engine.Output]{Name: taskName, Do: render, Program: runHelm}

// Decoder decodes each distinct kustomization once. Many overlays share a base, and two revisions share most files.
// The zero Decoder is ready, and it is safe for concurrent use.
type Decoder struct {
	byText parallel.Results[string, types.Kustomization]
}

// decode returns fields in which only the lists of bases and plugins may be changed.
func (d *Decoder) decode(text []byte) (types.Kustomization, error) {
	fields, err := d.byText.Get(string(text), func() (fields types.Kustomization, err error) {
		err = fields.Unmarshal(text)
		fields.FixKustomization()
		return fields, err
	})
	for _, list := range []*[]string{&fields.Resources, &fields.Components, &fields.Generators, &fields.Transformers, &fields.Validators} {
		*list = slices.Clone(*list)
	}
	return fields, err
}

// options are the flags of kustomize build that Roster honours.
type options struct {
	unrestricted bool
	helm         bool
	plugins      bool   // those that are not built in
	forCharts    string // a flag that Roster does not honour, and that matters only to helmCharts
}

// parseOptions returns the options that it knows even with an error, so that the files can still be gathered.
func parseOptions(buildOptions, version string) (options, error) {
	var parsed options
	var firstErr error
	if version != "" {
		firstErr = &engine.Unsupported{
			What: "a source that asks for Kustomize " + version,
			Hint: "remove kustomize.version, if Kustomize " + release + " can build the source",
		}
	}
	for words := strings.Fields(buildOptions); len(words) > 0; words = words[1:] {
		name, value, hasValue := strings.Cut(words[0], "=")
		if slices.Contains(flagsWithValue, name) && !hasValue && len(words) > 1 {
			words = words[1:]
			value, hasValue = words[0], true
		}
		firstErr = cmp.Or(firstErr, parsed.set(name, value, hasValue))
	}
	return parsed, firstErr
}

var flagsWithValue = []string{
	"--load-restrictor", "--reorder", "--helm-command", "--helm-kube-version", "--helm-api-versions", "--env", "-e", "--mount", "--network-name",
}

func (o *options) set(name, value string, hasValue bool) error {
	var valid bool
	switch name {
	case "--load-restrictor":
		o.unrestricted = value == types.LoadRestrictionsNone.String()
		valid = o.unrestricted || value == types.LoadRestrictionsRootOnly.String() || hasValue && value == ""
	case "--enable-helm":
		o.helm, valid = parseSwitch(value, hasValue)
	case "--enable-alpha-plugins":
		o.plugins, valid = parseSwitch(value, hasValue)
	case "--enable-exec", "--enable-star", "--network", "--as-current-user": // these matter only to a plugin
		_, valid = parseSwitch(value, hasValue)
	case "--env", "-e", "--mount", "--network-name", "--reorder", "--stack-trace", "--helm-debug": // and these to no object
		valid = true
	case "--helm-command", "--helm-kube-version", "--helm-api-versions":
		o.forCharts, valid = name, true
	default:
		return unsupportedOption(name)
	}
	if !valid {
		return &engine.Failure{Message: fmt.Sprintf("%s in kustomize.buildOptions cannot be %q", name, value)}
	}
	return nil
}

func parseSwitch(value string, hasValue bool) (isOn, isValid bool) {
	isOn, err := strconv.ParseBool(value)
	return isOn || !hasValue, err == nil || !hasValue
}

func unsupportedOption(name string) error {
	return &engine.Unsupported{
		What: "the Kustomize option " + name,
		Hint: "if your kustomizations build the same without it, leave it out of argocdSettings",
	}
}
