package importer

import (
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// roster writes the shortest roster that generates exactly the objects that the entries generated one by one.
func (s *settings) roster(entries []*entry, found *finding.List) []byte {
	flat := make([]object.Object, len(entries))
	for i, e := range entries {
		flat[i] = escapePlaceholders(e.fields)
	}
	header := s.header()
	maps.Copy(header, s.treeFields)
	headers := []object.Object{header}
	if header["singleActive"] != nil {
		headers = []object.Object{object.Patch(header, object.Object{"singleActive": nil}), header}
	}
	// An unmanaged cluster would inherit defaults too, and no emitted object would show that.
	managed := lists.Filter(entries, func(e *entry) bool { return !e.isUnmanaged })
	defaults, lifted := object.Object(nil), flat
	if len(managed) == len(entries) {
		defaults, lifted = extractDefaults(flat)
	}

	var result *generator.Result
	for _, form := range []struct {
		defaults object.Object
		clusters []object.Object
	}{{defaults, lifted}, {nil, flat}} {
		for _, header := range headers {
			text := write(header, form.defaults, form.clusters)
			result = generate(text)
			result.Findings = slices.DeleteFunc(result.Findings, finding.NothingToGenerate.Is)
			if !diag.HasErrors(result.Findings) && sameObjects(result.Manifests, managed) {
				return text
			}
		}
	}
	// Each cluster was valid alone, so these are conflicts between them.
	for _, f := range result.Findings {
		if f.Severity == diag.Error {
			found.Add(finding.Named(f.Rule), inputPosition(entries, result.Fleet, f.Position), "%s", f.Message).
				Hint("%s", f.Hint)
		}
	}
	if !diag.HasErrors(*found) {
		found.Add(finding.Schema, inputPosition(entries, nil, diag.Position{}),
			"the combined roster generates different objects than its clusters do one by one").
			Hint("import fewer files at a time")
	}
	return nil
}

// inputPosition maps a position in the written roster to the input that the cluster at that position came from.
// The roster lists one cluster for each entry, in the same order.
func inputPosition(entries []*entry, written *fleet.Fleet, inRoster diag.Position) diag.Position {
	if len(entries) == 0 {
		return diag.Position{}
	}
	at := entries[0].at
	if written == nil {
		return at
	}
	for i, c := range written.Clusters {
		if c.Source.Locate().Line <= inRoster.Line {
			at = entries[i].at
		}
	}
	return at
}

func sameObjects(manifests []generator.Manifest, entries []*entry) bool {
	return slices.EqualFunc(manifests, entries, func(m generator.Manifest, e *entry) bool {
		return object.Equal(m.Object(), mapStrings(e.emitted, e.fill))
	})
}

func generate(text []byte) *generator.Result {
	result, err := generator.Generate(fstest.MapFS{"roster.yaml": {Data: text}}, "roster.yaml", generator.Options{})
	if err != nil {
		panic(err) // the one file is in memory
	}
	return result
}

func (s *settings) generateOne(fields object.Object) (object.Object, []diag.Finding) {
	result := generate(write(s.header(), nil, []object.Object{escapePlaceholders(fields)}))
	if len(result.Manifests) == 0 {
		return nil, result.Findings
	}
	return result.Manifests[0].Object(), result.Findings
}

// escapePlaceholders escapes a cluster's strings, so that Roster does not expand ${...} in them.
func escapePlaceholders(fields object.Object) object.Object {
	escape := func(text string) string { return strings.ReplaceAll(text, "${", "$${") }
	escaped, _ := mapStrings(fields, escape).(object.Object)
	escaped["name"] = fields["name"]
	return escaped
}

func mapStrings(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = mapStrings(item, change)
		}
		return items
	case object.Object:
		fields := make(object.Object, len(v))
		for key, inner := range v {
			fields[key] = mapStrings(inner, change)
		}
		return fields
	}
	return value
}
