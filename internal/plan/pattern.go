package plan

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// pattern is a path from the top of the repository, in which * stands for any text, slashes too. It covers the files
// that it matches, and all the files in the folders that it matches.
type pattern string

const everything pattern = "*"

var (
	// variable matches what something else fills in: a template's tags, an unknown value, or a build variable.
	variable = lazy.Regexp(`\{\{.*\}\}|\(unknown-[^)]*\)|\$\{[^}]*\}|\$[A-Z_]+`)
	wildcard = lazy.Regexp(`(?:[*?]|\[[^\]]*\]|\{[^}]*\})+`)
	climbs   = lazy.Regexp(`^.*\*.*\.\./`)
)

func isVariable(text string) bool {
	return strings.ContainsAny(text, "{($") && variable().MatchString(text)
}

// patternsAt returns the pattern for a path as it is written in a folder, or none if it leaves the repository.
func patternsAt(folder, written string) []pattern {
	if !path.IsAbs(written) {
		written = folder + "/" + written
	}
	if strings.ContainsAny(written, "{($*?[") {
		written = wildcard().ReplaceAllString(variable().ReplaceAllString(written, "*"), "*")
		written = climbs().ReplaceAllString(written, "*") // a wildcard may stand for any number of folders
	}
	cleaned := path.Join(".", written)
	switch {
	case cleaned == ".":
		return []pattern{everything}
	case !fs.ValidPath(cleaned):
		return nil
	}
	return []pattern{pattern(cleaned)}
}

// prefix is what every path that the pattern covers starts with.
func (p pattern) prefix() string {
	prefix, _, _ := strings.Cut(string(p), "*")
	return prefix
}

func (p pattern) hasWildcard() bool { return strings.Contains(string(p), "*") }

// isVague reports a pattern that says no more than a file's extension, and so is no sign of any one file.
func (p pattern) isVague() bool {
	return strings.Trim(strings.TrimSuffix(string(p), path.Ext(string(p))), "*/") == ""
}

func (p pattern) covers(file string) bool {
	if !strings.HasPrefix(file, p.prefix()) {
		return false
	}
	parts := strings.Split(string(p)+"/", "*")
	rest, matches := strings.CutPrefix(file+"/", parts[0])
	for _, part := range parts[1:] {
		if matches {
			_, rest, matches = strings.Cut(rest, part)
		}
	}
	return matches
}

func anyCovers(patterns []pattern, file string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return p.covers(file) })
}

// matches is as strict as a git generator: * stays within a folder, and nothing below a match counts.
func (p pattern) matches(name string) bool {
	isMatch, _ := path.Match(string(p), name) // a malformed pattern matches nothing
	return isMatch
}

func anyMatches(patterns []pattern, names []string) bool {
	return slices.ContainsFunc(patterns, func(p pattern) bool { return slices.ContainsFunc(names, p.matches) })
}

// patternsOf returns what some of an Application's sources name: their folders, and their values files.
func patternsOf(sources []argocd.Source, isHere func(argocd.Source) bool) []pattern {
	var patterns []pattern
	for _, from := range sources {
		if from.Path == "" || !isHere(from) {
			continue
		}
		patterns = append(patterns, patternsAt(".", from.Path)...)
		for _, written := range pathsInSettings(from) {
			patterns = append(patterns, patternsAt(from.Path, written)...)
		}
	}
	return append(patterns, valuesFilesOf(sources, isHere)...)
}

// pathsInSettings returns the paths that a source's settings hold, apart from those for Helm.
func pathsInSettings(from argocd.Source) []string {
	var paths []string
	if from.Kustomize != nil {
		paths = append(paths, from.Kustomize.Components...)
	}
	if from.Directory != nil {
		for _, library := range from.Directory.Jsonnet.Libs {
			paths = append(paths, "/"+library)
		}
	}
	return append(paths, pathsThatClimb(pluginSettings(from.Plugin))...)
}

// pluginSettings returns the values that a plugin gets, a line each. The plugin may be nil.
func pluginSettings(plugin *argocd.Plugin) string {
	if plugin == nil {
		return ""
	}
	values := lists.Map(plugin.Env, func(variable argocd.PluginVariable) string { return variable.Value })
	for _, parameter := range plugin.Parameters {
		values = append(append(values, parameter.String), parameter.Array...)
		values = slices.AppendSeq(values, maps.Values(parameter.Map))
	}
	return strings.Join(values, "\n")
}

// scheme matches what helm-secrets puts before a path, such as secrets:// or secrets+age-import://KEY?.
var scheme = lazy.Regexp(`^secrets[\w+-]*://(.*\?)?`)

func valuesFilesOf(sources []argocd.Source, isHere func(argocd.Source) bool) []pattern {
	var patterns []pattern
	for _, from := range sources {
		for _, file := range from.HelmFiles() {
			file = scheme().ReplaceAllString(file, "")
			ref, below, _ := strings.Cut(file, "/")
			lender := slices.IndexFunc(sources, func(other argocd.Source) bool { return ref == "$"+other.Ref })
			switch {
			case lender >= 0 && isHere(sources[lender]):
				patterns = append(patterns, patternsAt(".", below)...)
			case lender < 0 && from.Path != "" && isHere(from):
				patterns = append(patterns, patternsAt(from.Path, file)...)
			}
		}
	}
	return patterns
}

// A file is searched for paths, and not parsed, so that a template, a script and Terraform's files count too.
const wordSyntax = `(?:\{\{.*?\}\}|\$\{.*?\}|[^\s"'` + "`" + `,;:=\[\]{}()#])+`

var (
	word    = lazy.Regexp(wordSyntax)
	comment = lazy.Regexp(`(?m)(^|\s)#.*`)
)

func wordsIn(text string) []string {
	return word().FindAllString(comment().ReplaceAllString(text, ""), -1)
}

// pathsThatClimb returns the paths in a text that lead out of its folder.
func pathsThatClimb(text string) (paths []string) {
	if !strings.Contains(text, "..") {
		return nil
	}
	for _, word := range wordsIn(text) {
		if slices.Contains(strings.Split(word, "/"), "..") {
			paths = append(paths, strings.TrimLeft(word, "/")) // as in file://../library
		}
	}
	return paths
}
