package appset

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/dnsname"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/source"
)

func init() { generators["git"] = (*run).git }

func (r *run) git(c call) ([]row, error) {
	url, revision := document.Get[string](c.settings, "repoURL"), document.Get[string](c.settings, "revision")
	_, branches := r.Repository.Identify()
	switch {
	case !r.isOwn(url):
		return r.offline(c.path, "the git generator", "it reads "+url+", which is neither repository.url nor a git remote"), nil
	case !slices.Contains(append([]string{"", "HEAD", r.Fleet.Repository.Revision}, branches...), strings.TrimPrefix(revision, "refs/heads/")):
		return r.offline(c.path, "the git generator", "it reads revision "+revision+", which is neither repository.revision nor the default branch"), nil
	}
	files, err := r.Repository.Files()
	if err != nil {
		return nil, failAt(c.path, "cannot list the repository: %v", err)
	}
	var rows []row
	if directories := document.Get[[]any](c.settings, "directories"); len(directories) > 0 {
		for _, dir := range chosen(foldersOf(files), directories, func(pattern string) func(string) bool {
			return func(dir string) bool { matches, _ := path.Match(pattern, dir); return matches }
		}) {
			rows = append(rows, row{params: r.withPath(map[string]any{}, dir, "", c)})
		}
	} else if rows, err = r.gitFiles(files, c); err != nil {
		return nil, err
	}
	for _, each := range rows {
		if err := r.addValues(each, c); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (r *run) gitFiles(files []string, c call) (rows []row, err error) {
	patterns := document.Get[[]any](c.settings, "files")
	if len(patterns) == 0 {
		return nil, failAt(c.path, "a git generator needs directories or files")
	}
	for i, pattern := range patterns {
		if document.Get[any](pattern, "exclude") != nil && !r.version.AtLeast(3, 1) {
			return nil, needsRelease(below(c.path, "files", strconv.Itoa(i), "exclude"), "3.1")
		}
	}
	for _, file := range chosen(files, patterns, pathspec) {
		r.steps.Next()
		data, err := source.ReadFile(r.Repository.FS, file)
		if err != nil {
			return nil, failAt(below(c.path, "files"), "cannot read %s: %v", file, err)
		}
		objects := []map[string]any{{}}
		if yaml.Unmarshal(data, &objects[0]) != nil {
			if objects = nil; yaml.Unmarshal(data, &objects) != nil {
				return nil, failAt(below(c.path, "files"), "%s is not a YAML or JSON map, nor a list of maps", file)
			}
		}
		for _, object := range objects {
			params := map[string]any{}
			if r.dialect.goTemplate {
				maps.Copy(params, object)
			} else {
				flatten("", object, false, func(key, value string) { params[key] = value })
			}
			rows = append(rows, row{params: r.withPath(params, path.Dir(file), path.Base(file), c)})
		}
	}
	return rows, nil
}

func (r *run) withPath(params map[string]any, dir, file string, c call) map[string]any {
	parts := map[string]any{"basename": path.Base(dir), "basenameNormalized": dnsname.Normalize(path.Base(dir))}
	if file != "" {
		parts["filename"], parts["filenameNormalized"] = file, dnsname.Normalize(file)
	}
	prefix, segments := document.Get[string](c.settings, "pathParamPrefix"), strings.Split(dir, "/")
	if r.dialect.goTemplate {
		if parts["path"], parts["segments"] = dir, segments; prefix == "" {
			params["path"] = parts
		} else {
			params[prefix] = map[string]any{"path": parts}
		}
		return params
	}
	name := strings.TrimPrefix(prefix+".path", ".")
	params[name] = dir
	for key, value := range parts {
		params[name+"."+key] = value
	}
	for i, segment := range segments {
		params[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
	return params
}

// chosen keeps the paths that some entry includes and none excludes.
func chosen(paths []string, entries []any, compile func(pattern string) func(string) bool) []string {
	var includes, excludes []func(string) bool
	for _, entry := range entries {
		if matches := compile(document.Get[string](entry, "path")); document.Get[bool](entry, "exclude") {
			excludes = append(excludes, matches)
		} else {
			includes = append(includes, matches)
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
		matches := func(m func(string) bool) bool { return m(p) }
		return !slices.ContainsFunc(includes, matches) || slices.ContainsFunc(excludes, matches)
	})
}

// foldersOf lists the folders that git would check out, but for hidden ones, which the repo server skips.
func foldersOf(files []string) []string {
	folders := map[string]bool{}
	for _, file := range files {
		for dir := path.Dir(file); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(folders)), func(dir string) bool { return strings.Contains("/"+dir, "/.") })
}

var pathspecPart = regexp.MustCompile(`\\.|\[[!^]?\]?[^\]]*\]|\*+|.`)

// pathspec matches as `git ls-files` does, which Argo CD calls: * crosses folders, and a folder stands for all within it.
func pathspec(pattern string) func(string) bool {
	pattern = path.Clean(pattern)
	wildcard, err := regexp.Compile("(?s)^" + pathspecPart.ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part[0] == '*':
			return ".*"
		case part == "?":
			return "."
		case part[0] == '[' && len(part) > 1:
			return strings.Replace(part, "[!", "[^", 1)
		}
		return regexp.QuoteMeta(strings.TrimPrefix(part, `\`))
	}) + "$")
	return func(file string) bool {
		return pattern == "." || strings.HasPrefix(file+"/", pattern+"/") || err == nil && wildcard.MatchString(file)
	}
}

var repositoryParts = regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^@/]*@)?([^:/]*)(?::\d+/|[:/])?(.*?)(?:\.git)?/*$`)

// sameRepository compares host and path, so that the SSH and HTTPS forms of one repository agree.
func sameRepository(a, b string) bool {
	normal := func(url string) string {
		return repositoryParts.ReplaceAllString(strings.ToLower(strings.TrimSpace(url)), "$1/$2")
	}
	return normal(a) == normal(b)
}

// holdsChart reports whether a source is a chart's folder in this repository, which Argo CD renders with Helm.
func (r *run) holdsChart(from any) bool {
	if !r.isOwn(document.Get[string](from, "repoURL")) {
		return false
	}
	_, err := source.RealPath(r.Repository.FS, path.Join(document.Get[string](from, "path"), "Chart.yaml"))
	return err == nil
}

func (r *run) isOwn(url string) bool {
	urls, _ := r.Repository.Identify()
	return slices.ContainsFunc(append(slices.Clone(urls), r.Fleet.Repository.URL), func(own string) bool { return own != "" && sameRepository(own, url) })
}
