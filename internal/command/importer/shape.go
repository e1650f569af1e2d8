package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/object"
)

// The registrations of a large fleet mostly differ only in names, addresses, labels and keys in the store. With
// those blanked out they have one shape, which is converted once. The roster is still generated as a whole, and
// compared with every cluster's expected object.

// toClusterByShape is toCluster, with the work shared among the registrations of one shape.
func (s *settings) toClusterByShape(r *registration) *entry {
	b := blanks{byValue: map[string]string{}}
	blanked := b.blankOut(r, s.PurposeFrom)
	key := strings.Join([]string{scalarText(blanked), r.kind, r.owner, r.statedName, fmt.Sprint(r.isUnmanaged)}, "\n")
	shared := s.shapes.Get(key, func() *entry {
		shape := *r
		shape.object, shape.input = blanked, &registration{object: blanked}
		return s.toCluster(&shape)
	})

	r.shape = shared.from
	for _, deposit := range shared.from.deposits {
		deposit.Key, deposit.From = b.fill(deposit.Key), r.at
		r.deposits = append(r.deposits, deposit)
	}
	e := &entry{from: r, name: r.name(), emitted: shared.emitted, fill: b.fill}
	e.fields, _ = object.MapStrings(shared.fields, b.fill).(object.Object)
	for _, f := range shared.found {
		f.Position, f.Message, f.Hint = r.at, b.fill(f.Message), b.fill(f.Hint)
		e.found = append(e.found, f)
	}
	return e
}

// blanks stand for one registration's values. Equal values get the same blank.
type blanks struct {
	byValue map[string]string
	values  []string
}

const blankPrefix = "rosterblank"

func blankNumbered(index int) string { return fmt.Sprintf("%s%04d", blankPrefix, index) }

// Only values that no rule treats specially are blanked out.
var (
	plainName    = lazy.Regexp(`^[a-z0-9]([a-z0-9-]{0,48}[a-z0-9])?$`)
	plainServer  = lazy.Regexp(`^https://[A-Za-z0-9.-]+(:[1-9][0-9]{1,3})?$`)
	plainKey     = lazy.Regexp(`^[\w./-]{1,100}$`)
	literalToken = lazy.Regexp(`"bearerToken": ?"([\w.+/=-]+)"`)
)

func (b *blanks) of(value string) string {
	if b.byValue[value] == "" {
		b.byValue[value], b.values = blankNumbered(len(b.values)), append(b.values, value)
	}
	return b.byValue[value]
}

func (b *blanks) ofName(name string) string {
	rest, hasPrefix := strings.CutPrefix(name, "cluster-")
	switch {
	case !plainName().MatchString(name) || strings.HasPrefix(name, "argocd-"):
		return name
	case hasPrefix && b.byValue[rest] != "": // the default name of a cluster's Secret
		return "cluster-" + b.byValue[rest]
	}
	return b.of(name)
}

func (b *blanks) fill(text string) string {
	for i := 0; i < len(b.values) && strings.Contains(text, blankPrefix); i++ {
		text = strings.ReplaceAll(text, blankNumbered(i), b.values[i])
	}
	return text
}

func (b *blanks) blankOut(r *registration, purposeFrom string) object.Object {
	data, labels := r.data(), r.labels()
	if !plainName().MatchString(data["name"]) || data["name"] == "in-cluster" || r.statedName != "" {
		return r.object
	}
	blankData, blankLabels := object.Object{"name": b.of(data["name"])}, object.Object{}
	if server := data["server"]; plainServer().MatchString(server) && !strings.HasPrefix(server, fleet.InClusterServer) {
		blankData["server"] = "https://" + b.of(strings.TrimPrefix(server, "https://"))
	}
	// A token that an annotation repeats must stay, for scrub to find the copy.
	token := literalToken().FindStringSubmatch(data["config"])
	if token != nil && !strings.Contains(fmt.Sprint(r.annotations()), token[1]) {
		withoutToken := strings.TrimSuffix(token[0], token[1]+`"`) + `token"`
		blankData["config"] = strings.Replace(data["config"], token[0], withoutToken, 1)
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if !slices.Contains([]string{fleet.TypeLabel, fleet.PurposeLabel, fleet.ActiveLabel, purposeFrom}, key) {
			blankLabels[key] = b.ofName(labels[key])
		}
	}
	spec := object.Object{"target": object.Object{
		"name":     b.ofName(r.secretName()),
		"template": object.Object{"data": blankData, "metadata": object.Object{"labels": blankLabels}},
	}}
	for _, list := range []string{"data", "dataFrom"} {
		if fetches := object.Get[[]any](r.object, "spec", list); fetches != nil {
			spec[list] = b.ofFetches(fetches)
		}
	}
	meta := object.Object{"name": b.ofName(r.objectName())}
	return object.Patch(r.object, object.Object{"metadata": meta, "spec": spec})
}

func (b *blanks) ofFetches(fetches []any) []any {
	blanked := slices.Clone(fetches)
	for i, fetch := range fetches {
		for _, field := range []string{"remoteRef", "extract"} {
			key := object.Get[string](fetch, field, "key")
			if !plainKey().MatchString(key) {
				continue
			}
			item, isConfig := strings.CutSuffix(key, "/config") // as for onePasswordItem
			key = b.of(item)
			if isConfig {
				key += "/config"
			}
			blanked[i] = object.Patch(object.Get[object.Object](fetch), object.At(key, field, "key"))
		}
	}
	return blanked
}
