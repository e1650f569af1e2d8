package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/object"
)

// behaviour describes what a registration's templates do: where the server and each config field come from.
type behaviour struct {
	origins map[string]origin // "server", "config", or a path such as "tlsClientConfig/caData"
	context string            // of a kubeconfig, where one is named
}

var namedContext = regexp.MustCompile(`\(toString ("(?:\\.|[^"\\])*")\) \}\}\{\{ \$context =`)

// contextIn returns the kubeconfig's context that one of Roster's own templates names, or "".
func contextIn(template string) (name string) {
	if named := namedContext.FindStringSubmatch(template); named != nil {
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
	templateWord     = regexp.MustCompile(`(?:^|[^\w.$])([A-Za-z]\w*)`)
	quotedText       = regexp.MustCompile("\"(\\\\.|[^\"\\\\])*\"|`[^`]*`|/\\*.*?\\*/")
	copyingFunctions = strings.Fields(`index get first dict list print printf quote trim toString b64enc b64dec
		toJson toRawJson toPrettyJson mustToJson fromYaml indent nindent true false`)
)

func onlyMovesValues(text string) bool {
	code := quotedText.ReplaceAllString(strings.Join(action.FindAllString(text, -1), " "), " ")
	computes := func(w []string) bool { return !slices.Contains(copyingFunctions, w[1]) }
	return !slices.ContainsFunc(templateWord.FindAllStringSubmatch(code, -1), computes)
}
