package resolve

import (
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// exclusions lists the fields that cannot be used when a certain other field is set.
var exclusions = []struct {
	field    []string
	excludes []string
	because  string
}{
	{
		[]string{"inCluster"}, []string{"server", "auth", "onePasswordItem", "tls", "proxyUrl"},
		"Argo CD uses its own address and account there",
	},
	{
		[]string{"onePasswordItem"}, []string{"auth", "tls", "proxyUrl", "disableCompression"},
		"the item holds the whole config",
	},
	{
		[]string{"auth", "config"}, []string{"tls", "proxyUrl", "disableCompression"},
		"the stored config is the whole config",
	},
}

func isEnabled(n *source.Node, field []string) bool {
	value := n.Get(field...)
	return value != nil && (field[0] != "inCluster" || value.Bool())
}

// inherit merges a cluster with the defaults. A default that conflicts with the cluster's fields is dropped.
// A conflict within the cluster, or within the defaults, is an error.
func inherit(defaults, own *source.Node, found *finding.List) *source.Node {
	own = withoutEmptySections(own)
	if !defaults.Is(source.Map) {
		defaults = &source.Node{Kind: source.Map}
	}
	defaults = unset(withoutEmptySections(defaults), own, found)
	if own.Has("server") || own.Has("auth") || own.Has("onePasswordItem") {
		defaults = defaults.Without("inCluster")
	}
	if own.Has("auth") || own.Has("onePasswordItem") {
		defaults = defaults.Without("auth", "onePasswordItem")
	}
	merged := overlay(defaults, own)
	for _, rule := range exclusions {
		if !isEnabled(merged, rule.field) {
			continue
		}
		for _, key := range rule.excludes {
			conflictInDefaults := defaults.Has(key) && isEnabled(defaults, rule.field)
			if own.Has(key) || conflictInDefaults {
				found.Add(finding.ConflictingFields, merged.LocateKey(key),
					"%s cannot be combined with %s", key, strings.Join(rule.field, ".")).
					Also(merged.LocateKey(rule.field...)).Hint("remove one of them: %s", rule.because)
			}
		}
		merged = merged.Without(rule.excludes...)
	}
	return merged
}

// withoutEmptySections removes a section such as tls when none of its keys has a value.
func withoutEmptySections(n *source.Node) *source.Node {
	for _, key := range []string{"tls", "store", "auth"} {
		section := n.Get(key)
		if !section.Is(source.Map) || len(section.Entries()) > 0 {
			continue
		}
		overridesDefault := key != "tls" && len(section.Fields) == 0 // as in auth: {}
		if !overridesDefault && !hasMethodThatCanBeEmpty(section) {
			n = n.Without(key)
		}
	}
	return n
}

func overlay(defaults, own *source.Node) *source.Node {
	merged := &source.Node{
		Kind: source.Map, Pos: own.Pos, Fields: make([]source.Field, 0, len(defaults.Fields)+len(own.Fields)),
	}
	for _, f := range own.Entries() {
		switch f.Key {
		case "labels", "annotations", "tls":
			f.Value = mergeMaps(defaults.Get(f.Key), f.Value, false)
		case "externalSecret":
			f.Value = mergeMaps(defaults.Get(f.Key), f.Value, true)
		}
		merged.Fields = append(merged.Fields, f)
	}
	for _, f := range defaults.Entries() {
		if !own.Has(f.Key) {
			merged.Fields = append(merged.Fields, f)
		}
	}
	return merged
}

// mergeMaps merges one level, or for a patch all levels. In a patch, an explicit null is a value.
func mergeMaps(under, over *source.Node, patch bool) *source.Node {
	if !under.Is(source.Map) || !over.Is(source.Map) {
		return over
	}
	for _, f := range over.Fields {
		if f.Value.Kind == source.Null && (!patch || f.Value.Blank()) {
			continue
		}
		if patch {
			f.Value = mergeMaps(under.Get(f.Key), f.Value, true)
		}
		under = under.With(f)
	}
	return under
}

func unset(defaults, own *source.Node, found *finding.List) *source.Node {
	all := defaults
	for i, path := range own.Get("unset").Texts() {
		if _, ok := remove(all, path); !ok {
			found.Add(finding.UnknownDefault, own.Locate("unset", strconv.Itoa(i)),
				"there is no default %q to unset", path).
				Suggest(path, "Defaults", pathsOf(all))
		}
		defaults, _ = remove(defaults, path)
	}
	return defaults
}

// remove follows a dotted path, in which a key may itself hold dots: labels.example.com/tier.
func remove(n *source.Node, path string) (*source.Node, bool) {
	if n.Mentions(path) {
		return n.Without(path), true
	}
	for _, f := range n.Fields {
		if rest, below := strings.CutPrefix(path, f.Key+"."); below {
			if value, ok := remove(f.Value, rest); ok {
				f.Value = value
				return n.With(f), true
			}
		}
	}
	return n, false
}

func pathsOf(defaults *source.Node) []string {
	var paths []string
	for _, f := range defaults.Entries() {
		paths = append(paths, f.Key)
		if slices.Contains([]string{"labels", "annotations", "tls", "auth"}, f.Key) {
			for _, inner := range f.Value.Entries() {
				paths = append(paths, f.Key+"."+inner.Key)
			}
		}
	}
	return paths
}
