// Package seeded runs property tests that give the same verdict every time.
package seeded

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check tests a property from a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true", "rapid.checks": "300"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// Text draws strings with many characters that are special in YAML, JSON and templates.
func Text() *rapid.Generator[string] {
	tricky := rapid.SampledFrom([]string{
		"{{", "}}", "{", "${", "$", "\n", "\r", "\t", " ", `"`, "'", `\`, "`", ":", ": ", "#", " #", "-", "- ", "---", "...", "|", "&", "*", "<<",
		"no", "y", "null", "~", "1.10", "007", "1e3", "0x1f", "2026-01-01", "a", "=", "é", "\u0085", "\u2028", "\ufeff", "😀", "{{ .token }}",
	})
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(tricky, tricky, rapid.StringN(0, 4, -1)), 0, 6), func(parts []string) (text string) {
		for _, part := range parts {
			text += part
		}
		return text
	})
}
