package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// This file says which values an edit sets in an object.

// of returns the edit for one object.
func (e Edit) of(hubName string, t target) Edit {
	e.Hub, e.ObjectKind, e.Name, e.Position, e.Application, e.target = hubName, t.kind, t.name, t.position, t.application, t
	if t.entry != "" {
		e.InRoster, e.Name, e.Application = true, t.entry, ""
	}
	if e.InRoster && t.kind != argocd.KindApplicationSet {
		e.ObjectKind = "cluster"
	}
	return e
}

// setting is a value at a path of an object. With nil, the key is removed.
type setting struct {
	path  []string
	value any
}

var syncOptionsPath = []string{"metadata", "annotations", argocd.SyncOptionsAnnotation}

// settings returns what the edit changes in the object's manifest.
func (e Edit) settings() []setting {
	manifest := e.target.manifest
	var all []setting
	switch e.Kind {
	case RemoveFinalizer:
		all = []setting{withoutFinalizer(manifest, "metadata", "finalizers")}
	case PreserveResources:
		preserve := setting{[]string{"spec", "syncPolicy", "preserveResourcesOnDeletion"}, true}
		all = []setting{preserve, withoutFinalizer(manifest, "spec", "template", "metadata", "finalizers")}
	case DisablePrune:
		all = []setting{withSyncOption(manifest, "Prune")}
	case DisableDelete:
		all = []setting{withSyncOption(manifest, "Delete")}
	case OrphanSecret:
		all = []setting{{[]string{"spec", "target", "creationPolicy"}, "Orphan"}}
	case PinRelease:
		all = []setting{{e.releasePath(), e.Value}}
	case WidenSelector:
		all = e.widenGenerators(manifest["spec"], []string{"spec"})
	}
	return slices.DeleteFunc(all, func(s setting) bool { return object.Equal(object.Lookup(manifest, s.path), s.value) })
}

func withoutFinalizer(manifest object.Object, path ...string) setting {
	others := lists.Filter(object.Strings(manifest, path...), func(name string) bool { return !argocd.HasResourcesFinalizer([]string{name}) })
	return setting{path, listOrNil(others)}
}

func listOrNil[T any](items []T) any {
	if len(items) == 0 {
		return nil
	}
	return lists.Map(items, func(item T) any { return item })
}

// withSyncOption sets an option to false.
func withSyncOption(manifest object.Object, name string) setting {
	options := argocd.SplitList(object.Get[string](manifest, syncOptionsPath...))
	others := slices.DeleteFunc(options, func(option string) bool { return strings.HasPrefix(option, name+"=") })
	return setting{syncOptionsPath, strings.Join(append(others, name+"=false"), ",")}
}

func (e Edit) releasePath() []string {
	var above []string
	if e.target.kind == argocd.KindApplicationSet {
		above = []string{"spec", "template"}
	}
	var application struct{ Spec argocd.ApplicationSpec }
	_ = object.Into(object.Lookup(e.target.manifest, above), &application) // a field of the wrong type reads as absent
	return slices.Concat(above, application.Spec.SourcePath(e.source), []string{"helm", "releaseName"})
}

// widenGenerators widens the selector of each cluster generator, at any depth.
func (e Edit) widenGenerators(spec any, path []string) (all []setting) {
	for _, g := range argocd.GeneratorsIn(object.Get[object.Object](spec)) {
		if g.Kind == "clusters" {
			all = append(all, e.widenSelector(g.Settings["selector"], slices.Concat(path, g.Path, []string{"selector"}), "matchLabels")...)
		}
	}
	return all
}

// widenSelector makes a selector that asks for one of the label's two values accept both.
func (e Edit) widenSelector(selector any, path []string, labelsKey string) (all []setting) {
	below := func(steps ...string) []string { return slices.Concat(path, steps) }
	both, expressions := []string{e.Value, e.NewValue}, object.Get[[]any](selector, "matchExpressions")
	for i, expression := range expressions {
		values := object.Strings(expression, "values")
		missing := lists.Filter(both, func(value string) bool { return !slices.Contains(values, value) })
		if object.Get[string](expression, "key") == e.Label && object.Get[string](expression, "operator") == "In" && len(missing) == 1 {
			all = append(all, setting{below("matchExpressions", strconv.Itoa(i), "values"), listOrNil(append(values, missing...))})
		}
	}
	labels := object.Get[object.Object](selector, labelsKey)
	if !slices.Contains(both, formatValue(labels[e.Label])) {
		return all
	}
	removal := setting{path: below(labelsKey, e.Label)}
	if len(labels) == 1 {
		removal.path = below(labelsKey)
	}
	added := object.Object{"key": e.Label, "operator": "In", "values": listOrNil(both)}
	return []setting{{below("matchExpressions"), append(slices.Clip(expressions), added)}, removal}
}

// inEntry returns a setting of an emitted object as the roster's entry has it.
func (e Edit) inEntry(s setting) setting {
	switch {
	case slices.Equal(s.path, syncOptionsPath):
		options := argocd.SplitList(object.Get[string](s.value))
		isDefault := func(option string) bool { return option == argocd.DeleteFalse }
		return setting{[]string{"syncOptions"}, listOrNil(slices.DeleteFunc(options, isDefault))}
	case e.target.kind != argocd.KindApplicationSet:
		return setting{append([]string{"externalSecret"}, s.path...), s.value}
	case s.path[1] == "template":
		return setting{s.path[1:], s.value}
	}
	return s
}
