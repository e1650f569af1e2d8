package status

import (
	"cmp"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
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

// accessNamespaces returns the namespaces, other than Argo CD's, that have generated ExternalSecrets.
func accessNamespaces(r *tree.Revision) (namespaces []string) {
	for _, m := range r.Manifests {
		if m.Access != nil && m.Kind == "ExternalSecret" && m.Namespace != r.Fleet.Namespace {
			namespaces = append(namespaces, m.Namespace)
		}
	}
	return lists.SortedSet(namespaces)
}

func accessStates(r *tree.Revision, externals externalSecrets) []*Access {
	all := []*Access{}
	for _, m := range r.Manifests {
		if m.Access != nil && m.Kind == "ExternalSecret" {
			a := &Access{Access: m.Access.Name, Namespace: m.Namespace, Secret: m.Name, Health: newHealth()}
			a.ExternalSecret, all = externals.check(m, &a.Health), append(all, a)
		}
	}
	return all
}

func releaseStates(r *tree.Revision, applications []Application) []*Release {
	all, byName := []*Release{}, map[string]*Application{}
	for i := range applications {
		byName[applications[i].Name] = &applications[i]
	}
	for _, c := range r.Fleet.Charts {
		for _, wanted := range c.Releases {
			state := &Release{Chart: c.Name, Cluster: wanted.Cluster.Name, Application: c.Name + "-" + argocd.NormalizeName(wanted.Cluster.Name), Health: newHealth()}
			live := byName[state.Application]
			if live != nil {
				state.Sync, state.State = live.Status.Sync.Status, live.Status.Health.Status
			}
			switch {
			case r.Fleet.Repository.URL == "": // nothing deploys it
				continue
			case live == nil:
				state.problem("Application %s is not on the hub", state.Application)
			case wanted.Cluster.SkipReconcile && !c.OnHub:
			case state.Sync != "Synced" || state.State != "Healthy" && state.State != "Suspended":
				state.problem("Application %s is %s and %s", state.Application, cmp.Or(state.Sync, "not yet compared"), cmp.Or(state.State, "not yet reconciled"))
			}
			all = append(all, state)
		}
	}
	return all
}
