package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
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

// isManifest reports a text with a Kubernetes object in it.
func isManifest(text string) bool {
	return hasAPIVersion().MatchString(text) && hasKind().MatchString(text) && !ofAnotherTool().MatchString(text)
}

// hasSettings reports a text with more in it than comments and the marks between documents.
func hasSettings(text string) bool {
	return strings.ContainsAny(comment().ReplaceAllString(text, ""), ":=")
}

// mayDeclare reports a file in which Applications could be written.
func mayDeclare(file string) bool {
	return (filetype.IsData(file) || filetype.IsTemplate(file) || filetype.IsTerraform(file)) && !filetype.IsToolSettings(file)
}

// declaresHubObject reports an Application, an ApplicationSet or a cluster's registration.
func declaresHubObject(text string) bool {
	if strings.Contains(text, `"argocd`) && inTerraform().MatchString(text) {
		return true
	}
	if !strings.Contains(text, argocd.Group+"/") {
		return false
	}
	return registersCluster().MatchString(text) || slices.ContainsFunc(strings.Split(text, "\n---"), declaresApplication)
}

// declaresApplication skips an AppProject, which may list Application among the kinds that it allows.
func declaresApplication(document string) bool {
	return strings.Contains(document, argocd.APIVersion) && hasApplicationKind().MatchString(document) && !hasProjectKind().MatchString(document)
}

// mentionsApplications also takes the values of a chart that makes Applications, which name their sources.
func mentionsApplications(text string) bool {
	mayNameSource := strings.Contains(text, "repoURL") || strings.Contains(text, "additionalApplications")
	return declaresHubObject(text) || mayNameSource && hasSourceKey().MatchString(text)
}

// settingsMentionApplications looks at what an Application itself passes to its sources.
func settingsMentionApplications(sources []argocd.Source) bool {
	return slices.ContainsFunc(sources, func(from argocd.Source) bool {
		settings := pluginSettings(from.Plugin)
		if from.Helm != nil {
			settings += from.Helm.Values + "\n" + string(from.Helm.ValuesObject)
			for _, parameter := range from.Helm.Parameters {
				settings += "\n" + parameter.Name + "="
			}
		}
		return from.Chart == "argocd-apps" || mentionsApplications(settings)
	})
}

var pathField = lazy.Regexp(`\bpath["']?\s*[:=]\s*["']?(` + wordSyntax + `)`)

// namedInDeclaration returns the folders and the values files that the Applications in a text may name.
func namedInDeclaration(text string) (folders, valuesFiles []pattern) {
	var paths []string
	for _, match := range pathField().FindAllStringSubmatch(comment().ReplaceAllString(text, ""), -1) {
		paths = append(paths, match[1])
		folders = append(folders, patternsAt(".", match[1])...)
	}
	for _, word := range wordsIn(text) {
		ref, below, _ := strings.Cut(word, "/")
		switch {
		case !filetype.IsYAML(word) && path.Ext(word) != ".json":
		case strings.HasPrefix(ref, "$") || ref == "":
			valuesFiles = append(valuesFiles, patternsAt(".", below)...)
		default:
			for _, folder := range paths {
				valuesFiles = append(valuesFiles, patternsAt(folder, word)...)
			}
		}
	}
	return folders, valuesFiles
}
