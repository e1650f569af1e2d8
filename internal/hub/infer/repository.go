package infer

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/repo"
)

// repository is the files that are searched.
type repository struct {
	repo.Repository
	files    []string // all of them, sorted
	scope    []string
	ofArgoCD []string          // the files in scope that concern Argo CD, sorted
	texts    map[string]string // of those files

	overlays  map[string][]string // the files that each outermost kustomization reads
	inOverlay map[string]bool
	manifests []object.Object // Argo CD's own objects, as they are written in files

	contents parallel.Memo[string, string]
	parsed   parallel.Memo[string, parsedFile]
}

type parsedFile struct {
	documents []object.Object
	parses    bool
}

func openRepository(from repo.Repository, scope []string) (*repository, error) {
	files, err := from.Names()
	r := &repository{Repository: from, files: files, scope: scope, texts: map[string]string{}}
	searched := lists.Filter(files, func(file string) bool {
		extension := path.Ext(file)
		mayHoldObjects := filetype.IsYAML(file) || filetype.IsJsonnet(file) || extension == ".json" || extension == ".tpl"
		return mayHoldObjects && r.isInScope(file)
	})
	for i, text := range parallel.Map(searched, r.readIfOfArgoCD) {
		if text != "" {
			r.texts[searched[i]] = text
			r.ofArgoCD = append(r.ofArgoCD, searched[i])
		}
	}
	r.overlays = r.findOverlays()
	r.inOverlay = lists.SetOf(slices.Concat(lists.SortedValues(r.overlays)...))
	declaring := lists.Filter(r.ofArgoCD, r.declaresApplication)
	r.manifests = lists.Filter(slices.Concat(parallel.Map(declaring, r.documentsIn)...), isWhole)
	return r, err
}

func concernsArgoCD(text string) bool {
	marks := []string{"argoproj", "repoURL", argocd.ApplicationsChart, argocd.ConfigMap, argocd.KustomizeBuildOptionsKey}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}

// readText returns "" for a file that cannot be read, which a render reports.
func readText(files fs.FS, file string) string {
	data, _ := source.ReadFile(files, file)
	return source.Decode(data)
}

func (r *repository) readIfOfArgoCD(file string) string {
	if text := readText(r.FS, file); concernsArgoCD(text) {
		return text
	}
	return ""
}

func isBelow(file, folder string) bool {
	return folder == "." || file == folder || strings.HasPrefix(file, folder+"/")
}

func (r *repository) isInScope(file string) bool {
	return slices.ContainsFunc(r.scope, func(folder string) bool {
		isHidden := strings.Contains("/"+strings.TrimPrefix(path.Dir(file)+"/", folder+"/"), "/.") && file != folder
		return isBelow(file, folder) && !isHidden
	})
}

func (r *repository) has(file string) bool { return lists.InSorted(r.files, file) }

func (r *repository) hasFolder(folder string) bool {
	return len(repo.WithPrefix(r.files, folder+"/")) > 0
}

func (r *repository) read(file string) string {
	if text := r.texts[file]; text != "" {
		return text
	}
	return r.contents.Get(file, func() string { return readText(r.FS, file) })
}

// textOf is read for a file that matters only if it concerns Argo CD.
func (r *repository) textOf(file string) string {
	if r.isInScope(file) {
		return r.texts[file]
	}
	return r.read(file)
}

func (r *repository) documentsIn(file string) []object.Object { return r.parse(file).documents }

func (r *repository) parse(file string) parsedFile {
	return r.parsed.Get(file, func() (parsed parsedFile) {
		var problems finding.List
		nodes, _ := source.Parse(file, []byte(r.read(file)), &problems)
		for _, n := range nodes {
			document, _ := n.Convert(source.AsKubernetes).(object.Object)
			parsed.documents = append(parsed.documents, document)
			for _, item := range object.Get[[]any](document, "items") {
				parsed.documents = append(parsed.documents, object.Get[object.Object](item))
			}
		}
		parsed.parses = len(slices.DeleteFunc(problems, finding.DuplicateKey.Is)) == 0
		return parsed
	})
}

var (
	applicationKind = lazy.Regexp(`(?m)^[^#\n]*\bkind["']?: *["']?(Application|ApplicationSet|AppProject)\b`)
	clusterLabel    = lazy.Regexp(`(?m)^[^#\n]*` + regexp.QuoteMeta(argocd.KeyPrefix) + `secret-type["']?: *["']?cluster\b`)
)

func (r *repository) declaresApplication(file string) bool {
	text := r.textOf(file)
	return strings.Contains(text, argocd.APIVersion) && applicationKind().MatchString(text)
}

func (r *repository) declaresRegistration(file string) bool {
	text := r.textOf(file)
	return strings.Contains(text, "secret-type") && clusterLabel().MatchString(text)
}

// findOverlays returns, for each kustomization that no other one builds on, all the files that it reads.
func (r *repository) findOverlays() map[string][]string {
	kustomizations := lists.Filter(r.files, argocd.IsKustomization)
	reads, isBase := map[string][]string{}, map[string]bool{}
	for i, listed := range parallel.Map(kustomizations, r.listedIn) {
		reads[kustomizations[i]] = listed
		for _, file := range listed {
			isBase[file] = isBase[file] || file != kustomizations[i]
		}
	}
	overlays := map[string][]string{}
	for _, kustomization := range lists.Filter(kustomizations, func(file string) bool { return !isBase[file] }) {
		seen := map[string]bool{}
		for queue := []string{kustomization}; len(queue) > 0; queue = queue[1:] {
			if !seen[queue[0]] {
				seen[queue[0]] = true
				queue = append(queue, reads[queue[0]]...)
			}
		}
		overlays[kustomization] = slices.Sorted(maps.Keys(seen))
	}
	return overlays
}

// listedIn returns the files and the kustomizations that one kustomization names itself. It reads every string as a
// path, whichever field holds it.
func (r *repository) listedIn(kustomization string) (listed []string) {
	for _, document := range r.parse(kustomization).documents {
		object.EachString(document, func(text string) {
			name := path.Join(path.Dir(kustomization), text)
			listed = append(listed, lists.Filter(append(kustomizationPaths(name), name), r.has)...)
		})
	}
	return lists.SortedSet(listed)
}

// kustomizationPaths returns the files that could be a folder's kustomization.
func kustomizationPaths(folder string) []string {
	return lists.Map(argocd.KustomizationNames, func(name string) string { return path.Join(folder, name) })
}

// kustomizationIn returns "" for a folder that has none.
func (r *repository) kustomizationIn(folder string) string {
	return lists.Find(kustomizationPaths(folder), r.has)
}

// chartAbove returns the closest chart whose folder holds a file, or "".
func (r *repository) chartAbove(file string) string {
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		if r.has(path.Join(folder, "Chart.yaml")) {
			return folder
		}
	}
	return ""
}

// chartAround returns the outermost chart whose templates or subcharts hold a file, or "".
func (r *repository) chartAround(file string) (chart string) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		isPartOfChart := slices.Contains([]string{"templates", "charts", "files"}, path.Base(folder))
		if isPartOfChart && r.has(path.Join(path.Dir(folder), "Chart.yaml")) {
			chart = path.Dir(folder)
		}
	}
	return chart
}

// eachChildInOrder visits the entries of a map by their keys, so that the same files always give the same result.
func eachChildInOrder(value any, visit func(key string, child any)) {
	fields, isMap := value.(object.Object)
	if !isMap {
		object.EachChild(value, visit)
		return
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		visit(key, fields[key])
	}
}

// isWhole is false for a patch.
func isWhole(document object.Object) bool {
	spec := object.Get[object.Object](document, "spec")
	switch document["kind"] {
	case argocd.KindApplication:
		hasSource := spec["source"] != nil || spec["sources"] != nil || spec["sourceHydrator"] != nil
		return hasSource && spec["destination"] != nil
	case argocd.KindApplicationSet:
		return spec["generators"] != nil && spec["template"] != nil
	}
	return document["kind"] == argocd.KindAppProject
}
