package plan

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/repo"
)

// coverage is the state of one call of cover.
type coverage struct {
	*Plan        // whose files have no accounts yet
	ctx          context.Context
	repositories []*repository // the base's files, and the head's
	pairs        []pair        // one for each description of each hub
	surveys      []*survey
	readers      map[string][]string // of each changed file, by the names of the Applications
	// chartsReading has the folders of the Helm sources that read each changed file.
	chartsReading map[string][]string
	// mayBePicked has the changed files that a chart may pick by name, where the change has no effect. The chart may
	// pick them on another hub.
	mayBePicked map[string]bool
	parallel.FirstError

	blindSpots    func() []*touchedSpot
	declarations  func() []declaration
	listers       func() map[string]string
	otherReleases func() map[string]string
	otherRosters  func() []otherRoster
}

type pair struct {
	hub        string
	base, head *survey
}

// cover gives each changed file its account, and adds the touched blind spots and the unclaimed files to the unknowns.
func cover(ctx context.Context, p *Plan) error {
	c, err := newCoverage(ctx, p)
	if err != nil {
		return err
	}
	files := lists.Map(p.Files, c.account)
	unknown := slices.Concat(c.withTouchedSpots(p.Unknown, files), c.unclaimedRows(files), c.unreachedReleases(files), c.unreachedSelectors())
	p.Files, p.Unknown, p.Notes = files, unknown, append(p.Notes, notesOn(files)...)
	return c.Err()
}

func newCoverage(ctx context.Context, p *Plan) (*coverage, error) {
	c := &coverage{Plan: p, ctx: ctx, readers: map[string][]string{}, chartsReading: map[string][]string{}, mayBePicked: map[string]bool{}}
	c.blindSpots, c.otherRosters = sync.OnceValue(c.findBlindSpots), sync.OnceValue(c.findOtherRosters)
	c.declarations, c.listers = sync.OnceValue(c.findDeclarations), sync.OnceValue(c.findListers)
	c.otherReleases = sync.OnceValue(c.findOtherReleases)
	own := p.hubs[0].changes[0]
	var err error
	c.repositories, err = parallel.Try([]repo.Repository{own.Base.Repository, own.Head.Repository}, open)
	if err != nil {
		return nil, err
	}
	for _, h := range p.hubs {
		for _, change := range h.changes {
			base, baseErr := newSurvey(ctx, change.Base, c.repositories[0])
			head, headErr := newSurvey(ctx, change.Head, c.repositories[1])
			if err := cmp.Or(baseErr, headErr); err != nil {
				return nil, err
			}
			c.pairs, c.surveys = append(c.pairs, pair{h.name, base, head}), append(c.surveys, base, head)
		}
	}
	c.findReaders()
	return c, nil
}

// base and head are the revisions under their own descriptions of the roster's own hub.
func (c *coverage) base() *survey { return c.pairs[len(c.hubs[0].changes)-1].base }
func (c *coverage) head() *survey { return c.pairs[0].head }

func (c *coverage) findReaders() {
	isChanged, isUsed := lists.SetOf(lists.Map(c.Files, func(file File) string { return file.Path })), map[string]bool{}
	isAffected := lists.SetOf(slices.Concat(
		lists.Map(c.Resources, func(r *Resource) string { return r.Application }),
		lists.Map(c.Broken, func(b Breakage) string { return b.Application }),
	))
	for _, s := range c.surveys {
		for _, r := range s.readers {
			for _, file := range r.job.Files {
				if !isChanged[file] {
					continue
				}
				isUsed[file] = isUsed[file] || isAffected[r.name()] || !r.job.MayOnlyUse(file)
				c.mayBePicked[file] = !isUsed[file]
				for _, from := range r.job.Sources {
					if from.Tool == reposerver.HelmTool {
						c.chartsReading[file] = append(c.chartsReading[file], from.Path)
					}
				}
				if !r.isRoot {
					c.readers[file] = append(c.readers[file], r.Name)
				}
			}
		}
	}
}

// account gives a file the first account that applies. docs/repositories.md has the same table.
func (c *coverage) account(file File) File {
	as := func(account Account, why Why, subject string) File {
		file.Account, file.Why, file.Subject = account, why, subject
		return file
	}
	file.Applications = lists.SortedSet(c.readers[file.Path])
	for _, p := range lists.Filter(c.pairs, func(p pair) bool { return p.base.read[file.Path] || p.head.read[file.Path] }) {
		file.hubs = append(file.hubs, p.hub)
	}
	if c.isPartOfRoster(file.Path) && len(file.Applications) == 0 {
		return as(Read, ReadByRoster, "")
	}
	if spots := c.touch(file); len(spots) > 0 {
		ofApplications := lists.Filter(spots, func(spot *touchedSpot) bool { return spot.Application != "" })
		file.Applications = lists.SortedSet(file.Applications, lists.Map(ofApplications, func(spot *touchedSpot) string { return spot.Application }))
		return as(MayBeRead, InBlindSpot, spots[0].Why())
	}
	if declaration := c.otherReleaseOf(file.Path); declaration != "" {
		return as(MayBeRead, InBlindSpot, unreachedRelease(declaration).Why())
	}
	mayBePickedElsewhere := c.mayBePicked[file.Path]
	if why := c.readerOf(file); why != nil && !mayBePickedElsewhere {
		return as(Read, why.why, why.subject)
	}
	if c.isDeclaredNotDeployed(file) {
		return as(NotDeployed, DeclaredNotDeployed, "")
	}
	namer, leftOut := c.namerOf(file.Path), c.leftOut(file)
	if leftOut != nil && namer == "" && !mayBePickedElsewhere {
		return as(LeftOut, leftOut.why, leftOut.subject)
	}
	picker := c.uncertainPickerOf(file.Path)
	if namer == "" && picker == "" && !mayBePickedElsewhere && !c.isUsable(file.Path) {
		return as(NotDeployed, UnusableByArgoCD, "")
	}
	switch other := c.otherRosterOf(file, namer == ""); {
	case other != "":
		return as(Read, ReadByOtherRoster, other)
	case mayBePickedElsewhere:
		return as(Unclaimed, PickedByName, "")
	case namer != "":
		return as(Unclaimed, NamedByUnreached, namer)
	case picker != "":
		return as(Unclaimed, ForUnlistedCluster, picker)
	}
	return as(Unclaimed, UsableByArgoCD, "")
}

func (c *coverage) isRead(file string) bool {
	return slices.ContainsFunc(c.surveys, func(s *survey) bool { return s.read[file] })
}

func (c *coverage) isPartOfRoster(file string) bool {
	return slices.ContainsFunc(c.surveys, func(s *survey) bool { return s.isPartOfRoster(file) })
}

// readerOf is nil for a file that the tree does not read.
func (c *coverage) readerOf(file File) *explanation {
	if len(file.Applications) > 0 {
		return &explanation{ReadByApplications, ""}
	}
	for _, s := range c.surveys {
		for _, set := range s.ApplicationSets {
			if slices.Contains(s.GeneratorFiles(set), file.Path) {
				return &explanation{ReadByGenerator, set.Name}
			}
		}
	}
	if c.isRead(file.Path) {
		return &explanation{ReadByRoots, ""}
	}
	if !c.isUsable(file.Path) && !c.isData(file.Path) {
		for _, s := range c.surveys {
			if set := s.listerOf(c.changedFolders(file.Path)); set != nil {
				return &explanation{ReadByGenerator, set.Name}
			}
		}
	}
	return nil
}

// changedFolders returns the folders above a file that the change creates or deletes.
func (c *coverage) changedFolders(file string) (folders []string) {
	base, head := c.repositories[0], c.repositories[1]
	for folder := path.Dir(file); folder != "." && base.hasFolder(folder) != head.hasFolder(folder); folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

// isDeclaredNotDeployed needs both descriptions of the hub to agree, so that a change cannot excuse its own files. It
// may drop a pattern along with the last files that it matches.
func (c *coverage) isDeclaredNotDeployed(file File) bool {
	return c.base().IsNotDeployed(file.Path) && (file.Change == Delete || c.head().IsNotDeployed(file.Path))
}

type explanation struct {
	why     Why
	subject string
}
