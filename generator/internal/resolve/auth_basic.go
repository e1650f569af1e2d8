package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["basic"] = shape{
		secrets: []string{"", "password"},
		read: func(v *values, n *source.Node, into *fleet.Auth) {
			into.Username, into.Password = v.required(n, "username"), v.secret(n.Get("password"))
		},
	}
}
