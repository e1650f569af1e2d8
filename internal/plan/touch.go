package plan

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
)

// touchedSpot is one blind spot in all the revisions that have it, with what the change does to it.
type touchedSpot struct {
	blindSpot
	isEdited bool     // the change edits its own spec
	files    []string // that it may read
	unlisted []string // that it may read only because it does not list its inputs
}

type spotKey struct {
	hub, application, applicationSet, clusters string
	reason                                     hub.Reason
}

func (s *blindSpot) key() spotKey { return keyOf(s.Unknown) }

func keyOf(u hub.Unknown) spotKey {
	key := spotKey{hub: u.Hub, application: u.Application, applicationSet: u.ApplicationSet, reason: u.Reason}
	if u.Reason == hub.OtherArgoCD {
		key.clusters = strings.Join(u.Clusters, ",")
	}
	return key
}

func (c *coverage) findBlindSpots() (all []*touchedSpot) {
	byKey := map[spotKey]*touchedSpot{}
	for _, p := range c.pairs {
		c.eachBlindSpot(p, func(spot *blindSpot, inBase, isEdited bool) {
			first := byKey[spot.key()]
			if first == nil {
				first = &touchedSpot{blindSpot: *spot}
				first.InBase, byKey[spot.key()], all = inBase, first, append(all, first)
			}
			first.patterns, first.generated = lists.SortedSet(first.patterns, spot.patterns), lists.SortedSet(first.generated, spot.generated)
			first.readsAny, first.isPlugin = first.readsAny || spot.readsAny, first.isPlugin || spot.isPlugin
			first.selectsClusters, first.readsUnlisted = first.selectsClusters || spot.selectsClusters, first.readsUnlisted || spot.readsUnlisted
			first.readsOnlyUnread = first.readsOnlyUnread && spot.readsOnlyUnread
			first.isEdited, first.InBase = first.isEdited || isEdited, first.InBase && inBase
		})
	}
	return all
}

func (c *coverage) eachBlindSpot(p pair, visit func(spot *blindSpot, inBase, isEdited bool)) {
	spots, err := parallel.Try([]*survey{p.base, p.head}, func(s *survey) ([]*blindSpot, error) { return s.blindSpots() })
	c.Fail(err)
	before, after := spots[0], spots[1]
	for _, spot := range slices.Concat(before, after) {
		spot.Hub = p.hub
	}
	baseSpecs, headSpecs := specsOf(p.hub, p.base, before), specsOf(p.hub, p.head, after)
	baseKeys := sync.OnceValue(func() map[spotKey]bool { return lists.SetOf(lists.Map(before, (*blindSpot).key)) })
	add := func(spot *blindSpot, inBase bool) {
		key := spot.key().withoutReason()
		if !c.isFollowedElsewhere(spot) {
			visit(spot, inBase, spot.spec != nil && !object.Equal(baseSpecs[key], headSpecs[key]))
		}
	}
	for _, spot := range after {
		key := spot.key()
		// What the change itself breaks or deselects was followed in the base, and the comparison judges that.
		isNewFailure := slices.Contains([]hub.Reason{hub.RenderFailed, hub.ApplicationSetFailed, hub.ApplicationInvalid}, spot.Reason)
		isDeselected := spot.Reason == hub.SelectsNoCluster && baseSpecs[key.withoutReason()] != nil
		if !isNewFailure && !isDeselected || baseKeys()[key] {
			add(spot, false)
		}
	}
	for _, spot := range before {
		add(spot, true)
	}
}

func (k spotKey) withoutReason() spotKey {
	k.reason = ""
	return k
}

func specsOf(hubName string, s *survey, spots []*blindSpot) map[spotKey]any {
	specs := map[spotKey]any{}
	for _, spot := range lists.Filter(spots, func(spot *blindSpot) bool { return spot.spec != nil }) {
		specs[spot.key().withoutReason()] = spot.spec
	}
	for _, set := range s.ApplicationSets {
		specs[spotKey{hub: hubName, applicationSet: set.Name}] = set.Object["spec"]
	}
	return specs
}

// touch returns the blind spots that may read a file, and adds the file to each.
func (c *coverage) touch(changed File) (spots []*touchedSpot) {
	file := changed.Path
	isRead := c.isRead(file)
	if !isRead && isInDocs(file) && c.isDeclaredNotDeployed(changed) {
		return nil
	}
	isInput := isRead || c.isData(file) || c.listers()[file] != "" || c.isUsable(file)
	folders := c.changedFolders(file)
	if !isInput && len(folders) == 0 && isNeverForPlugins(file) {
		return nil
	}
	for _, spot := range c.blindSpots() {
		if spot.readsOnlyUnread && isRead {
			continue
		}
		mayRead := isInput && (spot.readsAny || anyCovers(spot.patterns, file)) || spot.isPlugin && pluginMayRead(spot.patterns, file)
		if mayRead || anyMatches(spot.generated, folders) {
			spot.files, spots = append(spot.files, file), append(spots, spot)
		}
	}
	if len(spots) > 0 || isRead || !c.isData(file) {
		return spots
	}
	for _, spot := range c.blindSpots() {
		if spot.readsUnlisted {
			spot.unlisted, spots = append(spot.unlisted, file), append(spots, spot)
		}
	}
	return spots
}

func isNeverForPlugins(file string) bool {
	return filetype.IsDocumentation(file) || filetype.IsWorkflow(file)
}

// pluginMayRead takes even a tool's settings to be input, unless the plugin has the whole repository for its folder.
func pluginMayRead(patterns []pattern, file string) bool {
	isForTools := isDocsOrTooling(file) && path.Ext(file) != ".env"
	return !isNeverForPlugins(file) && slices.ContainsFunc(patterns, func(p pattern) bool { return p.covers(file) && (!isForTools || !p.isVague()) })
}

// withTouchedSpots adds the blind spots that the change touches to the comparison's unknowns. One that the comparison
// has too is one row.
func (c *coverage) withTouchedSpots(compared []hub.Unknown, files []File) []hub.Unknown {
	all := slices.Clone(compared)
	if !c.mayTouchBlindSpots(files) {
		return all
	}
	rows := map[spotKey]int{}
	for i, u := range slices.Backward(all) {
		rows[rowKey(u)] = i
	}
	var unlisted []hub.Unknown
	editsClusters := lists.SetOf(lists.Map(lists.Filter(c.Clusters, (*Cluster).generatorsSee), func(c *Cluster) string { return c.Hub }))
	for _, spot := range c.blindSpots() {
		unlisted = withUnlisted(unlisted, spot)
		isTouched := len(spot.files) > 0 || spot.isEdited || spot.selectsClusters && editsClusters[spot.Hub]
		if !isTouched {
			continue
		}
		i, isCompared := rows[rowKey(spot.Unknown)]
		if !isCompared {
			i, all = len(all), append(all, spot.Unknown)
		}
		all[i].Touched, all[i].Files = true, lists.SortedSet(all[i].Files, spot.files)
		if spot.Remedy != "" {
			all[i].Remedy = spot.Remedy
		}
	}
	return append(all, unlisted...)
}

// mayTouchBlindSpots spares a change to the documentation the search for them.
func (c *coverage) mayTouchBlindSpots(files []File) bool {
	mayMatter := func(file File) bool {
		return file.Account == MayBeRead || !isDocsOrTooling(file.Path) || c.isRead(file.Path) || c.isPartOfRoster(file.Path)
	}
	return len(files) == 0 || slices.ContainsFunc(files, mayMatter)
}

// rowKey takes any cause for which an Application's resources are unknown to be the same.
func rowKey(u hub.Unknown) spotKey {
	key := keyOf(u)
	if u.Application != "" && (u.Subject == hub.ASource || u.Subject == hub.Children) {
		return key.withoutReason()
	}
	return key
}

// withUnlisted keeps one row for each plugin, however many Applications use it.
func withUnlisted(rows []hub.Unknown, spot *touchedSpot) []hub.Unknown {
	if len(spot.unlisted) == 0 || slices.ContainsFunc(rows, func(row hub.Unknown) bool { return row.Detail == spot.Detail }) {
		return rows
	}
	return append(rows, hub.Unknown{
		Subject: hub.AFile, Name: "what a plugin reads outside its folder", Reason: spot.Reason, Detail: spot.Detail,
		Files: spot.unlisted, Touched: true,
		Remedy: "list its inputs in the annotation " + argocd.GeneratePathsAnnotation +
			", on " + spot.Application + " and any other Application that uses it",
	})
}
