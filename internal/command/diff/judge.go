package diff

import (
	"cmp"
	"context"
	"slices"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
)

// Compare works out the plan between two evaluated revisions that differ only in the roster's own files.
func Compare(ctx context.Context, base, head *tree.Revision) (*Plan, error) {
	return judge(ctx, []tree.Change{{Base: base, Head: head}}, nil, nil)
}

// judge compares a change under each description of the hub, keeps the worse of both, and accounts for every changed
// file. With a state, it starts from the live hub.
func judge(ctx context.Context, changes []tree.Change, files []plan.File, state *live.State) (*Plan, error) {
	o := options{files: files, revisions: revisionsOf(changes)}
	var p *Plan
	for _, change := range changes {
		one, err := compareOne(ctx, change, state, o)
		if err != nil {
			return nil, err
		}
		p = worseOf(p, one)
	}
	in := plan.Input{Changes: changes, Files: files, Unknown: p.Unknown, Affected: map[string]bool{}}
	for _, r := range p.Resources {
		in.Affected[r.Application] = true
	}
	for _, b := range p.Broken {
		in.Affected[b.Application] = true
	}
	in.EditsClusters, in.ClusterParameters = clusterEdits(p.Clusters)
	coverage, err := plan.Cover(ctx, in)
	if err != nil {
		return nil, err
	}
	p.Files, p.Unknown = coverage.Files, coverage.Unknown
	p.Notes = append(p.Notes, notesOn(p.Files)...)
	p.maskUnknowns()
	return p, nil
}

func compareOne(ctx context.Context, change tree.Change, state *live.State, o options) (*Plan, error) {
	if state != nil {
		return compareWithHub(ctx, change, state, o)
	}
	return compare(ctx, change.Base, change.Head, o)
}

// clusterEdits says whether cluster generators see a change, and names the labels, annotations and fields that
// change on a cluster that stays registered.
func clusterEdits(changes []*Cluster) (areSeen bool, parameters []string) {
	for _, change := range changes {
		if change.Change == Renamed {
			parameters = append(parameters, string(NameField))
		}
		for _, d := range lists.Filter(change.Details, Detail.GeneratorsSee) {
			parameters = append(parameters, d.parameter())
		}
		areSeen = areSeen || change.Change != Changed || change.SecretReplaced()
	}
	return areSeen || len(parameters) > 0, lists.SortedSet(parameters)
}

func notesOn(files []plan.File) (notes []Note) {
	var leftOut, rosters []string
	for _, file := range files {
		switch {
		case file.Why == plan.ManifestLeftOut && file.Change == plan.Create:
			leftOut = append(leftOut, file.Path)
		case file.Why == plan.ReadByOtherRoster:
			rosters = append(rosters, file.Subject)
		}
	}
	if len(leftOut) > 0 {
		notes = append(notes, Note{Kind: NothingDeploys, Subject: lists.FirstFew(leftOut)})
	}
	for _, roster := range lists.SortedSet(rosters) {
		notes = append(notes, Note{Kind: ForOtherRoster, Subject: roster})
	}
	return notes
}

// worseOf has all that either plan has, so that acknowledging the problems of one does not pass those of the other.
// The first may be nil.
func worseOf(p, other *Plan) *Plan {
	if p == nil {
		return other
	}
	type resourceKey struct {
		application, cluster string
		hub.ResourceKey
	}
	both := *p
	both.changes = slices.Concat(p.changes, other.changes)
	both.Applications = union(p.Applications, other.Applications, func(a *Application) (string, int) { return a.Name, a.rank() })
	both.Resources = union(p.Resources, other.Resources, func(r *Resource) (resourceKey, int) {
		return resourceKey{r.Application, r.Cluster, r.ResourceKey}, r.rank()
	})
	both.Clusters = union(p.Clusters, other.Clusters, func(c *Cluster) (string, int) { return c.Name, 0 })
	both.Broken = union(p.Broken, other.Broken, func(b Breakage) ([3]string, int) {
		return [3]string{b.Application, b.Finding.Rule, b.Finding.Message}, 0
	})
	both.Unknown = union(p.Unknown, other.Unknown, func(u hub.Unknown) ([4]string, int) {
		key := [4]string{u.Application, u.ApplicationSet, u.What(), string(u.Reason)}
		if u.Touched {
			return key, 0
		}
		return key, 1
	})
	both.Notes = union(p.Notes, other.Notes, func(n Note) (Note, int) { return n, 0 })
	return &both
}

// union keeps, of two items with one key, the one of the lower rank. The result is sorted by rank.
func union[T any, K comparable](first, second []T, describe func(T) (key K, rank int)) []T {
	rankOf := func(item T) int {
		_, rank := describe(item)
		return rank
	}
	all, indexes := slices.Clone(first), map[K]int{}
	for i, item := range first {
		key, _ := describe(item)
		indexes[key] = i
	}
	for _, item := range second {
		key, rank := describe(item)
		if i, isKnown := indexes[key]; !isKnown {
			all = append(all, item)
		} else if rank < rankOf(all[i]) {
			all[i] = item
		}
	}
	slices.SortStableFunc(all, func(a, b T) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	return all
}
