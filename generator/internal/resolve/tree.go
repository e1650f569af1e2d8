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
	f.HubName = root.Get("hubName").TextOr(fleet.DefaultHubName)
	f.Plugins = map[string]fleet.Plugin{}
	for _, entry := range root.Get("plugins").Entries() {
		f.Plugins[entry.Key] = fleet.Plugin{RendersAs: entry.Value.Get("rendersAs").Text(), BuildOptions: entry.Value.Get("buildOptions").Text()}
	}
	readRoots(root, f, found)
}

// otherHub reads an entry of otherHubs. What is said of the repository as a whole holds for every hub.
func otherHub(main *fleet.Fleet, entry source.Field, found *finding.List) *fleet.Fleet {
	n := entry.Value
	f := &fleet.Fleet{
		File: main.File, Source: n, HubName: entry.Key, Namespace: n.Get("namespace").TextOr("argocd"),
		ArgoCD: argocdVersion(n.Get("argocdVersion"), found), ArgoCDIsStated: n.Has("argocdVersion"),
		Purposes: main.Purposes, Repository: main.Repository, NotDeployed: main.NotDeployed, Plugins: main.Plugins,
		Protect: main.Protect, FieldRules: main.FieldRules, SyncDelay: main.SyncDelay,
	}
	if f.HubName == main.HubName {
		found.Add(finding.DuplicateName, entry.Pos, "two hubs are named %q", f.HubName).
			Hint("rename this one, or give the roster's own hub another hubName")
	}
	readRoots(n, f, found)
	f.Clusters = clusters(f, nil, n.Get("clusters").Elements(), found)
	return f
}

// readRoots reads what each hub has for itself: its roots, and the settings that they are rendered with.
func readRoots(root *source.Node, f *fleet.Fleet, found *finding.List) {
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
	for _, pattern := range root.Get("existingApplicationSets").Texts() {
		f.Roots = append(f.Roots, fleet.Root{Pattern: pattern, IsListed: true})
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
