package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// valuesSearch looks for the Helm values that nothing reads.
type valuesSearch struct {
	ctx        context.Context
	base, head *tree.Revision
	edited     *origins
	probes     parallel.Memo[*reposerver.Release, *helm.Probe]
	layers     parallel.Memo[[2]string, *helm.Layer]
	files      parallel.Memo[revisionFile, *helm.Layer]
}

type revisionFile struct {
	revision *tree.Revision
	name     string
}

// valuesUse is one layer of values in one release.
type valuesUse struct {
	changedSource
	reposerver.Values
	release, earlier *reposerver.Release // the earlier one is nil if the base does not have it
	suspects         []helm.Suspect
}

// layerID is equal for the uses of one file, or of one block of an ApplicationSet's template.
type layerID struct{ file, owner, parameter string }

func (u *valuesUse) id() layerID {
	if u.File != "" {
		return layerID{file: u.File}
	}
	return layerID{owner: cmp.Or(u.application.ApplicationSetName(), u.application.Name), parameter: u.Name}
}

// suspectKey is a key that some releases may not read.
type suspectKey struct {
	helm.Suspect
	uses []*valuesUse
}

func (k *suspectKey) isBelow(other *suspectKey) bool {
	isInside := strings.HasPrefix(k.Path, other.Path+".") || strings.HasPrefix(k.Path, other.Path+"[")
	return isInside && k.uses[0].id() == other.uses[0].id()
}

func unreadValues(ctx context.Context, p *Plan, sources []changedSource, edited *origins) (all []Highlight) {
	own := p.hubs[0].changes[0]
	s := &valuesSearch{ctx: ctx, base: own.Base, head: own.Head, edited: edited}
	byLayer, ids := lists.GroupBy(slices.Concat(parallel.Map(sources, s.usesOf)...), (*valuesUse).id)
	suspects := lists.FlatMap(ids, func(id layerID) []*suspectKey { return s.suspectsIn(byLayer[id], sources) })
	unread := parallel.Map(suspects[:min(len(suspects), limit.ProbedValues)], s.confirm)
	var reported []*suspectKey
	for i, highlights := range unread {
		if len(highlights) > 0 && !slices.ContainsFunc(reported, suspects[i].isBelow) {
			all, reported = append(all, highlights...), append(reported, suspects[i])
		}
	}
	return all
}

func (s *valuesSearch) parse(values helm.Override) *helm.Layer {
	return s.layers.Get([2]string{values.Name, string(values.Data)}, func() *helm.Layer { return helm.ParseLayer(values) })
}

// parseFile returns an empty layer for a file that is not there.
func (s *valuesSearch) parseFile(revision *tree.Revision, name string) *helm.Layer {
	return s.files.Get(revisionFile{revision, name}, func() *helm.Layer {
		data, _ := source.ReadFile(revision.Repository.FS, name)
		return s.parse(helm.Override{Flag: helm.ValuesFile, Data: data})
	})
}

func (s *valuesSearch) usesOf(changed changedSource) (uses []*valuesUse) {
	for i, release := range changed.after.Releases {
		var earlier *reposerver.Release
		if old := changed.before.Releases; len(old) == len(changed.after.Releases) {
			earlier = old[i]
		}
		for _, values := range release.OwnValues() {
			use := &valuesUse{changedSource: changed, Values: values, release: release, earlier: earlier}
			if release.Chart != nil {
				use.suspects = s.suspectsOf(use)
			}
			uses = append(uses, use)
		}
	}
	return uses
}

func (s *valuesSearch) suspectsOf(use *valuesUse) []helm.Suspect {
	var earlier helm.Earlier
	var values []reposerver.Values
	if use.earlier != nil {
		earlier.Chart, values = use.earlier.Chart, use.earlier.OwnValues()
	}
	isSameChart := earlier.Chart == nil || earlier.Chart.UsedDigest == use.release.Chart.UsedDigest
	if isSameChart && use.File != "" && !s.edited.isChanged[use.File] {
		return nil
	}
	// The chart's own values name what it is meant to read, so they do not make a key of another layer an old one.
	for _, old := range lists.Filter(values, func(v reposerver.Values) bool { return v.Field != nil && use.Field != nil }) {
		earlier.Layers = append(earlier.Layers, s.parse(old.Override))
	}
	if use.File != "" {
		earlier.Layers = append(earlier.Layers, s.parseFile(s.base, use.File))
	}
	suspects := use.release.Chart.Suspects(s.parse(use.Override), earlier)
	if len(suspects) == 0 {
		return nil
	}
	render, err := use.after.Render(s.ctx)
	if err != nil { // the comparison has reported it
		return nil
	}
	return slices.DeleteFunc(suspects, func(suspect helm.Suspect) bool {
		isPrinted := slices.ContainsFunc(render.Resources, func(r *kube.Resource) bool { return suspect.IsPrintedIn(r.JSON) })
		return isPrinted || s.isHandedDown(use, suspect.Key)
	})
}

// isHandedDown reports a key of a parent's own values, which the parent copies to its children whether or not they need it.
func (s *valuesSearch) isHandedDown(use *valuesUse, key helm.Key) bool {
	return use.File == "" && slices.ContainsFunc(s.filesBehind(use), func(file string) bool {
		return s.parseFile(s.head, file).Has(key)
	})
}

// suspectsIn takes all the uses of one layer. A new key counts only if none of them reads it.
func (s *valuesSearch) suspectsIn(uses []*valuesUse, sources []changedSource) (all []*suspectKey) {
	byPath := map[string]*suspectKey{}
	for _, use := range uses {
		for _, suspect := range use.suspects {
			if byPath[suspect.Path] == nil {
				byPath[suspect.Path] = &suspectKey{Suspect: suspect}
				all = append(all, byPath[suspect.Path])
			}
			if key := byPath[suspect.Path]; !slices.Contains(key.uses, use) {
				key.uses = append(key.uses, use)
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	isReadOtherwise := s.isReadOtherwise(uses, sources)
	return slices.DeleteFunc(all, func(key *suspectKey) bool {
		having := lists.Filter(uses, func(use *valuesUse) bool { return s.parse(use.Override).Has(key.Key) })
		return !key.WasRead && (isReadOtherwise || len(having) > len(key.uses))
	})
}

// isReadOtherwise reports a values file that a generator reads too, or a source that does not pass it to Helm.
func (s *valuesSearch) isReadOtherwise(uses []*valuesUse, sources []changedSource) bool {
	file := uses[0].File
	asValues := lists.SetOf(lists.Map(uses, func(use *valuesUse) *tree.Job { return use.after }))
	return s.edited.isGeneratorInput[file] || slices.ContainsFunc(sources, func(other changedSource) bool {
		return !asValues[other.after] && slices.Contains(other.after.Files, file)
	})
}

// confirm returns a highlight for each release, or none if one of them does read the key.
func (s *valuesSearch) confirm(key *suspectKey) []Highlight {
	places := s.placesOf(key)
	if len(places) == 0 {
		return nil
	}
	byJob, jobs := lists.GroupBy(key.uses, func(use *valuesUse) reposerver.Key { return use.after.Key })
	hadEffect := false
	for _, job := range jobs[:min(len(jobs), limit.ProbedReleases)] {
		use := byJob[job][0]
		suspect := lists.Find(use.suspects, func(each helm.Suspect) bool { return each.Path == key.Path })
		if !s.probe(use.release).Ignores(s.ctx, suspect) {
			return nil
		}
		hadEffect = hadEffect || suspect.WasRead && s.probe(use.earlier).Reads(s.ctx, suspect)
	}
	if key.WasRead && !hadEffect {
		return nil
	}
	kind := UnreadValue
	if key.WasRead {
		kind = NoLongerRead
	}
	located := lists.Filter(key.uses, func(use *valuesUse) bool { return places[use.hub].File != "" })
	return lists.Map(located, func(use *valuesUse) Highlight {
		return Highlight{Kind: kind, Hub: use.hub, Application: use.name, Cluster: use.cluster, Subject: key.Path, Position: places[use.hub]}
	})
}

func (s *valuesSearch) probe(release *reposerver.Release) *helm.Probe {
	return s.probes.Get(release, func() *helm.Probe { return release.NewProbe(s.head.Session.Workers) })
}
