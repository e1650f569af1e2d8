package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/cloudlogin"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["gcp"] = shape{
		bare: true,
		read: func(_ *values, _ *source.Node, into *fleet.Auth) { into.Exec = cloudlogin.Exec("gcp") },
	}
}
