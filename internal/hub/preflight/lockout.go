package preflight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// Argo CD finds its ConfigMaps by this label.
const partOfLabel = "app.kubernetes.io/part-of"

// LockOuts reports a change to an object in Argo CD's namespace that stops its syncs, so that a revert does not help.
// The second resource is nil for a deletion.
func (c *Checker) LockOuts(before, after *kube.Resource) []Problem {
	var p problems
	at := cmp.Or(cmp.Or(after, before).From, c.Fleet.Source.Locate("roots"))
	add := func(format string, args ...any) {
		p.add(nil, finding.LockedOut, [2]string{before.Name}, at, format, args...).
			Hint("a revert would not repair it, since Argo CD could not sync that: keep it, or hand it over with Prune=false first")
	}
	isConfig := before.GroupKind == kube.ConfigMap && before.Name == argocd.ConfigMap
	switch {
	case after == nil && (isConfig || before.GroupKind == kube.Secret && before.Name == "argocd-secret"):
		add("%s is deleted, and Argo CD cannot run without it", before.Name)
	case isConfig && isPartOfArgoCD(before) && !isPartOfArgoCD(after):
		add("%s loses the label %s: argocd, by which Argo CD finds it", before.Name, partOfLabel)
	case isConfig && !disablesInCluster(before) && disablesInCluster(after):
		if a := lists.Find(c.Applications, c.deploysInCluster); a != nil {
			add("%s turns the in-cluster address off, and Application %s deploys there", argocd.InClusterEnabledKey, a.Name)
		}
	default:
		if a := c.losesCredentials(before, after); a != nil {
			add("%s has the credentials for a repository of Application %s, and no other Secret does", before.Describe(), a.Name)
		}
	}
	return p.list()
}

func isPartOfArgoCD(r *kube.Resource) bool {
	return r.Labels[partOfLabel] == "argocd"
}

func disablesInCluster(r *kube.Resource) bool {
	return object.Get[string](r.Object(), "data", argocd.InClusterEnabledKey) == "false"
}

func (c *Checker) deploysInCluster(a *hub.Application) bool {
	cluster := c.Registry.DeploysTo(a)
	return cluster != nil && cluster.IsHub()
}

// losesCredentials returns an Application that reads a repository which only the old Secret gave access to, or nil.
func (c *Checker) losesCredentials(before, after *kube.Resource) *hub.Application {
	had := credentialsIn(before)
	if had == nil {
		return nil
	}
	var others []func(string) bool
	for _, r := range append(slices.Clip(c.Resources), kube.Placed{Resource: after, Key: kube.ResourceKey{Namespace: c.Fleet.Namespace}}) {
		if has := credentialsIn(r.Resource); has != nil && r.Key.Namespace == c.Fleet.Namespace {
			others = append(others, has)
		}
	}
	isLost := func(from argocd.Source) bool {
		return had(from.RepoURL) && !slices.ContainsFunc(others, func(has func(string) bool) bool { return has(from.RepoURL) })
	}
	return lists.Find(c.Applications, func(a *hub.Application) bool { return slices.ContainsFunc(a.Spec().AllSources(), isLost) })
}

// credentialsIn returns the test for the URLs that a Secret gives access to. It is nil for any other resource, and for nil.
func credentialsIn(r *kube.Resource) func(url string) bool {
	if r == nil || !r.MayRegisterCluster() {
		return nil
	}
	secretType, value := hub.SecretOf(r.Object())
	keys := []string{"password", "sshPrivateKey", "bearerToken", "githubAppPrivateKey", "gcpServiceAccountKey", "tlsClientCertKey"}
	hasAny := slices.ContainsFunc(keys, func(key string) bool { return value(key).Text != "" })
	if !hasAny || secretType != "repository" && secretType != "repo-creds" {
		return nil
	}
	own := value("url")
	return func(url string) bool {
		wanted, given := argocd.NormalizeRepository(url), argocd.NormalizeRepository(own.Text)
		mayBeAny := !own.IsKnown() || placeholder.MatchString(own.Text)
		return mayBeAny || wanted == given || secretType == "repo-creds" && strings.HasPrefix(wanted, given)
	}
}

// checkClaimedRoots is for a hub that tracks by label. An Application takes any object with its name in that label for
// its own, whoever applied it.
func (c *Checker) checkClaimedRoots(p *problems) {
	label := c.Settings.TrackingLabel()
	if label == "" || c.MayHaveMore {
		return
	}
	copies, _ := lists.GroupBy(c.Resources, func(r kube.Placed) kube.ResourceKey { return r.Key })
	for _, r := range kube.Place(c.Roots, c.Fleet.Namespace) {
		owner := r.Labels[label]
		a := lists.Find(c.Applications, func(a *hub.Application) bool {
			return argocd.InstanceName(a.Name, a.Namespace, c.Fleet.Namespace) == owner && c.deploysInCluster(a)
		})
		if a != nil && len(copies[r.Key]) == 1 && !c.IsOwnPlugin(a.Spec()) {
			p.add(a, finding.ClaimedRoot, [2]string{a.Name, r.Key.Describe()}, locateResource(a, r),
				"%s has the label %s: %s, so Application %s takes it for its own, and can prune it", r.Key.Describe(), label, owner, a.Name).
				Hint("remove the label, or rename the Application")
		}
	}
}
