package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/pemtext"
)

// compare reports each way in which what Roster emits differs from the registration as found.
func (e *entry) compare(templates *engine, was *registration, before behaviour, observed bool) {
	if was.kind == "" {
		return // there was no object to take over
	}
	now := normalise(e.emitted, was.at)
	differs := func(hint, format string, args ...any) {
		e.found.Warn("import-difference", was.at, "cluster %s: %s", e.name, fmt.Sprintf(format, args...)).Hint("%s", hint)
	}
	const check = "check that nothing depends on it"
	switch {
	case was.owner != "":
		differs("import that ExternalSecret instead, which knows where the credential is stored already", "its Secret is made by the ExternalSecret %s", was.owner)
	case was.kind != now.kind:
		differs("follow the handover in docs/migration.md", "the %s becomes %s", was.kind, map[string]string{"Secret": "a plain Secret", "ExternalSecret": "an ExternalSecret"}[now.kind])
	case was.text("apiVersion") != now.text("apiVersion"):
		differs("a roster has one version; check that the hub serves it", "%s becomes %s", was.text("apiVersion"), now.text("apiVersion"))
	}
	if frozen(was) {
		differs("with 0, no change to the roster would reach the Secret", "the refresh interval 0 becomes 1h")
	}
	changes := func(what string, before, after map[string]string) {
		for _, key := range keysOfBoth(before, after) {
			if _, had := before[key]; !had {
				differs(check, "%s %s is added", what, key)
			} else if _, has := after[key]; !has {
				differs(check, "%s %s is removed", what, key)
			} else if before[key] != after[key] {
				differs(check, "%s %s changes from %q to %q", what, key, before[key], after[key])
			}
		}
	}
	changes("label", was.labels(), now.labels())
	changes("annotation", document.Texts(was.object, annotationsPath...), document.Texts(now.object, annotationsPath...))

	oldData, newData := was.data(), now.data()
	rewritten := oldData["server"] != newData["server"] || oldData["config"] != newData["config"]
	for _, data := range []map[string]string{oldData, newData} {
		maps.DeleteFunc(data, func(key, value string) bool {
			return key == "config" || key == "server" && observed || value == "" || key == "clusterResources" && value == "false"
		})
	}
	changes("key", oldData, newData)
	if observed && rewritten {
		after, ok := now.observe(templates)
		for _, path := range keysOfBoth(before.origins, after.origins) {
			if old, current := describe(before.origins[path]), describe(after.origins[path]); ok && old != current {
				differs(check, "%s was %s, and is %s", strings.ReplaceAll(path, "/", "."), old, current)
			}
		}
		if !ok {
			differs("compare the Secret before and after the takeover", "its new template could not be compared with the old")
		}
	}
	if rewritten && document.Get[any](e.fields, "auth", "kubeconfig") != nil {
		differs("if the kubeconfig has several, name one with auth.kubeconfig.context", "the kubeconfig is read by its current-context")
	}
	if document.Get[any](was.object, "spec", "dataFrom") != nil && document.Get[any](now.object, "spec", "dataFrom") == nil {
		differs("the 1Password SDK provider ignores property: there, write each key as ITEM/FIELD", "dataFrom.extract becomes one reference for each property")
	}
}

func keysOfBoth[V any](a, b map[string]V) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b))))))
}

// describe is equal for two origins that give Argo CD the same value. Credentials were scrubbed, so text is safe to show.
func describe(o origin) string {
	if o.stored() {
		return strings.TrimSpace(fmt.Sprintf("read from %s %s %s %s", o.ref.Store.Name, o.ref.Key, cmp.Or(o.ref.Property, "(whole)"), o.ref.Version))
	}
	if certificate, ok := pemtext.Certificate(o.text); ok {
		return fmt.Sprintf("%q", certificate)
	}
	if o.text == "" {
		return "absent"
	}
	return fmt.Sprintf("%q", o.text)
}
