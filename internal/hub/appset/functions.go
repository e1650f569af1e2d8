package appset

import (
	"errors"
	"strings"
	"sync"
	"text/template"

	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/dnsname"
	"github.com/argocd-roster/roster/internal/engine/templating"
)

var (
	oldFunctions = sync.OnceValue(func() template.FuncMap {
		functions := templating.Functions()
		functions["normalize"] = dnsname.Normalize
		return functions
	})
	newFunctions = template.FuncMap{"slugify": slugify, "toYaml": toYAML, "fromYaml": fromYAML[map[string]any], "fromYamlArray": fromYAML[[]any]}
)

// function looks one up as that release of Argo CD has it.
func function(name string, version fleet.Version) any {
	if f := newFunctions[name]; f != nil && version.AtLeast(2, 10) {
		return f
	}
	return oldFunctions()[name]
}

var slugSettings sync.Mutex // the library keeps them in globals

// slugify takes [length [whole words]] name.
func slugify(args ...any) (string, error) {
	length, wholeWords, name, ok := 50, true, "", true
	for i := 0; i < len(args) && ok; i++ {
		switch i {
		case len(args) - 1:
			name, ok = args[i].(string)
		case 0:
			length, ok = args[i].(int)
		case 1:
			wholeWords, ok = args[i].(bool)
		}
	}
	if !ok {
		return "", errors.New("it takes an optional length, an optional boolean, and text")
	}
	slugSettings.Lock()
	defer slugSettings.Unlock()
	slug.MaxLength, slug.EnableSmartTruncate = length, wholeWords
	return slug.Make(dnsname.Normalize(name)), nil
}

func toYAML(value any) (string, error) {
	text, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(text), "\n"), err
}

func fromYAML[T any](text string) (value T, err error) {
	empty := "{}"
	if _, isList := any(value).([]any); isList {
		empty = "[]"
	}
	_ = yaml.Unmarshal([]byte(empty), &value) // so that no input gives nil
	err = yaml.Unmarshal([]byte(text), &value)
	return value, err
}
