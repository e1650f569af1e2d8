// Package report writes Roster's results, with a writer for each format.
package report

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

// YAML writes objects as a stream of documents.
func YAML(w io.Writer, objects object.Stream) error {
	// Batches keep the cores busy without holding the whole output in memory.
	const perWrite, perRound = 32, 8
	type batch struct {
		objects object.Stream
		text    []byte
	}
	batches := make([]*batch, perRound)
	for round := range slices.Chunk(objects, perWrite*perRound) {
		used := batches[:0]
		for some := range slices.Chunk(round, perWrite) {
			b := cmp.Or(batches[len(used)], &batch{}) // reuses the buffer from the last round
			b.objects, b.text = some, b.text[:0]
			used = append(used, b)
		}
		for _, text := range parallel.Map(used, func(b *batch) []byte {
			for _, build := range b.objects {
				b.text = object.AppendYAML(append(b.text, "---\n"...), build())
			}
			return b.text
		}) {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// List is a Kubernetes List.
type List struct {
	APIVersion string          `json:"apiVersion"`
	Kind       string          `json:"kind"`
	Items      []object.Object `json:"items"`
}

// NewList wraps objects in a List.
func NewList(objects []object.Object) List {
	return List{APIVersion: "v1", Kind: "List", Items: append([]object.Object{}, objects...)}
}

// JSON writes a value, indented.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Manifests writes objects as a stream of "yaml" documents, or as one "json" List.
func Manifests(w io.Writer, objects object.Stream, format string) error {
	if format == "json" {
		return JSON(w, NewList(objects.All()))
	}
	return YAML(w, objects)
}

// Value writes any value that has a JSON form, in "yaml" or "json".
func Value(w io.Writer, value any, format string) error {
	if format == "json" {
		return JSON(w, value)
	}
	if _, isDecoded := value.(object.Object); !isDecoded {
		_ = object.Into(value, &value) // Roster's own types all have a JSON form
	}
	_, err := w.Write(object.AppendYAML(nil, value))
	return err
}
