package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// The other rules vouch for these parts of the emitted object, so a patch must leave them alone.
var unpatchable = []struct {
	path  []string
	field string
}{
	{[]string{"apiVersion"}, "externalSecretsVersion"},
	{[]string{"kind"}, "auth"},
	{[]string{"metadata", "name"}, "externalSecretName"},
	{[]string{"metadata", "namespace"}, "namespace"},
	{[]string{"spec", "target", "name"}, "secretName"},
}

func patch(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	if c.Patch == nil {
		return
	}
	within := func(path ...string) place { return place{c.Source, append([]string{"externalSecret"}, path...)} }
	reserve := func(path []string, field string) {
		if touched := touches(c.Patch, path); touched != nil {
			found.Error("reserved-key", c.Source.LocateKey(within(touched...).path...), "the patch cannot change %s", strings.Join(path, ".")).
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
		labels(document.Texts(c.Patch, "metadata", "labels"), within("metadata", "labels"), found)
	}
	labelsAt, annotationsAt := append(slices.Clone(secretMetadata), "labels"), append(slices.Clone(secretMetadata), "annotations")
	literal := document.Texts(c.Patch, labelsAt...)
	for _, key := range slices.Sorted(maps.Keys(c.SecretLabels())) {
		reserve(append(slices.Clone(labelsAt), key), "labels, purpose or active")
		delete(literal, key)
	}
	maps.DeleteFunc(literal, func(_, value string) bool { return c.Fetches && strings.Contains(value, "{{") })
	secretLabels(f, literal, within(labelsAt...), found)
	// A registration that is taken over may carry these two, and the patch is the place to keep them.
	patched := document.Texts(c.Patch, annotationsAt...)
	delete(patched, "argocd.argoproj.io/sync-options")
	delete(patched, "managed-by")
	annotations(patched, within(annotationsAt...), found)

	if text := document.Get[string](c.Patch, "spec", "refreshInterval"); text != "" {
		interval(text, within("spec").value("refreshInterval"), found)
	}
	target := document.Texts(c.Patch, "spec", "target")
	creation, deletion := target["creationPolicy"], target["deletionPolicy"]
	if deletion == "Delete" && slices.Contains([]string{"Merge", "None", "CreateOrMerge"}, creation) || deletion == "Merge" && creation == "None" {
		found.Error("conflicting-fields", within("spec", "target").value("deletionPolicy"),
			"deletionPolicy %s cannot stand beside creationPolicy %s", deletion, creation).Hint("External Secrets Operator refuses the pair: change one")
	}
}

// touches gives the start of the path at which the patch sets or removes it, or nil.
func touches(patch document.Object, path []string) []string {
	for i, key := range path {
		value, present := patch[key]
		if !present {
			return nil
		}
		if patch, _ = value.(document.Object); patch == nil {
			return path[:i+1]
		}
	}
	return path
}
