package templating

import "strings"

// Bound wraps those of sprig's functions that allocate a product at once, since one call could take all
// memory before anyone noticed. They then fail with tooMuch rather than build more than most bytes or items.
func Bound(functions map[string]any, most int, tooMuch error) {
	within := func(count, each int) {
		if each > 0 && count > most/each {
			panic(tooMuch) // the template engine turns this into the call's error
		}
	}
	for name, cost := range map[string]func(string) int{
		"repeat": func(text string) int { return len(text) }, "indent": lines, "nindent": lines,
	} {
		original := functions[name].(func(int, string) string)
		functions[name] = func(n int, text string) string { within(n, cost(text)); return original(n, text) }
	}
	for _, name := range []string{"randAlpha", "randAlphaNum", "randAscii", "randNumeric"} {
		original := functions[name].(func(int) string)
		functions[name] = func(n int) string { within(n, 1); return original(n) }
	}
	randBytes, texts := functions["randBytes"].(func(int) (string, error)), functions["toStrings"].(func(any) []string)
	functions["randBytes"] = func(n int) (string, error) { within(n, 1); return randBytes(n) }
	functions["replace"] = func(old, with, text string) string {
		within(strings.Count(text, old), len(with))
		return strings.ReplaceAll(text, old, with)
	}
	functions["join"] = func(separator string, list any) string {
		parts, size := texts(list), 0
		for _, part := range parts {
			size += len(part) + len(separator)
		}
		within(size, 1)
		return strings.Join(parts, separator)
	}
	until, untilStep, seq := functions["until"].(func(int) []int), functions["untilStep"].(func(int, int, int) []int), functions["seq"].(func(...int) string)
	functions["until"] = func(n int) []int { within(max(n, -n), 1); return until(n) }
	functions["untilStep"] = func(from, to, step int) []int {
		within(steps(from, to, step), 1)
		return untilStep(from, to, step)
	}
	functions["seq"] = func(bounds ...int) string {
		switch len(bounds) {
		case 1:
			within(max(bounds[0], -bounds[0]), 1)
		case 2:
			within(max(bounds[1]-bounds[0], bounds[0]-bounds[1]), 1)
		case 3:
			within(steps(bounds[0], bounds[2], bounds[1]), 1)
		}
		return seq(bounds...)
	}
}

func lines(text string) int { return strings.Count(text, "\n") + 1 }

// steps is not above 0 where step leads away from the end, and sprig gives nothing.
func steps(from, to, step int) int {
	if step == 0 {
		return 0
	}
	return (to - from) / step
}
