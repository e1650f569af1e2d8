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
	"github.com/argocd-roster/roster/internal/core/lazy"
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
	return r.fromRepository(c, argocd.ReadGitGenerator(c.settings), matchFiles)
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
	settings := argocd.ReadGitGenerator(c.settings)
	settings.RepoURL = "oci://" + strings.TrimPrefix(settings.RepoURL, "oci://")
	return r.fromRepository(c, settings, doubleStar)
}

// matcher turns a pattern into a test for paths.
type matcher func(pattern string) func(path string) bool

func (r *run) fromRepository(c call, settings argocd.GitGenerator, matchFiles matcher) ([]row, error) {
	repository, err := r.Repositories.Open(r.ctx, settings.RepoURL, settings.Revision)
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
	switch {
	case len(settings.Directories) > 0:
		rows = r.directoryRows(settings, files)
	case len(settings.Files) > 0:
		rows, err = r.fileRows(c, settings, repository, chosen(files, settings.Files, matchFiles))
	default:
		err = failAt(c.path, "a git generator needs directories or files")
	}
	if err != nil {
		return nil, err
	}
	r.noteGitMatch(gitMatch{settings, c.path, len(rows) > 0})
	for i := range rows {
		rows[i].placeholders = c.placeholders
	}
	return rows, r.addValues(rows, c)
}

func (r *run) directoryRows(settings argocd.GitGenerator, files []string) []row {
	folders := r.folders.Get([2]string{settings.RepoURL, settings.Revision}, func() []string { return foldersOf(files) })
	return lists.Map(chosen(folders, settings.Directories, singleStar), func(dir string) row {
		return row{params: r.withPath(map[string]any{}, settings.PathParamPrefix, dir, "")}
	})
}

func (r *run) fileRows(c call, settings argocd.GitGenerator, repository repo.Repository, files []string) ([]row, error) {
	for i, entry := range settings.Files {
		if entry.StatesExclude && !r.has(argocd.GitFileExclude) {
			return nil, needsRelease(below(c.path, "files", strconv.Itoa(i), "exclude"), argocd.GitFileExclude)
		}
	}
	var rows []row
	for _, file := range files {
		if repository.Current {
			r.files = append(r.files, file)
		}
		data, err := source.ReadFile(repository.FS, file)
		if err != nil {
			return nil, failAt(below(c.path, "files"), "cannot read %s: %v", file, err)
		}
		objects, err := mapsIn(data)
		if err != nil {
			return nil, failAt(below(c.path, "files"), "%s is not a YAML or JSON map, nor a list of maps", file)
		}
		for _, obj := range objects {
			params := map[string]any{}
			if r.dialect.goTemplate {
				maps.Copy(params, obj)
			} else {
				flatten("", obj, false, func(key, value string) { params[key] = value })
			}
			params = r.withPath(params, settings.PathParamPrefix, path.Dir(file), path.Base(file))
			rows = append(rows, row{params: params})
		}
	}
	return rows, nil
}

// mapsIn reads one map, or a list of maps.
func mapsIn(data []byte) (list []map[string]any, err error) {
	var single map[string]any
	if yaml.Unmarshal(data, &single) == nil {
		return []map[string]any{single}, nil
	}
	err = yaml.Unmarshal(data, &list)
	return list, err
}

func (r *run) withPath(params map[string]any, prefix, dir, file string) map[string]any {
	parts := map[string]any{"basename": path.Base(dir), "basenameNormalized": argocd.NormalizeName(path.Base(dir))}
	if file != "" {
		parts["filename"], parts["filenameNormalized"] = file, argocd.NormalizeName(file)
	}
	segments := strings.Split(dir, "/")
	if r.dialect.goTemplate {
		parts["path"], parts["segments"] = dir, segments
		if prefix == "" {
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
func chosen(paths []string, entries []argocd.GitPattern, compile matcher) []string {
	var included []string
	var excludes []func(string) bool
	for _, entry := range entries {
		matches := compile(entry.Path)
		if entry.Exclude {
			excludes = append(excludes, matches)
			continue
		}
		included = append(included, lists.Filter(repo.WithPrefix(paths, fixedStart(entry.Path)), matches)...)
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

var pathspecPart = lazy.Regexp(`\\.|\[[!^]?\]?[^\]]*\]|\*+|.`)

// pathspec matches as `git ls-files` does, which Argo CD calls: * crosses folders, and a folder stands for all within it.
func pathspec(pattern string) func(string) bool {
	pattern = path.Clean(pattern)
	wildcard, err := regexp.Compile("(?s)^" + pathspecPart().ReplaceAllStringFunc(pattern, func(part string) string {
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

// usesHelm reports whether Argo CD renders a source with Helm, as it does for any chart's folder.
func (r *run) usesHelm(from any) bool {
	if object.Get[any](from, "helm") != nil || object.Get[any](from, "chart") != nil {
		return true
	}
	fields := object.Texts(from)
	repository, err := r.Repositories.Open(r.ctx, fields["repoURL"], fields["targetRevision"])
	if err != nil {
		return false
	}
	_, err = source.RealPath(repository.FS, path.Join(fields["path"], "Chart.yaml"))
	return err == nil
}
