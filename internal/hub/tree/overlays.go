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
	reads, readBy := kustomizationGraph(fsys, files)
	overlays := map[string][]string{}
	for _, file := range lists.Filter(files, argocd.IsKustomization) {
		if !slices.ContainsFunc(readBy[file], func(reader string) bool { return reader != file }) {
			overlays[file] = reachable([]string{file}, reads)
		}
	}
	return overlays
}

// ListedIn returns the files and the kustomizations that one kustomization names itself.
func ListedIn(fsys fs.FS, files []string, kustomization string) []string {
	return listedIn(fsys, files, kustomizationsByFolder(files), kustomization)
}

func listedIn(fsys fs.FS, files []string, inFolder map[string]string, kustomization string) []string {
	var listed []string
	for _, name := range pathsIn(fsys, kustomization) {
		if _, isFile := slices.BinarySearch(files, name); !isFile {
			name = inFolder[name]
		}
		if name != "" {
			listed = append(listed, name)
		}
	}
	return listed
}

func kustomizationsByFolder(files []string) map[string]string {
	inFolder := map[string]string{}
	for _, file := range files {
		if argocd.IsKustomization(file) {
			inFolder[path.Dir(file)] = file
		}
	}
	return inFolder
}

// kustomizationGraph returns the files that each kustomization reads, and the kustomizations that read each file.
func kustomizationGraph(fsys fs.FS, files []string) (reads, readBy map[string][]string) {
	inFolder := kustomizationsByFolder(files)
	reads, readBy = map[string][]string{}, map[string][]string{}
	for _, kustomization := range inFolder {
		reads[kustomization] = listedIn(fsys, files, inFolder, kustomization)
		for _, name := range reads[kustomization] {
			readBy[name] = append(readBy[name], kustomization)
		}
	}
	return reads, readBy
}

// pathsIn reads every string of a kustomization as a path, whichever field holds it.
func pathsIn(fsys fs.FS, file string) []string {
	data, _ := source.ReadFile(fsys, file) // a render reports it
	documents, _ := source.Parse(file, data, new(finding.List))
	var paths []string
	for _, document := range documents {
		object.Walk(document.Convert(source.AsKubernetes), nil, func(_ []string, text string) {
			paths = append(paths, path.Join(path.Dir(file), text))
		})
	}
	return paths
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
