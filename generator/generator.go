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
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// Options are the explicit parameters of a run. The zero value is the default.
type Options struct {
	// Hub is the name of the hub to generate for, when several platform clusters each run Argo CD. That cluster
	// is registered as in-cluster. If it is not the active hub, every other cluster is paused.
	Hub string
	// Partition limits the manifests to one part. The rules still run over the whole roster.
	Partition Partition
}

// Result is the outcome of a run.
type Result struct {
	// Manifests is empty when any finding is an error, because Argo CD would prune what a partial output omits.
	Manifests []Manifest
	// Findings are sorted by position. Their paths are relative to the root of the file system.
	Findings []diag.Finding
	// Fleet is nil when a file could not be parsed. After other errors, it contains the parts that could be read.
	Fleet *fleet.Fleet
}

// Manifest is one Kubernetes object.
type Manifest struct {
	Kind, Namespace, Name string

	Cluster *fleet.Cluster // the cluster that it registers, or nil
	Access  *fleet.Access  // the access entry that it serves, or nil
	Source  diag.Locator   // maps a path in the object to its position in the roster

	build func() map[string]any
	part  func(n int) int
}

// Object returns the whole object as decoded JSON. It may be rebuilt on each call, so that a large fleet does not
// have to be in memory all at once. Parts of it may be shared, so copy it before you change it.
func (m Manifest) Object() map[string]any { return m.build() }

// IsIn reports whether a partition has the object.
func (m Manifest) IsIn(p Partition) bool { return p.N == 0 || m.part(p.N) == p.K }

// Generate reads the roster at a path in a repository, runs every rule, and builds the manifests.
// Problems in the input are findings. An error means that a file could not be read or an option is invalid.
//
// Symlinks are followed within the repository only, provided that it implements fs.ReadLinkFS, as os.DirFS does.
func Generate(repository fs.FS, path string, options Options) (*Result, error) {
	part := cmp.Or(options.Partition, Partition{1, 1})
	if !part.valid() {
		return nil, invalidPartition(fmt.Sprintf("%d/%d", part.K, part.N))
	}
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
			argocd.CheckStandby(f, o.Body, o.Source, &found)
		}
		parts := f.Partitions
		if part.N > 1 {
			objects, parts = render.Partition(objects, part.K, part.N), 1
		}
		render.CheckSize(f, objects, parts, &found)
	}
	result := &Result{Fleet: f, Findings: source.Finish(repository, found)}
	if !diag.HasErrors(result.Findings) {
		result.Manifests = make([]Manifest, len(objects))
		for i, o := range objects {
			result.Manifests[i] = Manifest{
				Kind: o.Kind, Namespace: o.Namespace, Name: o.Name,
				Cluster: o.Cluster, Access: o.Access, Source: o.Source, build: o.Build, part: o.Part,
			}
		}
	}
	return result, nil
}
