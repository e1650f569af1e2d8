package seeded

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

var oddValues = []string{
	"null", "[]", "{}", `""`, "0", "-1", "1.5", ".inf", "true", "x", "[null]", "[[]]", "[{}]", "[x]", "{a: null}", "{a: {}}", "{key: k}",
	`"{{"`, `"{{ .x }}"`, `"${name}"`, `"${"`, `"../x"`, `"a\nb"`, "99999999999999999999",
}

// Spoil swaps one value of a YAML text for one of another kind, as a mistake would. A fuzzer's own edits
// mostly end in a syntax error, and so seldom reach that far. Place 0 leaves the text as it is.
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
