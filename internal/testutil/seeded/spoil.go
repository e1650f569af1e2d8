package seeded

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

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
