// Package templating runs other programs' Go templates, within the limits.
package templating

import (
	"fmt"
	"regexp"
	"strings"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"

	"github.com/argocd-roster/roster/internal/core/limit"
)

// The date functions, Helm's too, use the local zone. Argo CD's containers run in UTC, and a preview must agree with them.
func init() { time.Local = time.UTC }

// ErrTooLong is returned when a template builds more than limit.TemplateBytes.
var ErrTooLong = fmt.Errorf("the template builds more than %s", limit.Size(limit.TemplateBytes))

// Functions is sprig as Argo CD and ESO offer it, without the environment and the network.
func Functions() template.FuncMap {
	functions := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(functions, name)
	}
	Bound(functions, limit.TemplateBytes, ErrTooLong)
	return functions
}

var unstable = regexp.MustCompile(`^(now|ago|uuidv4|shuffle|bcrypt|htpasswd|encryptAES|rand[A-Z]\w*|gen[A-Z]\w*)$`)

// Unstable reports a function that reads the clock or draws at random.
func Unstable(function string) bool { return unstable.MatchString(function) }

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
