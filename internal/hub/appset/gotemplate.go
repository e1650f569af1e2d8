package appset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine/templating"
	"github.com/argocd-roster/roster/internal/hub/unknown"
)

// goText is a Go template.
type goText struct {
	engine *template.Template

	// Most templates only insert fields, which needs no engine. Then literals has one entry more than fields.
	literals []string
	fields   [][]string

	computes map[string]bool // the words of its actions that do more than insert a field
	mutates  bool
	digests  bool
	unstable string // a marker, if it reads the clock or draws at random
}

var (
	goAction     = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	simpleField  = regexp.MustCompile(`^\{\{ *((?:\.[A-Za-z_]\w*)+) *\}\}$`)
	passesOn     = regexp.MustCompile(`^\{\{-?\s*(\$\w*|\$?\w*(\.\w+)+|index [.$\w]+ "[^"]*")\s*(\|\s*(quote|squote|toJson)\s*)?-?\}\}$`)
	identifier   = regexp.MustCompile(`[A-Za-z_]\w*`)
	quotedKey    = regexp.MustCompile("[\"`]([^\"`]*)[\"`]")
	called       = regexp.MustCompile(`(?:^|[^\w.$])([A-Za-z]\w*)`)
	mutating     = regexp.MustCompile(`^(set|unset|(mustM|m)erge(Overwrite)?)$`)
	digesting    = regexp.MustCompile(`sum$|^b(32|64)enc$`)
	serialising  = regexp.MustCompile(`^(must)?[tT]o(Raw|Pretty)?(Json|Yaml|String)$`)
	enginePrefix = regexp.MustCompile(`^template: :\d+(:\d+)?: (executing "" at )?`)
)

func (d *dialect) parseGo(source string) text {
	t := &goText{engine: template.New(""), computes: map[string]bool{}}
	for _, option := range d.options {
		if !slices.Contains([]string{"missingkey=error", "missingkey=zero", "missingkey=default", "missingkey=invalid"}, option) {
			return fixed{err: fmt.Errorf("unknown option %q in goTemplateOptions", option)}
		}
		t.engine.Option(option)
	}
	// Only the functions that it names: installing all of sprig costs more than most sets take to render.
	functions := template.FuncMap{}
	for _, name := range identifier.FindAllString(source, -1) {
		if f := function(name, d.version); f != nil {
			functions[name] = f
		}
	}
	if _, err := t.engine.Funcs(functions).Parse(source); err != nil {
		return fixed{err: plainly(err)}
	}

	simple, serialises, digests := true, false, false
	for _, action := range goAction.FindAllString(source, -1) {
		if field := simpleField.FindStringSubmatch(action); field != nil {
			t.fields = append(t.fields, strings.Split(field[1], ".")[1:])
			continue
		}
		if simple = false; passesOn.MatchString(action) {
			continue
		}
		for _, word := range identifier.FindAllString(quotedKey.ReplaceAllString(action, ""), -1) {
			t.computes[word] = true
		}
		for _, key := range quotedKey.FindAllStringSubmatch(action, -1) {
			t.computes[key[1]] = true
		}
		for _, call := range called.FindAllStringSubmatch(quotedKey.ReplaceAllString(action, ""), -1) {
			t.mutates = t.mutates || mutating.MatchString(call[1])
			serialises, digests = serialises || serialising.MatchString(call[1]), digests || digesting.MatchString(call[1])
			if templating.Unstable(call[1]) {
				t.unstable = unknown.Of("result", call[1])
			}
		}
	}
	if t.digests = serialises && digests; simple {
		t.literals = goAction.Split(source, -1)
	}
	return t
}

func (t *goText) render(params map[string]any) (string, error) {
	if out, ok := t.insertFields(params); ok {
		return out, nil
	}
	if marker := t.dependsOnUnknown(params); marker != "" {
		return marker, nil
	}
	if t.mutates {
		params, _ = clone(params).(map[string]any) // rows share their maps
	}
	out, err := templating.Execute(t.engine, params)
	return out, plainly(err)
}

// insertFields is not ok unless every field is there and is text; the engine knows what to do with the rest.
func (t *goText) insertFields(params map[string]any) (string, bool) {
	if len(t.literals) != len(t.fields)+1 {
		return "", false
	}
	parts := append(make([]string, 0, 8), t.literals[0])
	size := 0
	for i, field := range t.fields {
		value, ok := lookUp(params, field)
		if size += len(value); !ok || size > limit.TemplateBytes {
			return "", false
		}
		parts = append(parts, value, t.literals[i+1])
	}
	if len(parts) == 3 && parts[0] == "" && parts[2] == "" {
		return parts[1], true
	}
	return strings.Join(parts, ""), true
}

func lookUp(params map[string]any, field []string) (value string, ok bool) {
	for i, key := range field {
		switch inner := params[key].(type) {
		case string:
			return inner, i == len(field)-1
		case map[string]string:
			if i == len(field)-2 {
				value, ok = inner[field[i+1]]
			}
			return value, ok
		case map[string]any:
			params = inner
		default:
			return "", false
		}
	}
	return "", false
}

// dependsOnUnknown gives a marker for the whole text where an action would compute with one. Run on the
// marker itself, `eq`, `trunc` or `sha256sum` would give an answer that looks known and is not.
func (t *goText) dependsOnUnknown(params map[string]any) string {
	marker := t.unstable
	if len(t.computes) > 0 {
		texts("", params, func(key, value string) {
			if (t.digests || t.computes[key]) && unknown.In(value) {
				marker = max(marker, unknown.First(value))
			}
		})
	}
	return marker
}

// plainly drops the engine's position, which counts within one string.
func plainly(err error) error {
	if err == nil || isLimit(err) {
		return err
	}
	return errors.New(enginePrefix.ReplaceAllString(err.Error(), ""))
}
