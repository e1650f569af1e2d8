package tree

import (
	"context"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// ReachedFiles returns the files that a root, existingApplicationSets or the source of an Application reads.
func (r *Revision) ReachedFiles(ctx context.Context) (map[string]bool, error) {
	reached := map[string]bool{}
	add := func(files []string) {
		for _, file := range files {
			reached[file] = true
		}
	}
	add(r.Roots.rendered)
	// A pattern may match a kustomization or its patches too. Roster reads those, and does not apply them.
	add(lists.Filter(r.Roots.Files, func(file string) bool {
		return declaresHubObject(r.Repository.FS, file) && !argocd.IsKustomization(file)
	}))
	for _, resource := range r.Roots.Resources {
		reached[resource.From.File] = true
	}
	for _, a := range r.Applications {
		job, err := r.Prepare(ctx, a)
		if err != nil {
			return nil, err
		}
		add(job.Files)
	}
	return reached, nil
}

// Produced returns the files that the tree turns into objects, and the folders that it looks for them in. It leaves
// out a source that may deploy to the hub and that Roster cannot follow, since nothing shows what that produces.
func (r *Revision) Produced(ctx context.Context) (files, folders []string, err error) {
	files = slices.Clone(r.Roots.rendered)
	for _, a := range r.Applications {
		render := r.walk.renders[a]
		if r.Registry.DeploysTo(a) == nil || render != nil && !render.HasResources() {
			continue
		}
		job, err := r.Prepare(ctx, a)
		if err != nil {
			return nil, nil, err
		}
		files, folders = append(files, job.Files...), append(folders, job.Folders...)
	}
	return files, folders, nil
}

// OutsideRoster leaves out the files that are part of the roster: itself, its includes, and its charts.
func (r *Revision) OutsideRoster(files []string) []string {
	if r.Fleet == nil {
		return slices.Clone(files)
	}
	own := map[string]bool{r.Fleet.File: true}
	for _, cluster := range r.Fleet.Clusters {
		own[cluster.Source.Locate().File] = true
	}
	for _, c := range r.Fleet.Charts {
		for _, release := range c.Releases {
			own[release.Path] = true
		}
	}
	return lists.Filter(files, func(file string) bool { return closestAbove(file, func(name string) bool { return own[name] }) == "" })
}

// closestAbove returns the file, or the closest folder above it, that is wanted. It returns "" if there is none.
func closestAbove(file string, wanted func(string) bool) string {
	for name := file; ; name = path.Dir(name) {
		if wanted(name) {
			return name
		}
		if name == "." {
			return ""
		}
	}
}
