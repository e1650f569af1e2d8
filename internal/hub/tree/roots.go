package tree

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/mismatch"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo/revisions"
)

// RootsName stands where a report names the Application of a resource, for one that is applied under roots.
const RootsName = "(roots)"

// rootList is some roots, with the folder that their patterns start from.
type rootList struct {
	folder string
	roots  []fleet.Root
	// isRequired is false for another revision's roots, which this one need not have.
	isRequired bool
	// counts, if it is set, takes the files of a root, and says whether its objects are on the hub.
	counts func(files ...string) bool
}

// readRoots adds the objects under roots, and those of the listed files that are under none.
func (w *walk) readRoots() (err error) {
	var files []string
	for _, key := range []string{"roots", "existingApplicationSets"} {
		for _, list := range w.rootLists() {
			for i, root := range rootsUnder(list.roots, key) {
				at := hub.Within(w.Fleet.Source, key, strconv.Itoa(i))
				if root.Source != nil {
					err = w.renderRoot(list, root.Source, at)
				} else {
					files, err = w.readRootFiles(list, root, at.Locate(), files)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// rootsUnder returns the roots that one key of the roster has.
func rootsUnder(roots []fleet.Root, key string) []fleet.Root {
	return lists.Filter(roots, func(root fleet.Root) bool { return root.Key() == key })
}

func (w *walk) readRootFiles(list rootList, root fleet.Root, at diag.Position, done []string) ([]string, error) {
	var problems finding.List
	reader := &source.Reader{FS: w.Repository.FS, Found: &problems}
	matches, err := reader.Glob(list.folder, root.Pattern, at)
	if err != nil {
		return nil, err
	}
	// A change may delete the last file that a pattern matches, and diff must still say what that destroys.
	isOneOfSeveral := !root.IsListed && len(rootsUnder(list.roots, root.Key())) > 1
	if len(problems) == 1 && finding.NoMatch.Is(problems[0]) && strings.Contains(root.Pattern, "*") && isOneOfSeveral {
		problems = problems.AsWarnings()
	}
	if list.isRequired {
		w.found = append(w.found, problems...)
	}
	for _, file := range matches {
		if slices.Contains(done, file) || list.counts != nil && !list.counts(file) {
			continue
		}
		done = append(done, file)
		reader.Found = &w.found
		data, ok, err := reader.Read(file)
		if err != nil {
			return nil, err
		}
		if root.IsListed {
			if ok && file != w.Fleet.File {
				w.addListed(file, data)
			}
			continue
		}
		w.Roots.Files = append(w.Roots.Files, file)
		if !ok || w.addRootFile(list, file, data) {
			w.RootFiles = append(w.RootFiles, file)
		}
	}
	return done, nil
}

// addRootFile reports whether the file has anything to apply. A pattern may also match a kustomization, or values.
func (w *walk) addRootFile(list rootList, file string, data []byte) (isApplied bool) {
	mismatch.CheckEmpty(file, source.Decode(data), &w.found)
	documents, parses := w.parseRootFile(file, data)
	for _, document := range documents {
		mismatch.CheckKind(document, &w.found)
	}
	for _, n := range withoutLists(documents) {
		obj := ObjectIn(n)
		if obj["kind"] != "Kustomization" && obj["kind"] != "Component" {
			w.addRootObject(list, kube.ResourceOf(obj, n.Pos), obj, n)
			isApplied = true
		}
	}
	return isApplied || !parses
}

// parseRootFile only warns of a repeated key, since Argo CD takes its last value.
func (w *walk) parseRootFile(file string, data []byte) (documents []*source.Node, parses bool) {
	var problems finding.List
	documents, parses = source.Parse(file, data, &problems)
	for _, problem := range problems {
		if finding.DuplicateKey.Is(problem) {
			w.TreeFindings = append(w.TreeFindings, problem)
		} else {
			w.found = append(w.found, problem)
		}
	}
	return documents, parses
}

// addRootObject keeps the first of two objects with one identity.
func (w *walk) addRootObject(list rootList, resource *kube.Resource, obj object.Object, locator diag.Locator) {
	key := resource.ResourceKey
	key.Namespace = cmp.Or(key.Namespace, w.Fleet.Namespace)
	if first := w.rootObjects[key]; first != nil {
		if list.counts == nil && !bytes.Equal(first.JSON, resource.JSON) {
			w.Shadowed = append(w.Shadowed, resource)
		}
		return
	}
	w.rootObjects[key], w.Roots.Resources = resource, append(w.Roots.Resources, resource)
	if !resource.IsArgoCDObject() && !resource.MayRegisterCluster() {
		return
	}
	if m := w.newMember(obj, w.Fleet.Namespace, hub.Origin{Kind: hub.FromRoot, Locator: locator}); m != nil {
		w.static = append(w.static, m)
	}
}

// renderRoot renders a source as an Application would that is named after its folder, and deploys to Argo CD's namespace.
func (w *walk) renderRoot(list rootList, settings object.Object, at diag.Locator) error {
	if w.options.NoRender || !w.Valid() {
		return nil
	}
	folder := object.Get[string](settings, "path")
	name := cmp.Or(argocd.NormalizeName(path.Base(folder)), "root")
	from := object.Patch(settings, object.Object{"repoURL": revisions.ThisRepository, "targetRevision": w.rosterResolver().Branches.Current()})
	// The roster has the source's fields without spec.source above them.
	inRoster := func(path []string) (diag.Locator, []string) { return at, path[min(2, len(path)):] }
	application := hub.NewApplication(object.Object{
		"metadata": object.Object{"name": name},
		"spec": object.Object{
			"project": argocd.DefaultProject, "source": from,
			"destination": object.Object{"server": fleet.InClusterServer, "namespace": w.Fleet.Namespace},
		},
	}, w.Fleet.Namespace, hub.Origin{Kind: hub.FromRoot, Locator: hub.Redirect(inRoster)}, nil)
	render, err := w.Render(w.ctx, application)
	if err != nil {
		return err
	}
	if render.Failure != nil && !list.isRequired || list.counts != nil && !list.counts(render.Files...) {
		return nil
	}
	w.Roots.add(render)
	w.RootSources = append(w.RootSources, application)
	if render.Unknown != nil {
		w.found.Add(finding.Unknown, at.Locate("path"), "the root %s was not rendered: %s", folder, render.Unknown.Why()).
			Hint("%s", render.Unknown.Hint())
	}
	if render.Failure != nil {
		failure := *render.Failure
		failure.Severity, failure.Message = diag.Error, "the root "+folder+" does not render: "+render.Cause
		w.found = append(w.found, failure)
	}
	for _, placed := range kube.Place(amend(render.Resources, w.amendments[""]), "") {
		w.addRootObject(list, placed.Resource, placed.Object(), w.locatorOf(placed.Resource, at.Locate("path")))
	}
	return nil
}
