package appset

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/valyala/fasttemplate"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine/templating"
)

// dialect renders texts as one set does: by Go's templates, or by the old plain tags. Each is parsed once.
type dialect struct {
	goTemplate bool
	options    []string
	version    fleet.Version
	parsed     sync.Map
	strict     func() *dialect // the same, failing on a missing key
}

func newDialect(set *Set, version fleet.Version) *dialect {
	d := &dialect{goTemplate: document.Get[bool](set.Object, "spec", "goTemplate"), version: version}
	for _, option := range document.Get[[]any](set.Object, "spec", "goTemplateOptions") {
		d.options = append(d.options, printed(option))
	}
	d.strict = sync.OnceValue(func() *dialect {
		return &dialect{goTemplate: d.goTemplate, version: version, options: []string{"missingkey=error"}}
	})
	return d
}

// text is one string of a set, ready to render.
type text interface {
	render(params map[string]any) (string, error)
}

func (d *dialect) text(source string) text {
	if t, ok := d.parsed.Load(source); ok {
		return t.(text)
	}
	var t text
	switch {
	case !strings.Contains(source, "{{"):
		return fixed{text: source}
	case d.goTemplate:
		t = d.parseGo(source)
	default:
		t = parseTags(source)
	}
	d.parsed.Store(source, t)
	return t
}

type fixed struct {
	text string
	err  error
}

func (f fixed) render(map[string]any) (string, error) { return f.text, f.err }

type tags struct{ *fasttemplate.Template }

var tagOnOneLine = regexp.MustCompile(`\{\{.*\}\}`)

func parseTags(source string) text {
	if !tagOnOneLine.MatchString(source) {
		return fixed{text: source}
	}
	t, err := fasttemplate.NewTemplate(source, "{{", "}}")
	if err != nil {
		return fixed{err: errors.New("a {{ lacks its }}")}
	}
	return tags{t}
}

// render leaves a tag in place where its parameter is missing or is not text.
func (t tags) render(params map[string]any) (string, error) {
	size := 0
	return t.ExecuteFuncStringWithErr(func(w io.Writer, tag string) (int, error) {
		value, ok := params[strings.TrimSpace(tag)].(string)
		if !ok || strings.TrimSpace(tag) == "" {
			value = "{{" + tag + "}}"
		}
		if size += len(value); size > limit.TemplateBytes {
			return 0, templating.ErrTooLong
		}
		return io.WriteString(w, value)
	})
}
