package appset

import (
	"strconv"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

func (r *run) list(c call) ([]row, error) {
	var rows []row
	for i, element := range object.Get[[]any](c.settings, "elements") {
		path := below(c.path, "elements", strconv.Itoa(i))
		params, isMap := asDecoded(element).(map[string]any)
		if !isMap && element != nil {
			return nil, failAt(path, "an element must be a map")
		}
		if !r.dialect.goTemplate {
			var err error
			params, err = stringsOnly(params, path)
			if err != nil {
				return nil, err
			}
		}
		rows = append(rows, row{params: params})
	}
	var more []map[string]any
	if err := yaml.Unmarshal([]byte(object.Get[string](c.settings, "elementsYaml")), &more); err != nil {
		return nil, failAt(below(c.path, "elementsYaml"), "elementsYaml is not a YAML list of maps: %v", err)
	}
	return append(rows, lists.Map(more, func(params map[string]any) row { return row{params: params} })...), nil
}

func stringsOnly(element map[string]any, path []string) (map[string]any, error) {
	params := make(map[string]any, len(element))
	for key, value := range element {
		if key != "values" {
			params[key] = value
		} else if _, isMap := value.(map[string]any); !isMap {
			return nil, failAt(below(path, key), "without goTemplate, values must be a map")
		}
	}
	for key, value := range object.Get[object.Object](element, "values") {
		params["values."+key] = value
	}
	for _, key := range sortedKeys(params) {
		if _, isString := params[key].(string); !isString {
			return nil, failAt(below(path, key), "without goTemplate, %s must be a string; put it in quotes", key)
		}
	}
	return params, nil
}
