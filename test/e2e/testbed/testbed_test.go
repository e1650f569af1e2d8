package testbed

import "testing"

// The parts work alone, on each release, and come back after a stop with their state.
func TestApplicationSetControllerAlone(t *testing.T) {
	for _, version := range []string{ArgoCD2, ArgoCD3} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			cluster := StartCluster(t, "hub")
			argo := StartArgoCD(t, cluster, ArgoCDOptions{Version: version, Components: []Component{ApplicationSetController}})
			cluster.Apply(t, `
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: shop, namespace: argocd}
spec:
  generators: [{list: {elements: [{name: before}]}}]
  template:
    metadata: {name: "{{name}}"}
    spec:
      project: default
      source: {repoURL: "file:///unread", path: .}
      destination: {server: "https://kubernetes.default.svc"}
`)
			survive := Survive(t, argo.Application("before"))

			argo.Stop()
			cluster.Stop()
			if survive() == nil {
				t.Fatal("the cluster still answers")
			}
			cluster.Start(t)
			argo.Start(t)

			cluster.Ref(ApplicationSets, Namespace, "shop").
				Patch(t, `{"spec":{"generators":[{"list":{"elements":[{"name":"before"},{"name":"after"}]}}]}}`)
			Await[Application](t, argo.Application("after"))
			must(t, survive())
		})
	}
}
