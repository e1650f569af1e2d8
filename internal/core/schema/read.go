package schema

import (
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/argocd-roster/roster/internal/core/source"
)

// Read decodes a node at the given path of the schema. The schema says how to read each scalar,
// so "targetRevision: 1.10" stays a string and `prune: "true"` is a boolean. A key with no value is absent.
// Where the schema allows anything, as in Helm values, scalars and null mean what they do to Kubernetes.
func (s *Schema) Read(n *source.Node, path ...string) any {
	return reader{}.read(n, s.at(path))
}

// ReadPatch is Read for a merge patch, in which an explicit null removes a key.
func (s *Schema) ReadPatch(n *source.Node) any {
	return reader{keepNull: true}.read(n, s.root())
}

// ReadAsKubernetes is Read for a file that Kubernetes will read itself, and to which 1.10 is a number.
func (s *Schema) ReadAsKubernetes(n *source.Node) any {
	return reader{asKubernetes: true}.read(n, s.root())
}

func (s *Schema) at(path []string) *jsonschema.Schema {
	at := s.root()
	for _, step := range path {
		at = member(resolve(at, nil), step)
	}
	return at
}

type reader struct{ keepNull, asKubernetes bool }

func (r reader) read(n *source.Node, s *jsonschema.Schema) any {
	s = resolve(s, func() any { return n.Convert(source.AsText) })
	switch {
	case s == nil, r.asKubernetes && n.Is(source.Scalar):
		return n.Convert(source.AsKubernetes)
	case n.Is(source.Scalar):
		return readScalar(n, s.Types)
	case n.Is(source.List):
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = r.read(item, member(s, ""))
		}
		return items
	case n.Is(source.Map):
		fields := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			of := member(s, f.Key)
			if f.Value.Kind != source.Null || of == nil || r.keepNull && !f.Value.Blank() {
				fields[f.Key] = r.read(f.Value, of)
			}
		}
		return fields
	}
	return nil
}

func readScalar(n *source.Node, types []string) any {
	if slices.Contains(types, "integer") {
		if whole, err := strconv.ParseInt(n.Text(), 10, 64); err == nil {
			return whole
		}
	}
	if slices.Contains(types, "string") {
		return n.Text()
	}
	if value, ok := source.ParseBool(n.Text()); ok && slices.Contains(types, "boolean") {
		return value
	} else if _, isLetter := source.AsKubernetes(n).(bool); isLetter && len(types) > 0 {
		return n.Text() // y and n, which an editor would flag
	}
	return source.AsKubernetes(n)
}
