// Package templating runs other programs' Go templates, within the limits.
package templating

import (
	"fmt"
	"regexp"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"

	"github.com/argocd-roster/roster/internal/limit"
)

// The date functions, Helm's too, use the local zone. Argo CD's containers run in UTC, and a preview must agree with them.
func init() { time.Local = time.UTC }

// ErrTooLong is returned when a template builds more than limit.TemplateBytes.
var ErrTooLong = fmt.Errorf("the template builds more than %s", limit.Size(limit.TemplateBytes))

// Functions is sprig as Argo CD and ESO offer it, without the environment and the network. Those that
// allocate a product at once are bounded, since one call could take all memory before anyone noticed.
func Functions() template.FuncMap {
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	within := func(count, each int) {
		if count > limit.TemplateBytes/max(each, 1) || count < -limit.TemplateBytes {
			panic(ErrTooLong) // the template engine turns this into the call's error
		}
	}
	for name, cost := range map[string]func(string) int{
		"repeat": func(text string) int { return len(text) }, "indent": lines, "nindent": lines,
	} {
		original := functions[name].(func(int, string) string)
		functions[name] = func(n int, text string) string { within(n, cost(text)); return original(n, text) }
	}
	for _, name := range []string{"randAlpha", "randAlphaNum", "randAscii", "randNumeric"} {
		original := functions[name].(func(int) string)
		functions[name] = func(n int) string { within(n, 1); return original(n) }
	}
	randBytes, texts := functions["randBytes"].(func(int) (string, error)), functions["toStrings"].(func(any) []string)
	functions["randBytes"] = func(n int) (string, error) { within(n, 1); return randBytes(n) }
	functions["replace"] = func(old, with, text string) string {
		within(strings.Count(text, old), len(with))
		return strings.ReplaceAll(text, old, with)
	}
	functions["join"] = func(separator string, list any) string {
		parts, size := texts(list), 0
		for _, part := range parts {
			size += len(part) + len(separator)
		}
		within(size, 1)
		return strings.Join(parts, separator)
	}
	until, untilStep, seq := functions["until"].(func(int) []int), functions["untilStep"].(func(int, int, int) []int), functions["seq"].(func(...int) string)
	functions["until"] = func(n int) []int { within(n, 1); return until(n) }
	functions["untilStep"] = func(from, to, step int) []int {
		within((to-from)/max(step, -step, 1), 1)
		return untilStep(from, to, step)
	}
	functions["seq"] = func(bounds ...int) string {
		for _, bound := range bounds {
			within(bound, 1)
		}
		return seq(bounds...)
	}
	return functions
}

var unstable = regexp.MustCompile(`^(now|ago|uuidv4|shuffle|bcrypt|htpasswd|encryptAES|rand[A-Z]\w*|gen[A-Z]\w*)$`)

// Unstable reports a function that reads the clock or draws at random.
func Unstable(function string) bool { return unstable.MatchString(function) }

func lines(text string) int { return strings.Count(text, "\n") + 1 }

// Execute runs a template, and stops one that writes too much.
func Execute(t *template.Template, data any) (string, error) {
	var out bounded
	err := t.Execute(&out, data)
	return out.text.String(), err
}

type bounded struct{ text strings.Builder }

func (b *bounded) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > limit.TemplateBytes {
		return 0, ErrTooLong
	}
	return b.text.Write(p)
}
