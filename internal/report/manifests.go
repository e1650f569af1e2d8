// Package report writes Roster's results, with a writer for each format.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"

	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/yamlout"
)

// YAML writes objects as a stream of documents.
func YAML(w io.Writer, objects document.Stream) error {
	// Batches keep both cores busy without holding the whole text.
	const perWrite, perRound = 32, 8
	type batch struct {
		objects document.Stream
		text    []byte
	}
	batches := make([]*batch, perRound)
	for round := range slices.Chunk(objects, perWrite*perRound) {
		used := batches[:0]
		for some := range slices.Chunk(round, perWrite) {
			b := cmp.Or(batches[len(used)], &batch{}) // with its buffer from the last round
			b.objects, b.text, used = some, b.text[:0], append(used, b)
		}
		for _, text := range parallel.Map(used, func(b *batch) []byte {
			for _, build := range b.objects {
				b.text = yamlout.Append(append(b.text, "---\n"...), build())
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
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Items      []document.Object `json:"items"`
}

// NewList wraps objects in a List.
func NewList(objects []document.Object) List {
	return List{APIVersion: "v1", Kind: "List", Items: append([]document.Object{}, objects...)}
}

// JSON writes a value, indented.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Object is one object as the content of a file, in "yaml" or "json".
func Object(object document.Object, format string) ([]byte, error) {
	if format == "yaml" {
		return yamlout.Append(nil, object), nil
	}
	var text bytes.Buffer
	err := JSON(&text, object)
	return text.Bytes(), err
}
