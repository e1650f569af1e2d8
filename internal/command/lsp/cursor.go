package lsp

import (
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/source"
)

// trail is the way from the top of a YAML document to one key or value.
type trail struct {
	steps []string       // keys, and * for an item of a list
	nodes []*source.Node // the document, and then the value of each step
	isKey bool           // it ends at the last step's key, and not at its value
	at    diag.Position
}

// pattern is a regular expression for the steps of a trail, each followed by a space.
type pattern func() *regexp.Regexp

// upTo returns the value at the end of the first match of a pattern, or nil.
func (t trail) upTo(p pattern) *source.Node {
	joined := strings.Join(t.steps, " ") + " "
	match := p().FindStringIndex(joined)
	if match == nil {
		return nil
	}
	return t.nodes[min(strings.Count(joined[:match[1]], " "), len(t.nodes)-1)]
}

func (t trail) matches(p pattern) bool { return t.upTo(p) != nil }

// findTrail returns the trail of the last key or value that passes a test.
func findTrail(documents []*source.Node, test func(text string, at diag.Position) bool) (found trail, isFound bool) {
	var visit func(steps []string, nodes []*source.Node)
	take := func(steps []string, nodes []*source.Node, isKey bool, at diag.Position) {
		isLater := at.Line > found.at.Line || at.Line == found.at.Line && at.Column > found.at.Column
		if isLater { // an alias repeats the positions of its anchor
			found, isFound = trail{slices.Clone(steps), slices.Clone(nodes), isKey, at}, true
		}
	}
	visit = func(steps []string, nodes []*source.Node) {
		n := nodes[len(nodes)-1]
		if n.Is(source.Scalar) && test(n.Text(), n.Pos) {
			take(steps, nodes, false, n.Pos)
		}
		for _, item := range n.Items {
			visit(append(steps, "*"), append(nodes, item))
		}
		for _, field := range n.Fields {
			steps, nodes := append(steps, strings.ReplaceAll(field.Key, " ", "")), append(nodes, field.Value)
			if test(field.Key, field.Pos) {
				take(steps, nodes, true, field.Pos)
			}
			visit(steps, nodes)
		}
	}
	for _, document := range documents {
		visit(nil, []*source.Node{document})
	}
	return found, isFound
}

// trailAt returns the last key or value that starts at or before a position, in the newest text that parsed.
func (d *document) trailAt(position protocol.Position) (_ trail, isOnIt bool) {
	before, _ := splitAt(lineAt(strings.Split(d.text, "\n"), int(position.Line)), position.Character)
	index, _ := lineMap(d.text, d.parsedText)(int(position.Line))
	line, column := index+1, len([]rune(before))+1
	t, isFound := findTrail(d.nodes, func(_ string, at diag.Position) bool {
		return at.Line < line || at.Line == line && at.Column <= column
	})
	return t, isFound && t.at.Line == line && column <= t.at.Column+t.at.Width
}

// cursorMark stands for the word that is being typed.
const cursorMark = "RosterCursor"

// trailOfTag returns the trail of a template's tag that follows the start of a line, in the whole document. It closes
// that line's quote and brackets. If the text still does not parse, it takes the newest that did.
func (d *document) trailOfTag(position protocol.Position, start string) trail {
	lines := strings.Split(d.text, "\n")
	if int(position.Line) < len(lines) {
		lines[position.Line] = start + cursorMark + closersOf(start)
	}
	t, isFound := markedTrail(strings.Join(lines, "\n"))
	if !isFound {
		t, _ = d.trailAt(position)
	}
	return t
}

func markedTrail(text string) (trail, bool) {
	documents, _ := source.Parse("", []byte(text), new(finding.List))
	return findTrail(documents, func(word string, _ diag.Position) bool { return strings.Contains(word, cursorMark) })
}

// typedTrail returns the trail of a word that follows the given lines. The rest of the file need not parse, since
// it parses only the lines that the last one is nested in, with their quotes and brackets closed.
func typedTrail(lines []string) (trail, bool) {
	outline := strings.Join(outlineOf(lines), "\n") + cursorMark
	t, isFound := markedTrail(outline + closersOf(outline))
	if !isFound || t.isKey || len(t.steps) == 0 || t.steps[len(t.steps)-1] == "*" {
		return t, isFound
	}
	// Alone on its line, the word reads as the value of the key above, and is the first key below that.
	if strings.Trim(lines[len(lines)-1], ` "'`) == "" {
		t.steps, t.nodes, t.isKey = append(t.steps, cursorMark), append(t.nodes, &source.Node{}), true
	}
	return t, true
}

var expressionKey = lazy.Regexp(`^\s*"?key"?: *\S`)

// outlineOf keeps the last line and those that it is nested in. It also keeps a key that stands beside one of them,
// since that decides the values of a selector's expression.
func outlineOf(lines []string) []string {
	last := len(lines) - 1
	outline, depth := []string{lines[last]}, depthOf(lines[last])
	for _, line := range slices.Backward(lines[:last]) {
		isEmpty := strings.TrimSpace(line) == "" || strings.HasPrefix(strings.TrimSpace(line), "#")
		isKeyBeside := depthOf(line) == depth && expressionKey().MatchString(line)
		if !isEmpty && (depthOf(line) < depth || isKeyBeside) {
			outline, depth = append(outline, line), depthOf(line)
		}
	}
	slices.Reverse(outline)
	return outline
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// depthOf puts an item of a list below a key with the same indentation.
func depthOf(line string) int {
	indent := indentOf(line)
	if rest := line[indent:]; rest == "-" || strings.HasPrefix(rest, "- ") {
		return 2*indent + 1
	}
	return 2 * indent
}

// yamlToken is a comment, a quoted string that may lack its end, a bracket, or a word.
var yamlToken = lazy.Regexp(`#.*|"(?:[^"\\]|\\.)*("|$)|'[^']*('|$)|[\[\]{}]|[^\s\[\]{},:]+`)

// closersOf returns the quote and the brackets that a text lacks at its end.
func closersOf(text string) (closers string) {
	for _, token := range yamlToken().FindAllStringSubmatch(text, -1) {
		switch first := token[0][:1]; {
		case first == "{":
			closers = "}" + closers
		case first == "[":
			closers = "]" + closers
		case first == "}" || first == "]":
			closers = strings.TrimPrefix(closers, first)
		case (first == `"` || first == "'") && token[1]+token[2] == "":
			closers = first + closers
		}
	}
	return closers
}
