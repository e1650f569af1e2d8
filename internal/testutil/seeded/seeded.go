// Package seeded runs property tests that give the same verdict every time.
package seeded

import (
	"flag"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
)

// Check tests a property from a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.checks": "300"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// Text draws strings with many characters that are special in YAML, JSON and templates.
func Text() *rapid.Generator[string] {
	tricky := rapid.SampledFrom([]string{
		"{{", "}}", "{", "${", "$", "\n", "\r", "\t", " ", `"`, "'", `\`, "`", ":", ": ", "#", " #", "-", "- ", "---", "...", "|", "&", "*", "<<",
		"no", "y", "null", "~", "1.10", "007", "1e3", "0x1f", "2026-01-01", "a", "=", "é", "\u0085", "\u2028", "\ufeff", "😀", "{{ .token }}",
	})
	parts := rapid.SliceOfN(rapid.OneOf(tricky, tricky, rapid.StringN(0, 4, -1)), 0, 6)
	return rapid.Map(parts, func(parts []string) string { return strings.Join(parts, "") })
}

var oddValues = []string{
	"null", "[]", "{}", `""`, "0", "-1", "1.5", ".inf", "true", "x", "[null]", "[[]]", "[{}]", "[x]", "{a: null}", "{a: {}}", "{key: k}",
	`"{{"`, `"{{ .x }}"`, `"${name}"`, `"${"`, `"../x"`, `"a\nb"`, "99999999999999999999",
}

// Spoil replaces one value of a YAML file with a value of another type, as a user's mistake would. A fuzzer's own
// edits mostly cause syntax errors, and so rarely reach the later checks. Place 0 leaves the file unchanged.
func Spoil(text string, place uint16, odd uint8) string {
	var documents, values []*yaml.Node
	var collect func(*yaml.Node)
	collect = func(n *yaml.Node) {
		for i, child := range n.Content {
			if n.Kind != yaml.MappingNode || i%2 == 1 {
				values = append(values, child)
				collect(child)
			}
		}
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); place > 0; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			break
		}
		documents = append(documents, &document)
		collect(&document)
	}
	var replacement yaml.Node
	if len(values) == 0 || yaml.Unmarshal([]byte(oddValues[int(odd)%len(oddValues)]), &replacement) != nil {
		return text
	}
	*values[int(place)%len(values)] = *replacement.Content[0]

	var spoilt strings.Builder
	encoder := yaml.NewEncoder(&spoilt)
	for _, document := range documents {
		if encoder.Encode(document) != nil {
			return text
		}
	}
	return spoilt.String()
}
