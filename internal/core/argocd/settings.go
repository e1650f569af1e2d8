package argocd

import "cmp"

// The keys of argocd-cm and argocd-cmd-params-cm that Roster uses.
const (
	KustomizeBuildOptionsKey = "kustomize.buildOptions"
	ControllerPolicyKey      = "applicationsetcontroller.policy"
	PolicyOverrideKey        = "applicationsetcontroller.enable.policy.override"

	ApplicationNamespacesKey    = "application.namespaces"
	ApplicationSetNamespacesKey = "applicationsetcontroller.namespaces"
	TrackingMethodKey           = "application.resourceTrackingMethod"
	GlobalProjectsKey           = "globalProjects"
	ProgressiveSyncsKey         = "applicationsetcontroller.enable.progressive.syncs"
)

// SettingsKeys lists the keys above.
var SettingsKeys = []string{
	KustomizeBuildOptionsKey, ControllerPolicyKey, PolicyOverrideKey,
	ApplicationNamespacesKey, ApplicationSetNamespacesKey, TrackingMethodKey, GlobalProjectsKey, ProgressiveSyncsKey,
}

// Settings are a hub's keys from argocd-cm and argocd-cmd-params-cm. A missing key has Argo CD's default.
type Settings map[string]string

// Policy returns the policy under which the controller runs an ApplicationSet with the given applicationsSync,
// which is "" if it has none. A controller with a policy of its own ignores it, unless overriding is turned on.
func (s Settings) Policy(applicationsSync ApplicationsSync) ApplicationsSync {
	own := ApplicationsSync(s[ControllerPolicyKey])
	mayOverride := own == ""
	if stated := s[PolicyOverrideKey]; stated != "" {
		mayOverride = stated == "true"
	}
	if !mayOverride {
		applicationsSync = ""
	}
	return cmp.Or(applicationsSync, own, Sync)
}
