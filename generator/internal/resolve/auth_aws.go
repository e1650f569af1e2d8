package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() {
	shapes["aws"] = shape{
		read: func(v *values, n *source.Node, into *fleet.Auth) {
			into.AWS = &fleet.AWS{ClusterName: v.required(n, "clusterName"), RoleARN: v.value(n.Get("roleARN")), Profile: v.value(n.Get("profile"))}
		},
	}
}
