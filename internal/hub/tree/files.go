package tree

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/mismatch"
	"github.com/argocd-roster/roster/internal/kube"
)

// matches returns the files that some of the roster's patterns match.
func (r *Revision) matches(patterns []string) []string {
	reader := source.Reader{FS: r.Repository.FS, Found: new(finding.List)} // the problems are reported elsewhere
	return lists.FlatMap(patterns, func(pattern string) []string {
		matches, _ := reader.Glob(path.Dir(r.Fleet.File), pattern, diag.Position{})
		return matches
	})
}

// readStatic collects what is on the hub without any Application: Roster's objects, and the roots.
func (w *walk) readStatic() error {
	if w.Valid() {
		w.rosterClusters = hub.RosterClusters(w.Result)
	}
	for _, m := range w.Manifests {
		if m.Kind == argocd.KindApplicationSet {
			w.static = append(w.static, w.newMember(m.Object(), m.Namespace, hub.Origin{Kind: hub.FromRoster, Locator: m.Source}))
		}
	}
	w.Roots = &Render{}
	if err := w.readRoots(); err != nil {
		return err
	}
	w.checkDuplicateSets()
	if !w.Valid() { // the walk ends here, and one run should report all that it can
		w.found = append(w.found, lists.FlatMap(w.static, func(m *Member) []diag.Finding { return m.problems })...)
	}
	return nil
}

func (w *walk) checkDuplicateSets() {
	seen := map[hub.ID]*Member{}
	for _, m := range w.static {
		first := seen[m.ID]
		switch {
		case first == nil:
			seen[m.ID] = m
		case m.ApplicationSet != nil && m.Name != "" && m.Origin.Kind == hub.FromFile && first.Origin.Kind != hub.FromRoot:
			w.found.Add(finding.DuplicateSetName, m.Locate("metadata", "name"), "two ApplicationSets are named %q", m.Name).
				Also(first.Locate("metadata", "name")).Hint("rename one, or leave one out of existingApplicationSets")
		}
	}
}

// addListed takes Argo CD's own objects from a file. A pattern may also match other manifests, or a chart's templates.
func (w *walk) addListed(file string, data []byte) {
	text := source.Decode(data)
	mismatch.CheckEmpty(file, text, &w.found)
	mentionsKind := strings.Contains(text, argocd.KindApplication) || strings.Contains(text, argocd.KindAppProject)
	if !mentionsKind && !strings.Contains(text, argocd.APIVersion) {
		return
	}
	var problems finding.List
	documents, _ := source.Parse(file, data, &problems)
	for _, document := range documents {
		mismatch.CheckKind(document, &w.found)
	}
	if !mentionsKind {
		return
	}
	if strings.Contains(text, argocd.KindApplicationSet) {
		w.found = append(w.found, problems...)
	} else {
		w.TreeFindings = append(w.TreeFindings, problems...)
	}
	w.Roots.Files = append(w.Roots.Files, file)
	var others []*kube.Resource
	isApplied := len(problems) > 0
	for _, n := range withoutLists(documents) {
		obj := ObjectIn(n)
		resource := kube.ResourceOf(obj, n.Pos)
		isMember := resource.Kind == argocd.KindApplicationSet || resource.IsArgoCDObject()
		if isMember {
			isApplied = true
			w.static = append(w.static, w.newMember(obj, w.Fleet.Namespace, hub.Origin{Kind: hub.FromFile, Locator: n}))
		}
		if !isMember || resource.Kind == argocd.KindAppProject {
			others = append(others, resource)
		}
	}
	// Whatever applies Argo CD's objects applies the rest of their file too.
	if isApplied && !argocd.IsKustomization(file) {
		w.RootFiles, w.Roots.Resources = append(w.RootFiles, file), append(w.Roots.Resources, others...)
	}
}

// withoutLists replaces each List with its items.
func withoutLists(documents []*source.Node) []*source.Node {
	var objects []*source.Node
	for _, n := range documents {
		if strings.HasSuffix(n.Get("kind").Text(), "List") && n.Mentions("items") {
			objects = append(objects, withoutLists(n.Get("items").Elements())...)
		} else if n.Has("kind") {
			objects = append(objects, n)
		}
	}
	return objects
}

// ObjectIn reads a document as kubectl does.
func ObjectIn(n *source.Node) object.Object {
	if n.Get("kind").Text() == argocd.KindApplicationSet {
		return object.Get[object.Object](schema.ApplicationSet.ReadAsKubernetes(n))
	}
	return object.Get[object.Object](n.Convert(source.AsKubernetes))
}

// locatorOf finds the lines of a rendered object, if the file that it comes from is plain YAML. It reads the file only
// when a finding needs a position.
func (r *Revision) locatorOf(resource *kube.Resource, fallback diag.Position) diag.Locator {
	return hub.Redirect(func(path []string) (diag.Locator, []string) {
		written := r.WrittenIn(resource.From.File, resource.Kind, resource.Name)
		return cmp.Or(written, &source.Node{Pos: cmp.Or(resource.From, fallback)}), path
	})
}

// WrittenIn returns the first object of a file that has a kind and a name, or nil.
func (r *Revision) WrittenIn(file, kind, name string) *source.Node {
	return r.files.objects.Get(file, func() map[[2]string]*source.Node {
		data, _ := source.ReadFile(r.Repository.FS, file) // without it, a position is less exact
		documents, _ := source.Parse(file, data, new(finding.List))
		objects := withoutLists(documents)
		slices.Reverse(objects)
		return lists.KeyBy(objects, func(n *source.Node) [2]string {
			return [2]string{n.Get("kind").Text(), n.Get("metadata", "name").Text()}
		})
	})[[2]string{kind, name}]
}
