package mask

import (
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
)

// assignment is a key in a file of any format, with what surrounds it.
type assignment struct {
	text    string
	syntax  syntax
	line    int // where the key's line starts
	key     span
	secrecy secrecy
}

func isKeyCharacter(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '.' || c == '-' }

// assignedSpans finds the values that follow a secret key, in any format.
func assignedSpans(text string, in syntax) []span {
	var spans []span
	line, searched, done := 0, 0, 0
	runs(text, isKeyCharacter, func(key span) {
		if key.start < done || key.end == len(text) {
			return
		}
		level := secrecyOf(text[key.start:key.end])
		if level <= neutral {
			return
		}
		if i := strings.LastIndexByte(text[searched:key.start], '\n'); i >= 0 {
			line = searched + i + 1
		}
		searched = key.start
		a := assignment{text: text, syntax: in, line: line, key: key, secrecy: level}
		if value, isSecret := a.value(); isSecret {
			spans, done = append(spans, value), value.end
		}
	})
	return spans
}

// What can stand between a key and its value.
var (
	// The key is itself a value, as in a container's env or in XML, and the secret is in the next field.
	toValueField = lazy.Regexp(`^\\?["']?,?\s+\\?["']?[vV]alue\\?["']?\s*[:=][ \t]*`, `^\\?",\\?"[vV]alue\\?":\s*`,
		`^"(?:\s+[\w:.-]+="[^"<]*")+?\s+value=`)
	toElement  = lazy.Regexp(`^</(?:name|key)>\s*<(?:value|string)>\s*`, `^["']?(?:\s+[\w:.-]+="[^"<]*")*>\s*(?:<value>\s*)?`)
	toOperand  = lazy.Regexp(`^\\?["']?\]?[ \t]*(?:=>|:=|\?=|=|:)[ \t]*`)
	toArgument = lazy.Regexp(`^(?:["'][ \t]*,[ \t]*|[ \t]*\([ \t]*)["']`)
)

// lookahead bounds the work for one key that turns out to have no secret.
const lookahead = 200

func (a assignment) value() (value span, isSecret bool) {
	rest := a.text[a.key.end:min(len(a.text), a.key.end+lookahead)]
	if !isOneOf(rest[0], "\\\"',<>]:=?( \t\r\n") {
		return span{}, false
	}
	if at := toValueField().FindStringIndex(rest); at != nil {
		return a.operand(a.key.end+at[1], ':')
	}
	if at := toOperand().FindStringIndex(rest); at != nil && !a.isInName(rest[:at[1]]) {
		separator := strings.TrimRight(rest[:at[1]], " \t")
		return a.operand(a.key.end+at[1], separator[len(separator)-1])
	}
	if a.syntax == messageSyntax {
		return a.flagValue()
	}
	if at := toElement().FindStringIndex(rest); at != nil && a.isInTag() {
		return a.element(a.key.end + at[1])
	}
	if at := toArgument().FindStringIndex(rest); at != nil && a.takesArgument() {
		return a.quoted(a.key.end + at[1] - 1)
	}
	return a.afterSpace()
}

// before returns the text that leads up to the key on its line.
func (a assignment) before() string { return a.text[max(a.line, a.key.start-lookahead):a.key.start] }

func (a assignment) name() string { return a.text[a.key.start:a.key.end] }

func (a assignment) follows(characters string) bool {
	return a.key.start > 0 && isOneOf(a.text[a.key.start-1], characters)
}

// isInName reports a colon within an image's name, an address or an ARN.
func (a assignment) isInName(separator string) bool {
	isWindowsFlag := strings.HasSuffix(" "+a.before(), " /")
	return separator == ":" && a.follows("/:@") && !isWindowsFlag
}

func (a assignment) isInTag() bool {
	before := a.before()
	opening := strings.LastIndexByte(before, '<')
	isClosingTag := opening >= 0 && strings.HasPrefix(before[opening:], "</")
	return opening >= 0 && !isClosingTag
}

// takesArgument reports set("password", "x"), password("x") and ["--password", "x"], but no other list of words.
func (a assignment) takesArgument() bool {
	isQuoted := a.follows(`"'`)
	if !isQuoted {
		return a.secrecy == certain && !strings.Contains(strings.ToLower(a.name()), "get")
	}
	return a.name()[0] == '-' || strings.HasSuffix(strings.TrimRight(a.before(), `"' `), "(")
}

var linePrefix = lazy.Regexp(`^[\s#;/-]*(?:(?i:export|set|env|arg)\s+)?$`)

func (a assignment) startsLine() bool {
	return a.key.start-a.line < lookahead && linePrefix().MatchString(a.before())
}

var (
	leadingReference = lazy.Regexp(`^(?:(?:Bearer|Basic) )?(?:` + referencePattern + `)+`)
	// A map is searched for keys of its own.
	mapStart      = lazy.Regexp(`^\[?\s*\{\s*(?:\\?["']?[\w.-]+\\?["']?\s*[:=]|\}|$)`, `^\[\s*(?:\]|$)`, `^map\[`, `^&[\w-]+\s*$`)
	listOverLines = lazy.Regexp(`^\[[ \t]*\r?\n\s*["']`)
	authScheme    = lazy.Regexp(`^(?i:bearer|basic|token|apikey|digest) +`)
)

// operand reads the value after an equals sign or a colon.
func (a assignment) operand(start int, separator byte) (span, bool) {
	text := a.text
	rest := text[start:min(len(text), start+lookahead)]
	if a.secrecy == certain && listOverLines().MatchString(rest) {
		return span{start, min(len(text), firstOf(text, start, "]")+1)}, true
	}
	rest = rest[:lineEnd(rest, 0)]
	if rest == "" || rest[0] == '=' || mapStart().MatchString(rest) {
		return span{}, false
	}
	if isOneOf(rest[0], `"'`) || strings.HasPrefix(rest, `\"`) {
		return a.quoted(start)
	}
	first := rest[:firstOf(rest, 1, " \t,;&\"'\\")]
	if reference := leadingReference().FindString(rest); len(reference) >= len(strings.TrimRight(first, "}])")) {
		first = reference
	}
	if isReference(first) || isSwitch(strings.TrimRight(first, "}])")) {
		return span{}, false
	}
	isBlock := isOneOf(rest[0], "|>") && a.secrecy >= likely
	if !isBlock && !a.secrecy.hides(strings.TrimRight(first, "}])")) && !a.hasScheme(rest) {
		return span{}, false
	}
	if a.syntax == messageSyntax && separator == ':' && isOneOf(text[start-1], " \t") && !isUnusual(first) {
		return span{}, false // "cannot read the token: no such file"
	}
	return span{start, a.unquotedEnd(start, separator)}, true
}

// hasScheme reports a header such as X-Auth: Bearer x.
func (a assignment) hasScheme(value string) bool {
	scheme := authScheme().FindString(value)
	return scheme != "" && !isReference(value[len(scheme):])
}

// unquotedEnd returns where a value without quotes ends, which depends on what its key is part of.
func (a assignment) unquotedEnd(start int, separator byte) int {
	text := a.text
	before := strings.TrimRight(a.before(), " ")
	isSpaced := isOneOf(text[start-1], " \t")
	switch {
	case text[start] == '[':
		return min(len(text), firstOf(text, start, "]\n")+1)
	case a.syntax == messageSyntax:
		return firstOf(text, start+len(authScheme().FindString(text[start:])), " \t\r\n")
	case a.startsLine() && (isSpaced || a.name()[0] != '-' && !strings.Contains(text[start:lineEnd(text, start)], " ")):
		return a.lineOrBlockEnd(start)
	case a.follows("?&"): // a URL's query
		return firstOf(text, start, "& \t\r\n\"")
	case strings.HasSuffix(before, ";") && !isSpaced && text[start] != '{': // a connection string
		return firstOf(text, start, ";\r\n\"")
	case separator == ':' && isOneOf(text[a.key.end], `"\`): // JSON
		return firstOf(text, start, ",}\r\n")
	case separator == ':' && a.follows(`"'`): // a header in a command
		return firstOf(text, start, text[a.key.start-1:a.key.start]+"\r\n")
	case separator == ':' && strings.ContainsAny(before, "{,"): // YAML's flow style
		return firstOf(text, start, ",}\r\n")
	case isSpaced, a.startsLine() && a.name()[0] != '-', text[start] == '{', strings.HasPrefix(text[start:], "$("):
		return lineEnd(text, start)
	}
	return firstOf(text, start, " \t\r\n")
}

// lineOrBlockEnd includes the lines that continue a value: those of a YAML block, and those after a backslash.
func (a assignment) lineOrBlockEnd(start int) int {
	end := lineEnd(a.text, start)
	for end < len(a.text) && a.text[end-1] == '\\' {
		end = lineEnd(a.text, skip(a.text, end, "\r\n"))
	}
	return blockEnd(a.text, a.key.start-a.line, end)
}

// quoted reads a value that starts with a quote. It may span lines.
func (a assignment) quoted(start int) (span, bool) {
	content, end := quotedAt(a.text, start)
	value := a.text[content.start:content.end]
	return span{start, end}, a.secrecy.hides(value) || a.hasScheme(value)
}

// quotedAt returns the content and the end of a quoted string. One that is never closed ends with its line.
func quotedAt(text string, start int) (content span, end int) {
	quote := text[start : start+1]
	for _, longer := range []string{`"""`, `'''`, `\"`} {
		if strings.HasPrefix(text[start:], longer) {
			quote = longer
		}
	}
	first := start + len(quote)
	for i := first; i < len(text); i++ {
		switch {
		case quote == "'" && i > first && strings.HasPrefix(text[i:], "''"):
			i++
		case strings.HasPrefix(text[i:], quote):
			return span{first, i}, i + len(quote)
		case text[i] == '\\' && quote != "'":
			i++
		}
	}
	end = lineEnd(text, first)
	return span{first, end}, end
}

// element reads the content of an XML element.
func (a assignment) element(start int) (span, bool) {
	end := firstOf(a.text, start, "<")
	if strings.HasPrefix(a.text[start:], "<![CDATA[") {
		end = firstOf(a.text, start, ">")
	}
	value := strings.TrimSpace(a.text[start:end])
	return span{start, start + len(value)}, end < len(a.text) && a.secrecy.hides(value)
}

// nextWord returns the word after the key and its spaces, which may be empty.
func (a assignment) nextWord() span {
	start := skip(a.text, a.key.end, " \t")
	if start == a.key.end {
		return span{start, start}
	}
	if strings.HasPrefix(a.text[start:], "\\\n") { // a command that continues on the next line
		start = skip(a.text, start+1, " \t\n")
	}
	return span{start, firstOf(a.text, start, " \t\r\n")}
}

// flagValue reads the word after a flag.
func (a assignment) flagValue() (span, bool) {
	word := a.nextWord()
	isFlag := a.name()[0] == '-' && !strings.HasSuffix(a.name(), "-stdin")
	if !isFlag || word.start == word.end || isOneOf(a.text[word.start], "-|<>&") {
		return span{}, false
	}
	return a.word(word)
}

// word reads a value that is quoted, or else one word.
func (a assignment) word(word span) (span, bool) {
	if isOneOf(a.text[word.start], `"'`) {
		return a.quoted(word.start)
	}
	value := strings.TrimRight(a.text[word.start:word.end], ";,")
	isTag := isReference(leadingReference().FindString(a.text[word.start:min(len(a.text), word.start+lookahead)])) &&
		strings.HasPrefix(value, "{{")
	return span{word.start, word.start + len(value)}, !isTag && a.secrecy.hides(value)
}

// loginLine matches the start of an entry in a netrc file, and of a user in the config of HAProxy and others.
var loginLine = lazy.Regexp(`^\s*(?:machine\s+\S+|default|login\s+\S+|user(?:name)?\s+\S+)\s+(?:(?:login|account|port)\s+\S+\s+)*$`)

// afterSpace reads a value that only spaces separate from its key. It must tell a setting from a sentence.
func (a assignment) afterSpace() (span, bool) {
	word := a.nextWord()
	if a.name()[0] == '-' || word.start == word.end {
		return a.flagValue()
	}
	value := a.text[word.start:word.end]
	after := skip(a.text, word.end, " \t")
	endsLine := after == len(a.text) || isOneOf(a.text[after], "\r\n#")
	isQuoted := isOneOf(value[0], `"'`)
	// In "kubectl get secret db-1", the next word is a name.
	namesSecret := strings.HasSuffix(strings.TrimSuffix(strings.ToLower(a.name()), "s"), "secret") && isPlain(a.name())
	isComment := strings.ContainsAny(a.before(), "#/")
	isSetting := a.startsLine() && !isComment
	switch {
	case strings.HasSuffix(a.name(), "."), strings.HasPrefix(value, "}}"), value == "{", a.follows("/"):
		return span{}, false
	case isSetting && !isPlain(a.name()) && !endsLine && !isQuoted && a.secrecy == certain:
		_, isSecret := a.word(word)
		return span{word.start, lineEnd(a.text, word.start)}, isSecret
	case isSetting && (endsLine || isQuoted), loginLine().MatchString(a.before()):
		return a.word(word)
	case namesSecret && !looksGenerated(value):
		return span{}, false
	case isQuoted, isUnusual(value):
		return a.word(word)
	}
	return span{}, false
}

var ordinaryWords = lazy.Regexp(`^[("'\x60]?(?:[A-Za-z][a-z]*|[A-Z]{1,12})(?:[-/'_.][a-z]+)*[)"'\x60.,:;!?]*$`, `^\W*\d{0,4}\W*$`, `^(?:/|\w+://)`)

// isUnusual reports a word that no sentence would have.
func isUnusual(word string) bool {
	const shortest = 6
	return len(word) >= shortest && !ordinaryWords().MatchString(word)
}
