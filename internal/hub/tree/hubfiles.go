package tree

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
)

// MakingHubObjects picks the candidates that declare an Application, an ApplicationSet or a cluster's registration,
// or that are part of a chart or a kustomization which does. Files is all of the repository's, sorted.
func MakingHubObjects(fsys fs.FS, files, candidates []string) []string {
	declared := map[string]bool{}
	declares := func(file string) bool {
		if _, known := declared[file]; !known {
			declared[file] = declaresHubObject(fsys, file)
		}
		return declared[file]
	}
	var reads, readBy map[string][]string
	if mayBeInKustomization(fsys, files, candidates) {
		reads, readBy = kustomizationGraph(fsys, files)
	}
	isChart := func(folder string) bool {
		_, found := slices.BinarySearch(files, path.Join(folder, "Chart.yaml"))
		return found
	}
	return lists.Filter(candidates, func(file string) bool {
		if slices.ContainsFunc(reachable(reachable([]string{file}, readBy), reads), declares) {
			return true
		}
		chart := closestAbove(file, isChart)
		if chart == "" || path.Ext(file) == ".md" {
			return false
		}
		prefix := strings.TrimPrefix(chart+"/", "./")
		return slices.ContainsFunc(repo.WithPrefix(files, prefix), declares)
	})
}

// mayBeInKustomization saves parsing every kustomization for a change that none of them can be part of.
func mayBeInKustomization(fsys fs.FS, files, candidates []string) bool {
	const mostSearches = 20
	if len(candidates) > mostSearches || slices.ContainsFunc(candidates, argocd.IsKustomization) {
		return true
	}
	return slices.ContainsFunc(lists.Filter(files, argocd.IsKustomization), func(kustomization string) bool {
		data, _ := source.ReadFile(fsys, kustomization) // only the other revision may have it
		text := source.Decode(data)
		return slices.ContainsFunc(candidates, func(file string) bool { return strings.Contains(text, path.Base(file)) })
	})
}

// The text is searched, and not parsed, so that a template and Terraform's files count too.
var (
	manifestExtensions = []string{
		".yaml", ".yml", ".json", ".jsonnet", ".libsonnet", ".tpl", ".tmpl", ".gotmpl", ".j2", ".tf", ".tftpl", ".cue",
	}
	hasApplicationKind   = regexp.MustCompile(`(?m)^[^#\n]*\bkind["']?\s*[:=]\s*["']?Application(Set)?\b`)
	hasProjectKind       = regexp.MustCompile(`(?m)^kind:\s*["']?AppProject\b`)
	declaresRegistration = regexp.MustCompile(`(?m)^[^#\n]*argoproj\.io/secret-type["']?\s*[:=]\s*["']?cluster\b`)
	hasClusterGenerator  = regexp.MustCompile(`(?s)ApplicationSet.*\bclusters["']?\s*[:=]`)
)

func manifestText(fsys fs.FS, file string) string {
	if !slices.Contains(manifestExtensions, path.Ext(file)) {
		return ""
	}
	data, _ := source.ReadFile(fsys, file) // only the other revision may have it
	return source.Decode(data)
}

func declaresHubObject(fsys fs.FS, file string) bool {
	text := manifestText(fsys, file)
	if !strings.Contains(text, "argoproj.io/") {
		return false
	}
	return declaresRegistration.MatchString(text) || slices.ContainsFunc(strings.Split(text, "\n---"), declaresApplication)
}

// declaresApplication skips an AppProject, which may list Application among the kinds that it allows.
func declaresApplication(document string) bool {
	return strings.Contains(document, argocd.APIVersion) && hasApplicationKind.MatchString(document) && !hasProjectKind.MatchString(document)
}

// MaySelectBy picks the files that declare an ApplicationSet with a cluster generator, and mention one of the words.
func MaySelectBy(fsys fs.FS, files, words []string) []string {
	return lists.Filter(files, func(file string) bool {
		text := manifestText(fsys, file)
		mentions := func(word string) bool { return strings.Contains(text, word) }
		return hasClusterGenerator.MatchString(text) && mentions(argocd.APIVersion) && slices.ContainsFunc(words, mentions)
	})
}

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

// pathsIn reads every string of a kustomization or a Chart.yaml as a path, whichever field holds it.
func pathsIn(fsys fs.FS, file string) []string {
	data, _ := source.ReadFile(fsys, file) // only the other revision may have it
	documents, _ := source.Parse(file, data, new(finding.List))
	var paths []string
	for _, document := range documents {
		object.Walk(document.Convert(source.AsKubernetes), nil, func(_ []string, text string) {
			paths = append(paths, path.Join(path.Dir(file), strings.TrimPrefix(text, "file://")))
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
