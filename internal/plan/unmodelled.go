package plan

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/kube"
)

// unmodelled is an edit to something of Argo CD's that Roster's table does not vouch for.
type unmodelled struct {
	application, applicationSet string
	name                        string
}

// unmodelledEdits holds a change to the closed-world table. It turns a feature that Roster has not heard of into an
// unknown.
func (c *comparison) unmodelledEdits() (all []hub.Unknown) {
	seen := map[unmodelled]bool{}
	add := func(owner unmodelled, file string, names []string) {
		for _, owner.name = range names {
			if !seen[owner] {
				seen[owner] = true
				all = append(all, hub.Unknown{
					Subject: hub.AnEdit, Name: owner.name, Reason: hub.NotModelled, Touched: true,
					Application: owner.application, ApplicationSet: owner.applicationSet, Files: c.ifChanged(file),
				})
			}
		}
	}
	release := c.head.Settings.Release
	for _, set := range c.head.ApplicationSets {
		old, _ := c.trace.ApplicationSet(set.ID)
		add(unmodelled{applicationSet: set.Name}, "", uncheckedEdits(set.Kind, cmp.Or(old, &hub.ApplicationSet{}).Object, set.Object, release))
	}
	var ofResources parallel.Memo[[2]kube.ContentID, []string]
	ofApplications := parallel.Map(c.trace.Applications, func(a *reconcile.Application) []string {
		names := lists.FlatMap(c.events[a.ID], func(e *reconcile.Event) []string {
			contents := [2]kube.ContentID{e.Before.ContentID(), e.After.ContentID()}
			return ofResources.Get(contents, func() []string { return uncheckedEditsOf(e, release) })
		})
		if a.InHead == nil || a.InHead.IsPlaceholder || a.Start != nil && !a.IsEdited {
			return names
		}
		return append(names, uncheckedEdits(a.Kind, cmp.Or(a.Start, &hub.Application{}).Object, a.InHead.Object, release)...)
	})
	for i, a := range c.trace.Applications {
		if owner := cmp.Or(a.InHead, a.End, a.Start); owner.ApplicationSet != nil {
			add(unmodelled{applicationSet: owner.ApplicationSet.Name}, "", ofApplications[i])
		} else {
			add(unmodelled{application: a.Name}, "", ofApplications[i])
		}
	}
	oldProjects := lists.KeyBy(c.base.Projects, func(old *hub.Project) hub.ID { return old.ID })
	for _, project := range c.head.Projects {
		old := oldProjects[project.ID]
		add(unmodelled{}, project.Locate().File, uncheckedEdits(project.Kind, cmp.Or(old, &hub.Project{}).Object, project.Object, release))
	}
	return append(all, c.editsOfSettings()...)
}

func (c *comparison) ifChanged(file string) []string {
	if slices.ContainsFunc(c.Files, func(changed File) bool { return changed.Path == file }) {
		return []string{file}
	}
	return nil
}

func uncheckedEditsOf(e *reconcile.Event, release fleet.Version) []string {
	mentions := func(m reconcile.Manifest) bool {
		return m.Resource != nil && bytes.Contains(m.JSON, []byte(argocd.KeyPrefix))
	}
	if e.After.Resource == nil || e.After.IsArgoCDObject() || !mentions(e.Before) && !mentions(e.After) {
		return nil
	}
	return uncheckedEdits("", e.Before.Object(), e.After.Object(), release)
}

// uncheckedEdits names the edits to an object's annotations, and to the fields of the given kind of Argo CD's. In a
// new object, only what has no row at all counts.
func uncheckedEdits(kind string, before, after object.Object, release fleet.Version) (names []string) {
	check := func(name string, row argocd.Row) {
		if row == "" || before != nil && !row.IsChecked(release) {
			names = append(names, name)
		}
	}
	checkOptions := func(old, updated []string) {
		for _, option := range lists.SortedSet(old, updated) {
			if slices.Contains(old, option) != slices.Contains(updated, option) {
				check("the sync option "+option, argocd.RowOf(argocd.SyncOptionsSection, option))
			}
		}
	}
	old, updated := object.Texts(before, "metadata", "annotations"), object.Texts(after, "metadata", "annotations")
	for _, key := range lists.KeysOfBoth(old, updated) {
		if name, isArgoCDs := strings.CutPrefix(key, argocd.KeyPrefix); isArgoCDs && old[key] != updated[key] {
			check("the annotation "+key, argocd.RowOf(argocd.AnnotationsSection, name))
		}
	}
	checkOptions(argocd.SplitList(old[argocd.SyncOptionsAnnotation]), argocd.SplitList(updated[argocd.SyncOptionsAnnotation]))
	if kind == "" {
		return names
	}
	checkOptions(object.Strings(before, "spec", "syncPolicy", "syncOptions"), object.Strings(after, "spec", "syncPolicy", "syncOptions"))
	for _, top := range []string{"spec", "operation"} {
		walkEdits([]string{top}, before[top], after[top], func(path []string) {
			// The Applications of an ApplicationSet show what an edit of its template comes to.
			if row := argocd.RowOf(kind, path...); row == "" || kind != argocd.KindApplicationSet || !slices.Contains(path, "template") {
				check(strings.Join(path, "."), row)
			}
		})
	}
	return names
}

// walkEdits visits the path of each value that differs, without list indexes.
func walkEdits(path []string, before, after any, visit func(path []string)) {
	oldFields, newFields := object.Get[object.Object](before), object.Get[object.Object](after)
	oldItems, newItems := object.Get[[]any](before), object.Get[[]any](after)
	switch {
	case object.Equal(before, after):
	case len(oldFields)+len(newFields) > 0:
		for _, key := range lists.KeysOfBoth(oldFields, newFields) {
			walkEdits(append(slices.Clip(path), key), oldFields[key], newFields[key], visit)
		}
	case len(oldItems)+len(newItems) > 0:
		padding := make([]any, max(len(oldItems), len(newItems)))
		oldItems, newItems = slices.Concat(oldItems, padding), slices.Concat(newItems, padding)
		for i := range padding {
			walkEdits(path, oldItems[i], newItems[i], visit)
		}
	default:
		visit(path)
	}
}

// editsOfSettings is for Argo CD's ConfigMaps in the tree.
func (c *comparison) editsOfSettings() (all []hub.Unknown) {
	before, after := c.base.Settings, c.head.Settings
	add := func(name string, reason hub.Reason) {
		all = append(all, hub.Unknown{Subject: hub.AnEdit, Name: name, Reason: reason, Touched: true})
	}
	compare := func(configMap string, old, updated map[string]string) {
		for _, key := range lists.KeysOfBoth(old, updated) {
			row := argocd.RowOf(configMap, key)
			_, isInTree := updated[key]
			_, isInRoster := c.Changes[0].Head.Fleet.ArgoCDSettings[key]
			switch {
			case updated == nil: // losing argocd-cm is broken, and without the other one Argo CD runs on as it is
			case !isInTree && isInRoster && row != "no effect":
				add(key, hub.StaleSetting)
			case before.Get(key) != after.Get(key) && !row.IsChecked(after.Release):
				add(key, hub.NotModelled)
			}
		}
	}
	compare(argocd.ConfigMap, before.InTree.Config, after.InTree.Config)
	compare(argocd.ParamsConfigMap, before.InTree.Params, after.InTree.Params)
	if len(all) == 0 && before.Release != after.Release && before.TrackingLabel() != after.TrackingLabel() {
		add(argocd.TrackingMethodKey, hub.NotModelled) // the release has another default
	}
	return all
}
