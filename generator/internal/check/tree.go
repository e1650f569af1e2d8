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
	"github.com/argocd-roster/roster/internal/core/lists"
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
		policies := lists.Map(argocd.Policies, func(policy argocd.ApplicationsSync) string { return string(policy) })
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

func plugins(f *fleet.Fleet, found *finding.List) {
	for name, plugin := range f.Plugins {
		if name == argocd.PluginName {
			found.Add(finding.ReservedKey, f.Source.LocateKey("plugins", name), "%s is Roster's own plugin", name).
				Hint("remove the entry: Roster knows what it renders")
		}
		if plugin.BuildOptions != "" && plugin.RendersAs != "kustomize" {
			found.Add(finding.ConflictingFields, f.Source.LocateKey("plugins", name, "buildOptions"), "buildOptions needs rendersAs: kustomize").
				Hint("remove it, or correct rendersAs")
		}
	}
}

func otherHubs(main *fleet.Fleet, found *finding.List) {
	for _, f := range main.OtherHubs {
		namespace(f, found)
		argoCDSettings(f, found)
		duplicates(f, found)
		if main.Cluster(f.HubName) != nil && argocd.CanBeHub(main, main.Cluster(f.HubName)) {
			found.Add(finding.DuplicateName, main.Source.LocateKey("otherHubs", f.HubName), "%q is also a hub that the roster generates for", f.HubName).
				Hint("rename this entry, so that --hub names only one of the two")
		}
		for _, c := range f.Clusters {
			if !c.Unmanaged {
				found.Add(finding.ConflictingFields, c.Source.Locate("name"), "cluster %s of the hub %s lacks managed: false", c.Name, f.HubName).
					Hint("add it: Roster emits nothing for a hub under otherHubs")
				continue
			}
			for _, rule := range clusterRules {
				rule(f, c, found)
			}
		}
	}
}
