package plan

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/appset"
	"github.com/argocd-roster/roster/internal/hub/registry"
)

type identity struct{ namespace, name string }

// pair is an Application on both sides, or on one.
type pair struct{ before, after *appset.Application }

// setChange is what happens to a set.
type setChange struct {
	before, after *appset.Set
	changed       bool
	finalizes     bool // whether any Application of the head destroys its workloads
	moreUnknown   bool

	lingers bool // it is removed, but never pruned, and so goes on running

	// Whether the Application is made while only the set has changed, or only the clusters.
	newOnOld, oldOnNew func(*appset.Application) bool
}

func (c *comparison) applications() []*Application {
	heads := make(map[identity]*appset.Application, len(c.head.Applications))
	for _, a := range c.head.Applications {
		heads[identity{a.Set.Namespace, a.Name}] = a
	}
	pairs := make([]pair, 0, len(c.head.Applications))
	seen := make(map[identity]bool, len(c.base.Applications))
	for _, before := range c.base.Applications {
		// An invalid one was never written, or cannot be told from its twin.
		if id := (identity{before.Set.Namespace, before.Name}); !before.Invalid && !seen[id] {
			seen[id], pairs = true, append(pairs, pair{before, heads[id]})
		}
	}
	for _, after := range c.head.Applications {
		if id := (identity{after.Set.Namespace, after.Name}); !seen[id] {
			seen[id], pairs = true, append(pairs, pair{after: after})
		}
	}
	sets := c.sets()
	return append([]*Application{}, slices.DeleteFunc(parallel.Map(pairs, func(p pair) *Application {
		switch {
		case p.before == nil:
			return c.created(p.after, sets[p.after.Set])
		case p.after == nil:
			return c.deleted(p.before, sets[p.before.Set])
		}
		return c.updated(p, sets[p.before.Set])
	}), func(a *Application) bool { return a == nil })...)
}

func (c *comparison) sets() map[*appset.Set]*setChange {
	byName, bySet := map[identity]*setChange{}, map[*appset.Set]*setChange{}
	for _, set := range c.base.Sets {
		bySet[set] = &setChange{before: set, changed: true, lingers: registry.HasSyncOption(set.Object, "Prune=false"), oldOnNew: halfway(set, c.base, c.head)}
		byName[identity{set.Namespace, set.Name}] = bySet[set]
	}
	for _, set := range c.head.Sets {
		change := byName[identity{set.Namespace, set.Name}]
		if change == nil {
			change = &setChange{}
		}
		bySet[set], change.after, change.lingers, change.newOnOld = change, set, false, halfway(set, c.head, c.base)
		change.changed = change.before == nil || !document.Equal(change.before.Object["spec"], set.Object["spec"])
	}
	opaque := map[string]bool{}
	for _, a := range c.base.Applications {
		if a.Opaque {
			opaque[a.Name] = true
		}
	}
	for _, a := range c.head.Applications {
		change := bySet[a.Set]
		change.finalizes = change.finalizes || a.Destroys()
		change.moreUnknown = change.moreUnknown || a.Opaque && !opaque[a.Name]
	}
	return bySet
}

func (c *comparison) created(a *appset.Application, set *setChange) *Application {
	return &Application{Name: a.Name, Change: Create, Set: a.Set.Name, Cluster: c.head.ClusterOf(a), Cause: c.cause(a.Cluster, set)}
}

func (c *comparison) deleted(a *appset.Application, set *setChange) *Application {
	out := &Application{Name: a.Name, Change: Delete, Set: a.Set.Name, Cluster: c.base.ClusterOf(a), Cause: c.cause(a.Cluster, set)}
	out.Workloads, out.Reason = c.fateOfDeleted(a, set)
	out.Stays = strings.HasSuffix(out.Reason, stays)
	return out
}

func (c *comparison) updated(p pair, set *setChange) *Application {
	var fields []Field
	if !document.Equal(p.before.Object, p.after.Object) {
		fields = changedFields("", p.before.Object, p.after.Object, nil)
	}
	fate, reason := c.fateOfUpdated(p, set)
	if len(fields) == 0 && fate == "" {
		return nil
	}
	if policy := p.after.Set.Policy(); fate == "" && (policy == "create-only" || policy == "create-delete") {
		reason = "not applied, under applicationsSync: " + policy
	}
	return &Application{
		Name: p.after.Name, Change: Update, Set: p.after.Set.Name, Cluster: c.head.ClusterOf(p.after),
		Cause: c.cause(p.before.Cluster, set), Workloads: fate, Reason: reason, Fields: fields,
	}
}

// cause names the edits that bear on an Application: to its cluster, to its set, or else to something that the set reads.
func (c *comparison) cause(cluster *registry.Cluster, set *setChange) string {
	var causes []string
	if change := c.changes[cluster]; change != nil {
		switch {
		case change.Change == Renamed && cluster == change.before:
			causes = append(causes, strings.Join(append([]string{change.Was + ": renamed to " + change.Name}, change.visible...), ", "))
		case change.Change == Changed && change.replaced == "" && len(change.visible) > 0:
			causes = append(causes, change.Name+": "+strings.Join(change.visible, ", "))
		case change.Change != Changed || change.replaced != "":
			causes = append(causes, change.Name+": "+change.Summary())
		}
	}
	switch {
	case set.after == nil:
		causes = append(causes, "set "+set.before.Name+" removed")
	case set.before == nil:
		causes = append(causes, "set "+set.after.Name+" added")
	case set.changed:
		causes = append(causes, "set "+set.after.Name+" changed")
	case len(causes) == 0 && cluster == registry.Local:
		causes = append(causes, "whether a Secret has the in-cluster address changed")
	case len(causes) == 0:
		causes = append(causes, "the files or clusters that set "+set.after.Name+" reads changed")
	}
	return strings.Join(causes, "; ")
}

func changedFields(path string, before, after any, fields []Field) []Field {
	oldMap, wasMap := before.(document.Object)
	newMap, isMap := after.(document.Object)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	switch {
	case document.Equal(before, after):
	case (wasMap || before == nil) && (isMap || after == nil) && len(oldMap)+len(newMap) > 0:
		keys := slices.Concat(slices.Collect(maps.Keys(oldMap)), slices.Collect(maps.Keys(newMap)))
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			fields = changedFields(strings.TrimPrefix(path+"."+key, "."), oldMap[key], newMap[key], fields)
		}
	case wasList && isList && len(oldList) == len(newList):
		for i := range oldList {
			fields = changedFields(path+"["+strconv.Itoa(i)+"]", oldList[i], newList[i], fields)
		}
	default:
		fields = append(fields, Field{Path: path, From: shown(before), To: shown(after)})
	}
	return fields
}

func shown(value any) string {
	if text, ok := value.(string); ok && text != "" || value == nil {
		return text
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(encoded)
}
