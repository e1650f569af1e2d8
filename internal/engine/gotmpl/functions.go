package gotmpl

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/gosimple/slug"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/argocd"
)

// Functions names the set of template functions that some program offers.
type Functions int

// Each set is sprig without the environment and the network, and with that program's additions.
const (
	ApplicationSet          Functions = iota
	ApplicationSetBefore36            // of Argo CD before 3.6
	ApplicationSetBefore210           // of Argo CD before 2.10
	ExternalSecret
	Values // a values template of the roster, which must give the same result every time
)

var functionSets = sync.OnceValue(func() map[Functions]template.FuncMap {
	common := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(common, name)
	}
	maps.Copy(common, FirstSeed.keyOrder()) // one of the orders that the real program may give, and always the same
	with := func(base, more template.FuncMap) template.FuncMap {
		all := maps.Clone(base)
		maps.Copy(all, more)
		return all
	}
	before210 := with(common, template.FuncMap{"normalize": argocd.NormalizeName})
	before36 := with(before210, template.FuncMap{
		"slugify": slugify, "toYaml": toYAML, "fromYaml": fromYAML[map[string]any], "fromYamlArray": fromYAML[[]any],
	})
	stable := maps.Clone(common)
	maps.DeleteFunc(stable, func(name string, _ any) bool { return unstableFunction.MatchString(name) })
	return map[Functions]template.FuncMap{
		ApplicationSetBefore210: before210,
		ApplicationSetBefore36:  before36,
		ApplicationSet:          before36, // parse adds tpl, which needs its template
		ExternalSecret:          with(common, template.FuncMap{"fromYaml": lenientFromYAML}),
		Values:                  stable,
	}
})

const randomNames = `uuidv4|shuffle|bcrypt|htpasswd|encryptAES|rand[A-Z]\w*|gen[A-Z]\w*`

var (
	randomFunction   = regexp.MustCompile(`^(` + randomNames + `)$`)
	unstableFunction = regexp.MustCompile(`^(now|ago|` + randomNames + `)$`) // it reads the clock, or draws at random
)

// tpl returns the function that renders a string as a template, with the options and definitions of its caller.
func tpl(caller *template.Template) func(string, any) (string, error) {
	const deepest = 3
	depth := 0 // a worker runs one template at a time
	return func(text string, data any) (string, error) {
		if depth == deepest {
			return "", fmt.Errorf("tpl is nested more than %d levels deep", deepest)
		}
		depth++
		defer func() { depth-- }()
		inner, err := template.Must(caller.Clone()).New(caller.Name()).Parse(text)
		if err != nil {
			return "", err
		}
		var out boundedWriter
		err = inner.Execute(&out, data)
		return strings.ReplaceAll(out.text.String(), "<no value>", ""), err
	}
}

// lenientFromYAML ignores an error, as ESO does. It shows when a key is read.
func lenientFromYAML(text string) (decoded map[string]any) {
	_ = yaml.Unmarshal([]byte(text), &decoded)
	return decoded
}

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
		return "", errors.New("it takes an optional length, an optional boolean, and a string")
	}
	// The library keeps its settings in globals. A worker runs one template at a time.
	slug.MaxLength, slug.EnableSmartTruncate = length, wholeWords
	return slug.Make(argocd.NormalizeName(name)), nil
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
