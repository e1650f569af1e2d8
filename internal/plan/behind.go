package plan

import (
	"cmp"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/hub"
)

// withFiles names the changed files behind each touched unknown that has none, such as the one in which an
// Application gets a new chart version.
func (c *coverage) withFiles(all []hub.Unknown, files []File) []hub.Unknown {
	lacksFiles := func(u hub.Unknown) bool { return u.Touched && len(u.Files) == 0 }
	if !slices.ContainsFunc(all, lacksFiles) {
		return all
	}
	origins := c.newOrigins(files)
	all = slices.Clone(all)
	for i, u := range all {
		if lacksFiles(u) {
			all[i].Files = origins.filesBehind(u)
		}
	}
	return all
}

type kindAndName struct{ kind, name string }

// origins finds the changed files that an Application or an ApplicationSet comes from.
type origins struct {
	nodes     map[kindAndName]*hub.Node
	readBy    map[kindAndName][]string
	isChanged map[string]bool
	atTheTop  []string // the changed files of the roster and its roots
	read      []string
}

func (c *coverage) newOrigins(files []File) origins {
	o := origins{nodes: map[kindAndName]*hub.Node{}, readBy: map[kindAndName][]string{}, isChanged: map[string]bool{}}
	for _, s := range c.surveys {
		for _, a := range s.Applications {
			o.nodes[kindAndName{argocd.KindApplication, a.Name}] = &a.Node
		}
		for _, set := range s.ApplicationSets {
			o.nodes[kindAndName{argocd.KindApplicationSet, set.Name}] = &set.Node
		}
	}
	for _, file := range files {
		o.isChanged[file.Path] = true
		for _, name := range file.Applications {
			key := kindAndName{argocd.KindApplication, name}
			o.readBy[key] = append(o.readBy[key], file.Path)
		}
		switch file.Why {
		case ReadByGenerator:
			key := kindAndName{argocd.KindApplicationSet, file.Subject}
			o.readBy[key] = append(o.readBy[key], file.Path)
		case ReadByRoster, ReadByRoots:
			o.atTheTop = append(o.atTheTop, file.Path)
		}
		if file.Account == Read || file.Account == MayBeRead {
			o.read = append(o.read, file.Path)
		}
	}
	return o
}

// filesBehind goes up the tree until it finds a changed file.
func (o origins) filesBehind(u hub.Unknown) []string {
	node := cmp.Or(o.nodes[kindAndName{argocd.KindApplication, u.Application}], o.nodes[kindAndName{argocd.KindApplicationSet, u.ApplicationSet}])
	for level := 0; node != nil && level < 2*limit.TreeDepth; level++ { // an Application may be its own parent
		if file := node.Locate().File; o.isChanged[file] {
			return []string{file}
		}
		if files := o.readBy[kindAndName{node.Kind, node.Name}]; len(files) > 0 {
			return files
		}
		node = node.Parent
	}
	if len(o.atTheTop) > 0 {
		return o.atTheTop
	}
	return o.read
}
