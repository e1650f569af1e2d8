package argocd

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gobwas/glob"
)

// DefaultProject is the AppProject that Argo CD creates by itself. It permits everything until someone edits it.
const DefaultProject = "default"

// ProjectSpec is the part of an AppProject's spec that decides what its Applications may do.
type ProjectSpec struct {
	SourceRepos      []string             `json:"sourceRepos"`
	SourceNamespaces []string             `json:"sourceNamespaces"`
	Destinations     []ProjectDestination `json:"destinations"`
	OnlyOwnClusters  bool                 `json:"permitOnlyProjectScopedClusters"`

	AllowedClusterKinds    []KindPattern `json:"clusterResourceWhitelist"`
	DeniedClusterKinds     []KindPattern `json:"clusterResourceBlacklist"`
	AllowedNamespacedKinds []KindPattern `json:"namespaceResourceWhitelist"` // nil allows all, and an empty list none
	DeniedNamespacedKinds  []KindPattern `json:"namespaceResourceBlacklist"`
}

// ProjectDestination is an entry of destinations, or a destination to test against them.
type ProjectDestination struct {
	Server    string `json:"server"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
}

// KindPattern is an entry of one of the lists of kinds.
type KindPattern struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

// Inherit adds the entries of a global project.
func (p *ProjectSpec) Inherit(global ProjectSpec) {
	p.SourceRepos = append(p.SourceRepos, global.SourceRepos...)
	p.Destinations = append(p.Destinations, global.Destinations...)
	p.AllowedClusterKinds = append(p.AllowedClusterKinds, global.AllowedClusterKinds...)
	p.DeniedClusterKinds = append(p.DeniedClusterKinds, global.DeniedClusterKinds...)
	p.AllowedNamespacedKinds = append(p.AllowedNamespacedKinds, global.AllowedNamespacedKinds...)
	p.DeniedNamespacedKinds = append(p.DeniedNamespacedKinds, global.DeniedNamespacedKinds...)
}

// entry is one pattern of a project, tested against a value. A pattern that starts with ! accepts all that the
// rest of it does not match.
type entry struct{ accepts, isNegated bool }

func test(pattern, value string, separators ...rune) entry {
	pattern, isNegated := strings.CutPrefix(pattern, "!")
	if pattern == "*" && !isNegated {
		return entry{accepts: true}
	}
	return entry{accepts: matchesGlob(pattern, value, separators...) != isNegated, isNegated: isNegated}
}

func (e entry) vetoes() bool { return e.isNegated && !e.accepts }

func matchesGlob(pattern, value string, separators ...rune) bool {
	if !strings.ContainsAny(pattern, `*?[{\`) {
		return pattern == value
	}
	compiled, err := glob.Compile(pattern, separators...)
	return err == nil && compiled.Match(value)
}

// PermitsRepository reports whether an Application may have a source with this URL.
func (p *ProjectSpec) PermitsRepository(repoURL string) bool {
	permitted := false
	for _, written := range p.SourceRepos {
		url := strings.TrimPrefix(written, "!")
		negation := strings.TrimSuffix(written, url)
		result := test(negation+NormalizeRepository(url), NormalizeRepository(repoURL), '/')
		if result.vetoes() {
			return false
		}
		permitted = permitted || result.accepts
	}
	return permitted
}

var scpLikeURL = regexp.MustCompile(`^[^/:]*@[^@]+$`)

// NormalizeRepository returns the form in which Argo CD compares URLs. The SSH and HTTPS forms stay different.
func NormalizeRepository(repoURL string) string {
	repoURL = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(repoURL)), ".git")
	if scpLikeURL.MatchString(repoURL) {
		repoURL = "ssh://" + strings.Replace(repoURL, ":", "/", 1)
	}
	parsed, err := url.Parse(repoURL)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(parsed.String(), "ssh://")
}

// PermitsDestination reports whether an Application may deploy to a namespace of a cluster.
func (p *ProjectSpec) PermitsDestination(to ProjectDestination) bool {
	permitted := false
	for _, pattern := range p.Destinations {
		name, server, namespace := test(pattern.Name, to.Name), test(pattern.Server, to.Server), test(pattern.Namespace, to.Namespace)
		name.accepts = name.accepts && to.Name != ""
		switch {
		case (server.accepts || name.accepts) && namespace.accepts:
			permitted = true
		case name.vetoes(), server.vetoes() && namespace.accepts, namespace.vetoes() && server.accepts:
			return false
		}
	}
	return permitted
}

// PermitsClusterKind reports whether an Application may sync a cluster-scoped resource.
func (p *ProjectSpec) PermitsClusterKind(resource KindPattern) bool {
	return listsKind(p.AllowedClusterKinds, resource) && !listsKind(p.DeniedClusterKinds, resource)
}

// PermitsNamespacedKind reports whether an Application may sync a namespaced resource of this kind.
func (p *ProjectSpec) PermitsNamespacedKind(resource KindPattern) bool {
	isAllowed := p.AllowedNamespacedKinds == nil || listsKind(p.AllowedNamespacedKinds, resource)
	return isAllowed && !listsKind(p.DeniedNamespacedKinds, resource)
}

func listsKind(patterns []KindPattern, resource KindPattern) bool {
	matches := func(pattern, value string) bool {
		matched, _ := path.Match(pattern, value) // a malformed pattern matches nothing
		return matched
	}
	return slices.ContainsFunc(patterns, func(p KindPattern) bool {
		return matches(p.Group, resource.Group) && matches(p.Kind, resource.Kind) && (p.Name == "" || matches(p.Name, resource.Name))
	})
}

// ListsNamespace matches a namespace against globs, and regular expressions between slashes.
func ListsNamespace(patterns []string, namespace string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSpace(pattern)
		if len(pattern) < 2 || pattern[0] != '/' || !strings.HasSuffix(pattern, "/") {
			return matchesGlob(pattern, namespace)
		}
		expression, err := regexp.Compile(pattern[1 : len(pattern)-1])
		// Argo CD's engine has lookarounds, which Go's lacks. Such a pattern is taken to match.
		return err != nil || expression.MatchString(namespace)
	})
}
