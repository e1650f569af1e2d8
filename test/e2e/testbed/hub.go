package testbed

import (
	"slices"
	"testing"
)

// Hub is a cluster that runs ESO and all of Argo CD. Its Stop and Start cover all three.
type Hub struct {
	processes
	Cluster *Cluster
	ESO     *ESO
	ArgoCD  *ArgoCD
}

// StartHub starts a hub that reads the Vault through the ClusterSecretStore "vault".
func StartHub(t testing.TB, name string, vault *Vault) *Hub {
	t.Helper()
	h := &Hub{Cluster: StartCluster(t, name)}
	h.ESO = StartESO(t, h.Cluster)
	h.ArgoCD = StartArgoCD(t, h.Cluster, ArgoCDOptions{})
	h.ESO.AddVaultStore(t, "vault", vault)
	h.processes = slices.Concat(h.Cluster.processes, h.ESO.processes, h.ArgoCD.processes)
	return h
}

// Ref names an object in Argo CD's namespace.
func (h *Hub) Ref(resource Resource, name string) Ref {
	return h.Cluster.Ref(resource, Namespace, name)
}
