package check

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
)

var (
	protectEntry       = lazy.Regexp(`^!?([a-z0-9.-]+/)?[A-Z][A-Za-z0-9]*$`)
	kubeVersionPattern = lazy.Regexp(`^v?\d+\.\d+(\.\d+([-+][\w.+-]+)?)?$`)
)

func protectedKinds(f *fleet.Fleet, found *finding.List) {
	for i, entry := range f.Protect {
		if !protectEntry().MatchString(entry) {
			found.Add(finding.InvalidName, f.Source.Locate("protect", strconv.Itoa(i)), "%q is not a kind", entry).
				Hint(`write it like ConfigMap or example.test/Widget, without a version; to remove a kind, write "!Deployment"`)
		}
	}
}

// argoCDSettings ignores the keys that Roster does not use, since people paste whole ConfigMaps. A near miss
// of one that it does use would be ignored too, and the verdict would then rest on Argo CD's default.
func argoCDSettings(f *fleet.Fleet, found *finding.List) {
	const longestSlip = 3
	const retiredKey = "applicationsetcontroller.namespace" // older ConfigMaps have it, so it is no slip
	used := argocd.SettingsKeys
	for key, value := range f.ArgoCDSettings {
		isNear := func(known string) bool {
			return len(key) < 2*len(known) && levenshtein.ComputeDistance(strings.ToLower(key), strings.ToLower(known)) <= longestSlip
		}
		if key != retiredKey && !slices.Contains(used, key) && slices.ContainsFunc(used, isNear) {
			found.Add(finding.UnknownKey, f.Source.LocateKey("argocdSettings", key), "unknown key %q", key).Suggest(key, "Roster uses", used)
		}
		policies := []string{"sync", "create-only", "create-update", "create-delete"}
		if key == argocd.ControllerPolicyKey && value != "" && !slices.Contains(policies, value) {
			found.Add(finding.InvalidName, f.Source.Locate("argocdSettings", key), "%q is not a policy", value).Suggest(value, "Policies", policies)
		}
	}
}

func kubeVersion(_ *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	if c.KubeVersion != "" && !kubeVersionPattern().MatchString(c.KubeVersion) {
		found.Add(finding.InvalidVersion, c.Source.Locate("kubeVersion"), "%q is not a Kubernetes version", c.KubeVersion).
			Hint(`write it like "1.33" or "1.33.4"`)
	}
}
