package tree

import (
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// Overlays returns, for each kustomization that no other one builds on, all the files that it reads.
func Overlays(fsys fs.FS, files []string) map[string][]string {
	reads, isBase := map[string][]string{}, map[string]bool{}
	for _, kustomization := range lists.Filter(files, argocd.IsKustomization) {
		reads[kustomization] = ListedIn(fsys, files, kustomization)
		for _, file := range reads[kustomization] {
			isBase[file] = isBase[file] || file != kustomization
		}
	}
	overlays := map[string][]string{}
	for kustomization := range reads {
		if !isBase[kustomization] {
			overlays[kustomization] = reachable([]string{kustomization}, reads)
		}
	}
	return overlays
}

// ListedIn returns the files and the kustomizations that one kustomization names itself. It reads every string as a
// path, whichever field holds it. The files are sorted.
func ListedIn(fsys fs.FS, files []string, kustomization string) (listed []string) {
	exists := func(file string) bool { return lists.InSorted(files, file) }
	data, _ := source.ReadFile(fsys, kustomization) // a render reports it
	documents, _ := source.Parse(kustomization, data, new(finding.List))
	for _, document := range documents {
		object.Walk(document.Convert(source.AsKubernetes), nil, func(_ []string, text string) {
			name := path.Join(path.Dir(kustomization), text)
			inFolder := lists.Map(argocd.KustomizationNames, func(base string) string { return path.Join(name, base) })
			listed = append(listed, lists.Filter(append(inFolder, name), exists)...)
		})
	}
	return listed
}

// reachable returns the files, and every file that the edges lead to from them.
func reachable(files []string, edges map[string][]string) []string {
	seen := map[string]bool{}
	for queue := files; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, edges[queue[0]]...)
		}
	}
	return slices.Sorted(maps.Keys(seen))
}
