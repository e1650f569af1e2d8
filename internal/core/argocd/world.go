package argocd

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/object"
)

//go:embed world.yaml
var worldYAML []byte

// world is the table of everything in Argo CD that Roster has heard of. world.yaml describes its form.
var world = sync.OnceValue(func() (sections object.Object) {
	if err := yaml.Unmarshal(worldYAML, &sections); err != nil {
		panic(err) // a test reads it, so no input can cause this
	}
	return sections
})

// The sections of the table that are not named after a kind.
const (
	AnnotationsSection = "annotations"
	SyncOptionsSection = "syncOptions"
)

// Row is what the table says of one field, annotation, sync option or setting. It is "" if there is none.
type Row string

// RowOf finds the row for a path in a section. The path has no list indexes.
func RowOf(section string, path ...string) Row {
	node := world()[section]
	for _, key := range path {
		rows, isGroup := resolved(node).(object.Object)
		if !isGroup {
			break
		}
		node = rowIn(rows, key)
	}
	if _, isGroup := resolved(node).(object.Object); isGroup { // an empty block, such as automated: {}
		return "modelled"
	}
	return Row(object.Get[string](node))
}

func resolved(node any) any {
	if section, isReference := strings.CutPrefix(object.Get[string](node), "as "); isReference {
		return world()[section]
	}
	return node
}

// rowIn takes the key itself, or else the longest pattern that matches it.
func rowIn(rows object.Object, key string) any {
	if row, isListed := rows[key]; isListed {
		return row
	}
	best := ""
	for pattern := range rows {
		isBetter := len(pattern) > len(best) || len(pattern) == len(best) && pattern < best
		if isBetter && matchesGlob(pattern, key) {
			best = pattern
		}
	}
	return rows[best]
}

// Since returns the first release that has a modelled field.
func (r Row) Since() (first Feature) {
	_, _ = fmt.Sscanf(string(r), "modelled from %d.%d", &first.major, &first.minor) // any other row is in every release
	return first
}

// IsChecked reports whether Roster knows what an edit does on a hub of this release.
func (r Row) IsChecked(release fleet.Version) bool {
	return r == "no effect" || r == "unknown result" || strings.HasPrefix(string(r), "modelled") && r.Since().In(release)
}
