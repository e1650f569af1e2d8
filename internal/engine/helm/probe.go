package helm

import (
	"bytes"
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Probe renders one release with other values for its keys.
type Probe struct {
	values Overrides
	render func(ctx context.Context, values Overrides) (engine.Output, error)

	original parallel.Results[struct{}, engine.Output]
}

// NewProbe renders nothing yet.
func (s *Source) NewProbe(workers *worker.Pool, options Options, values Overrides) *Probe {
	options.SkipSchemaValidation = true
	return &Probe{values: values, render: func(ctx context.Context, values Overrides) (engine.Output, error) {
		return s.Render(ctx, workers, options, values)
	}}
}

// otherValue is a string, so a template that looks into it as a map fails.
const otherValue = "roster-probe"

// Reads reports whether the release differs with another value for a key, or without the key.
func (p *Probe) Reads(ctx context.Context, key Suspect) bool {
	return p.differsWith(ctx, key.layer, key.steps, otherValue) || p.differsWith(ctx, key.layer, key.steps, nil)
}

// Ignores reports a key that has no effect, and would have none whatever the switches are.
func (p *Probe) Ignores(ctx context.Context, key Suspect) bool {
	if namedInValues(p.values)[key.Name] || p.Reads(ctx, key) {
		return false
	}
	// If nothing in its map has an effect, a switch has turned off the template that would read it.
	parent := key.steps[:len(key.steps)-1]
	return !key.isPassedOn || len(parent) == 0 || p.differsWith(ctx, key.layer, parent, otherValue)
}

// differsWith is true too if either render fails.
func (p *Probe) differsWith(ctx context.Context, layer *Layer, steps []string, value any) bool {
	original, err := p.original.Get(struct{}{}, func() (engine.Output, error) { return p.render(ctx, p.values) })
	if err != nil || original.Failure != nil {
		return true
	}
	other := Override{Flag: ValuesFile, Data: object.Encode(withValue(layer.root, steps, value))}
	output, err := p.render(ctx, append(slices.Clip(p.values), other))
	sameJSON := func(a, b engine.Document) bool { return bytes.Equal(a.JSON, b.JSON) }
	return err != nil || output.Failure != nil || !slices.EqualFunc(original.Documents, output.Documents, sameJSON)
}

// withValue returns the values that give one place in a layer another value. Helm replaces a list as a whole.
func withValue(n *source.Node, steps []string, value any) any {
	switch {
	case len(steps) == 0:
		return value
	case n.Is(source.List):
		return object.With(n.Convert(source.AsKubernetes), steps, value)
	}
	return object.Object{steps[0]: withValue(n.Get(steps[0]), steps[1:], value)}
}
