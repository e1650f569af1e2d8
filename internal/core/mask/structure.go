package mask

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/internal/core/lazy"
)

var dataPath = lazy.Regexp(`/(?:stringData|data)\b`)

// ofField returns the secrecy of a field of a map that has this secrecy. Sibling returns a string of the same map.
func (s secrecy) ofField(key string, sibling func(key string) string) secrecy {
	own := secrecyOf(key)
	switch {
	case s == secretData, strings.HasSuffix(key, "/last-applied-configuration"): // a copy of the whole object
		return secretData
	case key == "stringData", key == "data" && sibling("kind") == "Secret", key == "items" && sibling("kind") == "SecretList":
		return secretData
	case key == "value" && sibling("op") != "" && dataPath().MatchString(sibling("path")): // a JSON patch
		return secretData
	case key == "value":
		return max(s, secrecyOf(cmp.Or(sibling("name"), sibling("key"), sibling("path"))))
	case key == "secretKey" && sibling("remoteRef") != "": // of an ExternalSecret, where it is a name
		return neutral
	case own == descriptive:
		return neutral
	case key == "key" && s == certain: // which key of a Secret
		return possible
	case s == certain:
		return certain
	case s == likely:
		return max(own, possible)
	}
	return own
}

// ofItem returns the secrecy of an item of a list that has this secrecy. A flag's value may be the next item.
func (s secrecy) ofItem(previous, item string) secrecy {
	followsFlag := strings.HasPrefix(previous, "-") && !strings.ContainsAny(previous, "= \n") && !strings.HasPrefix(item, "-")
	if followsFlag {
		return max(s, secrecyOf(previous))
	}
	return s
}

// yamlSpans finds the secrets that only the structure shows, in a string that holds YAML or JSON.
func (s search) yamlSpans(text string) []span {
	if !strings.Contains(text, ":") || !strings.ContainsAny(text, "\n{") {
		return nil
	}
	var scalars []scalar
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			break
		}
		scalars = appendScalars(scalars, &document, neutral)
	}
	slices.SortStableFunc(scalars, func(a, b scalar) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })

	var spans []span
	position := cursor{text: text, line: 1, column: 1}
	for _, each := range scalars {
		start := position.advance(each.Line, each.Column)
		switch {
		case start == len(text):
		case each.isSecret:
			spans = append(spans, each.extent(text, start))
		case each.Style&yaml.LiteralStyle != 0:
			body := firstOf(text, start, "\n")
			spans = append(spans, shifted(s.within().spans(text[body:each.extent(text, start).end]), body)...)
		case len(s.within().spans(each.Value)) > 0: // escapes keep the other searches from reading it
			spans = append(spans, each.extent(text, start))
		}
	}
	return spans
}

// scalar is a value that is secret, or that may hold a file.
type scalar struct {
	*yaml.Node
	isSecret bool
}

func appendScalars(all []scalar, node *yaml.Node, level secrecy) []scalar {
	switch node.Kind {
	case yaml.AliasNode:
		if target := node.Alias; target.Kind == yaml.ScalarNode && level.hides(target.Value) {
			all = append(all, scalar{target, true})
		}
	case yaml.ScalarNode:
		isSecret := node.Value != "" && level.hides(node.Value)
		isEscaped := node.Style&yaml.DoubleQuotedStyle != 0 && strings.ContainsAny(node.Value, "\n\"")
		if isSecret || isEscaped || node.Style&yaml.LiteralStyle != 0 {
			all = append(all, scalar{node, isSecret})
		}
	case yaml.MappingNode:
		fields := make(map[string]string, len(node.Content)/2)
		for pair := range slices.Chunk(node.Content, 2) {
			fields[pair[0].Value] = cmp.Or(pair[1].Value, pair[1].Tag)
		}
		for pair := range slices.Chunk(node.Content, 2) {
			all = appendScalars(all, pair[1], level.ofField(pair[0].Value, func(key string) string { return fields[key] }))
		}
	default:
		previous := ""
		for _, item := range node.Content {
			all = appendScalars(all, item, level.ofItem(previous, item.Value))
			previous = item.Value
		}
	}
	return all
}

// extent returns the text of a scalar. The parser says only where it starts.
func (s scalar) extent(text string, start int) span {
	for start < len(text) && isOneOf(text[start], "&!") { // an anchor or a tag
		start = skip(text, firstOf(text, start, " \t\r\n"), " \t\r\n")
	}
	switch {
	case start == len(text):
		return span{}
	case s.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		_, end := quotedAt(text, start)
		return span{start, end}
	case s.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return span{start, wordsEnd(text, firstOf(text, start, "\n"), s.Value)}
	}
	return span{start, wordsEnd(text, start, s.Value)}
}

// wordsEnd returns where a value ends that is written with other white space than it has.
func wordsEnd(text string, from int, value string) int {
	for word := range strings.FieldsSeq(value) {
		if i := strings.Index(text[from:], word); i >= 0 {
			from += i + len(word)
		}
	}
	return from
}

// cursor turns the parser's positions into offsets. It only moves forward.
type cursor struct {
	text                 string
	offset, line, column int
}

func (c *cursor) advance(line, column int) int {
	for c.offset < len(c.text) && (c.line < line || c.column < column) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		isBreak := strings.ContainsRune("\n\u0085\u2028\u2029", r) || r == '\r' && !strings.HasPrefix(c.text[c.offset:], "\n")
		if isBreak {
			c.line, c.column = c.line+1, 1
		} else if r != '\ufeff' {
			c.column++
		}
	}
	return c.offset
}

var (
	secretKind    = lazy.Regexp(`\bkind"?:\s*["']?Secret(?:Generator)?\b`, `\bsecretGenerator:`)
	secretSection = lazy.Regexp(`(?m)(?:^[ \t-]*|[{,]\s*)"?(data|stringData|literals)"?:[ \t]*(?:\S[^\n]*)?`)
)

// sectionSpans finds the data of a Secret, and the literals of a generated one, also in a file that does not parse,
// such as a template.
func sectionSpans(text string) []span {
	if !strings.Contains(text, "Secret") && !strings.Contains(text, "secretGenerator") {
		return nil
	}
	var spans []span
	offset := 0
	for document := range strings.SplitAfterSeq(text, "\n---") {
		hasSection := strings.Contains(document, "ata") || strings.Contains(document, "literals")
		if hasSection && secretKind().MatchString(document) {
			spans = append(spans, shifted(sectionsOf(document), offset)...)
		}
		offset += len(document)
	}
	return spans
}

// sectionValue matches the value on a line of a section, after its key if it has one.
var sectionValue = lazy.Regexp(`(?m)^[ \t]*(?:-[ \t]+["']?[\w.-]+=|[\w.-]+:[ \t]+)?(\S[^\r\n]*)`)

func sectionsOf(document string) []span {
	var spans []span
	done := 0
	for _, match := range secretSection().FindAllStringSubmatchIndex(document, -1) {
		if match[2] < done {
			continue
		}
		inline := skip(document, firstOf(document, match[3], ":")+1, " \t")
		spans = append(spans, span{inline, match[1]})
		column := match[2] - match[0]
		if document[match[2]:match[3]] == "literals" {
			column-- // the items of a list may be level with its key
		}
		done = blockEnd(document, column, match[1])
		body := match[1]
		for _, line := range sectionValue().FindAllStringSubmatchIndex(document[body:done], -1) {
			spans = append(spans, span{body + line[2], body + line[3]})
		}
	}
	return spans
}
