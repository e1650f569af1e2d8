package plan

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo"
)

// blindSpot is a part of the tree that Roster could not follow. Its scope is as narrow as Roster can prove.
type blindSpot struct {
	hub.Unknown

	patterns        []pattern
	generated       []pattern // of its git generators, for which a folder counts whatever is in it
	readsAny        bool      // it may lead to Applications, which may read any file
	selectsClusters bool      // it may lead to ApplicationSets of this hub
	isPlugin        bool      // it may run the program code in its patterns too
	// readsUnlisted is set for a plugin that does not list its inputs. It may read any data file that nothing else does.
	readsUnlisted bool

	// readsOnlyUnread is set for a gap. A comparison of its keys covers the files that the tree is seen to read.
	readsOnlyUnread bool
	spec            any // of an object that Roster does not follow at all
}

// BlindSpots lists the parts of some evaluated hubs' trees that Roster could not follow, without secrets.
func BlindSpots(ctx context.Context, hubs ...*tree.Revision) (all []hub.Unknown, _ error) {
	if hubs[0].Fleet == nil || !hubs[0].Valid() {
		return nil, nil
	}
	files, err := open(repo.FromFS(hubs[0].Repository.FS)) // this needs no git
	if err != nil {
		return nil, err
	}
	for _, revision := range slices.DeleteFunc(slices.Clone(hubs), (*tree.Revision).IsPastLimit) {
		spots, err := blindSpotsOn(ctx, revision, files)
		if err != nil {
			return nil, err
		}
		for _, spot := range spots {
			if len(hubs) > 1 {
				spot.Hub = revision.Fleet.HubName
			}
			all = append(all, spot)
		}
	}
	return all, nil
}

func blindSpotsOn(ctx context.Context, revision *tree.Revision, files *repository) ([]hub.Unknown, error) {
	s, err := newSurvey(ctx, revision, files)
	if err != nil {
		return nil, err
	}
	s.listsGaps = true
	spots, err := s.blindSpots()
	hide := messageMask(revision)
	return lists.Map(spots, func(spot *blindSpot) hub.Unknown {
		spot.Detail = hide(spot.Detail)
		return spot.Unknown
	}), err
}

func (s *survey) findBlindSpots() ([]*blindSpot, error) {
	watches := s.watchedNamespaces()
	found, err := parallel.Try(s.readers, func(r reader) ([]*blindSpot, error) { return s.blindSpotsOf(r, watches) })
	spots := slices.Concat(found...)
	for _, set := range s.ApplicationSets {
		if unknown := s.unknownOf(set); unknown != nil {
			spot := s.templateSpot(*unknown, set.Spec, watches)
			spot.spec = set.Object["spec"]
			spots = append(spots, spot)
		}
	}
	return spots, err
}

// watchedNamespaces returns the test for a namespace in which Argo CD looks for Applications.
func (s *survey) watchedNamespaces() func(string) bool {
	inUse := map[string]bool{s.Fleet.Namespace: true}
	for _, a := range s.Applications {
		inUse[a.Namespace] = true
	}
	stated := argocd.SplitList(s.Settings.Get(argocd.ApplicationNamespacesKey) + "," + s.Settings.Get(argocd.ApplicationSetNamespacesKey))
	return func(namespace string) bool {
		return namespace != "" && (inUse[namespace] || argocd.ListsNamespace(stated, namespace))
	}
}

func (s *survey) blindSpotsOf(r reader, watches func(string) bool) ([]*blindSpot, error) {
	if s.RosterPlugin(s.ctx, r.Application) != nil {
		return nil, nil
	}
	sources := r.Spec().AllSources()
	if slices.ContainsFunc(sources, r.TracksOwnCommit) && !slices.ContainsFunc(sources, s.mayBeHere) {
		return nil, nil // a merge moves none of its files
	}
	isOnHub := s.OnHub(r.Application)
	mentions := slices.ContainsFunc(r.job.Files, s.files.mentionsApplications) || settingsMentionApplications(sources)
	render := &tree.Render{}
	needsGap := r.job.RunsProgram || s.listsGaps && r.job.MayHaveGap()
	if r.job.CannotRender() || needsGap || isOnHub || mentions || watches(r.Destination.Namespace.Text) {
		var err error
		render, err = r.job.Render(s.ctx)
		if err != nil {
			return nil, err
		}
	}
	var spots []*blindSpot
	isUnseen := r.Destination.Namespace.Text == "" && isOnHub && len(r.job.Files) == 0
	isBesideArgoCD := watches(r.Destination.Namespace.Text) || isUnseen
	if unknown := s.whyNotFollowed(r, render, mentions); unknown != nil {
		mayBeBesideArgoCD := !render.HasAllResources() && isBesideArgoCD
		spots = append(spots, s.sourceSpot(*unknown, r, mentions || mayBeBesideArgoCD && mayHideApplications(sources)))
	} else if render.Gap != nil && render.LacksResources {
		spots = append(spots, s.gapSpot(r, render, isBesideArgoCD))
	}
	if !isOnHub {
		spots = append(spots, s.spokeSpots(r, render)...)
	}
	return spots, nil
}

// gapSpot is for the part of a source that Roster leaves out, while it renders the rest.
func (s *survey) gapSpot(r reader, render *tree.Render, isBesideArgoCD bool) *blindSpot {
	spot := &blindSpot{Unknown: *render.Unknown, readsOnlyUnread: true}
	if r.job.RunsProgram {
		spot.patterns, spot.isPlugin = s.files.follow(s.patternsHere(r.Spec().AllSources()), false).patterns, true
	}
	gap := render.Gap
	isForeign := func(name string) bool { return !isPartOfArgo().MatchString(name) }
	mentions := slices.ContainsFunc(gap.Files, s.files.mentionsApplications) || settingsMentionApplications(r.Spec().AllSources())
	isMeantAsParent := slices.Contains(gap.Names, argocd.ApplicationsChart) || len(gap.Names) > 0 && mentions
	mayBeParent := isBesideArgoCD && slices.ContainsFunc(gap.Names, isForeign)
	if isMeantAsParent || mayBeParent {
		spot.Subject, spot.readsAny, spot.selectsClusters, spot.readsOnlyUnread = hub.Children, true, true, false
	}
	return spot
}

// whyNotFollowed returns nil for an Application of which Roster knows what it reads, and what it leads to.
func (s *survey) whyNotFollowed(r reader, render *tree.Render, mentionsApplications bool) *hub.Unknown {
	because := func(reason hub.Reason, detail string) *hub.Unknown {
		unknown := s.UnknownAbout(r.Application, hub.ASource)
		unknown.Reason, unknown.Detail = reason, detail
		return unknown
	}
	sources := r.Spec().AllSources()
	stored := cmp.Or(r.UnknownLocation(), r.UnknownPatch)
	isGuessed := func(from argocd.Source) bool { return s.PlaceOf(from) == tree.GuessedRevision }
	switch mirror := s.possibleMirror(sources); {
	case render.Failure != nil:
		return because(hub.RenderFailed, render.Cause)
	case stored != nil:
		return because(stored.Reason, "")
	case mirror != "" && render.Unknown != nil && (render.Unknown.Reason == hub.DownloadFailed || render.Unknown.Reason == hub.HostNotAllowed):
		unknown := *render.Unknown
		unknown.Remedy = "if that is this repository, add it to repository.aliases; if it is not, " + unknown.Hint()
		return &unknown
	case mirror != "":
		return because(hub.MayBeThisRepository, mirror)
	case render.Unknown != nil && render.Gap == nil && (!render.Partial || render.LacksResources || mentionsApplications):
		return render.Unknown
	case r.Invalid:
		return because(hub.ApplicationInvalid, "")
	case slices.ContainsFunc(sources, isGuessed):
		return because(hub.DefaultBranchGuessed, "")
	case s.mayUseDiscoveredPlugin(r):
		return because(hub.MayUsePlugin, "")
	}
	return nil
}

// mayUseDiscoveredPlugin reports a directory source whose folder has data and no manifest, such as a helmfile. Nobody
// would deploy that unless a sidecar claims it.
func (s *survey) mayUseDiscoveredPlugin(r reader) bool {
	sources := r.Spec().AllSources()
	isPlain := len(sources) == 1 && sources[0].Directory == nil && len(r.job.Sources) == 1
	if r.isRoot || !isPlain || r.job.Sources[0].Tool != reposerver.DirectoryTool || slices.ContainsFunc(r.job.Files, s.files.isManifest) {
		return false
	}
	folder := r.job.Sources[0].Path
	return slices.ContainsFunc(s.files.covered(patternsAt(".", folder)[0]), func(file string) bool {
		return path.Dir(file) == folder && filetype.IsData(file) && !isDocsOrTooling(file) && hasSettings(s.files.text(file))
	})
}

// possibleMirror returns the URL of another repository whose path exists here, or "".
func (s *survey) possibleMirror(sources []argocd.Source) string {
	for _, from := range sources {
		isThis := func(other argocd.Source) bool { return other.RepoURL == from.RepoURL }
		if s.mayBeMirror(from) && len(s.existing(patternsOf(sources, isThis))) > 0 && !s.wouldBeEmptyHere(from) {
			return from.RepoURL
		}
	}
	return ""
}

// wouldBeEmptyHere reports a source whose folder has only other folders here, into which it does not look.
func (s *survey) wouldBeEmptyHere(from argocd.Source) bool {
	isPlain := from.Directory == nil && from.Plugin == nil && from.Ref == ""
	folders := patternsAt(".", from.Path)
	if !isPlain || len(folders) == 0 || folders[0].hasWildcard() {
		return false
	}
	isInFolder := func(file string) bool { return path.Dir(file) == string(folders[0]) && !isDocsOrTooling(file) }
	return !slices.ContainsFunc(s.files.covered(folders[0]), isInFolder)
}

// mayBeMirror reports a git repository under another URL, which may be a mirror of this one or a placeholder for it.
func (s *survey) mayBeMirror(from argocd.Source) bool {
	return from.Chart == "" && s.mirrors.Get([2]string{from.RepoURL, from.TargetRevision}, func() bool {
		isGit := !strings.HasPrefix(from.RepoURL, "oci://") && !isVariable(from.RepoURL)
		return isGit && !s.ownCommits[from.TargetRevision] && s.PlaceOf(from) == tree.Elsewhere && !s.IsDownloaded(s.ctx, from)
	})
}

// existing returns the patterns that are a sign of this repository.
func (s *survey) existing(patterns []pattern) []pattern {
	return slices.DeleteFunc(patterns, func(p pattern) bool { return p.isVague() || len(s.files.covered(p)) == 0 })
}

// patternsHere returns what some sources name that is in this revision, or may be.
func (s *survey) patternsHere(sources []argocd.Source) []pattern {
	mayBeHere := func(from argocd.Source) bool { return s.mayBeHere(from) || s.PlaceOf(from) == tree.GuessedRevision }
	return append(patternsOf(sources, mayBeHere), s.existing(patternsOf(sources, s.mayBeMirror))...)
}

func (s *survey) sourceSpot(unknown hub.Unknown, r reader, isParent bool) *blindSpot {
	spot := &blindSpot{Unknown: unknown}
	sources := r.Spec().AllSources()
	patterns := s.patternsHere(sources)
	if r.UnknownPatch != nil {
		patterns = append(patterns, patternsInPatch(r.ApplicationSet.Spec)...)
	}
	if unknown.Reason == hub.MayUsePlugin {
		spot.isPlugin, spot.spec = true, r.Object["spec"]
	}
	isOtherRoster := false // whose own diff judges the files that it leads to
	for _, from := range sources {
		isWrapper := from.Plugin != nil && s.isHere(from) && r.UnknownLocation() == nil && len(r.job.Sources) > 0 && !r.job.RunsPlugin
		if from.Plugin == nil || isWrapper || !s.mayBeHere(from) && s.possibleMirror([]argocd.Source{from}) == "" {
			continue
		}
		spot.isPlugin, isOtherRoster = true, from.Plugin.Name == argocd.PluginName
		spot.readsUnlisted = r.Annotation(argocd.GeneratePathsAnnotation) == "" && !isOtherRoster
		patterns = append(patterns, generatePaths(r.Application, from)...)
	}
	found := s.files.follow(patterns, spot.isPlugin)
	isParent = isParent || found.mentionsApplications
	spot.patterns, spot.readsAny, spot.selectsClusters = found.patterns, isParent && !isOtherRoster, isParent
	spot.patterns = append(spot.patterns, lists.Map(r.job.Files, func(file string) pattern { return pattern(file) })...)
	if isParent {
		spot.Subject = hub.Children
	}
	if spot.readsAny && !spot.isPlugin {
		s.narrowToChildren(spot, sources)
	}
	return spot
}

// spokeSpots returns the Applications and ApplicationSets that the hub syncs to another cluster, for its own Argo CD.
func (s *survey) spokeSpots(r reader, render *tree.Render) (spots []*blindSpot) {
	cluster := s.Registry.ClusterKey(r.Application)
	for _, placed := range kube.Place(render.Resources, r.Destination.Namespace.Text) {
		if !placed.IsArgoCDObject() || placed.Kind == argocd.KindAppProject {
			continue
		}
		unknown := hub.Unknown{Subject: hub.ASource, Reason: hub.OtherArgoCD, Detail: cluster, Clusters: []string{cluster}}
		obj := placed.Object()
		asApplicationSet := obj["spec"]
		if placed.Kind == argocd.KindApplication {
			unknown.Application, asApplicationSet = placed.Name, object.At(obj, "template")
		} else {
			unknown.ApplicationSet = placed.Name
		}
		watches := func(namespace string) bool { return namespace == placed.Key.Namespace }
		spot := s.templateSpot(unknown, argocd.ReadApplicationSetSpec(asApplicationSet), watches)
		spot.spec = obj["spec"]
		mayBeHub := s.Registry.DeploysTo(r.Application) == nil
		spot.selectsClusters = mayBeHub && (spot.readsAny || placed.Kind == argocd.KindApplicationSet)
		spots = append(spots, spot)
	}
	return spots
}
