package helm

import (
	"bytes"
	"fmt"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/strvals"
	loader4 "helm.sh/helm/v4/pkg/chart/v2/loader"
	strvals4 "helm.sh/helm/v4/pkg/strvals"

	"github.com/argocd-roster/roster/internal/core/object"
)

// Overrides are the values that a source lays over its chart's, in rising precedence.
type Overrides []Override

// Override is one of Helm's flags for values.
type Override struct {
	Flag Flag
	Name string // the key to set; not for ValuesFile
	Data []byte // the value, or the file's content
}

// Flag is a way to give Helm values.
type Flag int

// The flags, in the order in which Helm applies them.
const (
	ValuesFile Flag = iota // --values
	Set                    // --set
	SetString              // --set-string
	SetFile                // --set-file
)

// ValuesError is an override that Helm cannot parse.
type ValuesError struct {
	Index   int // into Overrides
	Message string
}

func (e *ValuesError) Error() string { return e.Message }

func (o Overrides) merge(helm Version, values object.Object) (object.Object, *ValuesError) {
	read, set, setString := Values, strvals.ParseInto, strvals.ParseIntoString
	if helm != Version3 {
		read, set, setString = values4, strvals4.ParseInto, strvals4.ParseIntoString
	}
	values = MergeValues(values, nil)
	for i, override := range o {
		var err error
		content := func([]rune) (any, error) { return string(override.Data), nil }
		switch flag := override.Flag; {
		case flag == ValuesFile:
			var layer object.Object
			layer, err = read(override.Data)
			values = MergeValues(values, layer)
		case flag == Set:
			err = set(override.assignment(), values)
		case flag == SetString:
			err = setString(override.assignment(), values)
		case helm == Version3:
			err = strvals.ParseIntoFile(override.Name+"=file", values, content)
		default:
			err = strvals4.ParseIntoFile(override.Name+"=file", values, content)
		}
		if err != nil {
			return nil, &ValuesError{Index: i, Message: err.Error()}
		}
	}
	return values, nil
}

func values4(data []byte) (object.Object, error) { return loader4.LoadValues(bytes.NewReader(data)) }

// assignment is the flag's argument. Argo CD escapes each comma that is not escaped yet, unless the value is a list.
func (o Override) assignment() string {
	value := string(o.Data)
	if isList := strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}"); !isList {
		value = strings.NewReplacer(`\,`, `\,`, `,`, `\,`).Replace(value)
	}
	return fmt.Sprintf("%s=%s", o.Name, value)
}

// MergeValues merges two sets of values as Helm's --values does. Null stays, to remove a chart's default.
func MergeValues(under, over object.Object) object.Object { return loader4.MergeMaps(under, over) }

// Values reads a values file as Helm does.
func Values(data []byte) (object.Object, error) { return chartutil.ReadValues(data) }
