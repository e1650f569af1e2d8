// Package generator turns a roster into the manifests that register its clusters with Argo CD.
//
// It reads the file system that it is given and nothing else: no environment, clock, network or
// other process. The same files and options give the same manifests.
package generator

import (
	"cmp"
	"fmt"
	"io/fs"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/generator/internal/check"
	"github.com/argocd-roster/roster/generator/internal/render"
	"github.com/argocd-roster/roster/generator/internal/resolve"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/core/standby"
)

// Options are the explicit parameters of a run. The zero value is the default.
type Options struct {
	// Hub names the platform cluster whose Argo CD is asking. It is registered as in-cluster, and unless
	// it is the active one, every other cluster is paused.
	Hub string
	// Partition limits the manifests to one part. The rules still run over the whole roster.
	Partition Partition
}

// Result is the outcome of a run.
type Result struct {
	// Manifests is empty when any finding is an error: Argo CD prunes what a partial output lacks.
	Manifests []Manifest
	// Findings are sorted by place. Their paths are those of the file system.
	Findings []diag.Finding
	// Fleet is nil when a file could not be parsed. Beside errors it holds what could be made out.
	Fleet *fleet.Fleet
}

// Manifest is one Kubernetes object.
type Manifest struct {
	Kind, Namespace, Name string

	Cluster *fleet.Cluster // the cluster that it registers, or nil
	Access  *fleet.Access  // the access entry that it serves, or nil
	Source  diag.Locator   // finds the roster's line for a path within the object

	build func() map[string]any
}

// Object is the whole object, as decoded JSON. It may be built anew on each call, so that a large fleet
// need not be held at once. Parts of it may be shared: copy before changing it.
func (m Manifest) Object() map[string]any { return m.build() }

// Generate reads the roster at a path in a repository, runs every rule, and builds the manifests.
// Faults in the input are findings. An error means that a file could not be read, or an option is malformed.
//
// Symlinks are followed within the repository only, provided that it implements fs.ReadLinkFS, as os.DirFS does.
func Generate(repository fs.FS, path string, options Options) (*Result, error) {
	part := cmp.Or(options.Partition, Partition{1, 1})
	if !part.valid() {
		return nil, invalidPartition(fmt.Sprintf("%d/%d", part.K, part.N))
	}
	go render.Prepare()
	var found finding.List
	f, err := resolve.Load(repository, path, options.Hub, &found)
	if err != nil {
		return nil, err
	}
	var objects []render.Object
	if f != nil {
		check.Fleet(f, &found)
		objects = render.Fleet(f, &found)
		for _, o := range objects {
			standby.CheckSet(f, o.Body, o.Source, &found)
		}
		if part.N > 1 {
			objects = render.Partition(objects, part.K, part.N)
		}
		render.CheckSize(f, objects, &found)
	}
	result := &Result{Fleet: f, Findings: source.Finish(repository, found)}
	if !diag.HasErrors(result.Findings) {
		result.Manifests = make([]Manifest, len(objects))
		for i, o := range objects {
			result.Manifests[i] = Manifest{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name, build: o.Build, Cluster: o.Cluster, Access: o.Access, Source: o.Source}
		}
	}
	return result, nil
}
