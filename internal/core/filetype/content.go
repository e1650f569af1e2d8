package filetype

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
)

// The text is searched, and not parsed, so that a template and Terraform's files count too.
var (
	hasAPIVersion = lazy.Regexp(`(?m)^[^#\n]*\bapiVersion["']?\s*:\s*["']?(\S*v\d|\{\{|builtin)`)
	hasKind       = lazy.Regexp(`(?m)^[^#\n]*\bkind["']?\s*:\s*["']?[A-Z{]`)
	ofAnotherTool = lazy.Regexp(`(?m)^apiVersion:\s*["']?(backstage\.io|skaffold|kind\.x-k8s\.io|k3d\.io|eksctl\.io)/`)

	hasApplicationKind = lazy.Regexp(`(?m)^[^#\n]*\bkind["']?\s*[:=]\s*["']?Application(Set)?\b`)
	hasProjectKind     = lazy.Regexp(`(?m)^kind:\s*["']?AppProject\b`)
	registersCluster   = lazy.Regexp(`(?m)^[^#\n]*argoproj\.io/secret-type["']?\s*[:=]\s*["']?cluster\b`)
	inTerraform        = lazy.Regexp(`(?m)^(resource\s+"argocd_(application|application_set|cluster)"|\s*chart\s*=\s*"argocd-apps")`)
	hasSourceKey       = lazy.Regexp(`(?m)^[^#\n]*\b(repoURL|additionalApplications)["']?\s*[:=]`)
)

// IsManifest reports a text with a Kubernetes object in it.
func IsManifest(text string) bool {
	return hasAPIVersion().MatchString(text) && hasKind().MatchString(text) && !ofAnotherTool().MatchString(text)
}

// MayDeclare reports a file in which Applications could be written.
func MayDeclare(file string) bool {
	return (IsData(file) || IsTemplate(file) || IsTerraform(file)) && !IsToolSettings(file)
}

// DeclaresHubObject reports an Application, an ApplicationSet or a cluster's registration.
func DeclaresHubObject(text string) bool {
	if strings.Contains(text, `"argocd`) && inTerraform().MatchString(text) {
		return true
	}
	if !strings.Contains(text, argocd.Group+"/") {
		return false
	}
	isRegistration := strings.Contains(text, "/secret-type") && registersCluster().MatchString(text)
	return isRegistration || slices.ContainsFunc(strings.Split(text, "\n---"), declaresApplication)
}

// declaresApplication skips an AppProject, which may list Application among the kinds that it allows.
func declaresApplication(document string) bool {
	mayDeclare := strings.Contains(document, argocd.APIVersion) && strings.Contains(document, argocd.KindApplication)
	return mayDeclare && hasApplicationKind().MatchString(document) && !hasProjectKind().MatchString(document)
}

// MentionsApplications also takes the values of a chart that makes Applications, which name their sources.
func MentionsApplications(text string) bool {
	mayNameSource := strings.Contains(text, "repoURL") || strings.Contains(text, "additionalApplications")
	return DeclaresHubObject(text) || mayNameSource && hasSourceKey().MatchString(text)
}
