package helm

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"helm.sh/helm/v3/pkg/chart"
)

// selfContained refuses a values.schema.json that would make Helm fetch a URL or read a file.
func selfContained(c *chart.Chart) error {
	schema, err := decodeSchema(c.Schema)
	if err != nil && len(c.Schema) > 0 {
		return fmt.Errorf("values.schema.json of %s is not JSON: %w", c.Name(), err)
	}
	if outside := outsideReference(schema); outside != "" {
		return fmt.Errorf("values.schema.json of %s refers to %s, and Roster fetches nothing; copy that schema into it", c.Name(), outside)
	}
	for _, sub := range c.Dependencies() {
		if err := selfContained(sub); err != nil {
			return err
		}
	}
	return nil
}

// offlineSchema drops a values.schema.json that would make Helm fetch a URL or read a file.
func offlineSchema(data []byte) []byte {
	if schema, _ := decodeSchema(data); outsideReference(schema) != "" { // Helm reports a broken schema
		return nil
	}
	return data
}

func decodeSchema(data []byte) (schema any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // as Helm does: what it can read must not go unchecked
	err = decoder.Decode(&schema)
	return schema, err
}

var needsNoFetch = regexp.MustCompile(`^(#.*|https?://json-schema\.org/(draft-0[467]/|draft/(2019-09|2020-12)/)?schema#?)?$`)

func outsideReference(node any) string {
	children, _ := node.([]any)
	fields, _ := node.(map[string]any)
	for key, value := range fields {
		target, isText := value.(string)
		if isText && slices.Contains([]string{"$ref", "$dynamicRef", "$recursiveRef", "$schema"}, key) && !needsNoFetch.MatchString(target) {
			return target
		}
		children = append(children, value)
	}
	for _, child := range children {
		if outside := outsideReference(child); outside != "" {
			return outside
		}
	}
	return ""
}
