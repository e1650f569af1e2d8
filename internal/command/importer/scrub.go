package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

var (
	action     = lazy.Regexp(`(?s)\{\{.*?\}\}`)
	jsonString = lazy.Regexp(`"(\\.|[^"\\])*"(\s*:)?`)
	notInKey   = lazy.Regexp(`\W+`)
	// A credential typed inside an action, or into a config that is not JSON, cannot be cut out by itself.
	inAction = lazy.Regexp(`(?i)"(bearerToken|password|keyData|\w*(_token|_secret|_key))"\s+\(?["` + "`]")
	inYAML   = lazy.Regexp(`(?im)(^|[\s{,])'?(bearerToken|password|keyData)'?\s*:\s*['"]?[^\s\x00'"]`)

	// The keys of a cluster Secret that Argo CD reads, other than config. None is secret.
	publicKeys = []string{"name", "server", "project", "namespaces", "clusterResources", "shard"}
)

// scrubber replaces the credentials in a registration with references.
type scrubber struct {
	*registration
	templates         *engine
	store             fleet.Store
	keepsPluginValues bool
	removed           []string // the credentials themselves, to find other copies by
}

// scrub leaves no credential in the registration, so nothing later can copy one.
func (r *registration) scrub(settings *settings) {
	s := scrubber{
		registration: r, templates: settings.templates, store: settings.store, keepsPluginValues: settings.KeepPluginValues,
	}
	if own := r.secretStore(); own.Name != "" {
		s.store = own
	}
	data := r.data()
	for _, key := range slices.Sorted(maps.Keys(data)) {
		literal, isLiteral := eso.Literal(data[key])
		// Any unknown key of a plain Secret may be a credential.
		mayBeSecret := !slices.Contains(publicKeys, key) && (r.kind == "Secret" || credential.Name(key))
		switch {
		case key == "config":
			r.set(s.config(data[key]), below(dataPath, key)...)
		case credential.In(data[key]) != "", isLiteral && literal != "" && mayBeSecret:
			r.set(s.reference(key, "the value of "+key), below(dataPath, key)...)
		}
	}
	annotations := r.annotations()
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		value := annotations[key]
		repeats := func(secret string) bool { return len(secret) >= 6 && strings.Contains(value, secret) }
		if isSecretAnnotation(key, value) || slices.ContainsFunc(s.removed, repeats) {
			r.set(s.reference(key, "the annotation "+key), below(annotationsPath, key)...)
		}
	}
}

func (s *scrubber) config(template string) string {
	masked := action().ReplaceAllStringFunc(template, func(a string) string { return strings.Repeat("\x00", len(a)) })
	literal, isLiteral := eso.Literal(template)
	cuts := s.credentialsIn(masked)
	s.removed = append(s.removed, lists.Map(cuts, func(c cut) string { return c.text })...)
	invalidJSON := isLiteral && strings.TrimSpace(literal) != "" && !json.Valid([]byte(literal))
	credentialInYAML := inYAML().MatchString(masked) && !strings.Contains(masked, `":`)
	credentialInAction := slices.ContainsFunc(action().FindAllString(template, -1), func(a string) bool {
		return inAction().MatchString(a) || credential.In(a) != ""
	})
	if invalidJSON || credentialInYAML || credentialInAction || (!isLiteral && s.printsCredential(template)) {
		reference := s.reference("config", "the whole config, as JSON")
		s.deposits[len(s.deposits)-1].wasLiteral = !s.input.fetches() || isLiteral
		return reference
	}
	var out strings.Builder
	done := 0
	for _, c := range cuts {
		what := "the value of " + c.key + " in its config"
		if c.key == "args" {
			what = fmt.Sprintf("argument %d of the plugin, whole, with any flag= that is part of it", c.position)
		}
		property := cmp.Or(shortProperties[strings.ToLower(c.key)], c.key)
		out.WriteString(template[done:c.start] + `"` + s.reference(property, what) + `"`)
		done = c.end
	}
	return out.String() + template[done:]
}

// printsCredential runs a template on full and on empty values, to find a credential that its actions supply.
func (s *scrubber) printsCredential(template string) bool {
	for _, probe := range []string{mark + "-000000", ""} {
		values := map[string]string{}
		for _, key := range keysReadBy(template) {
			values[key] = probe
		}
		printed, _ := s.templates.execute(s.registration, template, values) // what it printed before a failure counts too
		isNew := func(c cut) bool { return !containsMarker(c.text) && !slices.Contains(s.removed, c.text) }
		if slices.ContainsFunc(s.credentialsIn(printed), isNew) {
			return true
		}
	}
	return false
}

// cut is a JSON string that holds a credential.
type cut struct {
	start, end int
	key, text  string
	position   int // among the values under its key, from 1
}

// knownPlugins take no secret in a place that credential.Argument and credential.Name would miss.
var knownPlugins = []string{argocd.AuthCommand, "aws", "aws-iam-authenticator", "gke-gcloud-auth-plugin", "kubelogin"}

var (
	pluginCommand = lazy.Regexp(`(?i)"command"\s*:\s*"([^"]*)"`)
	pluginValues  = lazy.Regexp(`(?i)"(args|env)"\s*:\s*[\[{]("(\\.|[^"\\])*"|[^"\]}])*`)
	bareFlag      = lazy.Regexp(`^(--[a-z][a-z-]*|-[A-Za-z])$`)
)

// unknownPluginValues returns where the arguments and the environment of a plugin are, if Roster does not know it.
// Any of those values may be a credential.
func (s *scrubber) unknownPluginValues(config string) [][]int {
	command := pluginCommand().FindStringSubmatch(config)
	if s.keepsPluginValues || command == nil || slices.Contains(knownPlugins, path.Base(command[1])) {
		return nil
	}
	return pluginValues().FindAllStringIndex(config, -1)
}

func (s *scrubber) credentialsIn(config string) (cuts []cut) {
	key, previous, ofPlugin := "", "", s.unknownPluginValues(config)
	position := 0
	for _, span := range jsonString().FindAllStringIndex(config, -1) {
		token := config[span[0]:span[1]]
		position++
		var text string
		if json.Unmarshal([]byte(strings.TrimRight(token, ": \t\r\n")), &text) != nil { // it holds an action
			text = strings.ReplaceAll(strings.Trim(token, `":`), "\x00", "$")
			previous = text
			if !credential.Argument("", text) {
				continue
			}
		}
		if strings.HasSuffix(token, ":") {
			key, previous, position = text, "", 0
			continue
		}
		proxyWithPassword := strings.Contains(strings.ToLower(key), "proxy") && strings.Contains(text, "@")
		isCredential := credential.Name(key) || credential.Argument(previous, text) || credential.In(text) != ""
		isOfPlugin := slices.ContainsFunc(ofPlugin, func(values []int) bool {
			return values[0] < span[0] && span[0] < values[1]
		})
		isPluginValue := isOfPlugin && !bareFlag().MatchString(text)
		if text != "" && (isCredential || proxyWithPassword || isPluginValue) {
			cuts = append(cuts, cut{span[0], span[1], key, text, position})
		}
		previous = text
	}
	return cuts
}

// shortProperties are the names in the store of the config's keys, which are in lower case here.
var shortProperties = map[string]string{"bearertoken": "token", "keydata": "key"}

// reference adds a fetch and its deposit, and returns the template that prints it.
func (s *scrubber) reference(role, what string) string {
	fetches := object.Get[[]any](s.object, "spec", "data")
	role = "_" + notInKey().ReplaceAllString(role, "_")
	isTaken := lists.SetOf(lists.Map(s.storeRequests("data"), func(r storeRequest) string { return r.SecretKey }))
	property := role
	for n := 2; isTaken[property]; n++ {
		property = role + strconv.Itoa(n)
	}
	deposit := Deposit{
		Store: s.store.Name, Key: "clusters/" + s.name(), Property: property[1:], What: what, From: s.at, wasLiteral: true,
	}
	s.deposits = append(s.deposits, deposit)
	remoteRef := object.Object{"key": deposit.Key, "property": deposit.Property}
	s.set(object.Object{
		"secretStoreRef": object.Object{"name": s.store.Name, "kind": s.store.Kind},
		"data":           append(slices.Clone(fetches), object.Object{"secretKey": property, "remoteRef": remoteRef}),
	}, "spec")
	return "{{ ." + property + " }}"
}
