package appset

import (
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// gitMatch is whether a git generator has matched anything. In a matrix it runs once for each row.
type gitMatch struct {
	call
	matched bool
}

func (r *run) noteGitMatch(c call, matched bool) {
	key := strings.Join(c.path, ".")
	if _, hasRun := r.gitMatches[key]; !hasRun || matched {
		r.gitMatches[key] = gitMatch{c, matched}
	}
}

func (r *run) checkGitMatches() {
	for _, m := range lists.SortedValues(r.gitMatches) {
		if m.matched || overridesRows(m.path) {
			continue
		}
		list, what := "directories", "folder"
		if len(object.Get[[]any](m.settings, list)) == 0 {
			list, what = "files", "file"
		}
		included := lists.Filter(object.Get[[]any](m.settings, list), func(entry any) bool { return !object.Get[bool](entry, "exclude") })
		patterns := lists.Map(included, func(entry any) string { return object.Get[string](entry, "path") })
		r.found.Add(finding.EmptyGitGenerator, r.set.Locate(below(m.path, list, "0", "path")...),
			"the git generator of %s matches no %s with %s", r.set.Name, what, strings.Join(patterns, ", ")).
			Hint("a pattern starts at the root of the repository; without a match, the generator gives no Applications")
	}
}

// emptyField is a field of a source that a template left empty.
type emptyField struct {
	path    []string
	cluster string // the first by name, or ""
}

// noteEmptied takes any field of the template that came out empty.
func (r *run) noteEmptied(path []string, cluster *hub.Cluster) {
	field, within := path[len(path)-1], path[:len(path)-1]
	isInSource := len(path) == 5 && path[3] == "source" || len(path) == 6 && path[3] == "sources"
	if !isInSource || field != "path" && field != "targetRevision" {
		return
	}
	written := r.sourceAt(within)
	if field == "path" && (written["chart"] != nil || written["ref"] != nil) { // one template serves charts and folders
		return
	}
	noted := emptyField{path: path}
	if cluster != nil {
		noted.cluster = cluster.Key
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	key := strings.Join(path, ".")
	if earlier, isNoted := r.emptied[key]; !isNoted || noted.cluster < earlier.cluster {
		r.emptied[key] = noted
	}
}

func (r *run) sourceAt(path []string) object.Object {
	spec := object.Get[object.Object](r.spec, "template", "spec")
	sources := object.Get[[]any](spec, "sources")
	if index, err := strconv.Atoi(path[len(path)-1]); err == nil && index < len(sources) {
		return object.Get[object.Object](sources[index])
	}
	return object.Get[object.Object](spec, "source")
}

func (r *run) checkEmptiedFields() {
	for _, field := range lists.SortedValues(r.emptied) {
		name, forCluster := field.path[len(field.path)-1], ""
		if field.cluster != "" {
			forCluster = " for cluster " + field.cluster
		}
		hint := "an empty revision means HEAD: supply the parameter, or give it a default"
		if name == "path" {
			hint = "a source needs a path: supply the parameter, or give it a default"
		}
		r.found.Add(finding.EmptyField, r.set.Locate(field.path...), "the template leaves %s empty%s", name, forCluster).Hint("%s", hint)
	}
}

// printedMap is how Go prints a map.
const printedMap = "map["

// anyString is much quicker than a walk with paths.
func anyString(value any, test func(string) bool) (passes bool) {
	eachString(value, func(text string) { passes = passes || test(text) })
	return passes
}
