package preflight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
)

// checkWatched is for an ApplicationSet, or for an Application, which is then given too.
func (c *Checker) checkWatched(node *hub.Node, a *hub.Application, setting string, p *problems) {
	if node.Namespace == c.Fleet.Namespace || c.otherInstances[node.Namespace] || c.watches(setting, node.Namespace) {
		return
	}
	if a != nil && a.ApplicationSet != nil && !c.watches(argocd.ApplicationSetNamespacesKey, a.Namespace) {
		return // its ApplicationSet is reported
	}
	p.add(a, finding.UnwatchedNamespace, [2]string{node.Kind, node.Namespace}, node.Locate("metadata", "namespace"),
		"%s %s is in the namespace %s, which Argo CD does not watch", node.Kind, node.Name, node.Namespace).
		Hint("move it to %s; or, if the hub's %s lists that namespace, copy the key to argocdSettings", c.Fleet.Namespace, setting)
}

func (c *Checker) watches(setting, namespace string) bool {
	if listed := c.Settings.Get(setting); listed != "" || c.Fleet.ArgoCDSettings != nil {
		return argocd.ListsNamespace(strings.Split(listed, ","), namespace)
	}
	// Nothing states the setting, and a project that admits the namespace shows that the hub has it.
	return slices.ContainsFunc(lists.SortedValues(c.projects), func(p *project) bool {
		return argocd.ListsNamespace(p.SourceNamespaces, namespace)
	})
}

// checkDestination is for a plain Application. The ApplicationSet controller checks those that it generates.
func (c *Checker) checkDestination(a *hub.Application, p *problems) {
	cluster, isCertain := c.Registry.Find(a.Destination)
	if a.ApplicationSet != nil || cluster != nil || !isCertain {
		return
	}
	destination := c.Registry.ClusterKey(a)
	p.add(a, finding.MissingDestination, [2]string{destination}, a.Locate("spec", "destination"),
		"Application %s deploys to %q, which is not a registered cluster", a.Name, destination).
		Hint("correct the destination; if another tool registers that cluster, add it to the roster with managed: false")
	p.mayExistOutsideGit(!c.Registry.HasRemote() || c.MayHaveMore || c.OnlyPreviews)
}

func (c *Checker) checkNameLength(a *hub.Application, p *problems) {
	const longestLabelValue = 63
	instance := argocd.InstanceName(a.Name, a.Namespace, c.Fleet.Namespace)
	if c.Settings.TrackingLabel() != "" && len(instance) > longestLabelValue && a.NameIsKnown() {
		p.add(a, finding.LongApplicationName, [2]string{a.Name}, a.Locate("metadata", "name"),
			"the name %s has %d characters, and the tracking label takes %d", instance, len(instance), longestLabelValue).
			Hint("shorten it; or, if the hub tracks by annotation, copy %s to argocdSettings", argocd.TrackingMethodKey)
	}
}

func (c *Checker) checkTakenNames(p *problems) {
	for i := 1; i < len(c.Applications); i++ {
		generated, plain := c.Applications[i-1], c.Applications[i] // the generated ones sort first
		if generated.ID != plain.ID || generated.ApplicationSet == nil || plain.ApplicationSet != nil {
			continue
		}
		p.add(plain, finding.ApplicationNameTaken, [2]string{plain.Name}, plain.Locate("metadata", "name"),
			"ApplicationSet %s generates an Application named %s too", generated.ApplicationSet.Name, plain.Name).
			Also(generated.Locate("metadata", "name")).Hint("the two would overwrite each other: rename or remove one")
	}
}

// checkRevisions needs neither revision. They may be one commit today, and the next push then breaks the Application.
func (c *Checker) checkRevisions(a *hub.Application, p *problems) {
	if !a.HasSourceField("ref") {
		return
	}
	spec := a.Spec()
	for i, from := range spec.Sources {
		for _, lender := range spec.Sources {
			borrows := func(file string) bool { return lender.Ref != "" && strings.HasPrefix(file, "$"+lender.Ref+"/") }
			if from.Helm == nil || from.Chart != "" || !slices.ContainsFunc(from.Helm.ValueFiles, borrows) || !c.conflict(a, from, lender) {
				continue
			}
			p.add(a, finding.RevisionConflict, [2]string{a.Name}, a.Locate(append(spec.SourcePath(i), "targetRevision")...),
				"Application %s reads one repository at the revisions %s and %s", a.Name,
				cmp.Or(from.TargetRevision, "HEAD"), cmp.Or(lender.TargetRevision, "HEAD")).
				Hint("Argo CD refuses that unless both are the same commit: use one revision, or put the values in another repository")
		}
	}
}

func (c *Checker) conflict(a *hub.Application, from, lender argocd.Source) bool {
	isKnown := a.Placeholders.Value(from.RepoURL + from.TargetRevision + lender.RepoURL + lender.TargetRevision).IsKnown()
	sameRepository := argocd.NormalizeRepository(from.RepoURL) == argocd.NormalizeRepository(lender.RepoURL)
	sameRevision := from.TargetRevision == lender.TargetRevision || c.IsDefaultRevision(from) && c.IsDefaultRevision(lender)
	return isKnown && sameRepository && !sameRevision
}
