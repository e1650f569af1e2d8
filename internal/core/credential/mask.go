package credential

import (
	"regexp"
	"slices"
	"strings"
)

// Hidden stands for a credential in a report.
const Hidden = "(hidden)"

// sensitiveName is wider than Name, which refuses a roster. Hiding a harmless value costs little.
const sensitiveName = `(?:token|pass(?:w(?:or)?d|phrase)|(?:\b|[_-])pass|(?-i:Pass)|pwd|secret|credential|authorization|` +
	`(?:secret|access|api|private|license|encryption|signing)[-_]?key(?:[-_]?base)?|key-?data)s?`

var (
	sensitiveKey = regexp.MustCompile(`(?i)` + sensitiveName + `$`)
	namesASecret = regexp.MustCompile(`(?i)existing|pull-?secret|secret-type`)

	// A password may hold a slash or an at sign that nobody escaped, so the login ends at the last at sign.
	urlLogin = regexp.MustCompile(`([a-zA-Z][a-zA-Z0-9+]*)://([^\s/:@"'{]*:[^\s"]*|[^\s/:"'{]+)@`)
	hostPort = regexp.MustCompile(`^[^:]*:\d+/`)

	// The value is quoted, or a YAML block, or else runs to the end of the word or the line.
	assignment = regexp.MustCompile(`(?i)([\w.-]*` + sensitiveName + `)\\?["']?(?:=|[ \t]*[:=][ \t]*)` +
		`(\\"(?:[^\\\n]|\\[^"])*\\"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|[^\s"'][^\n]*)`)
	flag          = regexp.MustCompile(`(?i)(?:^|\s)(--?[\w.-]*` + sensitiveName + `)[ \t]+([^\s-]\S*)`)
	namedValue    = regexp.MustCompile(`(?i)name["']?:\s*["']?([\w.-]*` + sensitiveName + `)["']?,?\s+["']?value["']?:[ \t]*(\S[^\n]*)`)
	xmlElement    = regexp.MustCompile(`(?i)<([\w.-]*` + sensitiveName + `)>([^<]+)`)
	bareLogin     = regexp.MustCompile(`[\w.-]+:(\S+)@(?:tcp|unix)\(|\bcurl\b.*\s(?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)`)
	schemaError   = regexp.MustCompile(`(?i)at '[^']*` + sensitiveName + `(?:/[^']*)?': ('(?:[^'\\]|\\.)*')`)
	flowMap       = regexp.MustCompile(`^\{\s*["']?\w+["']?:`)
	wholeKey      = regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?(?:-----END [A-Z ]*PRIVATE KEY[A-Z ]*-----|$)`)
	secretSection = regexp.MustCompile(`(?m)^[ \t-]*(?:data|stringData):(.*)$`)
	secretKind    = regexp.MustCompile(`(?m)^[ \t-]*kind:\s*["']?Secret["']?\s*(#.*)?$`)
)

// SensitiveKey reports whether a report hides the value under this key. A key such as existingSecret holds only a name.
func SensitiveKey(key string) bool {
	return sensitiveKey.MatchString(key) && !namesASecret.MatchString(key)
}

// IsReference reports a value that says where a credential is, as a variable or a template's tag does.
func IsReference(value string) bool { return reference.MatchString(value) }

var reference = regexp.MustCompile(`^\\?["']?(\$\{[^}]*\}|\$\(\w+\)|\{\{.*\}\}|(true|false|null)[}\]]*|\{\}|\[\]|\(hidden[^)]*\)|)\\?["']?,?$`)

// span is a part of a text that holds a credential.
type span struct{ start, end int }

// URLLogins returns the logins in the URLs of a text. The user of an SSH URL is not one.
func URLLogins(text string) []string {
	var logins []string
	for _, s := range urlLogins(text) {
		logins = append(logins, text[s.start:s.end])
	}
	return logins
}

func urlLogins(text string) []span {
	if !strings.Contains(text, "@") {
		return nil
	}
	var spans []span
	for _, at := range urlLogin.FindAllStringSubmatchIndex(text, -1) {
		scheme, login := text[at[2]:at[3]], text[at[4]:at[5]]
		_, password, hasPassword := strings.Cut(login, ":")
		takesTokens := strings.HasPrefix(scheme, "http") || scheme == "oci"
		isSecret := hasPassword && !IsReference(password) || !hasPassword && takesTokens && !IsReference(login)
		if isSecret && !hostPort.MatchString(login) {
			spans = append(spans, span{at[4], at[5]})
		}
	}
	return spans
}

// spansIn finds the credentials in a text, which may be a whole file in any syntax. They are sorted, and may overlap.
func spansIn(text string) []span {
	spans := urlLogins(text)
	for _, pattern := range []*regexp.Regexp{wholeKey, jwt} {
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			spans = append(spans, span{at[0], at[1]})
		}
	}
	for _, at := range encodedPEM.FindAllStringIndex(text, -1) {
		if encodesPrivateKey(text[at[0]:at[1]]) {
			spans = append(spans, span{at[0], at[1]})
		}
	}
	for _, at := range bareLogin.FindAllStringSubmatchIndex(text, -1) {
		password := span{max(at[2], at[4]), max(at[3], at[5])} // the group that did not match is at -1
		if !IsReference(text[password.start:password.end]) {
			spans = append(spans, password)
		}
	}
	if MentionsSensitiveName(text) {
		spans = append(spans, namedValues(text)...)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	return spans
}

// MentionsSensitiveName is a quick test that spares most texts the patterns.
func MentionsSensitiveName(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"token", "pass", "pwd", "secret", "credential", "authorization", "key"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
}

func namedValues(text string) []span {
	var spans []span
	for _, pattern := range []*regexp.Regexp{assignment, flag, namedValue, xmlElement} {
		for from := 0; from < len(text); {
			at := pattern.FindStringSubmatchIndex(text[from:])
			if at == nil {
				break
			}
			name, value := text[from+at[2]:from+at[3]], span{from + at[4], from + at[5]}
			if namesASecret.MatchString(name) || IsReference(text[value.start:value.end]) || flowMap.MatchString(text[value.start:value.end]) {
				from = value.start // the rest of the line may hold another
				continue
			}
			value.end = endOfBlock(text, from+at[2], value.end)
			spans, from = append(spans, value), value.end
		}
	}
	if secretKind.MatchString(text) {
		for _, at := range secretSection.FindAllStringSubmatchIndex(text, -1) {
			key := at[0] + strings.IndexAny(text[at[0]:], "ds")
			spans = append(spans, span{at[2], endOfBlock(text, key, at[3])})
		}
	}
	return spans
}

// endOfBlock extends a value that ends its line over the lines that are indented further than its key.
func endOfBlock(text string, key, end int) int {
	if !strings.HasPrefix(text[end:], "\n") {
		return end
	}
	column := key - strings.LastIndexByte(text[:key], '\n') - 1
	next := end + 1
	for line := range strings.Lines(text[next:]) {
		content := strings.TrimSpace(line)
		if content != "" && len(line)-len(strings.TrimLeft(line, " ")) <= column {
			break
		}
		if content != "" {
			end = next + len(strings.TrimRight(line, "\n"))
		}
		next += len(line)
	}
	return end
}

// Replace rewrites each credential in a text.
func Replace(text string, with func(credential string) string) string {
	spans := spansIn(text)
	if len(spans) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for i := 0; i < len(spans); {
		start, end := spans[i].start, spans[i].end
		for i++; i < len(spans) && spans[i].start < end; i++ {
			end = max(end, spans[i].end)
		}
		out.WriteString(text[done:start] + with(text[start:end]))
		done = end
	}
	return out.String() + text[done:]
}

// Mask hides the credentials in a value or a file.
func Mask(text string) string { return Replace(text, func(string) string { return Hidden }) }

// MaskSentence hides the logins of URLs in a message, and the values that Helm's schema validation quotes. The
// other patterns would take its words for keys.
func MaskSentence(text string) string {
	for _, at := range slices.Backward(schemaError.FindAllStringSubmatchIndex(text, -1)) {
		text = text[:at[2]] + Hidden + text[at[3]:]
	}
	for _, s := range slices.Backward(urlLogins(text)) {
		text = text[:s.start] + Hidden + text[s.end:]
	}
	return text
}

// Start returns the offset of the first credential in a line, or its length if it has none.
func Start(line string) int {
	if spans := spansIn(line); len(spans) > 0 {
		return spans[0].start
	}
	return len(line)
}
