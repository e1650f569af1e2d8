package tree

import (
	"cmp"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
)

// renderedLocator finds the lines of a rendered object, if the file that it comes from is plain YAML. It reads
// the file only when a finding needs a position.
type renderedLocator func() diag.Locator

func (l renderedLocator) Locate(path ...string) diag.Position    { return l().Locate(path...) }
func (l renderedLocator) LocateKey(path ...string) diag.Position { return l().LocateKey(path...) }

func (r *Revision) locatorOf(resource *hub.Resource, fallback diag.Position) diag.Locator {
	return renderedLocator(sync.OnceValue(func() diag.Locator {
		data, _ := source.ReadFile(r.Repository.FS, resource.From.File) // without it, the position is less exact
		documents, _ := source.Parse(resource.From.File, data, new(finding.List))
		for _, n := range withoutLists(documents) {
			if n.Get("kind").Text() == resource.Kind && n.Get("metadata", "name").Text() == resource.Name {
				return n
			}
		}
		return &source.Node{Pos: cmp.Or(resource.From, fallback)}
	}))
}
