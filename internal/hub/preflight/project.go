package preflight

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/kube"
)

// project is an AppProject with what it gets from global projects, and from the clusters and repositories that
// are scoped to it.
type project struct {
	*hub.Project
	argocd.ProjectSpec
}

func specOf(p *hub.Project) argocd.ProjectSpec {
	var spec argocd.ProjectSpec
	_ = object.Into(p.Object["spec"], &spec) // a field of the wrong type reads as absent
	return spec
}

func (c *Checker) readProjects() {
	c.projects = map[string]*project{}
	for _, p := range c.Projects {
		if p.Namespace == c.Fleet.Namespace {
			c.projects[p.Name] = &project{p, specOf(p)}
		}
	}
	if len(c.projects) == 0 {
		return
	}
	c.addScopedClusters()
	c.addScopedRepositories()
	c.addGlobalProjects()
	c.guessGlobalProjects()
}

func (c *Checker) addScopedClusters() {
	for _, cluster := range c.Registry.Clusters {
		p := c.projects[cluster.Project.Text]
		if p == nil {
			continue
		}
		namespaces := namespacesOf(cluster)
		if len(namespaces) == 0 {
			namespaces = []string{"*"}
		}
		for _, namespace := range namespaces {
			p.Destinations = append(p.Destinations, argocd.ProjectDestination{Server: cluster.Address().Server, Namespace: namespace})
		}
	}
}

func (c *Checker) addScopedRepositories() {
	for _, r := range c.Resources {
		if !r.MayRegisterCluster() || !bytes.Contains(r.JSON, []byte(fleet.TypeLabel+`":"repository"`)) {
			continue
		}
		_, value := hub.SecretOf(r.Object())
		scope, url := value("project"), value("url")
		if !url.IsKnown() {
			url.Text = "*"
		}
		if p := c.projects[scope.Text]; p != nil {
			p.SourceRepos = append(p.SourceRepos, url.Text)
		}
	}
}

func (c *Checker) addGlobalProjects() {
	var globals []struct {
		ProjectName   string               `json:"projectName"`
		LabelSelector metav1.LabelSelector `json:"labelSelector"`
	}
	_ = yaml.Unmarshal([]byte(c.Settings.Get(argocd.GlobalProjectsKey)), &globals) // Argo CD ignores a malformed list too
	for _, global := range globals {
		selector, err := metav1.LabelSelectorAsSelector(&global.LabelSelector)
		if err != nil || c.projects[global.ProjectName] == nil {
			continue
		}
		for name, p := range c.projects {
			if name != global.ProjectName && selector.Matches(labels.Set(object.Texts(p.Object, "metadata", "labels"))) {
				p.Inherit(specOf(c.projects[global.ProjectName].Project))
			}
		}
	}
}

// guessGlobalProjects is for a hub whose settings are not stated. A project with "global" in its name is then taken
// to be a global project of all the others.
func (c *Checker) guessGlobalProjects() {
	if c.Settings.KnowsConfig || c.Settings.KnowsParams {
		return
	}
	for _, global := range c.Projects {
		if !strings.Contains(global.Name, "global") {
			continue
		}
		for _, p := range c.projects {
			if len(object.Texts(p.Object, "metadata", "labels")) > 0 { // Argo CD assigns it by a label selector
				p.Inherit(specOf(global))
			}
		}
	}
}

func projectName(a *hub.Application) string {
	return cmp.Or(object.Get[string](a.Object, "spec", "project"), argocd.DefaultProject)
}

func (c *Checker) checkProject(a *hub.Application, p *problems) {
	name := projectName(a)
	project := c.projects[name]
	if project == nil {
		c.checkProjectExists(a, name, p)
		return
	}
	if a.Namespace != c.Fleet.Namespace && c.watches(argocd.ApplicationNamespacesKey, a.Namespace) &&
		!argocd.ListsNamespace(project.SourceNamespaces, a.Namespace) {
		project.refuses(a, "Applications in the namespace "+a.Namespace, a.Locate("spec", "project"), "sourceNamespaces", p)
	}
	spec := a.Spec()
	for i, from := range spec.AllSources() {
		if a.Placeholders.Value(from.RepoURL).IsKnown() && from.RepoURL != "" && !project.PermitsRepository(from.RepoURL) {
			project.refuses(a, "the repository "+from.RepoURL, a.Locate(append(spec.SourcePath(i), "repoURL")...), "sourceRepos", p)
		}
	}
	cluster, namespace := c.Registry.DeploysTo(a), a.Destination.Namespace
	if cluster != nil && namespace.IsKnown() && !project.permits(cluster, namespace.Text) {
		project.refuses(a, describeDestination(cluster, namespace.Text), a.Locate("spec", "destination"), "destinations", p)
	}
}

func (c *Checker) checkProjectExists(a *hub.Application, name string, p *problems) {
	if name == argocd.DefaultProject || !a.Placeholders.Value(name).IsKnown() {
		return
	}
	p.add(a, finding.MissingProject, [2]string{name}, a.Locate("spec", "project"),
		"Application %s names the project %q, which the tree does not declare", a.Name, name).
		Suggest(name, "Declared", slices.Sorted(maps.Keys(c.projects)))
	declaresOthers := len(c.projects) > 1 || len(c.projects) == 1 && c.projects[argocd.DefaultProject] == nil
	p.mayExistOutsideGit(!declaresOthers || c.MayHaveMore)
}

func describeDestination(cluster *hub.Cluster, namespace string) string {
	if namespace == "" {
		return "a destination without a namespace on cluster " + cluster.Key
	}
	return "the namespace " + namespace + " on cluster " + cluster.Key
}

// permits is true where the secret store holds what decides.
func (p *project) permits(cluster *hub.Cluster, namespace string) bool {
	if p.OnlyOwnClusters && cluster.Project.IsKnown() && cluster.Project.Text != p.Name {
		return false
	}
	to := argocd.ProjectDestination{Server: strings.TrimRight(cluster.Server.Text, "/"), Name: cluster.Name.Text, Namespace: namespace}
	needsStoredValue := slices.ContainsFunc(p.Destinations, func(d argocd.ProjectDestination) bool {
		return !cluster.Server.IsKnown() && d.Server != "" && d.Server != "*" || !cluster.Name.IsKnown() && d.Name != "" && d.Name != "*"
	})
	return needsStoredValue || !cluster.Project.IsKnown() || p.PermitsDestination(to)
}

func (p *project) refuses(a *hub.Application, what string, at diag.Position, field string, found *problems) {
	found.add(a, finding.ProjectRefuses, [2]string{a.Name, field}, at,
		"the project %s does not permit %s for Application %s", p.Name, what, a.Name).
		Also(p.Locate("spec", field)).Hint("Argo CD would sync nothing of it: change the project's %s, or the Application", field)
	found.mayExistOutsideGit(p.keepsDefault(field))
}

// keepsDefault reports a list that the manifest of the project default leaves out. Argo CD creates that project with
// everything allowed, and applying the manifest keeps the fields that it has never had.
func (p *project) keepsDefault(field string) bool {
	return p.Name == argocd.DefaultProject && object.Get[any](p.Object, "spec", field) == nil
}

// checkResources reports the first resource that each of the project's lists refuses.
func (p *project) checkResources(a *hub.Application, cluster *hub.Cluster, resources []kube.Placed, found *problems) {
	reported := map[string]bool{}
	refuse := func(what string, at diag.Position, field string) {
		if !reported[field] {
			reported[field] = true
			p.refuses(a, what, at, field, found)
		}
	}
	for _, r := range resources {
		kind := argocd.KindPattern{Group: r.Group, Kind: r.Kind, Name: r.Name}
		mayBeClusterScoped := r.ClusterScoped || !r.IsBuiltIn() && !r.IsArgoCDObject()
		switch {
		case mayBeClusterScoped && p.PermitsClusterKind(kind):
		case r.ClusterScoped:
			refuse("the cluster-scoped kind "+r.Kind, locateResource(a, r), "clusterResourceWhitelist")
		case !p.PermitsNamespacedKind(kind) && p.AllowedNamespacedKinds == nil:
			refuse("the kind "+r.Kind, locateResource(a, r), "namespaceResourceBlacklist")
		case !p.PermitsNamespacedKind(kind):
			refuse("the kind "+r.Kind, locateResource(a, r), "namespaceResourceWhitelist")
		case r.Key.Namespace == a.Destination.Namespace.Text: // checkProject covers it
		case !p.permits(cluster, r.Key.Namespace):
			refuse(describeDestination(cluster, r.Key.Namespace), locateNamespace(a, r), "destinations")
		}
	}
}
