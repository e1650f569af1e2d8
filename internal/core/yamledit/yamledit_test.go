package yamledit

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestOnlyTheEditedLinesChange(t *testing.T) {
	type edits = map[string]any // by path, with spaces between the steps
	for name, c := range map[string]struct {
		text  string
		line  int
		edits edits
		want  string // "" if it cannot be edited
	}{
		"a value, with its comments": {"# top\nkind: A\n\n# why\nx:   1 # one\n\n# next\ny:    2\n", 2, edits{"x": 3},
			"# top\nkind: A\n\n# why\nx: 3 # one\n\n# next\ny:    2\n"},
		"a list without indentation is removed": {"kind: A\nm:\n  list:\n  - a\n  # b\n  - b\n  z: 1\n", 1, edits{"m list": nil},
			"kind: A\nm:\n  z: 1\n"},
		"new keys at two depths": {"kind: A\nm:\n    a: 1\n\n# end\n", 1, edits{"m b c": true, "z": "on"},
			"kind: A\nm:\n    a: 1\n    b:\n      c: true\nz: \"on\"\n\n# end\n"},
		"two keys in one new map":                {"kind: A\n", 1, edits{"m a": 1, "m b": 2}, "kind: A\nm:\n  a: 1\n  b: 2\n"},
		"after a block that ends like a comment": {"kind: A\nx: |\n  a\n  # b\n", 1, edits{"z": 1}, "kind: A\nx: |\n  a\n  # b\nz: 1\n"},
		"an item keeps its comment":              {"kind: A\nl:\n  - a\n  - b # why\n", 1, edits{"l": []any{"b"}}, "kind: A\nl:\n  - b # why\n"},
		"a key without a value":                  {"kind: A\nm:\nz: 1\n", 1, edits{"m a": 1}, "kind: A\nm:\n  a: 1\nz: 1\n"},
		"an item of a list": {"- kind: B\n- kind: A\n  x: |\n    # text\n    more\n- kind: C\n", 2, edits{"z": 1},
			"- kind: B\n- kind: A\n  x: |\n    # text\n    more\n  z: 1\n- kind: C\n"},
		"the first key of an item": {"- x: 1\n  kind: A\n", 2, edits{"x": 2}, "- x: 2\n  kind: A\n"},
		"braces":                   {"l:\n  - {kind: A,\n     x: 1}\n  - {kind:  B}\n", 2, edits{"m a": 1}, "l:\n  - {kind: A, x: 1, m: {a: 1}}\n  - {kind:  B}\n"},
		"a document in braces":     {"{kind:  B}\n---\n{kind: A}\n---\n{kind:  C}\n", 3, edits{"x": 1}, "{kind:  B}\n---\n{kind: A, x: 1}\n---\n{kind:  C}\n"},
		"Windows line ends":        {"\ufeffkind: A\r\nm:\r\n  a: 1", 1, edits{"m b": 2}, "\ufeffkind: A\r\nm:\r\n  a: 1\r\n  b: 2\r\n"},
		"an alias gets a copy":     {"o: &o {a: 1}\nkind: A\nm: *o\n", 2, edits{"m b": 2}, "o: &o {a: 1}\nkind: A\nm:\n  a: 1\n  b: 2\n"},
		"so does a merged key":     {"<<: {m: {a: 1}}\nkind: A\n", 2, edits{"m b": 2}, "<<: {m: {a: 1}}\nkind: A\nm:\n  a: 1\n  b: 2\n"},
		"an anchor is shared":      {"kind: A\nm: &m\n  a: 1\no: *m\n", 1, edits{"m b": 2}, ""},
	} {
		file, err := Parse([]byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		at, isFound := file.Find(c.line, "kind", "A")
		if !isFound {
			t.Fatalf("%s: the object is not found", name)
		}
		for _, path := range slices.Sorted(maps.Keys(c.edits)) {
			file.Set(at.Below(strings.Fields(path)...), c.edits[path])
		}
		if text, isEdited := file.Text(); isEdited != (c.want != "") || isEdited && string(text) != c.want {
			t.Errorf("%s: got %t\n%q, want\n%q", name, isEdited, text, c.want)
		}
	}
}
