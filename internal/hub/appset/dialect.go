package appset

import (
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/valyala/fasttemplate"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
)

// dialect parses strings as one ApplicationSet does: as Go templates, or with the older plain tags.
type dialect struct {
	goTemplate bool
	functions  gotmpl.Functions
	options    []string
	hubIsNewer bool // it may have functions that Roster does not know
	parsed     parallel.Memo[string, text]
	strict     func() *dialect // the same dialect, failing on a missing key
}

func newDialect(s argocd.ApplicationSetSpec, version fleet.Version) *dialect {
	d := &dialect{goTemplate: s.GoTemplate, options: s.GoTemplateOptions}
	switch {
	case !argocd.YAMLTemplateFunctions.In(version):
		d.functions = gotmpl.ApplicationSetBefore210
	case !argocd.TplFunction.In(version):
		d.functions = gotmpl.ApplicationSetBefore36
	}
	d.hubIsNewer = argocd.IsNewerThanKnown(version)
	d.strict = sync.OnceValue(func() *dialect {
		return &dialect{
			goTemplate: d.goTemplate, functions: d.functions, hubIsNewer: d.hubIsNewer,
			options: []string{gotmpl.MissingKeyError},
		}
	})
	return d
}

// text is one string of an ApplicationSet, ready to render.
type text interface {
	// render is not done for a *goText that has to run in a worker.
	render(from row) (out outcome, done bool)
}

// outcome is a rendered string, or the template's error.
type outcome struct {
	hub.Value
	err error
	// isComputed is set if the template computes with an unknown value, so that a placeholder stands for all of its text.
	isComputed bool
}

func (d *dialect) text(source string) text {
	if !strings.Contains(source, "{{") {
		return constant{Value: hub.Known(source)}
	}
	return d.parsed.Get(source, func() text {
		if d.goTemplate {
			return d.parseGo(source)
		}
		return parseTags(source)
	})
}

// constant is a string that renders alike for every row.
type constant outcome

func (c constant) render(row) (outcome, bool) { return outcome(c), true }

type tags struct{ *fasttemplate.Template }

var tagOnOneLine = lazy.Regexp(`\{\{.*\}\}`)

func parseTags(source string) text {
	if !tagOnOneLine().MatchString(source) {
		return constant{Value: hub.Known(source)}
	}
	t, err := fasttemplate.NewTemplate(source, "{{", "}}")
	if err != nil {
		return constant{err: errors.New("a {{ has no closing }}")}
	}
	return tags{t}
}

// render leaves a tag in place where its parameter is missing or is not a string.
func (t tags) render(from row) (outcome, bool) {
	size := 0
	rendered, err := t.ExecuteFuncStringWithErr(func(w io.Writer, tag string) (int, error) {
		name := strings.TrimSpace(tag)
		value, isString := from.params[name].(string)
		if !isString || name == "" {
			value = "{{" + tag + "}}"
		}
		size += len(value)
		if size > limit.TemplateBytes {
			return 0, gotmpl.ErrTooLong
		}
		return io.WriteString(w, value)
	})
	return outcome{Value: from.placeholders.Value(rendered), err: err}, true
}

// metadataKeys returns the labels and the annotations that an ApplicationSet reads by name. A cluster that takes
// some from the store may have any of them.
func (d *dialect) metadataKeys(spec object.Object) (labels, annotations []string) {
	keys := map[string][]string{}
	eachKeyAndString(spec, func(source string) {
		for _, path := range d.parametersIn(source) {
			for i := 0; i+2 < len(path); i++ { // in a flat list, the path starts with the cluster
				if path[i] == "metadata" && gotmpl.IsNamedKey(path[i+2]) {
					keys[path[i+1]] = append(keys[path[i+1]], path[i+2])
				}
			}
		}
	})
	return keys["labels"], keys["annotations"]
}

// parametersIn returns the paths of the parameters that one string of an ApplicationSet reads.
func (d *dialect) parametersIn(source string) [][]string {
	switch t := d.text(source).(type) {
	case *goText:
		return t.Fields
	case tags:
		var paths [][]string
		t.ExecuteFuncString(func(_ io.Writer, tag string) (int, error) {
			paths = append(paths, metadataPath(strings.TrimSpace(tag)))
			return 0, nil
		})
		return paths
	}
	return [][]string{metadataPath(source)} // a post selector or a merge key names a parameter without a tag
}

// metadataPath splits a name such as metadata.labels.example.test/team. The label's key may have dots of its own.
func metadataPath(name string) []string { return strings.SplitN(name, ".", 3) }
