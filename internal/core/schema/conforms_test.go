package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

func TestSchemasUseOnlyTheKeywordsThatConformsReads(t *testing.T) {
	known := strings.Fields(`$schema $comment $ref title description default examples patternErrorMessage if then else type enum const
		pattern minLength maxLength items minItems maxItems required minProperties maxProperties additionalProperties`)
	var walk func(at string, node any)
	walk = func(at string, node any) {
		fields, _ := node.(map[string]any)
		for keyword, value := range fields {
			switch members, _ := value.(map[string]any); {
			case keyword == "properties" || keyword == "definitions" || keyword == "patternProperties":
				for name, member := range members {
					walk(at+"/"+name, member)
				}
			case !slices.Contains(known, keyword), keyword == "items" && members == nil, keyword == "if" && (fields["type"] != nil || fields["else"] == nil):
				t.Errorf("%s uses %s", at, keyword)
			case keyword != "default":
				walk(at+"/"+keyword, value)
			}
		}
	}
	for _, s := range All {
		var root any
		if err := json.Unmarshal(s.JSON(), &root); err != nil {
			t.Fatal(err)
		}
		walk(s.Name, root)
	}
}

// near draws a value that mostly follows the schema.
func near(t *rapid.T, s *node, depth int) any {
	for s != nil && (s.target != nil || s.If != nil) {
		if s.target != nil {
			s = s.target
		} else {
			s = rapid.SampledFrom([]*node{s.Then, s.Else}).Draw(t, "branch")
		}
	}
	odd := rapid.SampledFrom([]any{nil, true, "", "a", "yes", "A b", strings.Repeat("é", 254), int64(1), 2.0, 1.5, []any{}, map[string]any{}})
	if s == nil || depth > 7 || len(s.Types) == 0 || rapid.IntRange(0, 19).Draw(t, "odd") == 7 {
		return odd.Draw(t, "value")
	}
	switch {
	case len(s.allowedValues()) > 0:
		return rapid.SampledFrom(s.allowedValues()).Draw(t, "enum")
	case slices.Contains(s.Types, "object"):
		fields := map[string]any{}
		keys := rapid.SampledFrom(append(slices.Sorted(maps.Keys(s.Properties)), "x-other"))
		for _, key := range append(rapid.SliceOfN(keys, 0, 2).Draw(t, "keys"), s.Required[min(len(s.Required), rapid.IntRange(0, 19).Draw(t, "skip")/19):]...) {
			fields[key] = near(t, member(s, key), depth+1)
		}
		return fields
	case slices.Contains(s.Types, "array"):
		return []any{near(t, member(s, ""), depth+1)}
	}
	return map[string]any{"string": "a", "boolean": true, "integer": int64(3)}[s.Types[0]]
}

func TestConformsAgreesWithTheValidator(t *testing.T) {
	verdicts := map[bool]int{}
	seeded.Check(t, func(t *rapid.T) {
		for _, s := range All {
			value := near(t, s.root(), 0)
			want := s.validatorOf(s.root()).Validate(value) == nil
			if verdicts[want]++; conforms(s.root(), value) != want {
				t.Fatalf("%s: the validator says %t of %#v", s.Name, want, value)
			}
		}
	})
	if verdicts[true] < 200 || verdicts[false] < 200 {
		t.Errorf("the values are one-sided: %v", verdicts)
	}
}
