package tree

import (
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
	"github.com/argocd-roster/roster/internal/repo/revisions"
)

// RootsName stands where a report names the Application of a resource, for one that is applied under roots.
const RootsName = "(roots)"

// Roots are a roster's roots, with the folder that their patterns start from.
type Roots struct {
	Folder string
	List   []fleet.Root
}

// OwnRoots returns the roots that the revision's roster lists.
func (r *Revision) OwnRoots() Roots {
	if r.Fleet == nil {
		return Roots{}
	}
	return Roots{Folder: path.Dir(r.Fleet.File), List: r.Fleet.Roots}
}

// Without returns the roots that the others do not have.
func (r Roots) Without(others Roots) Roots {
	r.List = lists.Filter(r.List, func(root fleet.Root) bool {
		return !slices.ContainsFunc(others.List, func(other fleet.Root) bool {
			if root.Source != nil {
				return object.Equal(root.Source, other.Source)
			}
			return path.Join(r.Folder, root.Pattern) == path.Join(others.Folder, other.Pattern)
		})
	})
	return r
}

// readRoots adds the objects under roots, and returns the files that their patterns match.
func (w *walk) readRoots() ([]string, error) {
	var files []string
	read := func(roots Roots, found *finding.List, required bool) error {
		for i, root := range roots.List {
			at := hub.Within(w.Fleet.Source, "roots", strconv.Itoa(i))
			var err error
			if root.Source != nil {
				err = w.renderRoot(root.Source, at, required)
			} else {
				files, err = w.readRootFiles(roots.Folder, root.Pattern, at.Locate(), files, found)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	if err := read(w.OwnRoots(), &w.found, true); err != nil {
		return nil, err
	}
	err := read(w.options.AlsoRoots, new(finding.List), false) // this revision need not have them
	return files, err
}

func (w *walk) readRootFiles(folder, pattern string, at diag.Position, done []string, found *finding.List) ([]string, error) {
	var problems finding.List
	reader := &source.Reader{FS: w.Repository.FS, Found: &problems}
	matches, err := reader.Glob(folder, pattern, at)
	if err != nil {
		return nil, err
	}
	// A change may delete the last file that a pattern matches, and diff must still say what that destroys.
	if len(problems) == 1 && finding.NoMatch.Is(problems[0]) && strings.Contains(pattern, "*") && len(w.Fleet.Roots) > 1 {
		problems = problems.AsWarnings()
	}
	*found = append(*found, problems...)
	for _, file := range matches {
		if slices.Contains(done, file) {
			continue
		}
		done, w.Roots.Files = append(done, file), append(w.Roots.Files, file)
		reader.Found = &w.found
		data, ok, err := reader.Read(file)
		if err != nil {
			return nil, err
		}
		if !ok {
			continue
		}
		mismatch.CheckEmpty(file, source.Decode(data), &w.found)
		documents := w.parseRootFile(file, data)
		for _, document := range documents {
			mismatch.CheckKind(document, &w.found)
		}
		for _, n := range withoutLists(documents) {
			obj := objectIn(n)
			if obj["kind"] != "Kustomization" && obj["kind"] != "Component" {
				w.addRootObject(hub.ResourceOf(obj, n.Pos), obj, n)
			}
		}
	}
	return done, nil
}

// parseRootFile only warns of a repeated key, since Argo CD takes its last value.
func (w *walk) parseRootFile(file string, data []byte) []*source.Node {
	var problems finding.List
	documents, _ := source.Parse(file, data, &problems)
	for _, problem := range problems {
		if finding.DuplicateKey.Is(problem) {
			w.TreeFindings = append(w.TreeFindings, problem)
		} else {
			w.found = append(w.found, problem)
		}
	}
	return documents
}

// addRootObject keeps the first of two objects with one identity.
func (w *walk) addRootObject(resource *hub.Resource, obj object.Object, locator diag.Locator) {
	key := resource.ResourceKey
	key.Namespace = cmp.Or(key.Namespace, w.Fleet.Namespace)
	if w.rootKeys[key] {
		return
	}
	w.rootKeys[key], w.Roots.Resources = true, append(w.Roots.Resources, resource)
	if !resource.IsArgoCDObject() && !resource.MayRegisterCluster() {
		return
	}
	if m := w.newMember(obj, w.Fleet.Namespace, hub.Origin{Kind: hub.FromRoot, Locator: locator}); m != nil {
		w.static = append(w.static, m)
	}
}

// renderRoot renders a source as an Application would that is named after its folder, and deploys to Argo CD's namespace.
func (w *walk) renderRoot(settings object.Object, at diag.Locator, required bool) error {
	if w.options.NoRender || !w.Valid() {
		return nil
	}
	folder := object.Get[string](settings, "path")
	name := cmp.Or(argocd.NormalizeName(path.Base(folder)), "root")
	from := object.Patch(settings, object.Object{"repoURL": revisions.ThisRepository, "targetRevision": w.options.Branches.Current()})
	application := hub.NewApplication(object.Object{
		"metadata": object.Object{"name": name},
		"spec": object.Object{
			"project": argocd.DefaultProject, "source": from,
			"destination": object.Object{"server": fleet.InClusterServer, "namespace": w.Fleet.Namespace},
		},
	}, w.Fleet.Namespace, hub.Origin{Kind: hub.FromRoot, Locator: rootLocator{at}}, nil)
	render, err := w.Render(w.ctx, application)
	if err != nil {
		return err
	}
	if render.Failure != nil && !required {
		return nil
	}
	w.Roots.add(render, folder)
	if render.Failure != nil {
		failure := *render.Failure
		failure.Severity, failure.Message = diag.Error, "the root "+folder+" does not render: "+render.Cause
		w.found = append(w.found, failure)
	}
	for _, placed := range hub.Place(render.Resources, "") {
		w.addRootObject(placed.Resource, placed.Object(), w.locatorOf(placed.Resource, at.Locate("path")))
	}
	return nil
}

// rootLocator finds the fields of a root's source, which the roster has without spec.source above them.
type rootLocator struct{ root diag.Locator }

func (l rootLocator) Locate(path ...string) diag.Position {
	return l.root.Locate(path[min(2, len(path)):]...)
}

func (l rootLocator) LocateKey(path ...string) diag.Position {
	return l.root.LocateKey(path[min(2, len(path)):]...)
}
