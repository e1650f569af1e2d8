package main

import (
	"encoding/json"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func fromCRD(t *testing.T, text string) *schema {
	t.Helper()
	var in crdSchema
	if err := yaml.Unmarshal([]byte(text), &in); err != nil {
		t.Fatal(err)
	}
	return convert(&in)
}

func asJSON(t *testing.T, s *schema) string {
	t.Helper()
	text, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestConvert(t *testing.T) {
	for crd, want := range map[string]string{
		`{type: string, description: prose, default: a, maxLength: 3}`:      `{"type":"string","maxLength":3}`,
		`{x-kubernetes-int-or-string: true}`:                                `{"type":["integer","string"]}`,
		`{type: string, nullable: true}`:                                    `{"type":["string","null"]}`,
		`{properties: {a: {}}}`:                                             `{"properties":{"a":{}},"additionalProperties":false}`,
		`{properties: {a: {}}, x-kubernetes-preserve-unknown-fields: true}`: `{"properties":{"a":{}}}`,
	} {
		if got := asJSON(t, fromCRD(t, crd)); got != want {
			t.Errorf("%s\n got %s\nwant %s", crd, got, want)
		}
	}
}

func TestUnionAcceptsEitherRelease(t *testing.T) {
	older := fromCRD(t, `{required: [both, old], properties: {both: {enum: [a]}, old: {}}}`)
	newer := fromCRD(t, `{required: [both, new], properties: {both: {enum: [b], maxLength: 1}, new: {}}}`)
	want := `{"required":["both"],"properties":{"both":{"enum":["a","b"]},"new":{},"old":{}},"additionalProperties":false}`
	if got := asJSON(t, union(older, newer)); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestFoldLosesNothing(t *testing.T) {
	spec, err := loadSpec(argoCDModules[len(argoCDModules)-1], applicationSetCRD, "v1alpha1")
	if err != nil {
		t.Fatal(err)
	}
	before := asJSON(t, spec)
	if err := fold(spec, nil); err != nil {
		t.Fatal(err)
	}
	if folded := asJSON(t, spec); len(folded)*10 > len(before) {
		t.Errorf("folded to %d bytes from %d, want a tenth at most", len(folded), len(before))
	}

	definitions := spec.Definitions
	spec.Definitions = nil
	var unfold func(*schema)
	unfold = func(s *schema) {
		for _, c := range children(s) {
			if name, ok := strings.CutPrefix(c.schema.Ref, "#/definitions/"); ok {
				c.schema = definitions[name]
				c.replace(c.schema)
			}
			unfold(c.schema)
		}
	}
	unfold(spec)
	if asJSON(t, spec) != before {
		t.Error("putting the definitions back does not give the original schema")
	}
}
