package importer

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/object"
)

// behaviour describes what a registration's templates do: where the server and each config field come from.
type behaviour struct {
	origins map[string]origin // "server", "config", or a path such as "tlsClientConfig/caData"
	context string            // of a kubeconfig, where one is named
}

var namedContext = lazy.Regexp(`\(toString ("(?:\\.|[^"\\])*")\) \}\}\{\{ \$context =`)

// contextIn returns the kubeconfig's context that one of Roster's own templates names, or "".
func contextIn(template string) (name string) {
	if named := namedContext().FindStringSubmatch(template); named != nil {
		name, _ = strconv.Unquote(named[1])
	}
	return name
}

// observe runs the server and config templates on probe values. It tries plain values, then values that pass Roster's
// own checks, then a kubeconfig in each key. It returns false if none of them explains the output.
func (r *registration) observe(templates *engine) (b behaviour, ok bool) {
	data := r.data()
	keys, ok := r.fetchedKeys(data["server"] + data["config"])
	if !ok {
		return b, false
	}
	b.context = contextIn(data["config"])
	forms := []func(key string) string{func(string) string { return "" }, func(key string) string { return key }}
	for _, holder := range slices.Sorted(maps.Keys(keys)) {
		if strings.Contains(data["server"]+data["config"], "fromYaml") {
			forms = append(forms, func(key string) string { return map[string]string{holder: "kubeconfig"}[key] })
		}
	}
	for _, form := range forms {
		p := probes{values: map[string]string{}, origins: map[string]origin{}}
		for key, f := range keys {
			p.add(key, form(key), f, cmp.Or(b.context, "current"))
		}
		server, err1 := templates.execute(r, data["server"], p.values)
		config, err2 := templates.execute(r, data["config"], p.values)
		if errors.Join(err1, err2) != nil {
			b.origins = nil
			continue
		}
		b.origins, ok = p.explain(server, config)
		if ok {
			return b, true
		}
	}
	return b, false
}

func (p *probes) explain(server, config string) (origins map[string]origin, ok bool) {
	origins = map[string]origin{}
	origins["server"], ok = p.origin(strings.TrimSpace(server))
	if whole, _ := p.origin(config); whole.stored() {
		origins["config"] = whole
		return origins, ok
	}
	var decoded object.Object
	if strings.TrimSpace(config) != "" && json.Unmarshal([]byte(config), &decoded) != nil {
		return nil, false
	}
	flatten(decoded, "", func(path, text string) {
		o, explained := p.origin(text)
		origins[path], ok = o, ok && explained && path != "server" && path != "config"
	})
	return origins, ok
}

// copyingFunctions are the template functions that only copy or encode values. If a template uses any other function,
// one probe does not show everything that it does.
var (
	templateWord     = lazy.Regexp(`(?:^|[^\w.$])([A-Za-z]\w*)`)
	quotedText       = lazy.Regexp("\"(\\\\.|[^\"\\\\])*\"|`[^`]*`|/\\*.*?\\*/")
	copyingFunctions = strings.Fields(`index get first dict list print printf quote trim toString b64enc b64dec
		toJson toRawJson toPrettyJson mustToJson fromYaml indent nindent true false`)
)

func onlyMovesValues(text string) bool {
	code := quotedText().ReplaceAllString(strings.Join(action().FindAllString(text, -1), " "), " ")
	computes := func(w []string) bool { return !slices.Contains(copyingFunctions, w[1]) }
	return !slices.ContainsFunc(templateWord().FindAllStringSubmatch(code, -1), computes)
}

// Every probe value contains this marker, plain or in base64, and no real value does.
const mark = "rosterprobe"

// origin is where a value in the Secret comes from: a literal, a reference, or a part of a stored kubeconfig.
type origin struct {
	text    string
	ref     fleet.Reference
	part    string // of a kubeconfig
	encoded bool   // whether base64 is added or removed on the way
}

func (o origin) stored() bool { return o.ref.Key != "" }

// probes are test values that replace those in the secret store. origins maps each string that a template could
// turn them into back to its source.
type probes struct {
	values  map[string]string
	origins map[string]origin
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func pemProbe(kind, id string) string {
	return "-----BEGIN " + kind + "-----\n" + encode(id) + "\n-----END " + kind + "-----\n"
}

// add creates the probe for one fetched key. Its form is "", or the role that a checking template expects.
func (p *probes) add(key, form string, f fetched, context string) {
	id := fmt.Sprintf("%s-%06d", mark, len(p.values))
	know := func(text, part string) string {
		p.origins[text] = origin{ref: f.ref, part: part, encoded: f.decoded}
		p.origins[encode(text)] = origin{ref: f.ref, part: part, encoded: true}
		return text
	}
	switch form {
	case "config":
		p.values[key] = know(`{"bearerToken":"`+id+`"}`, "")
	case "server", "proxyUrl":
		p.values[key] = know("https://"+id, "")
	case "ca", "cert":
		p.values[key] = know(pemProbe("CERTIFICATE", id), "")
	case "key":
		p.values[key] = know(pemProbe("PRIVATE KEY", id), "")
	case "kubeconfig":
		p.values[key] = fmt.Sprintf(`{"current-context": %[1]q, "contexts": [{"name": %[1]q, "context": {"cluster": "c", "user": "u"}}],
"clusters": [{"name": "c", "cluster": {"server": %q, "certificate-authority-data": %q}}],
"users": [{"name": "u", "user": {"token": %q, "client-certificate-data": %q, "client-key-data": %q}}]}`,
			context, know("https://"+id, "server"), encode(know(pemProbe("CERTIFICATE", id+"ca"), "tlsClientConfig/caData")),
			know(id, "bearerToken"), encode(know(pemProbe("CERTIFICATE", id), "tlsClientConfig/certData")),
			encode(know(pemProbe("PRIVATE KEY", id), "tlsClientConfig/keyData")))
	default: // valid base64, so that a template may also decode it
		p.values[key] = know(encode(id), "")
		p.origins[id] = origin{ref: f.ref, encoded: true}
	}
}

// origin finds the source of a string that a template printed. It returns false if a probe was mixed with other text.
func (p *probes) origin(text string) (origin, bool) {
	if o, known := p.origins[strings.TrimSpace(text)]; known {
		return o, true
	}
	return origin{text: text}, !containsMarker(text, 3)
}

var base64Run = lazy.Regexp(`[A-Za-z0-9+/]{12,}`)

func containsMarker(text string, layers int) bool {
	if strings.Contains(text, mark) {
		return true
	}
	return layers > 0 && slices.ContainsFunc(base64Run().FindAllString(text, -1), func(run string) bool {
		for shift := range 4 {
			if decoded, _ := base64.RawStdEncoding.DecodeString(run[shift:]); containsMarker(string(decoded), layers-1) {
				return true
			}
		}
		return false
	})
}

// fetched is a key that a template can read.
type fetched struct {
	ref     fleet.Reference
	decoded bool // by a decodingStrategy
}

var word = lazy.Regexp(`\.([A-Za-z_]\w*)|(?:index|get) [.$] "([^"]+)"`)

// fetchedKeys lists the keys that the templates can read. It returns false if the ExternalSecret fetches them in a
// way that a roster's references cannot express.
func (r *registration) fetchedKeys(templates string) (keys map[string]fetched, ok bool) {
	keys = map[string]fetched{}
	reference := func(entry any, field string) (fetched, bool) {
		remote, store := object.Texts(entry, field), object.Texts(r.object, "spec", "secretStoreRef")
		if own := object.Texts(entry, "sourceRef", "storeRef"); len(own) > 0 {
			store = own
		}
		f := fetched{decoded: remote["decodingStrategy"] != "", ref: fleet.Reference{
			Store: fleet.Store{Name: store["name"], Kind: cmp.Or(store["kind"], "SecretStore")},
			Key:   remote["key"], Property: remote["property"], Version: remote["version"],
		}}
		for _, known := range []string{"key", "property", "version", "decodingStrategy"} {
			delete(remote, known)
		}
		hasOtherOptions := len(remote) > 0 || object.Get[any](entry, "rewrite") != nil
		usesGenerator := object.Get[any](entry, "sourceRef", "generatorRef") != nil
		return f, f.ref.Key != "" && !hasOtherOptions && !usesGenerator
	}
	if extracts := object.Get[[]any](r.object, "spec", "dataFrom"); len(extracts) > 0 {
		f, plain := reference(extracts[0], "extract")
		if !plain || len(extracts) > 1 || f.ref.Property != "" {
			return nil, false
		}
		for _, match := range word().FindAllStringSubmatch(strings.Join(action().FindAllString(templates, -1), " "), -1) {
			f.ref.Property = match[1] + match[2]
			keys[f.ref.Property] = f
		}
	}
	for _, entry := range object.Get[[]any](r.object, "spec", "data") {
		f, plain := reference(entry, "remoteRef")
		if !plain {
			return nil, false
		}
		keys[object.Get[string](entry, "secretKey")] = f
	}
	return keys, true
}

// flatten calls leaf for each scalar of a config, except those that Argo CD treats as absent.
func flatten(value any, path string, leaf func(path, text string)) {
	switch v := value.(type) {
	case object.Object:
		for key, inner := range v {
			flatten(inner, strings.TrimPrefix(path+"/"+key, "/"), leaf)
		}
	case []any:
		for i, inner := range v {
			flatten(inner, path+"/"+strconv.Itoa(i), leaf)
		}
	case string:
		if v != "" || strings.Count(path, "/") > 1 {
			leaf(path, v)
		}
	case nil:
	default:
		if encoded, _ := json.Marshal(v); v != false {
			leaf(path, string(encoded))
		}
	}
}
