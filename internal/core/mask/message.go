package mask

import (
	"slices"
	"strings"
)

// goString is a string as Go quotes it. Helm 4 may cut off its end.
const goString = `"(?:[^"\\\n]|\\.)*"?`

// quotedValues are the places where the errors of libraries quote their input. A render that fails gives no Secret
// to compare with, so each of these may be one.
var quotedValues = []form{
	// Helm
	newForm("tpl function|cannot parse template", `(?:tpl function execution for|cannot parse template) (`+goString+`)`),
	newForm("gotpl:", `gotpl:\d+: [a-z ]+ ("[a-zA-Z]*[^a-zA-Z"](?:[^"\\]|\\.)*")`),
	newForm("at '", `at '[^']*': ('(?:[^'\\]|\\.)*') (?:does not match|is not valid)`),
	newForm("has no value", `key (?:map )?(`+goString+`) has no value`),

	// Templates and their functions
	newForm("iterate over", `can't iterate over ([^\n]+)`),
	newForm("parsing \"|unable to cast|invalid duration", `(?:strconv\.\w+: parsing|unable to cast|invalid duration) (`+goString+`)`),

	// YAML and JSON
	newForm("unknown anchor", `unknown anchor ('[^\n]*') referenced`),
	newForm("!!", "cannot (?:unmarshal|decode) !!\\w+ (`[^`]*`)"),
	newForm("map key", `invalid map key: ([^\n]+)`, `unsupported map key of type: [^,]*, key: ([^\n]+)`),
	newForm("unmarshal number", `cannot unmarshal number ([-\d.e+]{6,})`),
	newForm("document separator", `invalid Yaml document separator: ([^\n]+)`),
	newForm("node contents", `(?s)node contents:\s*(.+)`),
	newForm("is missing in", `(?s)' is missing in ('.+)`),
}

// Message hides the secrets in a message, which may quote an error of another program.
func (s *Secrets) Message(message string) string {
	spans := search{known: s, syntax: messageSyntax}.spans(message)
	return hide(message, merged(slices.Concat(spans, spansOf(quotedValues, message))))
}

// Message hides the secrets that can be recognised in a message without knowing any.
func Message(message string) string { return (*Secrets)(nil).Message(message) }

// Value hides the secrets that can be recognised in a value without knowing any.
func Value(key, value string) string { return (*Secrets)(nil).Value(key, value) }

// kustomizeInput matches where Kustomize repeats a generator's literals, a patch or an object.
var kustomizeInput = lazy("(?s) with config: `.*`", `:? literal sources .*`, ` in object .*`, ` from \[patch: .*`,
	` \[patch: .*?"\]`, `\s+patch: .*`, `decoding [\[{].*[\]}]: `, `\[[\d ]+\] `, ` bytes : .*`,
	`(Use --debug flag.*)?: unable to run: '.*`, // helm's command line, which differs each time
)

// KustomizeError returns one of Kustomize's errors on one line, without the input that it quotes.
func (s *Secrets) KustomizeError(message string) string {
	message = s.Message(URLs(kustomizeInput().ReplaceAllString(message, "")))
	return strings.Join(strings.Fields(message), " ")
}

// templateReference matches the place and the expression that an error of a template names.
var templateReference = lazy(`[^\s():"]+/templates/[\w./-]+(?::\d+)*`, `at <[^"<>]*>:`)

// HelmError is Message, but keeps the names of templates and of values whole, since a value may be part of them.
func (s *Secrets) HelmError(message string) string {
	message = hide(message, merged(spansOf(quotedValues, message)))
	var out strings.Builder
	done := 0
	for _, kept := range templateReference().FindAllStringIndex(message, -1) {
		out.WriteString(s.Message(message[done:kept[0]]) + message[kept[0]:kept[1]])
		done = kept[1]
	}
	return out.String() + s.Message(message[done:])
}
