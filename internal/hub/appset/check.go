package appset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
)

// A template that prints braces from a string means them for someone else, such as Helm's tpl.
var escapedTag = lazy.Regexp("\\{\\{[^}]*[\"`][^\"`]*\\{\\{")

// check runs the rules over one ApplicationSet and its Applications.
func (r *run) check() {
	r.checkSelectors()
	object.EachString([]any{r.spec.Template, r.spec.TemplatePatch}, func(text string) {
		r.escapesTags = r.escapesTags || r.dialect.goTemplate && escapedTag().MatchString(text)
		r.writesMapItself = r.writesMapItself || strings.Contains(text, printedMap)
	})
	r.checkGitMatches()
	r.checkEmptiedFields()
	r.found = append(r.found, slices.Concat(parallel.Map(r.applications, r.checkApplication)...)...)
	if !r.failed {
		r.checkFutureCollision()
	}
}

func (r *run) checkApplication(a *hub.Application) (found finding.List) {
	if a.IsPlaceholder {
		return nil
	}
	checkName(a, &found)
	checkLabels(a, &found)
	r.checkDestination(a, &found)
	r.checkPrintedText(a, &found)
	r.checkReleaseNames(a, &found)
	return found
}

func checkName(a *hub.Application, found *finding.List) {
	if a.NameIsKnown() && !isSubdomain(a.Name) {
		a.Invalid = true
		found.Add(finding.InvalidName, a.Locate("metadata", "name"), "%q cannot be the name of an Application", a.Name).
			Hint("use up to 253 lower-case letters, digits, - and .; a cluster's nameNormalized always fits")
	}
}

// isSubdomain accepts the usual name without a regular expression, whose cost shows at 200,000 Applications.
func isSubdomain(name string) bool {
	isOther := func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' }
	isUsual := name != "" && len(name) <= 253 && name == strings.Trim(name, "-") && !strings.ContainsFunc(name, isOther)
	return isUsual || len(content.IsDNS1123Subdomain(name)) == 0
}

func checkLabels(a *hub.Application, found *finding.List) {
	for key, value := range object.Get[object.Object](a.Object, "metadata", "labels") {
		text := printed(value)
		if !a.Placeholders.Value(key + text).IsKnown() {
			continue
		}
		if len(content.IsLabelKey(key))+len(content.IsLabelValue(text)) > 0 {
			a.Invalid = true
			found.Add(finding.InvalidLabel, a.Locate("metadata", "labels", key),
				"Application %s cannot have the label %s: %q", a.Name, key, text).
				Hint("a value is up to 63 letters, digits, -, _ and .; other text fits in an annotation")
		}
	}
}

func (r *run) checkDestination(a *hub.Application, found *finding.List) {
	to := a.Destination
	if (to.Server.Text == "") == (to.Name.Text == "") {
		a.Invalid = true
		found.Add(finding.UnknownDestination, a.Locate("spec", "destination"),
			"Application %s needs exactly one of server and name", a.Name).
			Hint(`write server: "{{ .server }}"`)
		return
	}
	key, value := "name", to.Name
	if to.Server.Text != "" {
		key, value = "server", to.Server
	}
	cluster, certain := r.Registry.Find(to)
	if cluster != nil || !value.IsKnown() {
		return
	}
	at := a.Locate("spec", "destination", key)
	switch {
	case r.OnlyPreviews:
		r.noteUnknown(unknownKey{subject: hub.ADestination, name: value.Text, reason: hub.NoClusters, at: at}, nil)
	case !certain:
		r.noteUnknown(unknownKey{
			subject: hub.ADestination, name: value.Text, reason: hub.StoredValue, detail: key, at: at,
		}, nil)
	default:
		a.Invalid = true
		found.Add(finding.UnknownDestination, at,
			"Application %s deploys to %q, which is not a registered cluster", a.Name, value.Text).
			Hint("Argo CD would neither create nor update it: register the cluster, or correct the destination")
	}
}

func (r *run) checkPrintedText(a *hub.Application, found *finding.List) {
	printsMap := func(text string) bool {
		return r.dialect.goTemplate && !r.writesMapItself && strings.Contains(text, printedMap)
	}
	// This quick test spares most Applications the walk that finds the fields.
	if !anyString(a.Object, func(text string) bool { return r.unrenderedTag(text) != "" || printsMap(text) }) {
		return
	}
	object.Walk(a.Object, nil, func(path []string, text string) {
		if tag := r.unrenderedTag(text); tag != "" {
			found.Add(finding.UnrenderedTag, a.Locate(path...),
				"%s is left in %s of Application %s", tag, strings.Join(path, "."), a.Name).
				Hint("the parameter is missing there: supply it, or narrow the selector")
		}
		if printsMap(text) {
			found.Add(finding.PrintedMap, a.Locate(path...),
				"the template prints map[…] into %s of Application %s", strings.Join(path, "."), a.Name).
				Hint("name one of the map's keys, as in .path.path, or convert it with toJson")
		}
	})
}

// unrenderedTag returns what a template left in a string because a parameter is missing, or "".
func (r *run) unrenderedTag(text string) string {
	if strings.Contains(text, "<no value>") {
		return "<no value>"
	}
	start := strings.Index(text, "{{")
	if start < 0 || r.escapesTags {
		return ""
	}
	end := start + strings.Index(text[start:], "}}") + len("}}")
	return tagOnOneLine().FindString(text[start:min(len(text), end)])
}

func (r *run) checkReleaseNames(a *hub.Application, found *finding.List) {
	const longest = 53
	check := func(source any, path ...string) {
		stated := object.Get[string](source, "helm", "releaseName")
		release := cmp.Or(stated, a.Name)
		if len(release) <= longest || !a.Placeholders.Value(release).IsKnown() {
			return
		}
		if !r.usesHelm(source) {
			return
		}
		at := a.Locate("metadata", "name")
		if stated != "" {
			at = a.Locate(below(path, "helm", "releaseName")...)
		}
		found.Add(finding.LongReleaseName, at, "the Helm release name %q is longer than %d characters", release, longest).
			Hint("Helm refuses it: give a shorter helm.releaseName")
	}
	check(object.Get[any](a.Object, "spec", "source"), "spec", "source")
	for i, source := range object.Get[[]any](a.Object, "spec", "sources") {
		check(source, "spec", "sources", strconv.Itoa(i))
	}
}

// CheckDuplicates marks generated Applications that have one name, and reports each with the ApplicationSet
// that is to blame. They must be sorted by name.
func CheckDuplicates(sorted []*hub.Application, report func(*hub.Node, finding.List)) {
	for i := 1; i < len(sorted); i++ {
		first, second := sorted[i-1], sorted[i]
		if second.ID != first.ID || second.Name == "" || !second.NameIsKnown() {
			continue
		}
		first.Invalid, second.Invalid = true, true
		var found finding.List
		at := second.Locate("metadata", "name")
		if second.Parent == first.Parent {
			found.Add(finding.DuplicateApplication, at,
				"%s generates two Applications named %q%s", first.Parent.Name, first.Name, forClusters(first, second)).
				Hint("Argo CD would apply at most one: put what tells them apart in the name")
		} else {
			found.Add(finding.DuplicateApplication, at,
				"%s and %s both generate an Application named %q", first.Parent.Name, second.Parent.Name, first.Name).
				Also(first.Locate("metadata", "name")).Hint("only one ApplicationSet can own it: change one of the names")
		}
		report(second.Parent, found)
	}
}

func forClusters(a, b *hub.Application) string {
	if a.GeneratedFor == nil || b.GeneratedFor == nil || a.GeneratedFor == b.GeneratedFor {
		return ""
	}
	return ", for " + a.GeneratedFor.Name.Text + " and " + b.GeneratedFor.Name.Text
}

// gitMatch is whether a git generator has matched anything. In a matrix it runs once for each row.
type gitMatch struct {
	argocd.GitGenerator
	path    []string
	matched bool
}

func (r *run) noteGitMatch(m gitMatch) {
	key := strings.Join(m.path, ".")
	if _, hasRun := r.gitMatches[key]; !hasRun || m.matched {
		r.gitMatches[key] = m
	}
}

func (r *run) checkGitMatches() {
	for _, m := range lists.SortedValues(r.gitMatches) {
		if m.matched || overridesRows(m.path) {
			continue
		}
		entries, list, what := m.Directories, "directories", "folder"
		if len(entries) == 0 {
			entries, list, what = m.Files, "files", "file"
		}
		included := lists.Filter(entries, func(entry argocd.GitPattern) bool { return !entry.Exclude })
		patterns := lists.Map(included, func(entry argocd.GitPattern) string { return entry.Path })
		r.found.Add(finding.EmptyGitGenerator, r.appSet.Locate(below(m.path, list, "0", "path")...),
			"the git generator of %s matches no %s with %s", r.appSet.Name, what, strings.Join(patterns, ", ")).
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
	field := path[len(path)-1]
	isInSource := len(path) == 5 && path[3] == "source"
	isInSources := len(path) == 6 && path[3] == "sources"
	isNeeded := field == "path" || field == "targetRevision"
	if !isNeeded || !isInSource && !isInSources {
		return
	}
	written, _ := object.Lookup(r.spec.Template, path[len(templatePath):len(path)-1]).(object.Object)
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
		r.found.Add(finding.EmptyField, r.appSet.Locate(field.path...),
			"the template leaves %s empty%s", name, forCluster).Hint("%s", hint)
	}
}

// printedMap is how Go prints a map.
const printedMap = "map["

// anyString is much quicker than a walk with paths.
func anyString(value any, test func(string) bool) (passes bool) {
	object.EachString(value, func(text string) { passes = passes || test(text) })
	return passes
}
