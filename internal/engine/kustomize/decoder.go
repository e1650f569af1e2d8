package kustomize

import (
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/core/parallel"
)

// Decoder decodes each distinct kustomization once. Many overlays share a base, and two revisions share most files.
// The zero Decoder is ready, and it is safe for concurrent use.
type Decoder struct {
	byText parallel.Memo[string, decoded]
}

type decoded struct {
	fields types.Kustomization
	err    error
}

// decode returns fields in which only the lists of bases and plugins may be changed. A nil Decoder shares nothing.
func (d *Decoder) decode(text []byte) (types.Kustomization, error) {
	decodeAfresh := func() (result decoded) {
		result.err = result.fields.Unmarshal(text)
		result.fields.FixKustomization()
		return result
	}
	if d == nil {
		result := decodeAfresh()
		return result.fields, result.err
	}
	result := d.byText.Get(string(text), decodeAfresh)
	fields := &result.fields
	for _, list := range []*[]string{&fields.Resources, &fields.Components, &fields.Generators, &fields.Transformers, &fields.Validators} {
		*list = slices.Clone(*list)
	}
	return result.fields, result.err
}
