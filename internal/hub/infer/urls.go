package infer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/repo"
)

// reference is a folder that a source or a git generator names in some repository.
type reference struct{ url, folder string }

// referencesIn looks at any depth, since a chart's values have them in the same form as an Application.
func referencesIn(value any) (all []reference) {
	fields := object.Texts(value)
	if url := fields["repoURL"]; url != "" && fields["chart"] == "" {
		folders := []string{fields["path"]}
		for _, entry := range slices.Concat(object.Get[[]any](value, "directories"), object.Get[[]any](value, "files")) {
			folders = append(folders, object.Get[string](entry, "path"))
		}
		for _, folder := range folders {
			if i := strings.IndexAny(folder, "*{?["); i >= 0 {
				folder = path.Dir(folder[:i] + "x")
			}
			all = append(all, reference{url, path.Clean(folder)})
		}
	}
	eachChildInOrder(value, func(_ string, child any) { all = append(all, referencesIn(child)...) })
	return all
}

func (r *repository) references() []reference {
	files := lists.Filter(r.ofArgoCD, func(file string) bool {
		return strings.Contains(r.texts[file], "repoURL") && !filetype.IsJsonnet(file) && r.chartAround(file) == ""
	})
	return slices.Concat(parallel.Map(files, func(file string) []reference {
		return lists.FlatMap(r.parse(file).documents, func(document object.Object) []reference {
			return referencesIn(document)
		})
	})...)
}

// urls returns the URL of the repository, and the others by which its sources name it. Such a URL is a mirror's, a
// placeholder or that of the repository which this is a fork of.
func (r *repository) urls() (own string, aliases []string) {
	remotes, _ := r.Identify()
	remotes = lists.Filter(remotes, func(remote string) bool { return strings.Contains(remote, ":") })
	named := lists.Filter(r.references(), func(each reference) bool {
		return each.folder != "." && !strings.ContainsAny(each.url, "{<$")
	})
	byURL, urls := lists.GroupBy(named, func(each reference) string { return repo.NormalizeURL(each.url) })
	found := lists.MapValues(byURL, func(all []reference) int {
		return len(lists.Filter(all, func(each reference) bool { return r.hasFolder(each.folder) }))
	})
	slices.SortStableFunc(urls, func(a, b string) int { return cmp.Compare(found[b], found[a]) })

	inUse := lists.Find(remotes, func(remote string) bool { return found[repo.NormalizeURL(remote)] > 0 })
	own = cmp.Or(inUse, cmp.Or(remotes...))
	for i, url := range urls {
		isRemote := slices.ContainsFunc(remotes, func(remote string) bool { return repo.NormalizeURL(remote) == url })
		mostlyExists := 2*found[url] > len(byURL[url])
		hasOwnName := own != "" && path.Base(url) == path.Base(repo.NormalizeURL(own))
		switch written := byURL[url][0].url; {
		case isRemote || !mostlyExists:
		case own == "":
			own = written
		case hasOwnName || i == 0 && inUse == "":
			aliases = append(aliases, mask.URL(written))
		}
	}
	return mask.URL(own), aliases
}
