// Package esotext carries plain text through the templates of External Secrets Operator.
package esotext

import "strings"

const braces = `{{ "{{" }}`

// Escape gives a template that prints the text. Users' text is never evaluated, which could also read the fetched secrets.
func Escape(text string) string { return strings.ReplaceAll(text, "{{", braces) }

// Literal undoes Escape. It is not ok for a template that does anything else, whose result only ESO knows.
func Literal(template string) (text string, ok bool) {
	if !strings.Contains(template, "{{") {
		return template, true
	}
	if strings.Count(template, "{{") != 2*strings.Count(template, braces) {
		return "", false
	}
	return strings.ReplaceAll(template, braces, "{{"), true
}
