package resolve

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

// shape is one key under auth. Each lives in its own auth_*.go, and has an entry in the schema.
type shape struct {
	read    func(v *values, n *source.Node, into *fleet.Auth)
	secrets []string // dotted paths below the key that must be references; "" is the key itself
	beside  []string // the shapes that it may be combined with
	bare    bool     // whether it works with no settings
}

var shapes = map[string]shape{}

func (v *values) auth(n *source.Node) fleet.Auth {
	var auth fleet.Auth
	if n == nil {
		return auth
	}
	for _, f := range n.Fields {
		s, known := shapes[f.Key]
		if f.Value.Kind == source.Null && s.bare {
			v.found.Error("missing-field", f.Pos, "%q has no value, which reads as no login at all", f.Key).Hint("write %s: {}", f.Key)
		}
		if !known || f.Value.Kind != source.Map {
			continue
		}
		for _, other := range auth.Shapes {
			if !slices.Contains(s.beside, other) && !slices.Contains(shapes[other].beside, f.Key) {
				v.found.Error("conflicting-auth", f.Pos, "auth.%s cannot be combined with auth.%s", f.Key, other).
					Also(n.LocateKey(other)).Hint("keep one: Argo CD would use one of them and silently ignore the other")
			}
		}
		auth.Shapes = append(auth.Shapes, f.Key)
		s.read(v, f.Value, &auth)
	}
	slices.Sort(auth.Shapes)
	return auth
}

func namesBareShape(auth *source.Node) bool {
	return slices.ContainsFunc(auth.Fields, func(f source.Field) bool { return shapes[f.Key].bare })
}
