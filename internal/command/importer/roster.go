package importer

import (
	"strings"
	"testing/fstest"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// roster writes the tidiest text that generates exactly what the entries did, each by itself.
func (s *settings) roster(entries []*entry, found *finding.List) []byte {
	flat := make([]document.Object, len(entries))
	for i, e := range entries {
		flat[i] = literally(e.fields)
	}
	header := s.header()
	if len(s.setFiles) > 0 {
		header["existingApplicationSets"] = anys(s.setFiles)
	}
	headers := []document.Object{header}
	if header["singleActive"] != nil {
		headers = []document.Object{document.Patch(header, document.Object{"singleActive": nil}), header}
	}
	defaults, lifted := lift(flat)

	var findings []diag.Finding
	for _, form := range []struct {
		defaults document.Object
		clusters []document.Object
	}{{defaults, lifted}, {nil, flat}} {
		for _, header := range headers {
			text := write(header, form.defaults, form.clusters)
			result := generate(text)
			if findings = result.Findings; sameObjects(result.Manifests, entries) {
				return text
			}
		}
	}
	// Each cluster was valid alone, so these are clashes between them.
	for _, f := range findings {
		if f.Severity == diag.Error {
			found.Error(f.Rule, culprit(entries, f.Message), "%s", f.Message).Hint("%s", f.Hint)
		}
	}
	if !diag.HasErrors(*found) {
		found.Error("schema", entries[0].at, "the roster does not give the objects that its clusters give alone").Hint("import fewer files at a time")
	}
	return nil
}

func culprit(entries []*entry, message string) diag.Position {
	at := entries[0].at
	for _, e := range entries {
		if strings.Contains(message, `"`+e.name+`"`) {
			at = e.at
		}
	}
	return at
}

func sameObjects(manifests []generator.Manifest, entries []*entry) bool {
	for i, m := range manifests {
		if !document.Equal(m.Object(), entries[i].emitted) {
			return false
		}
	}
	return len(manifests) == len(entries)
}

func generate(text []byte) *generator.Result {
	result, err := generator.Generate(fstest.MapFS{"roster.yaml": {Data: text}}, "roster.yaml", generator.Options{})
	if err != nil {
		panic(err) // the one file is in memory
	}
	return result
}

func (s *settings) generateOne(fields document.Object) (document.Object, []diag.Finding) {
	result := generate(write(s.header(), nil, []document.Object{literally(fields)}))
	if len(result.Manifests) == 0 {
		return nil, result.Findings
	}
	return result.Manifests[0].Object(), result.Findings
}

// literally escapes a cluster's text against Roster's placeholders.
func literally(fields document.Object) document.Object {
	escaped, _ := mapTexts(fields, func(text string) string { return strings.ReplaceAll(text, "${", "$${") }).(document.Object)
	escaped["name"] = fields["name"]
	return escaped
}

func mapTexts(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = mapTexts(item, change)
		}
		return items
	case document.Object:
		fields := make(document.Object, len(v))
		for key, inner := range v {
			fields[key] = mapTexts(inner, change)
		}
		return fields
	}
	return value
}
