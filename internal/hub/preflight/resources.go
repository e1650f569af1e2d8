package preflight

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// Rendered is an Application whose resources are known.
type Rendered struct {
	Application *hub.Application
	Resources   []*kube.Resource
	Files       []string // that the render reads
}

// isPlaceholder reports a source that is empty on purpose: a chart without templates, or a kustomization that
// lists no file.
func (r Rendered) isPlaceholder() bool {
	return len(r.Files) > 0 && !slices.ContainsFunc(r.Files, func(file string) bool { return !holdsNoResource.MatchString(file) })
}

var holdsNoResource = regexp.MustCompile(`(^|/)(Chart\.yaml|values[^/]*\.ya?ml|[Kk]ustomization(\.ya?ml)?|README\.md)$`)

func (r Rendered) placed() []kube.Placed {
	return kube.Place(r.Resources, r.Application.Destination.Namespace.Text)
}

// Restricts reports whether a project or a cluster's namespaces could refuse one of an Application's resources.
func (c *Checker) Restricts(a *hub.Application) bool {
	cluster := c.Registry.DeploysTo(a)
	return cluster != nil && (c.projects[projectName(a)] != nil || len(namespacesOf(cluster)) > 0)
}

// SameRestrictions reports whether an Application of another revision is restricted in the same way as this one.
func (c *Checker) SameRestrictions(a *hub.Application, other *Checker, theirs *hub.Application) bool {
	return reflect.DeepEqual(c.restrictions(a), other.restrictions(theirs))
}

func (c *Checker) restrictions(a *hub.Application) []any {
	cluster := cmp.Or(c.Registry.DeploysTo(a), &hub.Cluster{})
	spec := cmp.Or(c.projects[projectName(a)], &project{}).ProjectSpec
	return []any{spec, cluster.Name.Text, cluster.Server.Text, cluster.Namespaces.Text, cluster.ClusterResources.Text}
}

// CheckResources runs the checks on what one Application renders.
func (c *Checker) CheckResources(r Rendered) []Problem {
	var p problems
	a := r.Application
	checkCopies(r, &p)
	if !c.Restricts(a) || c.otherInstances[a.Namespace] {
		return p.list()
	}
	cluster, resources := c.Registry.DeploysTo(a), r.placed()
	checkClusterScope(a, cluster, resources, &p)
	if project := c.projects[projectName(a)]; project != nil {
		project.checkResources(a, cluster, resources, &p)
	}
	return p.list()
}

// CheckEmpty reports a source that renders nothing, unless it looks meant to.
func CheckEmpty(r Rendered) []Problem {
	if len(r.Resources) > 0 || r.isPlaceholder() {
		return nil
	}
	return Empty(r.Application)
}

// Empty is the problem of an Application that renders nothing. Automated sync refuses to prune all that it had.
func Empty(a *hub.Application) []Problem {
	var p problems
	spec := a.Spec()
	if automated := spec.SyncPolicy.Automated; len(spec.AllSources()) == 0 || automated != nil && automated.AllowEmpty {
		return nil
	}
	p.add(a, finding.EmptySource, [2]string{a.Name}, a.Locate(append(spec.SourcePath(0), "path")...), "Application %s renders nothing", a.Name).
		Hint("check the path, directory.recurse and the values; if it is meant to be empty, set syncPolicy.automated.allowEmpty")
	return p.list()
}

// checkCopies reports a resource that one source declares twice, differently. A later source may override an earlier one.
func checkCopies(r Rendered, p *problems) {
	type inSource struct {
		kube.ResourceKey
		source int
	}
	a, first := r.Application, make(map[inSource]*kube.Resource, len(r.Resources))
	for _, resource := range r.Resources {
		key := inSource{resource.ResourceKey, resource.Source}
		key.Namespace = cmp.Or(key.Namespace, a.Destination.Namespace.Text)
		switch other := first[key]; {
		case resource.Role != argocd.Ordinary || resource.HasGeneratedName:
		case other == nil:
			first[key] = resource
		case !object.Equal(other.WithoutNamespace(), resource.WithoutNamespace()):
			// A new cluster gets the ApplicationSet's old problem, and not a new one.
			owner := cmp.Or(a.ApplicationSetName(), a.Name)
			p.add(a, finding.RepeatedResource, [2]string{owner, resource.Kind + "/" + resource.Name},
				locateResource(a, kube.Placed{Resource: resource}),
				"Application %s has two different copies of %s", a.Name, key.Describe()).
				Also(locateResource(a, kube.Placed{Resource: other})).Hint("Argo CD applies only the last: rename or remove one")
		}
	}
}

// Shared finds the resources that two of the Applications sync. Each pair of Applications is one problem.
func (c *Checker) Shared(all []Rendered) []Problem {
	type place struct {
		cluster hub.Address
		key     kube.ResourceKey
	}
	var p problems
	holders, reported := map[place]*hub.Application{}, map[[2]string]bool{}
	for _, each := range all {
		a, cluster := each.Application, c.Registry.DeploysTo(each.Application)
		if cluster == nil {
			continue
		}
		for _, r := range slices.DeleteFunc(each.placed(), isUntracked) {
			at := place{cluster.Address(), r.Key}
			first := holders[at]
			if first == nil {
				holders[at] = a
				continue
			}
			pair := [2]string{min(first.Name, a.Name), max(first.Name, a.Name)}
			if first.ID == a.ID || reported[pair] {
				continue
			}
			reported[pair] = true
			// A new cluster gets the two ApplicationSets' old problem, and not a new one.
			owners := []string{cmp.Or(first.ApplicationSetName(), first.Name), cmp.Or(a.ApplicationSetName(), a.Name)}
			p.add(a, finding.SharedResource, [2]string{slices.Min(owners), slices.Max(owners)}, locateResource(a, r),
				"Applications %s and %s both sync %s on cluster %s", pair[0], pair[1], r.Key.Describe(), cluster.Key).
				Hint("each sync takes it from the other, so one stays OutOfSync, and either can prune it: keep it in one")
		}
	}
	return p.list()
}

// isUntracked reports a resource that Argo CD does not mark as one Application's.
func isUntracked(r kube.Placed) bool {
	return r.Role != argocd.Ordinary || r.GroupKind == kube.CustomResourceDefinition || r.Emitted
}

// locateResource returns the file that a resource comes from, or else its Application's source.
func locateResource(a *hub.Application, r kube.Placed) diag.Position {
	return cmp.Or(r.From, a.Locate(a.Spec().SourcePath(0)...))
}

// locateNamespace returns the place that decides a resource's namespace.
func locateNamespace(a *hub.Application, r kube.Placed) diag.Position {
	if r.Namespace == "" {
		return a.Locate("spec", "destination", "namespace")
	}
	return locateResource(a, r)
}
