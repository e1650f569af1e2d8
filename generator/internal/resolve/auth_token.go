package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["token"] = shape{
		secrets: []string{""},
		read:    func(v *values, n *source.Node, into *fleet.Auth) { into.Token = v.secret(n) },
	}
}
