package importer

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/engine/templating"
	"github.com/argocd-roster/roster/internal/engine/watchdog"
)

var esoFunctions = sync.OnceValue(func() template.FuncMap {
	functions := templating.Functions()
	functions["fromYaml"] = func(text string) (decoded document.Object) {
		_ = yaml.Unmarshal([]byte(text), &decoded) // as in ESO, a fault shows when a key is read
		return decoded
	}
	return functions
})

// engine runs the registrations' templates as ESO would.
type engine struct {
	parsed  sync.Map                     // most of a fleet shares its templates
	runaway atomic.Pointer[finding.List] // it goes on running, so no other is started
}

var errAfterRunaway = errors.New("another template ran away")

func (e *engine) execute(owner *registration, text string, values map[string]string) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	} else if e.runaway.Load() != nil {
		return "", errAfterRunaway
	}
	parse, _ := e.parsed.LoadOrStore(text, sync.OnceValues(func() (*template.Template, error) {
		return template.New("").Option("missingkey=error").Funcs(esoFunctions()).Parse(text)
	}))
	t, err := parse.(func() (*template.Template, error))()
	if err != nil {
		return "", err
	}
	var result string
	failure, err := watchdog.Run(func(*watchdog.Steps) (err error) {
		result, err = templating.Execute(t, values)
		return err
	})
	if err != nil {
		var found finding.List
		found.Error("limit", owner.at, "a template of cluster %s %v", owner.name(), err).Hint("look for a loop without a bound")
		e.runaway.CompareAndSwap(nil, &found)
		return "", err
	}
	return result, failure
}
