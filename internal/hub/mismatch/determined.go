package mismatch

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
)

// CheckDetermined warns of the settings under values.with for which Determined's master stops at start.
func CheckDetermined(access *fleet.Access, found *finding.List) {
	if access.ValuesTemplate != "determined" {
		return
	}
	at := access.Source.LocateKey("values")
	poolOwners := map[string]string{}
	for _, grant := range access.Grants {
		manager := object.Get[object.Object](grant.With, "resource_manager")
		hasHost := manager["determined_master_host"] != nil || manager["determined_master_ip"] != nil
		if !hasHost || manager["determined_master_port"] == nil {
			found.Add(finding.DeterminedValues, at, "the resource manager of %s needs determined_master_host and determined_master_port", grant.Cluster.Name).
				Hint("set both under values.with.resource_manager; without them, the master stops at start")
		}
		for _, pool := range object.Get[[]any](grant.With, "resource_pools") {
			name := object.Get[string](pool, "pool_name")
			if owner, isTaken := poolOwners[name]; isTaken {
				found.Add(finding.DeterminedValues, access.Source.LocateKey("values", "with", "resource_pools"),
					"the pool name %q is used for %s, and again for %s", name, owner, grant.Cluster.Name).
					Hint("the master stops at start unless every pool has a name of its own: put ${name} in it")
			} else {
				poolOwners[name] = grant.Cluster.Name
			}
		}
	}
}
