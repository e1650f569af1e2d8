package plan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
)

// pinReleases keeps the names of an Application's Helm releases, which are in the names of its resources.
func (m *moves) pinReleases(a, successor *reconcile.Application) (all proposal) {
	before, after := a.From.Job().Releases, successor.To.Job().Releases
	if len(before) != len(after) {
		return all
	}
	for i, release := range before {
		if release.Name == after[i].Name {
			continue
		}
		pin := Edit{Kind: PinRelease, source: release.Source, Value: m.releaseName(a.Start, successor.End, release.Source, release.Name)}
		old, _ := m.hubTargets(writtenAs(a.Start))
		_, updated := m.hubTargets(writtenAs(successor.End))
		// In the first pull request, a rebase brings it into the change.
		if a.Name != successor.Name && writtenAs(a.Start).Kind == writtenAs(successor.End).Kind {
			all.first = append(all.first, m.ifNeeded(pin, old)...)
		}
		pin.source = after[i].Source
		all.then = append(all.then, m.ifNeeded(pin, updated)...)
	}
	return all
}

// releaseName returns what the head must write for a release to keep its name. In an ApplicationSet, that is a template.
func (m *moves) releaseName(old, updated *hub.Application, source int, name string) string {
	if updated.ApplicationSet == nil {
		return name
	}
	isGoTemplate := func(a *hub.Application) bool { return a.ApplicationSet.Spec.GoTemplate }
	switch {
	case old.ApplicationSet != nil && isGoTemplate(old) && isGoTemplate(updated):
		return m.withExceptions(old, updated, source)
	case old.ApplicationSet != nil && isGoTemplate(old) == isGoTemplate(updated):
		return releaseTemplate(old, source)
	case updated.GeneratedFor != nil && isGoTemplate(updated):
		return argocd.ReplaceName(name, updated.GeneratedFor.Key, "{{ .name }}", "")
	case updated.GeneratedFor != nil:
		return argocd.ReplaceName(name, updated.GeneratedFor.Key, "{{name}}", "")
	}
	return name
}

// releaseTemplate returns the field of an ApplicationSet's template that names a release.
func releaseTemplate(a *hub.Application, source int) string {
	spec := a.ApplicationSet.Spec
	written, _ := object.Lookup(spec.Template, append(a.Spec().SourcePath(source), "helm", "releaseName")).(string)
	return cmp.Or(written, spec.NameTemplate())
}

// withExceptions returns the base's template for a release's name. Where the change gives that other parameters, such
// as a cluster's new name, the old result is written out.
func (m *moves) withExceptions(old, updated *hub.Application, source int) string {
	template := releaseTemplate(old, source)
	if template != releaseTemplate(updated, source) {
		return template
	}
	return m.pinnedNames.Get(releaseOfSet{old.ApplicationSet.ID, source}, func() string {
		exceptions := m.renamedClusters(template)
		if len(exceptions) == 0 {
			exceptions = m.renamedReleases(old.ApplicationSet, source, template)
		}
		const readable = 5
		if len(exceptions) == 0 || len(exceptions) > readable {
			return template
		}
		return "{{ " + strings.Join(exceptions, "{{ else ") + "{{ else }}" + template + "{{ end }}"
	})
}

type releaseOfSet struct {
	set    hub.ID
	source int
}

var (
	clusterNameTag = lazy.Regexp(`\{\{-?\s*\.name(Normalized)?\s*-?\}\}`)
	textOrTag      = lazy.Regexp(`\{\{-?\s*(.*?)\s*-?\}\}|[^{]+`)
)

// renamedClusters returns one branch of a condition for each cluster, which serves all its Applications.
func (m *moves) renamedClusters(template string) (branches []string) {
	for _, key := range lists.KeysOfBoth(m.clusterChanges, nil) {
		if change := m.clusterChanges[key]; change.Was == key && clusterNameTag().MatchString(template) {
			oldName := clusterNameTag().ReplaceAllLiteralString(template, change.Was)
			branches = append(branches, fmt.Sprintf("if eq .name %q }}%s", change.Name, oldName))
		}
	}
	return branches
}

// renamedReleases returns one branch for each release whose name comes from another parameter, such as a folder's name.
func (m *moves) renamedReleases(set *hub.ApplicationSet, source int, template string) []string {
	operands := lists.Map(textOrTag().FindAllStringSubmatch(template, -1), func(part []string) string {
		if part[1] == "" {
			return strconv.Quote(part[0])
		}
		return "(" + part[1] + ")"
	})
	nameIn := func(s *reconcile.Source) string {
		return cmp.Or(lists.Find(s.Job().Releases, func(r *reposerver.Release) bool { return r.Source == source }), &reposerver.Release{}).Name
	}
	var branches []string
	for _, a := range m.trace.Applications {
		if a.Start == nil || a.Start.ApplicationSet != set {
			continue
		}
		if successor := m.successorOf(a); successor != nil && nameIn(successor.To) != nameIn(a.From) {
			branches = append(branches, fmt.Sprintf("if eq (print %s) %q }}%s", strings.Join(operands, " "), nameIn(successor.To), nameIn(a.From)))
		}
	}
	return lists.SortedSet(branches)
}
