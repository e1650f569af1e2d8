package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["kubeconfig"] = shape{
		secrets: []string{""},
		beside:  []string{"token", "clientCert", "basic", "aws", "gcp", "azure", "exec"}, // which then do the logging in
		read: func(v *values, n *source.Node, into *fleet.Auth) {
			into.Kubeconfig = &fleet.Kubeconfig{Reference: *v.reference(n), Context: n.Get("context").Text()}
		},
	}
}
