package plan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/core/yamledit"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// draft is some edits, as they are made in one revision: in its files where that is possible, and otherwise to its renders.
type draft struct {
	originals, files map[string][]byte
	amendments       map[string][]tree.Amendment // by hub
}

func newDraft(revision *tree.Revision, edits []Edit) draft {
	d := draft{originals: map[string][]byte{}, files: map[string][]byte{}, amendments: map[string][]tree.Amendment{}}
	byFile, names := lists.GroupBy(edits, func(e Edit) string { return e.Position.File })
	for _, name := range names {
		original, _ := source.ReadFile(revision.Repository.FS, name) // no object is found in a file that cannot be read
		isOwnYAML := filetype.IsYAML(name) && !strings.HasPrefix(name, tree.FleetFolder+"/")
		if text, isEdited := withEdits(original, byFile[name]); isEdited && isOwnYAML {
			d.originals[name], d.files[name] = original, text
			continue
		}
		for _, e := range byFile[name] {
			for _, s := range e.settings() {
				amendment := tree.Amendment{Application: e.Application, Kind: e.ObjectKind, Name: e.Name, Path: s.path, Value: s.value}
				d.amendments[e.Hub] = append(d.amendments[e.Hub], amendment)
			}
		}
	}
	return d
}

// withEdits is false unless each object is written in the text as it is applied, in all that its edit changes.
func withEdits(text []byte, edits []Edit) ([]byte, bool) {
	file, err := yamledit.Parse(text)
	if err != nil {
		return nil, false
	}
	for _, e := range edits {
		key, value := "kind", e.ObjectKind
		if e.InRoster {
			key, value = "name", e.Name
		}
		at, isFound := file.Find(e.Position.Line, key, value)
		if !isFound {
			return nil, false
		}
		at, settings := e.settingsIn(file, at)
		for _, s := range settings {
			written := file.Get(at.Below(s.path...))
			if object.Equal(written, s.value) { // another edit has done it, such as that of another hub
				continue
			}
			if !e.InRoster && !object.Equal(written, object.Lookup(e.target.manifest, s.path)) {
				return nil, false
			}
			file.Set(at.Below(s.path...), s.value)
		}
	}
	return file.Text()
}

// settingsIn takes the place of the object, or of its entry. The paths of the settings start at the place that it returns.
func (e Edit) settingsIn(file *yamledit.File, at yamledit.Place) (yamledit.Place, []setting) {
	selector := file.Get(at.Below("select"))
	switch name, isNamed := selector.(string); {
	case !e.InRoster:
		return at, e.settings()
	case e.Kind != WidenSelector || selector == nil:
		return at, lists.Map(e.settings(), e.inEntry)
	case isNamed:
		at = at.Top().Below("selectors", name)
	default:
		at = at.Below("select")
	}
	return at, e.widenSelector(file.Get(at), nil, "labels")
}

// changedFiles returns the files as a change of their own has them.
func (d draft) changedFiles() []File {
	return lists.Map(slices.Sorted(maps.Keys(d.files)), func(name string) File { return File{Path: name, Change: Update} })
}

// patch is for git apply. It is "" unless all the edits are in files, and can be shown without a secret. It has fewer
// lines of context where that helps.
func (d draft) patch(hide func(string) string) string {
	if len(d.amendments) > 0 {
		return ""
	}
	var all strings.Builder
	for _, file := range d.changedFiles() {
		from, to, original := path.Join("a", file.Path), path.Join("b", file.Path), string(d.originals[file.Path])
		edits := udiff.Lines(original, string(d.files[file.Path]))
		var patch string
		for context := udiff.DefaultContextLines; context > 0 && (patch == "" || hide(patch) != patch); context-- {
			patch, _ = udiff.ToUnified(from, to, original, edits, context) // the edits are within the text
		}
		if hide(patch) != patch {
			return ""
		}
		all.WriteString("diff --git " + from + " " + to + "\n" + patch)
	}
	return all.String()
}
