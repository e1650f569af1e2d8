package appset

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// kindsOf returns the generators in one entry of a list of generators. On a hub that is newer than Roster, that
// includes those that Roster does not know.
func (r *run) kindsOf(entry object.Object, path []string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(entry)), func(key string) bool {
		return !slices.Contains(generatorKinds, key) && r.newerFieldOf(below(path, key)) == ""
	})
}

// newerFieldOf returns a key that Roster does not know, and that is a generator or one of its settings, or "".
func (r *run) newerFieldOf(generator []string) string {
	for _, path := range r.newerFields {
		if len(path) < len(generator) || !slices.Equal(path[:len(generator)], generator) {
			continue
		}
		inner := path[len(generator):]
		if len(inner) == 0 || inner[0] != "generators" && inner[0] != "template" {
			return path[len(path)-1]
		}
	}
	return ""
}

// noteNewerFields records the other keys that Roster does not know. The Applications are generated as without them.
func (r *run) noteNewerFields() {
	for _, path := range r.newerFields {
		if slices.Contains(path, "generators") && !slices.Contains(path, "template") {
			continue
		}
		r.noteUnknown(unknownKey{
			subject: hub.AField, name: strings.Join(path, "."), reason: hub.NewerRelease,
			detail: path[len(path)-1], at: r.set.Origin.Locator.LocateKey(path...),
		}, nil)
	}
}

// hideRowsOfUnknownName is for a name that calls a function which Roster does not know. The Applications may or
// may not keep their names, so each row stands for unknown ones.
func (r *run) hideRowsOfUnknownName(rows []row) {
	name, isConstant := r.dialect.text(object.Get[string](r.spec, "template", "metadata", "name")).(constant)
	if !isConstant || name.IsKnown() || name.Unknown.Reason != hub.NewerRelease {
		return
	}
	at := r.set.Locate("spec", "template", "metadata", "name")
	for i := range rows {
		r.noteUnknown(unknownKey{subject: hub.AField, name: "metadata.name", reason: hub.NewerRelease, at: at}, rows[i].cluster)
		rows[i].opaque = true
	}
}
