package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/cloudlogin"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["azure"] = shape{
		bare: true,
		read: func(v *values, n *source.Node, into *fleet.Auth) {
			into.Exec = cloudlogin.Exec("azure")
			into.Exec.Env = map[string]fleet.Value{cloudlogin.AzureMethod: {Text: cloudlogin.WorkloadIdentity}}
			for variable, key := range cloudlogin.AzureSettings {
				if value := v.value(n.Get(key)); value.IsSet() {
					into.Exec.Env[variable] = value
				}
			}
		},
	}
}
