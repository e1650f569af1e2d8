package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
)

// The other rules check the fields that these parts are generated from, so a patch must not change them.
var unpatchable = []struct {
	path  []string
	field string
}{
	{[]string{"apiVersion"}, "externalSecretsVersion"},
	{[]string{"kind"}, "auth"},
	{[]string{"metadata", "name"}, "externalSecretName"},
	{[]string{"metadata", "namespace"}, "namespace"},
	{[]string{"spec", "target", "name"}, "secretName"},
	{[]string{"spec", "target", "manifest"}, "a Secret"},
}

func patch(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	if c.Patch == nil {
		return
	}
	within := func(path ...string) place { return place{c.Source, append([]string{"externalSecret"}, path...)} }
	reserve := func(path []string, field string) {
		if touched := touches(c.Patch, path); touched != nil {
			found.Add(finding.ReservedKey, c.Source.LocateKey(within(touched...).path...),
				"the patch cannot change %s", strings.Join(path, ".")).
				Hint("use %s instead", field)
		}
	}
	for _, part := range unpatchable {
		reserve(part.path, part.field)
	}
	secretMetadata := []string{"spec", "target", "template", "metadata"}
	if !c.Fetches {
		secretMetadata = []string{"metadata"}
	} else {
		labels(object.Texts(c.Patch, "metadata", "labels"), within("metadata", "labels"), found)
	}
	labelsAt := append(slices.Clone(secretMetadata), "labels")
	annotationsAt := append(slices.Clone(secretMetadata), "annotations")
	literal := object.Texts(c.Patch, labelsAt...)
	for _, key := range slices.Sorted(maps.Keys(c.SecretLabels())) {
		reserve(append(slices.Clone(labelsAt), key), "labels, purpose or active")
		delete(literal, key)
	}
	maps.DeleteFunc(literal, func(_, value string) bool { return c.Fetches && strings.Contains(value, "{{") })
	secretLabels(f, literal, within(labelsAt...), found)
	// An imported registration may have these two annotations, and only the patch can keep them.
	patched := object.Texts(c.Patch, annotationsAt...)
	delete(patched, argocd.SyncOptionsAnnotation)
	delete(patched, argocd.ManagedByAnnotation)
	annotations(patched, within(annotationsAt...), found)

	if text := object.Get[string](c.Patch, "spec", "refreshInterval"); text != "" {
		interval(text, within("spec").value("refreshInterval"), found)
	}
	target := object.Texts(c.Patch, "spec", "target")
	creation, deletion := target["creationPolicy"], target["deletionPolicy"]
	doesNotOwnSecret := slices.Contains([]string{"Merge", "None", "CreateOrMerge"}, creation)
	deletesUnowned := deletion == "Delete" && doesNotOwnSecret
	mergesIntoNothing := deletion == "Merge" && creation == "None"
	if deletesUnowned || mergesIntoNothing {
		found.Add(finding.ConflictingFields, within("spec", "target").value("deletionPolicy"),
			"deletionPolicy %s cannot be combined with creationPolicy %s", deletion, creation).
			Hint("External Secrets Operator rejects this combination; change one of them")
	}
}

// touches returns the prefix of the path at which the patch sets or removes the value. It is nil if there is none.
func touches(patch object.Object, path []string) []string {
	for i, key := range path {
		value, present := patch[key]
		if !present {
			return nil
		}
		patch, _ = value.(object.Object)
		if patch == nil {
			return path[:i+1]
		}
	}
	return path
}
