package object

import (
	"slices"
	"strings"
)

// Unstable stands in for a value that differs between two renders of one input.
const Unstable = "(differs in each render)"

// MaskUnstable returns the target with Unstable wherever the first and second render differ. The target is
// the first render, or the same object rendered with other values.
func MaskUnstable(target, first, second Object) Object {
	masked, _ := maskUnstable(target, first, second).(Object)
	return masked
}

func maskUnstable(target, first, second any) any {
	if Equal(first, second) {
		return target
	}
	switch value := target.(type) {
	case Object:
		return maskFields(value, Get[Object](first), Get[Object](second))
	case []any:
		firsts, seconds := Get[[]any](first), Get[[]any](second)
		if len(firsts) == len(value) && len(seconds) == len(value) {
			items := slices.Clone(value)
			for i := range items {
				items[i] = maskUnstable(value[i], firsts[i], seconds[i])
			}
			return items
		}
	case string:
		return maskLines(value, Get[string](first), Get[string](second))
	}
	return Unstable
}

func maskFields(target, first, second Object) Object {
	fields := make(Object, len(target))
	for key, value := range target {
		_, inFirst := first[key]
		if _, inSecond := second[key]; inFirst && !inSecond {
			fields[Unstable] = Unstable
		} else {
			fields[key] = maskUnstable(value, first[key], second[key])
		}
	}
	return fields
}

// maskLines works line by line, so that one random line does not hide the rest of a config file. Two random
// certificates can share a line, so PEM is masked whole.
func maskLines(target, first, second string) string {
	lines, firsts, seconds := strings.Split(target, "\n"), strings.Split(first, "\n"), strings.Split(second, "\n")
	if len(firsts) != len(lines) || len(seconds) != len(lines) || strings.Contains(target, "-----BEGIN") {
		return Unstable
	}
	for i := range lines {
		if firsts[i] != seconds[i] {
			lines[i] = Unstable
		}
	}
	return strings.Join(lines, "\n")
}
