package report

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/testutil"
)

func oneOf[T ~string](into map[reflect.Type]*jsonschema.Schema, values ...T) {
	into[reflect.TypeFor[T]()] = &jsonschema.Schema{Type: "string", Enum: lists.Map(values, func(value T) any { return string(value) })}
}

// TestPlanSchema derives the published schema from the types that are written.
func TestPlanSchema(t *testing.T) {
	closed := map[reflect.Type]*jsonschema.Schema{}
	oneOf(closed, plan.Destructive, plan.Broken, plan.Incomplete, plan.Safe, plan.Unchanged)
	oneOf(closed, reconcile.Destroyed, reconcile.AtRisk, reconcile.Kept)
	oneOf(closed, plan.Create, plan.Update, plan.Delete, plan.Added, plan.Removed, plan.Renamed, plan.Repointed, plan.Changed)
	oneOf(closed, plan.MayBeRead, plan.Read, plan.NotDeployed, plan.LeftOut, plan.Unclaimed)
	oneOf(closed, plan.SafePath, plan.NoSafePath, plan.Retirement, acknowledgeKind)
	schema, err := jsonschema.For[planJSON](&jsonschema.ForOptions{TypeSchemas: closed})
	if err != nil {
		t.Fatal(err)
	}
	schema.Schema, schema.Title = "http://json-schema.org/draft-07/schema#", "The report of roster diff --format json"
	asPromised(schema)
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	testutil.Golden(t, "../../schemas/plan.schema.json", string(text)+"\n")
}

// asPromised lets a later release add keys, and forbids null.
func asPromised(s *jsonschema.Schema) {
	if len(s.Types) > 0 {
		s.Type, s.Types = s.Types[len(s.Types)-1], nil
	}
	if s.Items != nil {
		asPromised(s.Items)
	}
	for _, property := range s.Properties {
		s.AdditionalProperties = nil
		asPromised(property)
	}
}
