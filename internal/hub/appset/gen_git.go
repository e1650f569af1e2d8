package appset

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/repo"
)

func (r *run) git(c call) ([]row, error) {
	matchFiles := pathspec
	if r.NewFileGlobbing {
		matchFiles = doubleStar
	}
	return r.fromRepository(c, object.Get[string](c.settings, "repoURL"), matchFiles)
}

// doubleStar is a pattern in which only ** crosses folders.
func doubleStar(pattern string) func(string) bool {
	return func(file string) bool { return pattern == "." || doublestar.MatchUnvalidated(pattern, file) }
}

// singleStar is a pattern in which nothing crosses folders.
func singleStar(pattern string) func(string) bool {
	return func(dir string) bool {
		matches, _ := path.Match(pattern, dir) // an invalid pattern matches nothing
		return matches
	}
}

// oci is the git generator for an OCI artifact.
func (r *run) oci(c call) ([]row, error) {
	url := "oci://" + strings.TrimPrefix(object.Get[string](c.settings, "repoURL"), "oci://")
	return r.fromRepository(c, url, doubleStar)
}

// matcher turns a pattern into a test for paths.
type matcher func(pattern string) func(path string) bool

func (r *run) fromRepository(c call, url string, matchFiles matcher) ([]row, error) {
	revision := object.Get[string](c.settings, "revision")
	repository, err := r.Repositories.Open(r.ctx, url, revision)
	if unavailable, isUnknown := errors.AsType[*repo.Unavailable](err); isUnknown {
		reason, detail := hub.Unavailable(unavailable)
		if reason == hub.NotDownloaded {
			reason, detail = hub.OtherRepository, unavailable.What
		}
		return r.unknownRows(c, reason, detail), nil
	}
	if err != nil {
		return nil, err
	}
	files, err := repository.Files()
	if err != nil {
		return nil, failAt(c.path, "cannot list the repository: %v", err)
	}
	var rows []row
	if directories := object.Get[[]any](c.settings, "directories"); len(directories) > 0 {
		folders := r.folders.Get([2]string{url, revision}, func() []string { return foldersOf(files) })
		rowOf := func(dir string) row { return row{params: r.withPath(map[string]any{}, dir, "", c)} }
		rows = append(rows, lists.Map(chosen(folders, directories, singleStar), rowOf)...)
	} else if rows, err = r.gitFiles(repository, files, matchFiles, c); err != nil {
		return nil, err
	}
	r.noteGitMatch(c, len(rows) > 0)
	for i := range rows {
		rows[i].placeholders = c.placeholders
	}
	return rows, r.addValues(rows, c)
}

func (r *run) gitFiles(repository repo.Repository, files []string, matchFiles matcher, c call) (rows []row, err error) {
	patterns := object.Get[[]any](c.settings, "files")
	if len(patterns) == 0 {
		return nil, failAt(c.path, "a git generator needs directories or files")
	}
	for i, pattern := range patterns {
		if object.Get[any](pattern, "exclude") != nil && !r.has(argocd.GitFileExclude) {
			return nil, needsRelease(below(c.path, "files", strconv.Itoa(i), "exclude"), argocd.GitFileExclude)
		}
	}
	for _, file := range chosen(files, patterns, matchFiles) {
		if repository.Current {
			r.files = append(r.files, file)
		}
		data, err := source.ReadFile(repository.FS, file)
		if err != nil {
			return nil, failAt(below(c.path, "files"), "cannot read %s: %v", file, err)
		}
		objects := []map[string]any{{}}
		if yaml.Unmarshal(data, &objects[0]) != nil {
			if objects = nil; yaml.Unmarshal(data, &objects) != nil {
				return nil, failAt(below(c.path, "files"), "%s is not a YAML or JSON map, nor a list of maps", file)
			}
		}
		for _, obj := range objects {
			params := map[string]any{}
			if r.dialect.goTemplate {
				maps.Copy(params, obj)
			} else {
				flatten("", obj, false, func(key, value string) { params[key] = value })
			}
			rows = append(rows, row{params: r.withPath(params, path.Dir(file), path.Base(file), c)})
		}
	}
	return rows, nil
}

func (r *run) withPath(params map[string]any, dir, file string, c call) map[string]any {
	parts := map[string]any{"basename": path.Base(dir), "basenameNormalized": argocd.NormalizeName(path.Base(dir))}
	if file != "" {
		parts["filename"], parts["filenameNormalized"] = file, argocd.NormalizeName(file)
	}
	prefix, segments := object.Get[string](c.settings, "pathParamPrefix"), strings.Split(dir, "/")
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

// chosen returns those of the sorted paths that some entry includes and none excludes.
func chosen(paths []string, entries []any, compile matcher) []string {
	var included []string
	var excludes []func(string) bool
	for _, entry := range entries {
		pattern := object.Get[string](entry, "path")
		matches := compile(pattern)
		if object.Get[bool](entry, "exclude") {
			excludes = append(excludes, matches)
			continue
		}
		included = append(included, lists.Filter(repo.WithPrefix(paths, fixedStart(pattern)), matches)...)
	}
	return slices.DeleteFunc(lists.SortedSet(included), func(name string) bool {
		return slices.ContainsFunc(excludes, func(matches func(string) bool) bool { return matches(name) })
	})
}

// fixedStart returns what every path that matches a pattern starts with. A matrix may run the generator once for each
// cluster, so it must not test every file each time.
func fixedStart(pattern string) string {
	if strings.Contains(pattern, "..") {
		return ""
	}
	if i := strings.IndexAny(pattern, `*?[{\`); i >= 0 {
		pattern = pattern[:i]
	}
	if start := path.Clean(pattern); start != "." {
		return start
	}
	return ""
}

// foldersOf lists the folders that git would check out, but for hidden ones, which the repo server skips.
func foldersOf(files []string) []string {
	all := slices.Sorted(maps.Keys(repo.FoldersOf(files)))
	return slices.DeleteFunc(all, func(dir string) bool { return strings.Contains("/"+dir, "/.") })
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

// holdsChart reports whether a source is a chart's folder, which Argo CD renders with Helm.
func (r *run) holdsChart(from any) bool {
	repository, err := r.Repositories.Open(r.ctx, object.Get[string](from, "repoURL"), object.Get[string](from, "targetRevision"))
	if err != nil {
		return false
	}
	_, err = source.RealPath(repository.FS, path.Join(object.Get[string](from, "path"), "Chart.yaml"))
	return err == nil
}
