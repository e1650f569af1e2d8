package importer

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// Keys in the order in which a person would write them. Others follow, sorted.
var keyOrder = strings.Fields(`apiVersion namespace argocdVersion externalSecretsVersion purposes singleActive
	repository roots notDeployed argocdSettings labelRules defaults clusters
	path name secretKey cert username key property managed purpose active inCluster server labels annotations store refreshInterval onePasswordItem auth tls command args env`)

func write(header, defaults object.Object, clusters []object.Object) []byte {
	roster := maps.Clone(header)
	items := make([]any, len(clusters))
	for i, c := range clusters {
		items[i] = c
	}
	if len(items) > 0 {
		roster["clusters"] = items
	}
	if len(defaults) > 0 {
		roster["defaults"] = defaults
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(node(roster, 0)); err != nil {
		panic(err) // every node is made below, and the writer is a buffer
	}
	out := text.Bytes()
	for _, section := range []string{"repository:", "labelRules:", "defaults:", "clusters:"} {
		out = bytes.Replace(out, []byte("\n"+section), []byte("\n\n"+section), 1)
	}
	return out
}

func node(value any, depth int) *yaml.Node {
	n := &yaml.Node{}
	switch v := value.(type) {
	case object.Object:
		n.Kind = yaml.MappingNode
		rank := func(key string) uint { return uint(slices.Index(keyOrder, key)) } // -1 wraps to last
		for _, key := range slices.SortedFunc(maps.Keys(v), func(a, b string) int {
			return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
		}) {
			n.Content = append(n.Content, textNode(key), node(v[key], depth+1))
		}
		if depth > 1 {
			flowIfShort(n)
		}
	case []any:
		n.Kind = yaml.SequenceNode
		for _, item := range v {
			n.Content = append(n.Content, node(item, depth+1))
			if depth == 1 && n.Content[len(n.Content)-1].Kind == yaml.MappingNode {
				n.Content[len(n.Content)-1].Style = 0 // a cluster reads best as a block
			}
		}
		flowIfShort(n)
	case string:
		return textNode(v)
	default:
		n.Kind, n.Value = yaml.ScalarNode, scalarText(v)
	}
	return n
}

func flowIfShort(n *yaml.Node) {
	const widest = 72
	width := 0
	for _, child := range n.Content {
		width += len(child.Value) + 2
		if child.Kind != yaml.ScalarNode || child.Style == yaml.LiteralStyle {
			return
		}
	}
	if width <= widest {
		n.Style = yaml.FlowStyle
	}
}

func textNode(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\uFFFD")}
	_, boolean := source.ParseBool(text)
	unprintable := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) })
	multiLine := strings.Contains(strings.TrimRight(text, "\n"), "\n")
	looksTyped := boolean || strings.EqualFold(text, "y") || strings.EqualFold(text, "n") || text == "<<"
	hasBraces := strings.Contains(text, "{") && !strings.Contains(text, `"`)
	switch {
	case multiLine && !unprintable && text[0] > ' ' && !strings.HasSuffix(text, "\n\n"):
		n.Style = yaml.LiteralStyle
	case looksTyped || unprintable || hasBraces || strings.Contains(text, "\n"):
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}
