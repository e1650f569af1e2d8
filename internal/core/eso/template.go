package eso

import "strings"

const braces = `{{ "{{" }}`

// Escape returns a template that prints the string. A user's string must never be evaluated as a template, because
// it could then read the fetched secrets.
func Escape(text string) string { return strings.ReplaceAll(text, "{{", braces) }

// Literal reverses Escape. It returns false for any other template, because only ESO knows its result.
func Literal(template string) (text string, ok bool) {
	if !strings.Contains(template, "{{") {
		return template, true
	}
	if strings.Count(template, "{{") != 2*strings.Count(template, braces) {
		return "", false
	}
	return strings.ReplaceAll(template, braces, "{{"), true
}
