package object

import (
	"encoding/json"
	"strings"
	"testing"

	yaml12 "go.yaml.in/yaml/v3"
	"pgregory.net/rapid"
	kubernetes "sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

func values(depth int) *rapid.Generator[any] {
	all := []*rapid.Generator[any]{
		seeded.Text().AsAny(), seeded.Text().AsAny(), rapid.Bool().AsAny(), rapid.Int64().AsAny(), rapid.SampledFrom([]any{nil, 0.5, -1.25e-7, 3.0}),
	}
	if depth > 0 {
		all = append(all, objects(depth-1).AsAny(), rapid.SliceOfN(values(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(all...)
}

func objects(depth int) *rapid.Generator[map[string]any] {
	// The libraries take even a quoted << for a merge key.
	keys := rapid.OneOf(seeded.Text(), rapid.Just(strings.Repeat("k", 2000))).Filter(func(key string) bool { return key != "<<" })
	return rapid.MapOfN(keys, values(depth), 0, 4)
}

func TestBothYAMLVersionsReadBackWhatWasWritten(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		value := objects(3).Draw(t, "value")
		text := AppendYAML(nil, value)
		want, _ := json.Marshal(value)

		var modern any
		if err := yaml12.Unmarshal(text, &modern); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		asModern, _ := json.Marshal(modern)
		asKubernetes, err := kubernetes.YAMLToJSON(text)
		if err != nil || string(asKubernetes) != string(want) || string(asModern) != string(want) {
			t.Fatalf("%v\nwrote %s\nwant %s\n 1.1 %s\n 1.2 %s", err, text, want, asKubernetes, asModern)
		}
	})
}
