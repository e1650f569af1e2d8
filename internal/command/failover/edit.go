package failover

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/source"
)

var (
	lineEnd   = lazy.Regexp(`\r\n|\r|\n`)
	activeKey = lazy.Regexp(`^(["']?active["']?\s*:)([ \t]*(?:[&!]\S+[ \t]+)*["']?)([^\s"',}#]*)`)
	// keyAndValue is activeKey for a key that has a value, which may be on a later line.
	keyAndValue = lazy.Regexp(`^(["']?active["']?\s*:)((?:\s|#[^\r\n]*|[&!]\S+)*["']?)([^\s"',}#]+)`)
	anchor      = lazy.Regexp(`&(\S+)`)
	opposite    = map[string]string{
		"true": "false", "True": "False", "TRUE": "FALSE", "yes": "no", "Yes": "No",
		"YES": "NO", "on": "off", "On": "Off", "ON": "OFF",
	}
)

// withActive sets the active key of the cluster of that name, and keeps every other byte.
// An inherited or merged-in value is shared with other clusters, so it is overridden and not changed.
func withActive(file string, data []byte, name string, active bool) ([]byte, bool) {
	entry := entryOf(file, data, name)
	encoding := source.EncodingOf(data)
	decoded, err := encoding.NewDecoder().Bytes(data)
	if entry == nil || err != nil {
		return nil, false
	}
	text := string(decoded)
	if key, own := entry.OwnKey("active"); own {
		at := offset(text, key)
		parts := activeKey().FindStringSubmatch(text[at:])
		if entry.Get("active").Text() != "" && parts != nil && parts[3] == "" {
			parts = keyAndValue().FindStringSubmatch(text[at:])
		}
		if parts == nil || hasUsedAnchor(text, parts[2]) {
			return nil, false
		}
		gap := parts[2]
		if parts[3] == "" { // no value yet
			gap = " "
		}
		rest := text[at+len(parts[0]):]
		if parts[3] == "" && strings.HasPrefix(rest, "#") {
			rest = " " + rest
		}
		text = text[:at] + parts[1] + gap + formatBool(active, parts[3]) + rest
	} else {
		text = inserted(text, entry, active)
	}
	encoded, err := encoding.NewEncoder().Bytes([]byte(text))
	return encoded, err == nil
}

// hasUsedAnchor reports whether the value has an anchor that the file refers to. Changing the value would change those
// places too. For example, a selector for the active hub would start to select the standbys.
func hasUsedAnchor(text, beforeValue string) bool {
	name := anchor().FindStringSubmatch(beforeValue)
	return name != nil && regexp.MustCompile(`\*`+regexp.QuoteMeta(name[1])+`([\s,\]}]|$)`).MatchString(text)
}

// formatBool formats the boolean in the style of the old value. For example, yes becomes no.
func formatBool(active bool, was string) string {
	for yes, no := range opposite {
		if active && was == no {
			return yes
		} else if !active && was == yes {
			return no
		}
	}
	return strconv.FormatBool(active)
}

// inserted adds the key after the cluster's purpose, or else after its name.
func inserted(text string, entry *source.Node, active bool) string {
	after := "purpose"
	key, own := entry.OwnKey(after)
	if !own || entry.Locate(after).Line != key.Line {
		after = "name"
		key, _ = entry.OwnKey(after)
	}
	start := offset(text, key)
	pair := "active: " + strconv.FormatBool(active)
	if text[start] == '"' {
		pair = `"active": ` + strconv.FormatBool(active)
	}
	lineStart := strings.LastIndexAny(text[:start], "\r\n") + 1
	newline := cmp.Or(lineEnd().FindString(text), "\n")
	if entry.Flow() { // in front of the key, where a comma is always right
		if strings.TrimSpace(text[lineStart:start]) == "" {
			return text[:start] + pair + "," + newline + text[lineStart:]
		}
		return text[:start] + pair + ", " + text[start:]
	}
	indent := strings.Repeat(" ", key.Column-1)
	if strings.ContainsAny(text[offset(text, entry.Locate(after)):][:1], "|>") {
		return text[:start] + pair + newline + indent + text[start:]
	}
	end := len(text)
	if i := strings.IndexAny(text[start:], "\r\n"); i >= 0 {
		end = start + i
	}
	return text[:end] + newline + indent + pair + text[end:]
}

func entryOf(file string, data []byte, name string) *source.Node {
	documents, _ := source.Parse(file, data, new(finding.List))
	for _, document := range documents {
		for _, entry := range append([]*source.Node{document}, document.Get("clusters").Elements()...) {
			if _, own := entry.OwnKey("name"); own && entry.Get("name").Text() == name {
				return entry
			}
		}
	}
	return nil
}

func offset(text string, at diag.Position) int {
	start := 0
	if at.Line > 1 {
		start = lineEnd().FindAllStringIndex(text, at.Line-1)[at.Line-2][1]
	}
	column := 1
	for i := range text[start:] {
		if column == at.Column {
			return start + i
		}
		column++
	}
	return len(text) - 1
}
