package importer

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// roster writes the shortest roster that generates exactly the objects that the entries generated one by one.
func (s *settings) roster(entries []*entry, found *finding.List) []byte {
	flat := lists.Map(entries, func(e *entry) object.Object { return escapePlaceholders(e.fields) })
	header := s.header()
	maps.Copy(header, s.treeFields)
	headers := []object.Object{header}
	if header["singleActive"] != nil {
		headers = []object.Object{object.Patch(header, object.Object{"singleActive": nil}), header}
	}
	// An unmanaged cluster would inherit defaults too, and no emitted object would show that.
	managed := lists.Filter(entries, func(e *entry) bool { return !e.from.isUnmanaged })
	defaults, lifted := object.Object(nil), flat
	if len(managed) == len(entries) {
		defaults, lifted = extractDefaults(flat)
	}

	var result *generator.Result
	for _, form := range []struct {
		defaults object.Object
		clusters []object.Object
	}{{defaults, lifted}, {nil, flat}} {
		for _, header := range headers {
			text := write(header, form.defaults, form.clusters)
			result = generate(text)
			result.Findings = slices.DeleteFunc(result.Findings, finding.NothingToGenerate.Is)
			if !diag.HasErrors(result.Findings) && sameObjects(result.Manifests, managed) {
				return text
			}
		}
	}
	// Each cluster was valid alone, so these are conflicts between them.
	for _, f := range result.Findings {
		if f.Severity == diag.Error {
			found.Add(finding.Named(f.Rule), inputPosition(entries, result.Fleet, f.Position), "%s", f.Message).
				Hint("%s", f.Hint)
		}
	}
	if !diag.HasErrors(*found) {
		found.Add(finding.Schema, inputPosition(entries, nil, diag.Position{}),
			"the combined roster generates different objects than its clusters do one by one").
			Hint("import fewer files at a time")
	}
	return nil
}

// inputPosition maps a position in the written roster to the input that the cluster at that position came from.
// The roster lists one cluster for each entry, in the same order.
func inputPosition(entries []*entry, written *fleet.Fleet, inRoster diag.Position) diag.Position {
	if len(entries) == 0 {
		return diag.Position{}
	}
	at := entries[0].from.at
	if written == nil {
		return at
	}
	for i, c := range written.Clusters {
		if c.Source.Locate().Line <= inRoster.Line {
			at = entries[i].from.at
		}
	}
	return at
}

func sameObjects(manifests []generator.Manifest, entries []*entry) bool {
	return slices.EqualFunc(manifests, entries, func(m generator.Manifest, e *entry) bool {
		return object.Equal(m.Object(), object.MapStrings(e.emitted, e.fill))
	})
}

func generate(text []byte) *generator.Result {
	result, err := generator.Generate(fstest.MapFS{"roster.yaml": {Data: text}}, "roster.yaml", generator.Options{})
	if err != nil {
		panic(err) // the one file is in memory
	}
	return result
}

func (s *settings) generateOne(fields object.Object) (object.Object, []diag.Finding) {
	result := generate(write(s.header(), nil, []object.Object{escapePlaceholders(fields)}))
	if len(result.Manifests) == 0 {
		return nil, result.Findings
	}
	return result.Manifests[0].Object(), result.Findings
}

// escapePlaceholders escapes a cluster's strings, so that Roster does not expand ${...} in them.
func escapePlaceholders(fields object.Object) object.Object {
	escape := func(text string) string { return strings.ReplaceAll(text, "${", "$${") }
	escaped, _ := object.MapStrings(fields, escape).(object.Object)
	escaped["name"] = fields["name"]
	return escaped
}

// Keys in the order in which a person would write them. Others follow, sorted.
var keyOrder = strings.Fields(`apiVersion namespace argocdVersion externalSecretsVersion purposes singleActive
	repository url aliases hubName roots notDeployed argocdSettings otherHubs labelRules defaults clusters
	path name secretKey cert username key property managed purpose active inCluster server labels annotations
	store refreshInterval onePasswordItem auth tls command args env`)

func write(header, defaults object.Object, clusters []object.Object) []byte {
	roster := maps.Clone(header)
	if len(clusters) > 0 {
		roster["clusters"] = toAnySlice(clusters)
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
	for _, section := range []string{"repository:", "otherHubs:", "labelRules:", "defaults:", "clusters:"} {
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
		byRank := func(a, b string) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b)) }
		for _, key := range slices.SortedFunc(maps.Keys(v), byRank) {
			n.Content = append(n.Content, textNode(key), node(v[key], depth+1))
		}
		if depth > 1 {
			flowIfShort(n)
		}
	case []any:
		n.Kind = yaml.SequenceNode
		for _, item := range v {
			child := node(item, depth+1)
			if depth == 1 && child.Kind == yaml.MappingNode {
				child.Style = 0 // a cluster reads best as a block
			}
			n.Content = append(n.Content, child)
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
