package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["config"] = shape{
		secrets: []string{""},
		read:    func(v *values, n *source.Node, into *fleet.Auth) { into.Config = v.reference(n) },
	}
}
