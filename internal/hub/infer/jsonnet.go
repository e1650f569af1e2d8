package infer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/jsonnet"
)

// jsonnetCandidates returns the programs that may generate Applications, each with the libraries and the external variables
// that it needs. Nothing in git says how such a root is evaluated.
func (s *survey) jsonnetCandidates() (all []*candidate) {
	generatesApplications := func(file string) bool { return filetype.IsJsonnet(file) && s.declaresApplication(file) }
	if !slices.ContainsFunc(s.ofArgoCD, generatesApplications) {
		return nil
	}
	byName, _ := lists.GroupBy(s.files, path.Base)
	isProgram := func(file string) bool { return path.Ext(file) == ".jsonnet" && s.isInScope(file) }
	for _, program := range lists.Filter(s.files, isProgram) {
		imported, libraries := s.importsOf(program, byName)
		if !slices.ContainsFunc(imported, generatesApplications) {
			continue
		}
		settings := argocd.Directory{Include: path.Base(program), Jsonnet: argocd.Jsonnet{Libs: libraries}}
		for _, name := range lists.SortedSet(lists.FlatMap(imported, s.revisionVariablesIn)) {
			variable := argocd.JsonnetVariable{Name: name, Value: "$ARGOCD_APP_SOURCE_TARGET_REVISION"}
			settings.Jsonnet.ExtVars = append(settings.Jsonnet.ExtVars, variable)
		}
		root := fleet.Root{Source: object.Object{"path": path.Dir(program), "directory": object.From(&settings)}}
		all = append(all, &candidate{path: program, marker: program, root: root})
	}
	return all
}

// importsOf returns a program with all that it imports, and the folders that those imports must start from.
func (s *survey) importsOf(program string, byName map[string][]string) (files, libraries []string) {
	files, seen := []string{program}, map[string]bool{program: true}
	for i := 0; i < len(files); i++ {
		imports := s.imports.Get(files[i], func() []string { return jsonnet.ImportsIn([]byte(s.read(files[i]))) })
		for _, imported := range imports {
			folders := append([]string{path.Dir(files[i]), path.Dir(program)}, libraries...)
			file := lists.Find(lists.Map(folders, func(folder string) string { return path.Join(folder, imported) }), s.has)
			elsewhere := lists.Filter(byName[path.Base(imported)], func(other string) bool {
				return strings.HasSuffix("/"+other, "/"+imported)
			})
			if file == "" && len(elsewhere) > 0 {
				file = slices.MinFunc(elsewhere, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
				libraries = append(libraries, path.Clean(strings.TrimSuffix(file, imported)))
			}
			if file != "" && !seen[file] {
				seen[file] = true
				files = append(files, file)
			}
		}
	}
	return files, libraries
}

var revisionVariable = lazy.Regexp(`std\.extVar\(["'](\w*(?i:branch|revision)\w*)["']\)`)

func (s *survey) revisionVariablesIn(file string) []string {
	return lists.Map(revisionVariable().FindAllStringSubmatch(s.read(file), -1), func(match []string) string {
		return match[1]
	})
}
