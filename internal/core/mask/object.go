package mask

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/argocd-roster/roster/internal/core/object"
)

// Objects returns copies of two versions of an object, either of which may be nil, for a report to compare. They
// have no secrets, and a string that holds a file has only its changed lines. Versions that differ still differ.
func (s *Secrets) Objects(before, after object.Object) (maskedBefore, maskedAfter object.Object) {
	old, updated := s.newVersion(), s.newVersion()
	if before != nil && after != nil {
		updated.base, updated.searched = old, old.searched
	}
	maskedBefore, maskedAfter = old.root(before), updated.root(after)
	if updated.base == nil {
		return maskedBefore, maskedAfter
	}
	return withChangedLines(maskedBefore, maskedAfter)
}

// Value hides the secrets in a value that has a key, such as an annotation.
func (s *Secrets) Value(key, value string) string {
	if secrecyOf(key).hides(value) {
		return Hidden
	}
	return hide(value, search{known: s}.spans(value))
}

// version masks one version of an object. A place is a path, with names for list items, since those may move.
type version struct {
	search
	base     *version            // to compare with, or nil
	searched map[string][]span   // by string. Two versions have most of them in common.
	secrets  map[string][]string // by place, in order
	shown    map[[2]string]bool  // the place and the value, within the items of a list that have no names
}

func (s *Secrets) newVersion() *version {
	return &version{search: search{known: s}, secrets: map[string][]string{}, shown: map[[2]string]bool{}, searched: map[string][]span{}}
}

// hide returns what to show for a secret.
func (v *version) hide(place, secret string) string {
	index := len(v.secrets[place])
	v.secrets[place] = append(v.secrets[place], secret)
	if v.base == nil {
		return Hidden
	}
	if old := v.base.secrets[place]; index < len(old) && old[index] == secret {
		return Hidden
	}
	return Changed
}

func (v *version) root(obj object.Object) object.Object {
	if obj == nil {
		return nil
	}
	return v.object("", obj, neutral)
}

func (v *version) object(place string, obj object.Object, level secrecy) object.Object {
	sibling := func(key string) string {
		if _, isMap := obj[key].(object.Object); isMap {
			return "{}"
		}
		return object.Get[string](obj, key)
	}
	copied := make(object.Object, len(obj))
	for _, key := range slices.Sorted(maps.Keys(obj)) {
		shown := v.key(place, key)
		if shown != key {
			shown += " " + strconv.Itoa(len(copied)+1) // two hidden keys must stay two
		}
		copied[shown] = v.value(place+"."+key, obj[key], level.ofField(key, sibling))
	}
	return copied
}

// key hides a secret that is used as a key, as a token in a table of users is.
func (v *version) key(place, key string) string {
	spans := userinfoSpans(key)
	if !isPlain(key) {
		spans = append(spans, v.known.spans(key)...)
	}
	return replace(key, merged(spans), func(_, secret string) string { return v.hide(place+" key", secret) })
}

func (v *version) list(place string, items []any, level secrecy) []any {
	copied := make([]any, len(items))
	previous := ""
	for i, item := range items {
		text, _ := item.(string)
		name := object.Get[string](item, "name") + object.Get[string](item, "metadata", "name")
		copied[i] = v.value(place+"["+name+"]", item, level.ofItem(previous, text))
		previous = text
	}
	return copied
}

func (v *version) value(place string, value any, level secrecy) any {
	switch value := value.(type) {
	case nil:
		return nil
	case object.Object:
		return v.object(place, value, level)
	case []any:
		return v.list(place, value, level)
	}
	text := scalarText(value)
	if level.hides(text) || v.wasSecret(place, text) {
		return v.hide(place, text)
	}
	spans, isSearched := v.searched[text]
	if !isSearched {
		spans = v.spans(text)
		v.searched[text] = spans
	}
	switch {
	case len(spans) == 0:
		if v.base == nil && strings.Contains(place, "[]") {
			v.shown[[2]string{place, text}] = true
		}
		return value
	case spans[0] == span{0, len(text)}:
		return v.hide(place, text)
	default:
		return replace(text, spans, func(before, secret string) string { return v.hide(place+lastWord(before), secret) })
	}
}

// wasSecret reports a field whose whole value is secret in the base. Its new value is one too, even if the Secret
// that holds it does not render. Items without names share a place, so a value that the base shows there is no new one.
func (v *version) wasSecret(place, text string) bool {
	isInUnnamedItem := strings.HasSuffix(place, "[]")
	if v.base == nil || isInUnnamedItem || isReference(text) {
		return false
	}
	return len(v.base.secrets[place]) > 0 && !v.base.shown[[2]string{place, text}]
}

// lastWord tells the secrets of one file apart by their keys, so that a new line does not mark the others as changed.
func lastWord(text string) string {
	text = strings.TrimRight(text, " \t")
	return " " + text[strings.LastIndexAny(text, " \t\n")+1:]
}

// withChangedLines replaces the lines that the files in two objects share with their number. No rule recognises
// every secret in a file, and a line that is not printed leaks none.
//
// The files of each object are compared as one text, so a file may get another key or move within a list.
func withChangedLines(before, after object.Object) (foldedBefore, foldedAfter object.Object) {
	old, updated := fileLines(before), fileLines(after)
	if len(old) == 0 || len(updated) == 0 {
		return before, after
	}
	// Shared lines are numbered by the edits before them, so that both sides are folded alike. Changed lines are 0.
	oldRuns, newRuns := make([]int, len(old)), make([]int, len(updated))
	end := lcs.Diff{Start: len(old), End: len(old), ReplStart: len(updated), ReplEnd: len(updated)}
	var previous lcs.Diff
	for i, edit := range append(lcs.DiffLines(old, updated), end) {
		for offset := range edit.Start - previous.End {
			oldRuns[previous.End+offset], newRuns[previous.ReplEnd+offset] = i+1, i+1
		}
		previous = edit
	}
	return fold(before, oldRuns), fold(after, newRuns)
}

func fileLines(obj object.Object) []string {
	var lines []string
	mapFiles(obj, func(file string) string {
		lines = slices.AppendSeq(lines, strings.Lines(file))
		return file
	})
	return lines
}

func fold(obj object.Object, runs []int) object.Object {
	return mapFiles(obj, func(file string) string {
		var out strings.Builder
		lines := slices.Collect(strings.Lines(file))
		for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
			if runs[start] == 0 {
				out.WriteString(lines[start])
				continue
			}
			for end < len(lines) && runs[end] == runs[start] {
				end++
			}
			out.WriteString(unchangedLines(end - start))
		}
		runs = runs[len(lines):]
		return out.String()
	})
}

func unchangedLines(count int) string {
	if count == 1 {
		return "(1 unchanged line)\n"
	}
	return fmt.Sprintf("(%d unchanged lines)\n", count)
}

// mapFiles copies an object, and rewrites its strings of several lines in the order in which they are printed.
func mapFiles(obj object.Object, rewrite func(file string) string) object.Object {
	return object.MapStrings(obj, func(text string) string {
		if strings.Contains(text, "\n") {
			return rewrite(text)
		}
		return text
	}).(object.Object)
}
