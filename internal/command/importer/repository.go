package importer

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/eso"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/infer"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// described is what the repository adds to the roster.
type described struct {
	fields    object.Object // roots, and the settings that they need
	namespace string
	hubs      []*tree.Revision // evaluated; none if there are no roots
}

// checkout is the git checkout, or else the folder, that holds the paths to import.
type checkout struct {
	workspace.Workspace
	*infer.Result
	blank *tree.Revision
	scope []string
}

// isOnDisk is false for a pipe, as from process substitution.
func isOnDisk(name string) bool {
	info, err := os.Stat(name)
	return err == nil && (info.IsDir() || info.Mode().IsRegular())
}

// readRepository finds the roots. The registrations that they render replace those that were read from their files.
func (in *input) readRepository(result *Result) (described, error) {
	paths := lists.Filter(in.Paths, func(name string) bool { return name != "-" && isOnDisk(name) })
	if len(paths) == 0 {
		return described{}, nil
	}
	w, err := workspace.Around(paths[0])
	if err != nil {
		return described{}, err
	}
	c := &checkout{Workspace: w, blank: tree.Empty(in.Session(w.Root)), scope: inside(w, paths)}
	c.blank.Repository = repo.OnDisk(in.ctx, w)
	options, err := in.surveyOptions(c)
	if err != nil {
		return described{}, err
	}
	c.Result, err = infer.Survey(in.ctx, c.blank, options)
	if err != nil {
		return described{}, err
	}

	in.takeRegistrationsFrom(c)
	result.Folder, result.Skipped = w.Show(options.Folder), lists.Map(c.Skipped, c.shown)
	if !slices.ContainsFunc(c.Hubs, func(h *infer.Hub) bool { return len(h.Roots) > 0 }) {
		return described{}, nil
	}
	if _, isInside := w.Within(filepath.Dir(in.OutputFile)); !isInside && in.OutputFile != "" {
		return described{}, fmt.Errorf("%s is outside the repository, so its roots could not be reached from there",
			in.OutputFile)
	}
	result.NotDeployed = c.NotDeployed
	result.OtherHubs = lists.Map(c.Hubs[1:], func(h *infer.Hub) string { return h.Name })
	return in.describe(c, options.Folder)
}

func inside(w workspace.Workspace, paths []string) (names []string) {
	for _, typed := range paths {
		if name, isInside := w.Within(typed); isInside {
			names = append(names, name)
		}
	}
	return names
}

func (in *input) surveyOptions(c *checkout) (infer.Options, error) {
	for _, name := range in.Roots {
		if _, isInside := c.Within(name); !isInside || !isOnDisk(name) {
			return infer.Options{}, fmt.Errorf("--root %s is not a file or a folder of the repository", name)
		}
	}
	// A roster that is printed is taken to be saved in the working directory, or else at the root.
	folder, _ := c.Within(filepath.Dir(in.OutputFile))
	files, err := c.blank.Repository.Names()
	fromHub := lists.Filter(in.registrations, func(r *registration) bool {
		file, _ := c.Within(r.at.File)
		return !lists.InSorted(files, file)
	})
	namespace := lists.MostCommon(fromHub, (*registration).namespace)
	return infer.Options{
		Scope: c.scope, Chosen: inside(c.Workspace, in.Roots), Folder: cmp.Or(folder, "."),
		ValueFiles: inside(c.Workspace, in.ValueFiles), Release: in.Release,
		Namespace: cmp.Or(in.Namespace, namespace), TakesOver: !in.PreviewOnly,
		Clusters: lists.Map(in.registrations, asEntry), Applications: in.applications,
	}, err
}

func asEntry(r *registration) *fleet.Cluster {
	c := &fleet.Cluster{
		Name: r.name(), SecretName: r.secretName(), Unmanaged: true,
		Labels: object.Texts(literals(r.labels())), Annotations: object.Texts(literals(r.annotations())),
	}
	c.Server.Text, _ = eso.Literal(r.data()["server"])
	if c.Server.Text == "" {
		c.Server.Ref = &fleet.Reference{Key: r.secretName()}
	}
	return c
}

func (c *checkout) shown(skipped infer.Skipped) infer.Skipped {
	skipped.Path = c.Show(skipped.Path)
	if skipped.Reason == infer.Alternative {
		skipped.Detail = c.Show(skipped.Detail)
	}
	return skipped
}

func (c *checkout) reads(typed string) bool {
	file, _ := c.Within(typed)
	return c.Reads(file)
}

// wasOnlyFound reports a file of the repository that the user did not name.
func (c *checkout) wasOnlyFound(typed string) bool {
	file, _ := c.Within(typed)
	return c.Has(file) && !slices.Contains(c.scope, file)
}

// takeRegistrationsFrom leaves those that the roster is to have. A preview copies none that is in git, since the copy
// would hide each later change to it.
func (in *input) takeRegistrationsFrom(c *checkout) {
	var rendered []infer.Registration
	if len(c.Hubs) > 0 {
		rendered = c.Hubs[0].Registrations
	}
	staysInGit := func(file string) bool { return in.PreviewOnly && len(in.ValueFiles) == 0 && c.wasOnlyFound(file) }
	var accounted parallel.Memo[string, bool]
	isAccountedFor := func(r *registration) bool {
		return accounted.Get(r.at.File, func() bool {
			file, _ := c.Within(r.at.File)
			if r.kind != "" && (c.Reads(file) || c.LeavesOut(file)) {
				return true
			}
			if staysInGit(r.at.File) {
				c.Skipped = append(c.Skipped, infer.Skipped{Path: file, Reason: infer.NotApplied})
			}
			return staysInGit(r.at.File)
		})
	}
	isInTree := func(r *registration) bool {
		return in.PreviewOnly && slices.ContainsFunc(rendered, func(inGit infer.Registration) bool {
			hasSameServer := r.isListed && inGit.Cluster.Server.Text == r.data()["server"]
			return inGit.Cluster.SecretName == r.secretName() || inGit.Cluster.Key == r.name() || hasSameServer
		})
	}
	in.knowsHub = slices.ContainsFunc(in.registrations, func(r *registration) bool { return !c.wasOnlyFound(r.at.File) })
	in.registrations = slices.DeleteFunc(in.registrations, func(r *registration) bool {
		return isAccountedFor(r) || isInTree(r)
	})
	in.skipped = slices.DeleteFunc(in.skipped, func(skipped infer.Skipped) bool { return c.reads(skipped.Path) })
	*in.found = slices.DeleteFunc(*in.found, func(f diag.Finding) bool {
		return staysInGit(f.Position.File) || f.Severity != diag.Error && c.reads(f.Position.File)
	})
	if in.PreviewOnly {
		return
	}
	for _, r := range lists.Filter(rendered, func(r infer.Registration) bool { return r.Kind != "SealedSecret" }) {
		at := r.From
		at.File = c.Show(r.File)
		in.object(r.Object(), at)
	}
}

// describe follows the roots together, with the clusters that the roster will have.
func (in *input) describe(c *checkout, folder string) (described, error) {
	file := path.Join(folder, tree.InferredRoster)
	revision := c.blank.Blank()
	if err := revision.ReadRoster(c.Roster(), file, generator.Options{}); err != nil || revision.Fleet == nil {
		return described{}, err
	}
	entries := lists.Map(withoutListedTwins(in.registrations), asEntry)
	for _, entry := range lists.UniqueBy(entries, func(entry *fleet.Cluster) string { return entry.Name }) {
		entry.Source = revision.Fleet.Source
		revision.Fleet.Clusters = append(revision.Fleet.Clusters, entry)
	}
	d := described{fields: c.Fields(), namespace: revision.Fleet.Namespace, hubs: revision.Hubs()}
	return d, revision.EvaluateHubs(in.ctx, tree.Options{})
}

func (in *input) count(result *Result, registrations []*registration, roots described) error {
	for _, r := range registrations {
		result.Deposits = append(result.Deposits, r.deposits...)
		if r.isUnmanaged {
			result.Unmanaged = append(result.Unmanaged, Unmanaged{r.name(), r.otherOwner})
		} else {
			result.Managed++
		}
	}
	if len(roots.hubs) == 0 {
		return nil
	}
	own := roots.hubs[0]
	result.InTree = max(0, len(own.Registry.Clusters)-len(registrations))
	result.UnlistedClusters = !in.knowsHub && (len(own.Registry.Clusters) == 0 || needsMoreClusters(own))
	inTree := lists.SetOf(lists.Map(own.Applications, func(a *hub.Application) string { return a.Name }))
	result.Listed = len(in.applications)
	result.Missing = lists.Filter(lists.SortedSet(in.applications), func(name string) bool { return !inTree[name] })
	for _, each := range roots.hubs {
		result.Roots += len(each.Fleet.Roots)
		result.ApplicationSets += len(each.ApplicationSets)
		result.Applications += len(slices.DeleteFunc(slices.Clone(each.Applications), (*hub.Application).MayBeSeveral))
		result.Rosters = lists.SortedSet(result.Rosters, lists.FlatMap(each.Applications, rostersSyncedBy))
	}
	var err error
	result.BlindSpots, err = plan.BlindSpots(in.ctx, roots.hubs...)
	return err
}

// needsMoreClusters reports a destination or a selector that none of the hub's known clusters answers to.
func needsMoreClusters(r *tree.Revision) bool {
	isElsewhere := func(a *hub.Application) bool { return !a.MayBeSeveral() && r.Registry.DeploysTo(a) == nil }
	selectsNone := func(appSet *hub.ApplicationSet) bool { return appSet.SelectsNoCluster }
	return slices.ContainsFunc(r.Applications, isElsewhere) || slices.ContainsFunc(r.ApplicationSets, selectsNone)
}

func rostersSyncedBy(a *hub.Application) (paths []string) {
	for _, from := range a.Spec().AllSources() {
		if from.Plugin != nil && from.Plugin.Name == argocd.PluginName && from.Plugin.Parameter("chart") == "" {
			paths = append(paths, path.Join(from.Path, from.Plugin.Parameter("file")))
		}
	}
	return paths
}
