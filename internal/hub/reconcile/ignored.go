package reconcile

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/ignore"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// notUpdated returns the fields of an Application that its ApplicationSet or its parent may leave as they are.
func (r *run) notUpdated(a *hub.Application, settings *argocd.Settings) []argocd.IgnoredFields {
	switch {
	case a.ApplicationSet != nil && !settings.Policy(a.ApplicationSet.Policy()).Updates():
		return []argocd.IgnoredFields{{JSONPointers: []string{"/spec", "/metadata/finalizers"}}}
	case a.ApplicationSet != nil:
		return ignoredByApplicationSet(a)
	case a.Parent == nil || r.objects[a.Parent.ID] == nil:
		return nil
	}
	parent := r.objects[a.Parent.ID]
	if owner := cmp.Or(parent.start.application, parent.inHead.application); owner != nil {
		return ignoredBy(owner, settings, deletionOf(a.ID, ruling{}, nil).ResourceKey)
	}
	return nil
}

// ignoredBy returns the fields of a resource in which an Application ignores differences.
func ignoredBy(a *hub.Application, settings *argocd.Settings, key kube.ResourceKey) []argocd.IgnoredFields {
	isForResource := func(f argocd.IgnoredFields) bool { return f.IsFor(key.Group, key.Kind, key.Namespace, key.Name) }
	own := lists.Filter(a.Spec().IgnoreDifferences, isForResource)
	return append(own, settings.IgnoredDifferences(key.Group, key.Kind)...)
}

// ignoresAlike reports whether the syncs of two versions of an Application leave the same fields alone.
func ignoresAlike(a, b *hub.Application) bool {
	one, other := a.Spec(), b.Spec()
	hasSameOptions := slices.Equal(one.SyncPolicy.SyncOptions, other.SyncPolicy.SyncOptions)
	return hasSameOptions && reflect.DeepEqual(one.IgnoreDifferences, other.IgnoreDifferences)
}

// ignoredByApplicationSet returns the fields of an Application that its ApplicationSet does not update.
func ignoredByApplicationSet(a *hub.Application) []argocd.IgnoredFields {
	spec := &a.ApplicationSet.Spec
	ignored := lists.Filter(spec.IgnoreApplicationDifferences, func(f argocd.IgnoredFields) bool { return f.Name == "" || f.Name == a.Name })
	for _, key := range spec.PreservedFields.Annotations {
		pointer := "/metadata/annotations/" + strings.ReplaceAll(key, "/", "~1")
		ignored = append(ignored, argocd.IgnoredFields{JSONPointers: []string{pointer}})
	}
	return ignored
}

// keepIgnored returns an Application as an update leaves it, where that does not touch some fields.
func (r *run) keepIgnored(ignored []argocd.IgnoredFields, old, updated *hub.Application) *hub.Application {
	if len(ignored) == 0 || old.IsPlaceholder || object.Equal(old.Object, updated.Object) {
		return updated
	}
	return updated.With(r.keepFields(ignored, old.Object, updated.Object))
}

// keepIgnoredOf is keepFields for two versions of a resource.
func (r *run) keepIgnoredOf(ignored []argocd.IgnoredFields, old, updated *kube.Resource) object.Object {
	return r.keepFields(ignored, old.WithoutNamespace(), updated.WithoutNamespace())
}

// keepFields returns the new version of an object with the old one's values in the ignored fields. A jq path that
// passes a limit ignores nothing, as in Argo CD.
func (r *run) keepFields(ignored []argocd.IgnoredFields, old, updated object.Object) object.Object {
	if len(ignored) == 0 {
		return updated
	}
	request := ignore.Request{Ignored: ignored, Old: object.Encode(old), Updated: object.Encode(updated)}
	kept, err := ignore.Task.Run(r.ctx, r.head.Session.Workers, request)
	if worker.AsStopped(err) == nil {
		r.Fail(err)
	}
	if len(kept) == 0 {
		return updated
	}
	return object.Decode(kept)
}
