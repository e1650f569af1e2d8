// Package report writes Roster's results, with a writer for each format.
package report

import (
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/object"
)

// YAML writes objects as a stream of documents.
func YAML(w io.Writer, objects object.Stream) error {
	// Batches keep the cores busy without holding the whole output in memory.
	const perWrite, perRound = 32, 8
	buffers := make([][]byte, perRound) // each round reuses them
	for round := range slices.Chunk(objects, perWrite*perRound) {
		batches := slices.Collect(slices.Chunk(round, perWrite))
		var group sync.WaitGroup
		for i, batch := range batches {
			group.Go(func() { buffers[i] = appendDocuments(buffers[i][:0], batch) })
		}
		group.Wait()
		for _, text := range buffers[:len(batches)] {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

func appendDocuments(text []byte, objects object.Stream) []byte {
	for _, build := range objects {
		text = object.AppendYAML(append(text, "---\n"...), build())
	}
	return text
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
