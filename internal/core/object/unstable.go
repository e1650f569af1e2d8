package object

import (
	"slices"
	"strings"
)

// What a report shows for a value that differs between two renders of one input.
const (
	Unstable       = "(differs in each render)"
	UnstableEdited = "(differs in each render, and is edited)"
)

// Renders are two renders of one object, from the same input with different seeds. Both are nil if there is no object.
type Renders struct{ First, Second Object }

// WithoutUnstable returns two versions of an object as they are shown, with Unstable for what is random. Where that
// would hide an edit, the later version has UnstableEdited.
func WithoutUnstable(before, after Renders) (Object, Object) {
	old, updated := before.Masked(), after.Masked()
	if old != nil && updated != nil {
		updated, _ = markEdits(old, updated, before.First, after.First).(Object)
	}
	return old, updated
}

// Masked returns the first render with Unstable wherever the second differs.
func (r Renders) Masked() Object {
	masked, _ := maskUnstable(r.First, r.Second).(Object)
	return masked
}

func maskUnstable(first, second any) any {
	if Equal(first, second) {
		return first
	}
	switch value := first.(type) {
	case Object:
		return maskFields(value, Get[Object](second))
	case []any:
		if seconds := Get[[]any](second); len(seconds) == len(value) {
			items := slices.Clone(value)
			for i := range items {
				items[i] = maskUnstable(value[i], seconds[i])
			}
			return items
		}
	case string:
		return maskLines(value, Get[string](second))
	}
	return Unstable
}

func maskFields(first, second Object) Object {
	fields := make(Object, len(first))
	for key, value := range first {
		if other, inSecond := second[key]; inSecond {
			fields[key] = maskUnstable(value, other)
		} else {
			fields[Unstable] = Unstable
		}
	}
	return fields
}

// maskLines works line by line, so that one random line does not hide the rest of a config file. Two random
// certificates can share a line, so PEM is masked whole.
func maskLines(first, second string) string {
	lines, seconds := strings.Split(first, "\n"), strings.Split(second, "\n")
	if len(seconds) != len(lines) || strings.Contains(first, "-----BEGIN") {
		return Unstable
	}
	for i := range lines {
		if lines[i] != seconds[i] {
			lines[i] = Unstable
		}
	}
	return strings.Join(lines, "\n")
}

// markEdits returns the later of two masked values, marked where the two look equal and their originals are not.
func markEdits(old, updated, oldOriginal, updatedOriginal any) any {
	if Equal(oldOriginal, updatedOriginal) {
		return updated
	}
	switch value := updated.(type) {
	case Object:
		fields := make(Object, len(value))
		for key, field := range value {
			fields[key] = markEdits(Get[any](old, key), field, Get[any](oldOriginal, key), Get[any](updatedOriginal, key))
		}
		return fields
	case []any:
		olds, oldOriginals := Get[[]any](old), Get[[]any](oldOriginal)
		items := slices.Clone(value)
		for i := range min(len(items), len(olds)) {
			items[i] = markEdits(olds[i], items[i], oldOriginals[i], Get[[]any](updatedOriginal)[i])
		}
		return items
	case string:
		if old == value {
			return strings.ReplaceAll(value, Unstable, UnstableEdited)
		}
	}
	return updated
}
