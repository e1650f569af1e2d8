package testbed

import "testing"

// Controller is one part of a hub. A test stops it to decide which of two racing changes comes first.
// When it starts again it reads the hub afresh, so it sees none of the states in between.
type Controller interface {
	Stop()
	Start(t testing.TB)
}

// GarbageCollector returns the controller that deletes an object after its owner.
func (c *Cluster) GarbageCollector() Controller {
	return c.processes[len(c.processes)-1:]
}

// Controller returns one of Argo CD's components. For RepoServer, that is without Redis and the sidecar.
func (a *ArgoCD) Controller(t testing.TB, component Component) Controller {
	t.Helper()
	return processes{a.process(t, component)}
}

func (a *ArgoCD) process(t testing.TB, component Component) *process {
	t.Helper()
	name := map[Component]string{
		RepoServer:               "argocd-repo-server",
		ApplicationController:    "argocd-application-controller",
		ApplicationSetController: "argocd-applicationset-controller",
	}[component]
	for _, p := range a.processes {
		if p.name == name {
			return p
		}
	}
	t.Fatalf("%s was not started", name)
	return nil
}
