package resolve

import (
	"time"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
	"github.com/argocd-roster/roster/internal/core/source"
)

// readTreeSettings reads the keys that describe the hub for a preview. None of them changes what is emitted.
func readTreeSettings(root *source.Node, f *fleet.Fleet, found *finding.List) {
	f.Protect = root.Get("protect").Texts()
	f.FieldRules = lists.Map(root.Get("fieldRules").Elements(), fieldRule)
	f.NotDeployed = root.Get("notDeployed").Texts()
	f.SyncDelay = syncDelay(root.Get("syncDelay"), found)
	if root.Mentions("argocdSettings") {
		f.ArgoCDSettings = root.Get("argocdSettings").TextMap()
	}
	for _, n := range root.Get("roots").Elements() {
		if n.Is(source.Map) {
			f.Roots = append(f.Roots, fleet.Root{Source: rootSource(n, found)})
		} else {
			f.Roots = append(f.Roots, fleet.Root{Pattern: n.Text()})
		}
	}
}

// rootSource reads and checks a source as the schema of an ApplicationSet's template has it.
func rootSource(n *source.Node, found *finding.List) object.Object {
	path := []string{"spec", "template", "spec", "source"}
	settings, _ := schema.ApplicationSet.Read(n, path...).(object.Object)
	for _, tool := range []string{"helm", "kustomize", "directory"} {
		if written := n.Get(tool); written != nil {
			schema.ApplicationSet.CheckAt(append(path, tool), settings[tool], written, found)
		}
	}
	return settings
}

func syncDelay(n *source.Node, found *finding.List) time.Duration {
	delay, err := time.ParseDuration(n.TextOr("15m"))
	if err != nil || delay < 0 {
		found.Add(finding.InvalidDuration, n.Pos, "%q is not a duration of 0 or more", n.Text()).
			Hint("write it like 15m or 2h; the units are s, m and h")
	}
	return delay
}

func fieldRule(n *source.Node) fleet.FieldRule {
	text := func(key string) string { return n.Get(key).Text() }
	return fleet.FieldRule{
		Group: text("group"), Kind: text("kind"), Path: text("path"), Rule: fleet.FieldRuleKind(text("rule")),
		Value: text("value"), Default: text("default"), When: n.Get("when").TextMap(), Unless: n.Get("unless").TextMap(),
		Effect: text("effect"), Source: text("source"),
	}
}
