package importer

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub/preflight"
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
	case was.apiVersion() != now.apiVersion():
		differs("a roster has one version; check that the hub serves it", "%s becomes %s", was.apiVersion(),
			now.apiVersion())
	}
	if neverRefreshes(was) {
		differs("with 0, no change to the roster would reach the Secret", "the refresh interval 0 becomes 1h")
	}
	changes := func(what string, before, after map[string]string) {
		for _, key := range lists.KeysOfBoth(before, after) {
			old, had := before[key]
			current, has := after[key]
			switch {
			case !had:
				differs(check, "%s %s is added", what, key)
			case !has:
				differs(check, "%s %s is removed", what, key)
			case old != current:
				differs(check, "%s %s changes from %q to %q", what, key, old, current)
			}
		}
	}
	changes("label", was.labels(), now.labels())
	changes("annotation", was.annotations(), now.annotations())

	oldData, newData := was.data(), now.data()

	for _, data := range []map[string]string{oldData, newData} {
		maps.DeleteFunc(data, func(key, value string) bool {
			comparedBelow := key == "config" || (key == "server" && observed)
			isDefault := value == "" || (key == "clusterResources" && value == "false")
			return comparedBelow || isDefault
		})
	}
	changes("key", oldData, newData)
	replacesWholeConfig := slices.ContainsFunc(was.deposits, func(d Deposit) bool {
		return d.wasLiteral && d.Property == "config"
	})
	if !replacesWholeConfig && was.input.connection() != now.connection() {
		differing, compared := differingFields(was.input, now, was, templates)
		const hint = "compare the Secret before and after the takeover"
		for _, field := range differing {
			differs(hint, "with the same stored values, %s comes out differently", field)
		}
		if !compared && was.input.fetches() {
			differs(hint, "its new template could not be compared with the old")
		}
	}
	if !was.sameConnection(now) && object.Get[any](e.fields, "auth", "kubeconfig") != nil {
		differs("if the kubeconfig has several, name one with auth.kubeconfig.context",
			"the kubeconfig is read by its current-context, with all the credentials of that user")
	}
	if object.Get[any](was.object, "spec", "dataFrom") != nil && object.Get[any](now.object, "spec", "dataFrom") == nil {
		differs("the 1Password SDK provider ignores property: there, write each key as ITEM/FIELD",
			"dataFrom.extract becomes one reference for each property")
	}
}

// fakeStore is a secret store with made-up values. It lets the imported template and the generated one run on the
// same data, without relying on anything that recognised the first.
type fakeStore struct {
	values        map[fleet.Reference]string
	deposited     []string // the values that stand for a credential that the input held
	hasKubeconfig bool
	context       string // of the made-up kubeconfig
}

// newFakeStore gives each reference a value that passes the checks in the generated template. With encoded, a
// certificate or a key is base64, as some templates expect.
func newFakeStore(generated *registration, deposits []Deposit, encoded bool) fakeStore {
	s := fakeStore{values: map[fleet.Reference]string{}, context: cmp.Or(contextIn(generated.data()["config"]), "current")}
	keys, _ := generated.fetchedKeys(generated.connection())
	_, s.hasKubeconfig = keys["kubeconfig"]
	p := newProbes()
	for _, role := range slices.Sorted(maps.Keys(keys)) {
		p.add(role, role, keys[role], s.context)
		value := p.values[role]
		if encoded && strings.HasPrefix(value, "-----BEGIN") {
			value = encode(value)
		}
		s.values[keys[role].ref] = value
	}
	// The user will store what was cut out of the input.
	for ref := range s.values {
		isFor := func(d Deposit) bool { return d.Key == ref.Key && d.Property == ref.Property }
		if lists.Find(deposits, isFor).wasLiteral {
			s.deposited = append(s.deposited, s.values[ref])
		}
	}
	return s
}

func (r *registration) connection() string { return r.data()["server"] + r.data()["config"] }

func (r *registration) sameConnection(other *registration) bool {
	own, theirs := r.data(), other.data()
	return own["server"] == theirs["server"] && own["config"] == theirs["config"]
}

// secretOf runs a registration's templates, and returns the server and each field of the config.
func (s fakeStore) secretOf(r, owner *registration, templates *engine) (fields map[string]string, config string, ok bool) {
	keys, _ := r.fetchedKeys(r.connection())
	values := map[string]string{}
	for key, f := range keys {
		values[key] = cmp.Or(s.values[f.ref], mark+"-never-read")
		if decoded, err := base64.StdEncoding.DecodeString(values[key]); f.decoded && err == nil {
			values[key] = string(decoded)
		}
	}
	server, config, err := templates.connection(r, owner, values)
	if err != nil {
		return nil, "", false
	}
	fields = map[string]string{"server": strings.TrimRight(strings.TrimSpace(server), "/")}
	var decoded object.Object
	_ = json.Unmarshal([]byte(config), &decoded) // configProblem reports it
	flatten(decoded, "", func(path, text string) {
		pem, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
		if err == nil && strings.HasSuffix(path, "Data") {
			text = string(pem)
		}
		if certificate, isCertificate := credential.Certificate(text); isCertificate && !containsMarker(text) {
			text = certificate
		}
		fields[strings.ReplaceAll(path, "/", ".")] = strings.TrimSpace(text)
	})
	return fields, config, true
}

// differingFields returns the fields of the Secret that differ between the two, with plain and with encoded values.
// It is not ok if either template failed under both.
func differingFields(original, generated, owner *registration, templates *engine) (differing []string, ok bool) {
	for _, encoded := range []bool{false, true} {
		store := newFakeStore(generated, owner.deposits, encoded)
		before, _, ranBefore := store.secretOf(original, owner, templates)
		after, _, ranAfter := store.secretOf(generated, owner, templates)
		if !ranBefore || !ranAfter {
			continue
		}
		now := lists.Filter(lists.KeysOfBoth(before, after), func(path string) bool {
			isUnreadPart := store.hasKubeconfig && before[path] == "" // compare says that the kubeconfig is read whole
			return before[path] != after[path] && !isUnreadPart && !store.replacesCredential(before[path], after[path])
		})
		if ok {
			now = lists.Filter(now, func(path string) bool { return slices.Contains(differing, path) })
		}
		differing, ok = now, true
		if len(differing) == 0 {
			break
		}
	}
	return differing, ok
}

// replacesCredential reports a literal of the input that the generated template reads from the store instead.
func (s fakeStore) replacesCredential(before, after string) bool {
	isDeposit := func(value string) bool { return strings.TrimSpace(value) == after || value == encode(after+"\n") }
	return before != "" && !containsMarker(before) && slices.ContainsFunc(s.deposited, isDeposit)
}

// configProblem says why Argo CD cannot use the config that a registration gives, or returns "".
func (r *registration) configProblem(templates *engine) string {
	keys, _ := r.fetchedKeys(r.connection())
	store := fakeStore{values: map[fleet.Reference]string{}}
	for _, f := range keys {
		store.values[f.ref] = encode(encode(mark))
	}
	_, config, ran := store.secretOf(r, r, templates)
	// A stored value may supply any part of the JSON, so only text that the template itself prints can be judged.
	hasStoredJSON := containsMarker(quotedText().ReplaceAllString(config, `""`))
	lacksValue := strings.TrimSpace(config) == "" || strings.Contains(config, "<no value>")
	if !ran || hasStoredJSON || lacksValue {
		return ""
	}
	if !json.Valid([]byte(config)) {
		return "its config is not JSON"
	}
	if err := json.Unmarshal([]byte(config), new(argocd.ClusterConfig)); err != nil && !containsMarker(config) {
		return "Argo CD cannot decode its config: " + preflight.DecodingProblem(err)
	}
	return ""
}
