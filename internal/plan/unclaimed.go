package plan

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/repo"
)

// unclaimedRow is the unclaimed files with one cause.
type unclaimedRow struct {
	files, roots, patterns []string
	picker                 string // the ApplicationSet that may deploy them to an unlisted cluster, or ""
}

// unclaimedRows puts files together that are in one folder which the tree never enters, or else that one root would reach.
func (c *coverage) unclaimedRows(files []File) []hub.Unknown {
	unclaimed := lists.Filter(files, func(file File) bool { return file.Account == Unclaimed })
	if len(unclaimed) == 0 {
		return nil
	}
	var rows []*unclaimedRow
	byCause := map[string]*unclaimedRow{}
	entered := repo.FoldersOf(lists.FlatMap(c.surveys, func(s *survey) []string { return lists.KeysOfBoth(s.read, s.roster) }))
	for _, file := range unclaimed {
		root, folder := c.rootFor(file.Path), outermost(file.Path, entered)
		cause, pattern := "root "+root, c.fromRoster(file.Path)
		if folder != "" {
			cause, pattern = "folder "+folder, c.fromRoster(folder)+"/**"
		}
		if filetype.IsTerraform(file.Path) {
			cause = "Terraform"
		}
		var picker string
		if file.Why == ForUnlistedCluster {
			cause, picker = "set "+file.Subject, file.Subject
		}
		if byCause[cause] == nil {
			byCause[cause] = &unclaimedRow{picker: picker}
			rows = append(rows, byCause[cause])
		}
		row := byCause[cause]
		row.files, row.patterns = append(row.files, file.Path), append(row.patterns, fmt.Sprintf("%q", pattern))
		if root != "" {
			row.roots = append(row.roots, root)
		}
	}
	return lists.Map(rows, func(row *unclaimedRow) hub.Unknown {
		reason := hub.NotReached
		if row.picker != "" {
			reason = hub.NoClusters
		}
		remedy := row.remedy()
		if c.surveys[0].HasOtherFleet() {
			remedy = "check that the fleet's Applications name one of this clone's git remotes; " +
				"if nothing deploys the files, pass --allow-unknown for them"
		}
		return hub.Unknown{Subject: hub.UnclaimedFiles, Reason: reason, Files: row.files, Remedy: remedy, Touched: true}
	})
}

func (row unclaimedRow) remedy() string {
	step := "add the Application that deploys them to roots, or its hub to otherHubs"
	switch {
	case row.picker != "":
		step = "if the ApplicationSet " + row.picker + " deploys them to a cluster that Roster does not know, add that with managed: false"
	case !slices.ContainsFunc(row.files, func(file string) bool { return !filetype.IsTerraform(file) }):
		return "Roster does not run Terraform, so read what its plan does to these Applications, and acknowledge it with --allow-unknown"
	case len(row.roots) > 0:
		step = "add " + lists.FirstFew(lists.SortedSet(row.roots)) + " to roots"
	}
	patterns := lists.FirstFew(lists.SortedSet(row.patterns))
	return step + "; if nothing deploys them, add " + patterns + " to notDeployed, in a change of its own"
}

// outermost returns the outermost folder above a file that is not entered, or "".
func outermost(file string, entered map[string]bool) (folder string) {
	for above := path.Dir(file); above != "." && !entered[above]; above = path.Dir(above) {
		folder = above
	}
	return folder
}

// fromRoster returns the pattern by which the roster names a path.
func (c *coverage) fromRoster(name string) string {
	return source.EscapeGlob(repo.Relative(path.Dir(c.head().Fleet.File), name))
}

// rootFor returns the entry of roots that would reach a file, or "" if the repository shows none.
func (c *coverage) rootFor(file string) (root string) {
	for range limit.TreeDepth {
		chart := cmp.Or(c.repositories[1].chartAround(file), c.repositories[0].chartAround(file))
		if c.isRead(file) || chart != "" && c.isRead(path.Join(chart, "Chart.yaml")) {
			break
		}
		declaresHubObject := func(files *repository) bool { return filetype.DeclaresHubObject(files.text(file)) }
		switch {
		case chart != "":
			file = path.Join(chart, "Chart.yaml")
			fallthrough
		case argocd.IsKustomization(file):
			if c.repositories[1].follow([]pattern{pattern(path.Dir(file))}, false).mentionsApplications {
				root = "{path: " + path.Dir(file) + "}"
			}
		case filetype.IsYAML(file) && slices.ContainsFunc(c.repositories, declaresHubObject):
			root = c.fromRoster(file)
		}
		file = c.namerOf(file)
		if file == "" {
			break
		}
	}
	return root
}
