package status

import (
	"cmp"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Access is the state of one access Secret. Only its ExternalSecret is checked, so that status does not need
// permission to list Secrets in another program's namespace.
type Access struct {
	Access         string `json:"access"`
	Namespace      string `json:"namespace"`
	Secret         string `json:"secret"`
	ExternalSecret string `json:"externalSecret"`
	Health
}

// Release is the state of the Application for one chart and cluster.
type Release struct {
	Chart       string `json:"chart"`
	Cluster     string `json:"cluster"`
	Application string `json:"application"`
	Sync        string `json:"sync"`
	State       string `json:"health"`
	Health
}

// accessManifests returns the ExternalSecrets of the access entries.
func accessManifests(r *tree.Revision) []generator.Manifest {
	return lists.Filter(r.Manifests, func(m generator.Manifest) bool {
		return m.Access != nil && m.Kind == "ExternalSecret"
	})
}

func accessStates(r *tree.Revision, externals externalSecrets) []*Access {
	return lists.Map(accessManifests(r), func(m generator.Manifest) *Access {
		a := &Access{Access: m.Access.Name, Namespace: m.Namespace, Secret: m.Name, Health: newHealth()}
		a.ExternalSecret = externals.check(m, &a.Health)
		return a
	})
}

func releaseStates(r *tree.Revision, applications []*live.Object) []*Release {
	all, byName := []*Release{}, lists.KeyBy(applications, (*live.Object).GetName)
	if r.Fleet.Repository.URL == "" { // nothing deploys the charts
		return all
	}
	for _, c := range r.Fleet.Charts {
		for _, wanted := range c.Releases {
			name := c.Name + "-" + argocd.NormalizeName(wanted.Cluster.Name)
			state := &Release{Chart: c.Name, Cluster: wanted.Cluster.Name, Application: name, Health: newHealth()}
			actual := byName[name]
			if actual != nil {
				state.Sync, state.State = actual.Status.Sync.Status, actual.Status.Health.Status
			}
			isHealthy := state.State == "Healthy" || state.State == "Suspended"
			switch {
			case actual == nil:
				state.problem("Application %s is not on the hub", state.Application)
			case wanted.Cluster.SkipReconcile && !c.OnHub:
			case state.Sync != "Synced" || !isHealthy:
				state.problem("Application %s is %s and %s", name, cmp.Or(state.Sync, "not yet compared"),
					cmp.Or(state.State, "not yet reconciled"))
			}
			all = append(all, state)
		}
	}
	return all
}
