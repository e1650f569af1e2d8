package lists

import (
	"slices"
	"strings"
	"testing"
)

func TestResultsShareNothingWithTheInput(t *testing.T) {
	input := []string{"c", "a", "c", "b"}
	groups, keys := GroupBy(input, strings.ToUpper)
	for name, test := range map[string]struct{ got, want []string }{
		"Filter":        {Filter(input, func(item string) bool { return item != "a" }), []string{"c", "c", "b"}},
		"Map":           {Map(input, strings.ToUpper), []string{"C", "A", "C", "B"}},
		"GroupBy":       {groups["C"], []string{"c", "c"}},
		"its keys":      {keys, []string{"C", "A", "B"}},
		"SortedSet":     {SortedSet(input), []string{"a", "b", "c"}},
		"several lists": {SortedSet(input, nil, []string{"d", "a"}), []string{"a", "b", "c", "d"}},
		"KeysOfBoth":    {KeysOfBoth(map[string]int{"b": 1, "a": 1}, map[string]int{"c": 2, "b": 2}), []string{"a", "b", "c"}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("%s: got %q, want %q", name, test.got, test.want)
		}
		clear(test.got)
	}
	if want := []string{"c", "a", "c", "b"}; !slices.Equal(input, want) {
		t.Errorf("the input became %q", input)
	}
}
