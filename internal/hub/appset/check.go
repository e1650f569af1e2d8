package appset

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

var applicationRules = []func(*run, *Application, *finding.List){name, labels, destination, leftovers, releaseName}

// check runs the rules over one set and its Applications.
func (r *run) check() {
	r.checkSelectors()
	for _, part := range []string{"template", "templatePatch"} {
		texts("", r.spec[part], func(_, text string) {
			r.escapesTags = r.escapesTags || r.dialect.goTemplate && escapedTag.MatchString(text)
		})
	}
	for _, found := range parallel.Map(r.applications, func(a *Application) (found finding.List) {
		r.steps.Next()
		for _, rule := range applicationRules {
			if !a.Opaque {
				rule(r, a, &found)
			}
		}
		return found
	}) {
		r.found = append(r.found, found...)
	}
	if !r.halted {
		r.futureCollision()
	}
}

// A template that prints braces from a string means them for someone else, such as Helm's tpl.
var escapedTag = regexp.MustCompile("\\{\\{[^}]*[\"`][^\"`]*\\{\\{")

func inTemplate(path ...string) []string { return below([]string{"spec", "template"}, path...) }

func name(r *run, a *Application, found *finding.List) {
	if !unknown.In(a.Name) && !isSubdomain(a.Name) {
		a.Invalid = true
		found.Error("invalid-name", r.set.at(inTemplate("metadata", "name")...), "%q cannot be the name of an Application", a.Name).
			Hint("use up to 253 lower-case letters, digits, - and .; a cluster's nameNormalized always fits")
	}
}

// isSubdomain spares the common name a regular expression, which shows at 200,000 Applications.
func isSubdomain(name string) bool {
	plain := name != "" && len(name) <= 253 && name[0] != '-' && name[len(name)-1] != '-' &&
		!strings.ContainsFunc(name, func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' })
	return plain || len(content.IsDNS1123Subdomain(name)) == 0
}

func labels(r *run, a *Application, found *finding.List) {
	for key, value := range document.Get[document.Object](a.Object, "metadata", "labels") {
		if text := printed(value); !unknown.In(key+text) && len(content.IsLabelKey(key))+len(content.IsLabelValue(text)) > 0 {
			a.Invalid = true
			found.Error("invalid-label", r.set.at(inTemplate("metadata", "labels", key)...), "Application %s cannot have the label %s: %q", a.Name, key, text).
				Hint("a value is up to 63 letters, digits, -, _ and .; other text fits in an annotation")
		}
	}
}

func destination(r *run, a *Application, found *finding.List) {
	server, name, _ := a.Destination()
	if (server == "") == (name == "") {
		a.Invalid = true
		found.Error("unknown-destination", r.set.at(inTemplate("spec", "destination")...), "Application %s needs exactly one of server and name", a.Name).
			Hint(`write server: "{{ .server }}"`)
		return
	}
	key := "name"
	if server != "" {
		key = "server"
	}
	switch cluster, certain := r.Registry.Find(server, name); {
	case cluster != nil || unknown.In(server+name):
	case !certain:
		r.note(unknownKey{
			what: "whether " + server + name + " is registered", why: "a cluster's " + key + " is held in the secret store",
			at: r.set.at(inTemplate("spec", "destination", key)...),
		}, nil)
	default:
		a.Invalid = true
		found.Error("unknown-destination", r.set.at(inTemplate("spec", "destination", key)...),
			"Application %s deploys to %q, which is no registered cluster", a.Name, server+name).
			Hint("Argo CD would neither create nor update it: register the cluster, or correct the destination")
	}
}

func leftovers(r *run, a *Application, found *finding.List) {
	suspect := false
	left := func(text string) string {
		if strings.Contains(text, "<no value>") {
			return "<no value>"
		}
		if start := strings.Index(text, "{{"); start >= 0 && !r.escapesTags {
			return tagOnOneLine.FindString(text[start:min(len(text), start+strings.Index(text[start:], "}}")+2)])
		}
		return ""
	}
	if texts("", a.Object, func(_, text string) { suspect = suspect || left(text) != "" }); !suspect {
		return
	}
	document.Walk(a.Object, nil, func(path []string, text string) {
		if what := left(text); what != "" {
			found.Warn("unrendered-tag", r.set.at(inTemplate(path...)...), "%s is left in %s of Application %s", what, strings.Join(path, "."), a.Name).
				Hint("the parameter is missing there: supply it, or narrow the selector")
		}
	})
}

func releaseName(r *run, a *Application, found *finding.List) {
	const longest = 53
	check := func(source any, path ...string) {
		helm, own := document.Get[any](source, "helm"), document.Get[string](source, "helm", "releaseName")
		if release := cmp.Or(own, a.Name); len(release) > longest && !unknown.In(release) && (helm != nil || document.Get[any](source, "chart") != nil || r.holdsChart(source)) {
			at := inTemplate("metadata", "name")
			if own != "" {
				at = inTemplate(append(path, "helm", "releaseName")...)
			}
			found.Warn("long-release-name", r.set.at(at...), "the Helm release name %q is longer than %d characters", release, longest).
				Hint("Helm refuses it: give a shorter helm.releaseName")
		}
	}
	check(document.Get[any](a.Object, "spec", "source"), "spec", "source")
	for i, source := range document.Get[[]any](a.Object, "spec", "sources") {
		check(source, "spec", "sources", strconv.Itoa(i))
	}
}

func duplicates(sorted []*Application, found *finding.List) {
	for i := 1; i < len(sorted); i++ {
		first, a := sorted[i-1], sorted[i]
		if a.Name != first.Name || a.Set.Namespace != first.Set.Namespace || a.Name == "" || unknown.In(a.Name) {
			continue
		}
		a.Invalid, first.Invalid = true, true
		at := inTemplate("metadata", "name")
		if a.Set == first.Set {
			found.Error("duplicate-application", a.Set.at(at...), "%s makes two Applications named %q%s", a.Set.Name, a.Name, forClusters(first, a)).
				Hint("Argo CD would apply at most one: put what tells them apart in the name")
		} else {
			found.Error("duplicate-application", a.Set.at(at...), "%s and %s both make an Application named %q", first.Set.Name, a.Set.Name, a.Name).
				Also(first.Set.at(at...)).Hint("only one set can own it: change one of the names")
		}
	}
}

func forClusters(a, b *Application) string {
	if a.Cluster == nil || b.Cluster == nil || a.Cluster == b.Cluster {
		return ""
	}
	return ", for " + a.Cluster.Name + " and " + b.Cluster.Name
}
