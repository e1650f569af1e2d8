// Package unknown stands in for values that cannot be worked out offline. A marker is text such as
// (unknown-server-of-prod-east), which passes through templates, YAML and JSON unchanged, and names itself.
package unknown

import (
	"regexp"
	"strings"
)

const opening = "(unknown-"

var (
	marker = regexp.MustCompile(`(?i)\(unknown-[\w./-]*\)?`)
	unsafe = regexp.MustCompile(`[^\w./-]`)
)

// Of is the marker for something of an owner.
func Of(what, owner string) string {
	return opening + unsafe.ReplaceAllString(what+"-of-"+owner, "-") + ")"
}

// In reports whether the text holds a marker.
func In(text string) bool {
	return strings.Contains(text, opening) || strings.Contains(text, "(UNKNOWN-")
}

// First is the first marker in the text, or "".
func First(text string) string {
	if !In(text) {
		return ""
	}
	return marker.FindString(text)
}
