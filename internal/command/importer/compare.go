package importer

import (
	"fmt"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// compare reports every difference between the imported registration and the object that Roster generates for it.
func (e *entry) compare(templates *engine, was *registration, observed bool) {
	if was.kind == "" {
		return // there was no object to take over
	}
	now := normalise(e.emitted, was.at)
	differs := func(hint, format string, args ...any) {
		e.found.Add(finding.ImportDifference, was.at, "cluster %s: %s", e.name, fmt.Sprintf(format, args...)).
			Hint("%s", hint)
	}
	const check = "check that nothing depends on it"
	switch {
	case was.owner != "":
		differs("import that ExternalSecret instead, because it says where the credential is already stored",
			"its Secret is created by the ExternalSecret %s", was.owner)
	case was.kind != now.kind:
		kinds := map[string]string{"Secret": "a plain Secret", "ExternalSecret": "an ExternalSecret"}
		differs("follow the handover in docs/migration.md", "the %s becomes %s", was.kind, kinds[now.kind])
	case was.text("apiVersion") != now.text("apiVersion"):
		differs("a roster has one version; check that the hub serves it", "%s becomes %s", was.text("apiVersion"),
			now.text("apiVersion"))
	}
	if neverRefreshes(was) {
		differs("with 0, no change to the roster would reach the Secret", "the refresh interval 0 becomes 1h")
	}
	changes := func(what string, before, after map[string]string) {
		for _, key := range lists.KeysOfBoth(before, after) {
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
	changes("annotation", was.annotations(), now.annotations())

	oldData, newData := was.data(), now.data()
	rewritten := oldData["server"] != newData["server"] || oldData["config"] != newData["config"]
	for _, data := range []map[string]string{oldData, newData} {
		maps.DeleteFunc(data, func(key, value string) bool {
			comparedBelow := key == "config" || (key == "server" && observed)
			isDefault := value == "" || (key == "clusterResources" && value == "false")
			return comparedBelow || isDefault
		})
	}
	changes("key", oldData, newData)
	replacesWholeConfig := slices.ContainsFunc(was.deposits, func(d Deposit) bool { return d.wasLiteral && d.Property == "config" })
	if !replacesWholeConfig && was.input.connection() != now.connection() {
		differing, compared := differingFields(was.input, now, was, templates)
		for _, field := range differing {
			differs("compare the Secret before and after the takeover", "with the same stored values, %s comes out differently", field)
		}
		if !compared && was.input.fetches() {
			differs("compare the Secret before and after the takeover", "its new template could not be compared with the old")
		}
	}
	if rewritten && object.Get[any](e.fields, "auth", "kubeconfig") != nil {
		differs("if the kubeconfig has several, name one with auth.kubeconfig.context",
			"the kubeconfig is read by its current-context, with all the credentials of that user")
	}
	if object.Get[any](was.object, "spec", "dataFrom") != nil && object.Get[any](now.object, "spec", "dataFrom") == nil {
		differs("the 1Password SDK provider ignores property: there, write each key as ITEM/FIELD",
			"dataFrom.extract becomes one reference for each property")
	}
}
