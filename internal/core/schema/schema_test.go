package schema

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/testutil"
)

func TestPublishedSchemasFollowTheirSource(t *testing.T) {
	text, err := os.ReadFile("../../../schemas/roster.source.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"roster", "included"} {
		var parts map[string]map[string]any
		if err := yaml.Unmarshal(text, &parts); err != nil {
			t.Fatal(err)
		}
		document := parts[name]
		document["$schema"] = "http://json-schema.org/draft-07/schema#"
		used := map[string]any{}
		for grown := true; grown; {
			document["definitions"], grown = used, false
			soFar, _ := json.Marshal(document)
			for key, definition := range parts["definitions"] {
				if used[key] == nil && strings.Contains(string(soFar), `"#/definitions/`+key+`"`) {
					used[key], grown = definition, true
				}
			}
		}
		loosen(document)
		published, _ := json.MarshalIndent(document, "", "  ")
		testutil.Golden(t, "../../../schemas/"+name+".schema.json", string(published)+"\n")
	}
}

func TestEverySchemaCompilesAsDraft7(t *testing.T) {
	for _, s := range All {
		if draft := s.validatorOf(s.root()).DraftVersion; draft != 7 {
			t.Errorf("%s is draft %d", s.Name, draft)
		}
	}
}

func TestEveryFieldIsDescribed(t *testing.T) {
	var walk func(at string, node any)
	walk = func(at string, node any) {
		fields, _ := node.(map[string]any)
		properties, _ := fields["properties"].(map[string]any)
		for name, property := range properties {
			if text, _ := property.(map[string]any)["description"].(string); !strings.HasSuffix(text, ".") {
				t.Errorf("%s/%s lacks a description that is a sentence: %q", at, name, text)
			}
		}
		for key, child := range fields {
			walk(at+"/"+key, child)
		}
	}
	for _, s := range []*Schema{Roster, Included, ClusterSecret, ClusterConfig} {
		var document any
		if err := json.Unmarshal(s.JSON(), &document); err != nil {
			t.Fatal(err)
		}
		walk(s.Name, document)
	}
}
