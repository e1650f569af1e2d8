package importer

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/esotext"
)

var (
	action     = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	jsonString = regexp.MustCompile(`"(\\.|[^"\\])*"(\s*:)?`)
	notInKey   = regexp.MustCompile(`\W+`)
	// A credential typed inside an action, or into a config that is not JSON, cannot be cut out by itself.
	inAction = regexp.MustCompile(`(?i)"(bearerToken|password|keyData|\w*(_token|_secret|_key))"\s+\(?["` + "`]")
	inYAML   = regexp.MustCompile(`(?im)(^|[\s{,])'?(bearerToken|password|keyData)'?\s*:\s*['"]?[^\s\x00'"]`)

	// The keys of a cluster Secret that Argo CD reads, but for config. None is secret.
	publicKeys = []string{"name", "server", "project", "namespaces", "clusterResources", "shard"}
)

// scrubber moves the credentials that a registration holds behind references.
type scrubber struct {
	*registration
	templates *engine
	store     fleet.Store
	deposits  []Deposit
	removed   []string // the credentials themselves, to find other copies by
}

// scrub leaves no credential in the registration, so nothing later can copy one.
func (r *registration) scrub(templates *engine, store fleet.Store) []Deposit {
	s := scrubber{registration: r, templates: templates, store: store}
	if own := document.Texts(r.object, "spec", "secretStoreRef"); own["name"] != "" {
		s.store = fleet.Store{Name: own["name"], Kind: own["kind"]}
	}
	data := r.data()
	for _, key := range slices.Sorted(maps.Keys(data)) {
		literal, isLiteral := esotext.Literal(data[key])
		switch {
		case key == "config":
			r.set(s.config(data[key]), append(slices.Clone(dataPath), key)...)
		case credential.In(data[key]) != "", isLiteral && literal != "" && !slices.Contains(publicKeys, key) && (r.kind == "Secret" || credential.Name(key)):
			r.set(s.reference(key, "the value of "+key), append(slices.Clone(dataPath), key)...)
		}
	}
	for key, value := range document.Texts(r.object, annotationsPath...) {
		if credential.In(value) != "" || slices.ContainsFunc(s.removed, func(text string) bool { return len(text) >= 6 && strings.Contains(value, text) }) {
			r.set(s.reference(key, "the annotation "+key), append(slices.Clone(annotationsPath), key)...)
		}
	}
	return s.deposits
}

func (s *scrubber) config(template string) string {
	masked := action.ReplaceAllStringFunc(template, func(a string) string { return strings.Repeat("\x00", len(a)) })
	literal, isLiteral := esotext.Literal(template)
	cuts := credentialsIn(masked)
	for _, c := range cuts {
		s.removed = append(s.removed, c.text)
	}
	if isLiteral && strings.TrimSpace(literal) != "" && !json.Valid([]byte(literal)) || inYAML.MatchString(masked) && !strings.Contains(masked, `":`) ||
		slices.ContainsFunc(action.FindAllString(template, -1), func(a string) bool { return inAction.MatchString(a) || credential.In(a) != "" }) ||
		!isLiteral && s.printsCredential(template) {
		return s.reference("config", "the whole config, as JSON")
	}
	var out strings.Builder
	done := 0
	for _, c := range cuts {
		what := "the value of " + c.key + " in its config"
		if c.key == "args" {
			what = "the plugin's argument that holds a credential, whole, with any flag= that is part of it"
		}
		out.WriteString(template[done:c.start] + `"` + s.reference(propertyFor(c.key), what) + `"`)
		done = c.end
	}
	return out.String() + template[done:]
}

// printsCredential runs a template on full and on empty values, to find a credential that its actions supply.
func (s *scrubber) printsCredential(template string) bool {
	for _, probe := range []string{mark, ""} {
		values := map[string]string{}
		for _, match := range word.FindAllStringSubmatch(template, -1) {
			values[match[1]+match[2]] = probe
		}
		printed, _ := s.templates.execute(s.registration, template, values) // what it printed before a failure counts too
		if slices.ContainsFunc(credentialsIn(printed), func(c cut) bool {
			return !holdsMark(c.text, 3) && !slices.Contains(s.removed, c.text)
		}) {
			return true
		}
	}
	return false
}

// cut is a JSON string that holds a credential.
type cut struct {
	start, end int
	key, text  string
}

func credentialsIn(config string) (cuts []cut) {
	key, previous := "", ""
	for _, span := range jsonString.FindAllStringIndex(config, -1) {
		token := config[span[0]:span[1]]
		var text string
		if json.Unmarshal([]byte(strings.TrimRight(token, ": \t\r\n")), &text) != nil { // it holds an action
			text = strings.ReplaceAll(strings.Trim(token, `":`), "\x00", "$")
			if previous = text; !credential.Argument("", text) {
				continue
			}
		}
		if strings.HasSuffix(token, ":") {
			key, previous = text, ""
			continue
		}
		if text != "" && (credential.Name(key) || credential.Argument(previous, text) || credential.In(text) != "" || key == "proxyUrl" && strings.Contains(text, "@")) {
			cuts = append(cuts, cut{span[0], span[1], key, text})
		}
		previous = text
	}
	return cuts
}

func propertyFor(key string) string {
	switch strings.ToLower(key) {
	case "bearertoken":
		return "token"
	case "keydata":
		return "key"
	}
	return key
}

// reference adds a fetch and its deposit, and gives the template that prints it.
func (s *scrubber) reference(role, what string) string {
	fetches := document.Get[[]any](s.object, "spec", "data")
	role = "_" + notInKey.ReplaceAllString(role, "_")
	property := role
	for n := 2; slices.ContainsFunc(fetches, func(f any) bool { return document.Get[string](f, "secretKey") == property }); n++ {
		property = role + strconv.Itoa(n)
	}
	deposit := Deposit{Store: s.store.Name, Key: "clusters/" + s.name(), Property: property[1:], What: what, From: s.at}
	s.deposits = append(s.deposits, deposit)
	s.set(document.Object{
		"secretStoreRef": document.Object{"name": s.store.Name, "kind": s.store.Kind},
		"data":           append(slices.Clone(fetches), document.Object{"secretKey": property, "remoteRef": document.Object{"key": deposit.Key, "property": deposit.Property}}),
	}, "spec")
	return "{{ ." + property + " }}"
}
