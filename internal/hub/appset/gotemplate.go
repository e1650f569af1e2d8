package appset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
)

// goText is a Go template.
type goText struct {
	template gotmpl.Template
	*gotmpl.Analysis
}

func (d *dialect) parseGo(source string) text {
	template := gotmpl.Template{Text: source, Functions: d.functions, Options: d.options}
	analysis, err := gotmpl.Analyze(template)
	switch undefined := notDefined().FindStringSubmatch(fmt.Sprint(err)); {
	case undefined != nil && d.hubIsNewer:
		return constant{Value: hub.NewPlaceholder(hub.NewerRelease, "result", undefined[1]).Value()}
	case err != nil:
		return constant{err: withoutPosition(err)}
	case analysis.Unstable != "":
		result := hub.NewPlaceholder(hub.UnstableFunction, "result", analysis.Unstable)
		return constant{Value: result.Value(), isComputed: true}
	}
	return &goText{template, analysis}
}

func (t *goText) render(from row) (outcome, bool) {
	if rendered, ok := t.insertFields(from.params); ok {
		return outcome{Value: from.placeholders.Value(rendered)}, true
	}
	// Run on a placeholder, eq, trunc or sha256sum would give an answer that looks known and is not.
	if unknown := t.usedUnknown(from); unknown != nil {
		return outcome{Value: unknown.Value(), isComputed: true}, true
	}
	return outcome{}, false
}

// insertFields renders a template that only inserts strings, which cannot run away and so needs no worker.
// docs/performance.md has what that saves. It leaves a missing field, or one of another type, to the engine.
func (t *goText) insertFields(params map[string]any) (string, bool) {
	if len(t.Parts) == 1 && t.Parts[0].Field != nil {
		return lookUp(params, t.Parts[0].Field)
	}
	var out strings.Builder
	for _, part := range t.Parts {
		value, ok := part.Text, true
		if part.Field != nil {
			value, ok = lookUp(params, part.Field)
		}
		if !ok || out.Len()+len(value) > limit.TemplateBytes {
			return "", false
		}
		out.WriteString(value)
	}
	return out.String(), t.Parts != nil
}

func lookUp(params map[string]any, field []string) (string, bool) {
	switch inner := params[field[0]].(type) {
	case string:
		return inner, len(field) == 1
	case map[string]string:
		value, present := inner[field[len(field)-1]]
		return value, present && len(field) == 2
	case map[string]any:
		if len(field) > 1 {
			return lookUp(inner, field[1:])
		}
	}
	return "", false
}

// usedUnknown returns an unknown value that the template computes with, or nil.
func (t *goText) usedUnknown(from row) *hub.Unknown {
	if len(from.placeholders) == 0 {
		return nil
	}
	var used *hub.Unknown
	for _, use := range t.Uses {
		// A template that looks through all labels for some value is not looking for one of ESO's hashes.
		skipsHashes := slices.Contains(use.Path, gotmpl.SomeKey) || use.Compare && slices.Contains(use.Path, gotmpl.EachKey)
		stringsAt(from.params, use.Path, use.Deep, func(text string) {
			u := from.placeholders.Value(text).Unknown
			if u == nil || skipsHashes && u.Reason == hub.StoredHash {
				return
			}
			if use.Exists && !u.MayBeAbsent {
				return
			}
			if used == nil || u.Placeholder > used.Placeholder { // any fixed choice keeps the output stable
				used = u
			}
		})
	}
	return used
}

// stringsAt visits the strings at a path of the parameters. With deep, it visits those below it too.
func stringsAt(value any, path []string, deep bool, visit func(string)) {
	if text, isString := value.(string); isString {
		visit(text) // with a path left over, the template indexes into the string
		return
	}
	if len(path) == 0 {
		if deep {
			object.EachString(value, visit)
		}
		return
	}
	object.EachChild(value, func(key string, child any) {
		if path[0] == key || !gotmpl.IsNamedKey(path[0]) {
			stringsAt(child, path[1:], deep, visit)
		}
	})
}

// notDefined finds the function that a template does not parse without.
var notDefined = lazy.Regexp(`function "(\w+)" not defined$`)

var enginePosition = lazy.Regexp(`^template: :\d+(:\d+)?: (executing "" at )?`)

// withoutPosition drops the engine's position from an error, since it counts within one string of the file.
func withoutPosition(err error) error {
	if err == nil || isLimit(err) {
		return err
	}
	return errors.New(enginePosition().ReplaceAllString(err.Error(), ""))
}
