package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["clientCert"] = shape{
		secrets: []string{"", "key"},
		beside:  []string{"token"},
		read: func(v *values, n *source.Node, into *fleet.Auth) {
			into.Cert, into.Key = v.required(n, "cert"), v.secret(n.Get("key"))
		},
	}
}
