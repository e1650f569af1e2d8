package plan

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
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
	pairs   []pair
	surveys []*survey
	readers map[string][]string // of each changed file, by the names of the Applications
	// isUsed has the changed files that a source is sure to read. It is false for one that a chart may pick by name,
	// where the change has no effect: the chart may pick it on another hub.
	isUsed map[string]bool
	err    error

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
	unknown := slices.Concat(c.withTouchedSpots(in.Unknown), c.unclaimedRows(files), c.unreachedSelectors())
	return Coverage{Files: files, Unknown: c.withFiles(unknown, files)}, c.err
}

func newCoverage(ctx context.Context, in Input) (*coverage, error) {
	c := &coverage{Input: in, ctx: ctx, readers: map[string][]string{}, isUsed: map[string]bool{}}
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

func (c *coverage) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *coverage) findReaders() {
	isChanged := map[string]bool{}
	for _, file := range c.Files {
		isChanged[file.Path] = true
	}
	for _, s := range c.surveys {
		for _, r := range s.readers {
			for _, file := range r.job.Files {
				if !isChanged[file] {
					continue
				}
				c.isUsed[file] = c.isUsed[file] || c.Affected[r.name()] || !r.job.MayOnlyUse(file)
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
	isUsed, isInSource := c.isUsed[file.Path]
	mayBePickedElsewhere := isInSource && !isUsed
	if c.isRead(file.Path) && !mayBePickedElsewhere {
		return as(c.readerOf(file))
	}
	if c.isDeclaredNotDeployed(file) {
		return as(NotDeployed, DeclaredNotDeployed, "")
	}
	namer, leftOut := c.namerOf(file.Path), c.leftOut(file.Path)
	if leftOut != nil && namer == "" && !mayBePickedElsewhere {
		return as(LeftOut, leftOut.why, leftOut.subject)
	}
	picker := c.uncertainPickerOf(file.Path)
	if namer == "" && picker == "" && !mayBePickedElsewhere && !c.isUsable(file.Path) {
		return as(NotDeployed, UnusableByArgoCD, "")
	}
	switch other := c.otherRosterOf(file); {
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

func (c *coverage) readerOf(file File) (Account, Why, string) {
	if len(file.Applications) > 0 {
		return Read, ReadByApplications, ""
	}
	for _, s := range c.surveys {
		for _, set := range s.ApplicationSets {
			if slices.Contains(s.GeneratorFiles(set), file.Path) {
				return Read, ReadByGenerator, set.Name
			}
		}
	}
	return Read, ReadByRoots, ""
}

// isDeclaredNotDeployed needs both descriptions of the hub to agree, so that a change cannot excuse its own files. It
// may drop a pattern along with the last files that it matches.
func (c *coverage) isDeclaredNotDeployed(file File) bool {
	underBases, underHeads := c.pairs[len(c.pairs)-1].base, c.pairs[0].head
	return underBases.IsNotDeployed(file.Path) && (file.Change == Delete || underHeads.IsNotDeployed(file.Path))
}

type explanation struct {
	why     Why
	subject string
}

// leftOut says which part of the tree has a file within its reach, and does not use it. It is nil if none has.
func (c *coverage) leftOut(file string) *explanation {
	for _, s := range slices.Backward(c.surveys) {
		if name := s.pinnedReaderOf(file); name != "" {
			return &explanation{TrackedElsewhere, name}
		}
	}
	if filetype.IsData(file) {
		for _, s := range c.surveys {
			if set, isValues := s.pickerOf(file); isValues && s.knowsEveryRow(set) {
				return &explanation{PickedByNoRow, set.Name}
			} else if isValues {
				return nil
			}
		}
	}
	for _, s := range slices.Backward(c.surveys) {
		folder := s.folderLeavingOut(file)
		switch {
		case folder == "":
		case c.isManifest(file):
			return &explanation{ManifestLeftOut, folder}
		case !c.looksLikeValues(file):
			return &explanation{LeftOutOfFolder, folder}
		}
	}
	return nil
}

// uncertainPickerOf returns an ApplicationSet that would read a data file if the hub had one more cluster, or "".
func (c *coverage) uncertainPickerOf(file string) string {
	if !c.isData(file) {
		return ""
	}
	for _, s := range c.surveys {
		if set, isValues := s.pickerOf(file); set != nil && (isValues || c.isUsable(file)) {
			return set.Name
		}
	}
	return ""
}

// isUsable reports a file that Argo CD could use, whether or not anything is seen to name it.
func (c *coverage) isUsable(file string) bool {
	isChartFile := slices.ContainsFunc(c.sides, func(side *repository) bool {
		chart := side.chartAround(file)
		// A chart at the top of a repository shares its folder with everything else.
		return chart != "" && (chart != "." || filetype.IsData(file) || strings.HasPrefix(file, "templates/"))
	})
	isLink := slices.ContainsFunc(c.sides, func(side *repository) bool { return isSymlink(side.fsys, file) })
	switch {
	case filetype.IsDocumentation(file) || filetype.IsToolSettings(file):
		return false
	case argocd.IsKustomization(file) || c.isManifest(file):
		return true
	case filetype.IsDotfile(file):
		return false
	}
	isOverride := strings.HasPrefix(path.Base(file), ".argocd-source")
	return isChartFile || isLink || isOverride || filetype.IsJsonnet(file) || c.looksLikeValues(file)
}

func (c *coverage) isManifest(file string) bool {
	return mayDeclare(file) && slices.ContainsFunc(c.sides, func(side *repository) bool {
		text := side.text(file)
		return path.Ext(file) != ".tf" && isManifest(text) || declaresHubObject(text)
	})
}

func (c *coverage) looksLikeValues(file string) bool {
	isBesideValues := func(s *survey) bool { return s.isBesideValues(file) }
	return filetype.IsYAML(file) && c.isData(file) && (strings.Contains(file, "values") || slices.ContainsFunc(c.surveys, isBesideValues))
}

// isData leaves out the data that belongs to the documentation, or to another tool.
func (c *coverage) isData(file string) bool {
	return filetype.IsData(file) && !isOnlyForPeopleOrTools(file) && !isInDocs(file)
}

func isInDocs(file string) bool {
	return strings.HasPrefix(file, "docs/") || strings.HasPrefix(file, "doc/")
}
