// Package preflight finds what will keep Argo CD from syncing an Application, from the facts in one revision.
// docs/reference.md lists each check.
package preflight

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// Hub is one evaluated revision.
type Hub struct {
	Fleet           *fleet.Fleet
	Settings        *argocd.Settings
	Registry        *hub.Registry
	Applications    []*hub.Application // sorted by name
	ApplicationSets []*hub.ApplicationSet
	Projects        []*hub.Project
	// Resources are all that the roots and the rendered Applications put on the hub itself.
	Resources []kube.Placed
	Roots     []*kube.Resource // those that no Application has applied
	// MayHaveMore is set if a source that may hold Argo CD's own objects could not be rendered.
	MayHaveMore bool
	// OnlyPreviews is set if the roster lists no cluster, so that the hub may have more than git registers.
	OnlyPreviews bool
	// IsDefaultRevision reports whether a source follows its repository's default branch.
	IsDefaultRevision func(argocd.Source) bool
	// IsOwnPlugin reports whether an Application has Roster render this very roster.
	IsOwnPlugin func(argocd.ApplicationSpec) bool
}

// Problem is one reason why a sync will fail.
type Problem struct {
	// Key is equal for the same problem in two revisions. A cause outside the repository, such as a project that
	// Terraform creates, has one key for all its Applications. If the base lives with it, so can a new Application.
	Key         Key
	Application *hub.Application // nil for a problem of an ApplicationSet or a cluster
	Finding     diag.Finding
	// MayExistOutsideGit is set if what is missing may well exist outside the repository. It then counts only in a diff whose
	// base has that project or cluster.
	MayExistOutsideGit bool
}

// Key identifies a problem.
type Key struct{ rule, subject, detail string }

// problems collects problems.
type problems struct {
	all   []Problem
	found finding.List
}

// add records a problem of an Application, which may be nil. Subject and detail make its key.
func (p *problems) add(a *hub.Application, rule *finding.Rule, key [2]string, at diag.Position, format string, args ...any) finding.Draft {
	p.all = append(p.all, Problem{Key: Key{rule.Name, key[0], key[1]}, Application: a})
	return p.found.Add(rule, at, format, args...)
}

// doubt marks the last problem.
func (p *problems) mayExistOutsideGit(may bool) { p.all[len(p.all)-1].MayExistOutsideGit = may }

func (p *problems) list() []Problem {
	for i := range p.all {
		p.all[i].Finding = p.found[i]
		p.all[i].Finding.Severity = diag.Warning // also under a rule that is an error in a roster
	}
	return p.all
}

// Checker runs the checks. It is safe for concurrent use.
type Checker struct {
	Hub
	projects map[string]*project
	// otherInstances are the namespaces of the hub in which another Argo CD runs.
	otherInstances map[string]bool
}

// New reads the hub's projects.
func New(h Hub) *Checker {
	c := &Checker{Hub: h, otherInstances: map[string]bool{}}
	c.findOtherInstances()
	c.readProjects()
	return c
}

func (c *Checker) findOtherInstances() {
	for _, r := range c.Resources {
		isSettings := r.GroupKind == kube.ConfigMap && (r.Name == argocd.ConfigMap || r.Name == argocd.ParamsConfigMap)
		isOperatorInstance := r.GroupKind == kube.GroupKind{Group: argocd.Group, Kind: "ArgoCD"}
		if (isSettings || isOperatorInstance) && r.Key.Namespace != c.Fleet.Namespace {
			c.otherInstances[r.Key.Namespace] = true
		}
	}
	// The OpenShift GitOps operator starts an Argo CD there by itself, so no manifest shows it.
	const operatorNamespace = "openshift-gitops"
	if c.Fleet.ArgoCDSettings == nil && c.Fleet.Namespace != operatorNamespace {
		c.otherInstances[operatorNamespace] = true
	}
}

// Declared runs the checks that need no render.
func (c *Checker) Declared() []Problem {
	var p problems
	for _, cluster := range c.Registry.Clusters {
		checkConfig(cluster, &p)
		c.checkAddress(cluster, &p)
	}
	for _, set := range c.ApplicationSets {
		c.checkWatched(&set.Node, nil, argocd.ApplicationSetNamespacesKey, &p)
	}
	c.checkRollouts(&p)
	c.checkTakenNames(&p)
	c.checkClaimedRoots(&p)
	c.checkOwnApplications(&p)
	return slices.Concat(p.list(), slices.Concat(parallel.Map(c.Applications, c.declaredBy)...))
}

func (c *Checker) declaredBy(a *hub.Application) []Problem {
	if a.IsPlaceholder || a.Invalid || a.UnknownPatch != nil || c.otherInstances[a.Namespace] {
		return nil
	}
	var p problems
	c.checkWatched(&a.Node, a, argocd.ApplicationNamespacesKey, &p)
	c.checkNameLength(a, &p)
	c.checkHubParameter(a, &p)
	c.checkRevisions(a, &p)
	c.checkProject(a, &p)
	c.checkDestination(a, &p)
	return p.list()
}

// Has reports whether this revision has the project, its list or the cluster that a doubtful problem of another misses.
func (c *Checker) Has(missing Problem) bool {
	if finding.MissingProject.Is(missing.Finding) {
		return c.projects[projectName(missing.Application)] != nil
	}
	if finding.ProjectRefuses.Is(missing.Finding) {
		project := c.projects[projectName(missing.Application)]
		return project != nil && !project.keepsDefault(missing.Key.detail)
	}
	return c.Registry.DeploysTo(missing.Application) != nil
}
