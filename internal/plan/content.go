package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lazy"
)

// hasSettings reports a text with more in it than comments and the marks between documents.
func hasSettings(text string) bool {
	return strings.ContainsAny(comment().ReplaceAllString(text, ""), ":=")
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
		return from.Chart == argocd.ApplicationsChart || filetype.MentionsApplications(settings)
	})
}

var pathField = lazy.Regexp(`\bpath["']?\s*[:=]\s*["']?(` + wordSyntax + `)`)

// namedInDeclaration returns the folders and the values files that the Applications in a text may name.
func namedInDeclaration(text string) (folders, valuesFiles []pattern) {
	var paths []string
	for _, match := range pathField().FindAllStringSubmatch(comment().ReplaceAllString(text, ""), -1) {
		if path.IsAbs(match[1]) { // it is a probe's or a volume's, since Argo CD refuses that for a source
			continue
		}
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
