package lsp

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// projectKey is a roster in a repository. Its file is "." for one that is inferred.
type projectKey struct{ root, file string }

// project is a roster that an open document belongs to.
type project struct {
	projectKey
	documents []string // the paths of those documents, sorted
	kept      tree.KeptRenders

	// Each stage of the checks takes turns, so that quick typing does not pile them up.
	reading, evaluating sync.Mutex

	newest   *check
	parsed   *fleet.Fleet // the newest whose files parse, or nil
	lastGood *check       // the newest good one, or until there is one, the newest that evaluated a roster
	findings []located
}

// nameOf returns the path of a file from the repository's root.
func (k projectKey) nameOf(file string) (name string, isInside bool) { return within(k.root, file) }

func (k projectKey) pathOf(name string) string {
	return filepath.Join(k.root, filepath.FromSlash(name))
}

func within(folder, file string) (name string, isInside bool) {
	name, err := filepath.Rel(folder, file)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// checkAll finds the projects of the open documents again, and checks each.
func (s *server) checkAll() {
	if s.isShutDown {
		return
	}
	wanted := s.findProjects()
	for key, p := range s.projects {
		if wanted[key] == nil {
			p.close()
			delete(s.projects, key)
		}
	}
	for key, documents := range wanted {
		if s.projects[key] == nil {
			s.projects[key] = &project{projectKey: key}
		}
		s.projects[key].documents = documents
		s.startCheck(s.projects[key])
	}
	s.publish(nil)
}

func (p *project) close() {
	p.newest.cancel()
	if p.lastGood != nil {
		p.lastGood.cancel()
	}
}

// findProjects returns the open documents of each roster.
func (s *server) findProjects() map[projectKey][]string {
	projects := map[projectKey][]string{}
	if s.Roster != "" && len(s.documents) > 0 {
		root := s.rootOf(s.Roster)
		file, _ := within(root, s.Roster)
		projects[projectKey{root, file}] = slices.Sorted(maps.Keys(s.documents))
		return projects
	}
	byRoot, _ := lists.GroupBy(lists.SortedValues(s.documents), func(d *document) string { return s.rootOf(d.path) })
	for root, documents := range byRoot {
		_, repository, err := open(s.ctx, root, documents)
		if err != nil {
			continue // a folder that cannot be opened has no roster
		}
		for _, d := range documents {
			name, _ := within(root, d.path)
			for _, file := range rostersOf(repository, name, d.role) {
				projects[projectKey{root, file}] = append(projects[projectKey{root, file}], d.path)
			}
		}
	}
	return projects
}

// rootOf returns the repository of a file: its git checkout, the folder that the editor has open, or its own folder.
func (s *server) rootOf(file string) string {
	root, inGit := workspace.Checkout(filepath.Dir(file))
	for _, folder := range s.folders {
		if _, isInside := within(realPath(folder), file); isInside && !inGit {
			return realPath(folder)
		}
	}
	return root
}

// rostersOf returns the nearest roster above a file, or else the repository's others. An Application in a repository
// without any gets an inferred one.
func rostersOf(repository repo.Repository, name string, role role) []string {
	if role == rosterFile {
		return []string{name}
	}
	holdsRoster := func(file string) bool {
		data, _ := source.ReadFile(repository.FS, file) // a file that cannot be read is none
		return isRoster(file, source.Decode(data))
	}
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		candidates := lists.Map(workspace.FileNames, func(base string) string { return path.Join(folder, base) })
		if nearest := lists.Find(candidates, holdsRoster); nearest != "" {
			return []string{nearest}
		}
	}
	rosters, _ := diff.Rosters(repository) // an inferred roster reports the error
	if len(rosters) == 0 && role == argoCDFile {
		return []string{"."}
	}
	return rosters
}

func byRoster(a, b *project) int { return strings.Compare(a.pathOf(a.file), b.pathOf(b.file)) }

// projectOf returns the project that answers for a document, which may be nil. Of several, it prefers one that has
// read the document.
func (s *server) projectOf(d *document) (chosen *project) {
	for _, p := range slices.SortedFunc(maps.Values(s.projects), byRoster) {
		if d == nil || !slices.Contains(p.documents, d.path) {
			continue
		}
		if p.lastGood != nil && p.lastGood.mayRead(d.path) {
			return p
		}
		chosen = cmp.Or(chosen, p)
	}
	return chosen
}
