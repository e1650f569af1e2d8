package plan

import (
	"cmp"
	"context"
	"path"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Input is a change that has been compared.
type Input struct {
	Changes []tree.Change // evaluated, under each description of the hub
	Files   []File        // from ChangedFiles
	Unknown []hub.Unknown // what the comparison could not check
	// Affected has the Applications whose resources change or break, and tree.RootsName for the roots.
	Affected map[string]bool

	EditsClusters     bool     // in anything that a cluster generator sees
	ClusterParameters []string // the labels, annotations and fields that it edits on a cluster that stays
}

// Coverage is how much of a change was checked.
type Coverage struct {
	Files []File // with their accounts
	// Unknown has those of the input, the blind spots that the change touches, and the unclaimed files. Each that the
	// change touches names the changed files behind it.
	Unknown []hub.Unknown
}

// coverage is the state of one call of Cover.
type coverage struct {
	Input
	ctx     context.Context
	sides   []*repository // the base's files, and the head's
	pairs   []pair        // one for each of Changes
	surveys []*survey
	readers map[string][]string // of each changed file, by the names of the Applications
	// mayBePicked has the changed files that a chart may pick by name, where the change has no effect. The chart may
	// pick them on another hub.
	mayBePicked map[string]bool
	err         error

	blindSpots   func() []*touchedSpot
	declarations func() []declaration
	listers      func() map[string]string
	otherRosters func() []otherRoster
}

type pair struct{ base, head *survey }

// Cover gives every changed file an account.
func Cover(ctx context.Context, in Input) (Coverage, error) {
	c, err := newCoverage(ctx, in)
	if err != nil {
		return Coverage{}, err
	}
	files := make([]File, len(in.Files))
	for i, file := range in.Files {
		files[i] = c.account(file)
	}
	unknown := slices.Concat(c.withTouchedSpots(in.Unknown, files), c.unclaimedRows(files), c.unreachedSelectors())
	return Coverage{Files: files, Unknown: c.withFiles(unknown, files)}, c.err
}

func newCoverage(ctx context.Context, in Input) (*coverage, error) {
	c := &coverage{Input: in, ctx: ctx, readers: map[string][]string{}, mayBePicked: map[string]bool{}}
	c.blindSpots, c.otherRosters = sync.OnceValue(c.findBlindSpots), sync.OnceValue(c.findOtherRosters)
	c.declarations, c.listers = sync.OnceValue(c.findDeclarations), sync.OnceValue(c.findListers)
	for _, revision := range []*tree.Revision{in.Changes[0].Base, in.Changes[0].Head} {
		side, err := open(revision.Repository)
		if err != nil {
			return nil, err
		}
		c.sides = append(c.sides, side)
	}
	for _, change := range in.Changes {
		base, err := newSurvey(ctx, change.Base, c.sides[0])
		if err != nil {
			return nil, err
		}
		head, err := newSurvey(ctx, change.Head, c.sides[1])
		if err != nil {
			return nil, err
		}
		c.pairs, c.surveys = append(c.pairs, pair{base, head}), append(c.surveys, base, head)
	}
	c.findReaders()
	return c, nil
}

// base and head are the revisions under their own descriptions of the hub.
func (c *coverage) base() *survey { return c.pairs[len(c.pairs)-1].base }
func (c *coverage) head() *survey { return c.pairs[0].head }

func (c *coverage) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *coverage) findReaders() {
	isChanged, isUsed := map[string]bool{}, map[string]bool{}
	for _, file := range c.Files {
		isChanged[file.Path] = true
	}
	for _, s := range c.surveys {
		for _, r := range s.readers {
			for _, file := range r.job.Files {
				if !isChanged[file] {
					continue
				}
				isUsed[file] = isUsed[file] || c.Affected[r.name()] || !r.job.MayOnlyUse(file)
				c.mayBePicked[file] = !isUsed[file]
				if !r.isRoot {
					c.readers[file] = append(c.readers[file], r.Name)
				}
			}
		}
	}
}

// account gives a file the first account that applies. docs/coverage.md has the same table.
func (c *coverage) account(file File) File {
	as := func(account Account, why Why, subject string) File {
		file.Account, file.Why, file.Subject = account, why, subject
		return file
	}
	file.Applications = lists.SortedSet(c.readers[file.Path])
	if c.isPartOfRoster(file.Path) && len(file.Applications) == 0 {
		return as(Read, ReadByRoster, "")
	}
	if spots := c.touch(file); len(spots) > 0 {
		file.Applications = lists.SortedSet(file.Applications, applicationsOf(spots))
		return as(MayBeRead, InBlindSpot, spots[0].Why())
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
			if set := s.listerOf(c.changedFolders(file.Path)); set != "" {
				return &explanation{ReadByGenerator, set}
			}
		}
	}
	return nil
}

// changedFolders returns the folders above a file that the change creates or deletes.
func (c *coverage) changedFolders(file string) (folders []string) {
	for folder := path.Dir(file); folder != "." && c.sides[0].hasFolder(folder) != c.sides[1].hasFolder(folder); folder = path.Dir(folder) {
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
