package importer

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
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
	keys, ok := r.fetchedKeys(r.connection())
	if !ok {
		return b, false
	}
	b.context = contextIn(data["config"])
	forms := []func(key string) string{func(string) string { return "" }, func(key string) string { return key }}
	if strings.Contains(r.connection(), "fromYaml") {
		for _, holder := range slices.Sorted(maps.Keys(keys)) {
			forms = append(forms, func(key string) string { return map[string]string{holder: "kubeconfig"}[key] })
		}
	}
	for _, form := range forms {
		p := newProbes()
		for key, f := range keys {
			p.add(key, form(key), f, cmp.Or(b.context, "current"))
		}
		server, config, err := templates.connection(r, r, p.values)
		if err != nil {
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
		isReserved := path == "server" || path == "config"
		origins[path] = o
		ok = ok && explained && !isReserved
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
	code := quotedText().ReplaceAllString(actionsIn(text), " ")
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

func newProbes() *probes { return &probes{values: map[string]string{}, origins: map[string]origin{}} }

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
			context, know("https://"+id, "server"),
			encode(know(pemProbe("CERTIFICATE", id+"ca"), "tlsClientConfig/caData")),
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
	return origin{text: text}, !containsMarker(text)
}

var base64Run = lazy.Regexp(`[A-Za-z0-9+/]{12,}`)

// containsMarker also looks through three layers of base64.
func containsMarker(text string) bool { return containsMarkerWithin(text, 3) }

func containsMarkerWithin(text string, layers int) bool {
	if strings.Contains(text, mark) {
		return true
	}
	return layers > 0 && slices.ContainsFunc(base64Run().FindAllString(text, -1), func(run string) bool {
		for shift := range 4 {
			decoded, _ := base64.RawStdEncoding.DecodeString(run[shift:])
			if containsMarkerWithin(string(decoded), layers-1) {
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

var keyLookup = lazy.Regexp(`\.([A-Za-z_]\w*)|(?:index|get) [.$] "([^"]+)"`)

// keysReadBy returns whatever may be a fetched key in a template, in order.
func keysReadBy(template string) []string {
	matches := keyLookup().FindAllStringSubmatch(template, -1)
	return lists.Map(matches, func(match []string) string { return match[1] + match[2] })
}

// actionsIn returns a template without the text between its actions.
func actionsIn(template string) string {
	return strings.Join(action().FindAllString(template, -1), " ")
}

// storeRequest is an entry of an ExternalSecret's data or dataFrom.
type storeRequest struct {
	SecretKey string            `json:"secretKey"`
	RemoteRef map[string]string `json:"remoteRef"` // in data
	Extract   map[string]string `json:"extract"`   // in dataFrom
	Rewrite   any               `json:"rewrite"`
	SourceRef struct {
		StoreRef     fleet.Store `json:"storeRef"`
		GeneratorRef any         `json:"generatorRef"`
	} `json:"sourceRef"`
}

// storeRequests returns the entries of "data" or of "dataFrom".
func (r *registration) storeRequests(field string) (all []storeRequest) {
	_ = object.Into(object.Get[any](r.object, "spec", field), &all) // a field of another type stays empty
	return all
}

// fetched converts the request's remoteRef or extract. It returns false if a roster's reference cannot express that.
func (request storeRequest) fetched(remote map[string]string, defaultStore fleet.Store) (fetched, bool) {
	store := cmp.Or(request.SourceRef.StoreRef, defaultStore)
	store.Kind = cmp.Or(store.Kind, "SecretStore")
	ref := fleet.Reference{Store: store, Key: remote["key"], Property: remote["property"], Version: remote["version"]}
	hasOtherOptions := slices.ContainsFunc(slices.Collect(maps.Keys(remote)), func(option string) bool {
		return !slices.Contains([]string{"key", "property", "version", "decodingStrategy"}, option)
	})
	isPlain := !hasOtherOptions && request.Rewrite == nil && request.SourceRef.GeneratorRef == nil
	return fetched{ref: ref, decoded: remote["decodingStrategy"] != ""}, ref.Key != "" && isPlain
}

// fetchedKeys lists the keys that the templates can read. It returns false if the ExternalSecret fetches them in a
// way that a roster's references cannot express.
func (r *registration) fetchedKeys(templates string) (keys map[string]fetched, ok bool) {
	keys = map[string]fetched{}
	if extracts := r.storeRequests("dataFrom"); len(extracts) > 0 {
		f, isPlain := extracts[0].fetched(extracts[0].Extract, r.secretStore())
		if !isPlain || len(extracts) > 1 || f.ref.Property != "" {
			return nil, false
		}
		for _, key := range keysReadBy(actionsIn(templates)) {
			f.ref.Property = key
			keys[key] = f
		}
	}
	for _, request := range r.storeRequests("data") {
		f, isPlain := request.fetched(request.RemoteRef, r.secretStore())
		if !isPlain {
			return nil, false
		}
		keys[request.SecretKey] = f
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
		if v != false {
			leaf(path, string(object.Encode(v)))
		}
	}
}
