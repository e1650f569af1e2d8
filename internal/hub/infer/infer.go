// Package infer works out how a repository is deployed: its hubs, their roots and their settings. `roster import` writes
// that down, and the other commands use it where there is no roster.
//
// It follows the tree of each file, overlay and chart that holds Argo CD's own objects. Those that no other tree
// produces are roots, and roots that cannot be on one hub are on different ones.
package infer

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
)

// Options narrow the search. Their paths start at the top of the repository.
type Options struct {
	Scope      []string // the files and folders to look in; none for the whole repository
	Chosen     []string // roots that the user asks for
	ValueFiles []string // for charts
	Release    string   // for charts
	Namespace  string   // of the first hub
	Folder     string   // that the roster's patterns start from

	// Clusters and Applications are what is known of the first hub from outside git. The Applications are names.
	Clusters     []*fleet.Cluster
	Applications []string
	// TakesOver is set if the roster is to register the first hub's clusters, in place of what does that now.
	TakesOver bool

	Evaluation tree.Options
	// Earlier is the result for the base of a diff. Its hubs keep their names, and its roots stay even if they now fail.
	Earlier *Result
}

// Result is what a repository shows of its hubs.
type Result struct {
	Hubs        []*Hub // the roster's own first; none if the repository has no Application
	URL         string
	Aliases     []string
	NotDeployed []string // patterns
	Skipped     []Skipped

	survey *survey
}

// Hub is one Argo CD installation. Its JSON is an entry of otherHubs.
type Hub struct {
	Name          string            `json:"-"`
	Namespace     string            `json:"namespace,omitempty"` // "" for argocd
	ArgoCDVersion string            `json:"argocdVersion,omitempty"`
	Roots         []any             `json:"roots,omitempty"` // as the roster has them
	Settings      map[string]string `json:"argocdSettings,omitempty"`

	Paths []string `json:"-"` // of the roots
	// Registrations are the objects in its tree that register a cluster.
	Registrations []Registration `json:"-"`

	trees []*followed
}

// Registration is an object that registers a cluster.
type Registration struct {
	kube.Placed
	Cluster *hub.Cluster
	File    string // that holds it, or the root that renders it
}

// survey is the state of one call of Survey.
type survey struct {
	*repository
	Options
	ctx   context.Context
	blank *tree.Revision
	trial fleet.Fleet // the settings and clusters with which each tree is followed

	trees     []*followed
	examples  []*candidate
	skipped   []Skipped
	hubs      []*Hub
	followed  parallel.Results[*candidate, *followed]
	hasValues parallel.Memo[string, bool]     // for Applications, by file
	isInRow   parallel.Memo[string, bool]     // by folder
	imports   parallel.Memo[string, []string] // of each Jsonnet file
	needs     parallel.Memo[string, []string] // the build options of each kustomization
}

// Survey finds the hubs of a revision, whose roster it ignores.
func Survey(ctx context.Context, revision *tree.Revision, options Options) (*Result, error) {
	if len(options.Scope) == 0 {
		options.Scope = []string{"."}
	}
	options.Folder = cmp.Or(options.Folder, ".")
	files, err := openRepository(revision.Repository, options.Scope)
	if err != nil {
		return nil, err
	}
	s := &survey{repository: files, Options: options, ctx: ctx, blank: revision.Blank()}
	result := &Result{survey: s}
	result.URL, result.Aliases = s.urls()
	s.trial = s.trialFleet(result)

	if err := s.followAll(s.candidates()); err != nil {
		return nil, err
	}
	s.chooseHubs()
	for _, h := range s.hubs {
		s.describe(h)
	}
	result.Hubs, result.NotDeployed, result.Skipped = s.nameHubs(), s.notDeployed(), s.skipped
	return result, nil
}

// Fields returns the keys of a roster that say the same.
func (r *Result) Fields() object.Object {
	if len(r.Hubs) == 0 {
		return object.Object{}
	}
	type repository struct {
		URL     string   `json:"url,omitempty"`
		Aliases []string `json:"aliases,omitempty"`
	}
	roster := struct {
		*Hub
		Repository  repository      `json:"repository,omitzero"`
		NotDeployed []string        `json:"notDeployed,omitempty"`
		HubName     string          `json:"hubName,omitempty"`
		OtherHubs   map[string]*Hub `json:"otherHubs,omitempty"`
	}{Hub: r.Hubs[0], Repository: repository{r.URL, r.Aliases}, NotDeployed: r.NotDeployed}
	roster.OtherHubs = lists.KeyBy(r.Hubs[1:], func(h *Hub) string { return h.Name })
	if r.Hubs[0].Name != fleet.DefaultHubName {
		roster.HubName = r.Hubs[0].Name
	}
	return object.Decode(object.Encode(roster))
}

// Roster returns a file system that holds the result as tree.InferredRoster, in the folder of the options.
func (r *Result) Roster() fs.FS {
	text := object.AppendYAML(nil, object.Patch(r.Fields(), object.Object{"purposes": []any{}}))
	return fstest.MapFS{path.Join(r.survey.Folder, tree.InferredRoster): {Data: text}}
}

// Assumptions says in a few words what the result takes for granted.
func (r *Result) Assumptions() string {
	roots := lists.SortedSet(lists.FlatMap(r.Hubs, func(h *Hub) []string { return h.Paths }))
	parts := []string{"one hub"}
	if len(r.Hubs) > 1 {
		parts[0] = fmt.Sprintf("%d hubs (%s)", len(r.Hubs), lists.FirstFew(namesOf(r.Hubs)))
	}
	add := func(what string, items []string) {
		items = slices.DeleteFunc(lists.SortedSet(items), func(item string) bool { return item == "" })
		if len(items) > 0 {
			parts = append(parts, what+lists.FirstFew(items))
		}
	}
	add("roots in ", roots)
	add("Argo CD ", lists.Map(r.Hubs, func(h *Hub) string { return h.ArgoCDVersion }))
	buildOptions := func(h *Hub) string { return h.Settings[argocd.KustomizeBuildOptionsKey] }
	add("the Kustomize options ", lists.Map(r.Hubs, buildOptions))
	add("that this repository is also ", r.Aliases)
	add("that nothing deploys ", slices.Concat(r.NotDeployed, cmp.Or(r.survey.Earlier, r).NotDeployed))
	failing := lists.Filter(r.Skipped, func(skipped Skipped) bool { return skipped.Reason == DoesNotRender })
	paths := lists.Map(failing, func(skipped Skipped) string { return skipped.Path })
	add("that nothing applies what does not parse or render: ", paths)
	return strings.Join(parts, "; ")
}

// MayDifferAfter reports whether editing a file could give another result. Most changes edit only what is deployed.
func (r *Result) MayDifferAfter(file string, comesOrGoes bool, head fs.FS) bool {
	if !filetype.MayDeclare(file) && !argocd.IsKustomization(file) {
		return false
	}
	text, s := readText(head, file), r.survey
	isRoot := slices.ContainsFunc(s.trees, func(t *followed) bool { return t.marker == file || t.leadsTo[file] })
	changesNeeds := argocd.IsKustomization(file) && !slices.Equal(buildOptionsFor(text), buildOptionsFor(s.read(file)))
	mayBeCandidate := s.chartAbove(file) != "" || path.Base(file) == "Chart.yaml" || argocd.IsKustomization(file)
	isOfArgoCD := s.texts[file] != "" || concernsArgoCD(text)
	return isOfArgoCD || isRoot || changesNeeds || comesOrGoes && mayBeCandidate
}

// Reads reports whether a tree that was followed reads a file, so that what it renders counts in the file's place.
func (r *Result) Reads(file string) bool {
	return slices.ContainsFunc(r.survey.trees, func(t *followed) bool { return t.files[file] || t.elsewhere[file] })
}

// Has reports whether git has a file.
func (r *Result) Has(file string) bool { return r.survey.has(file) }

// Skipped is a part of the repository that is not a root.
type Skipped struct {
	Path   string
	Reason SkipReason
	Detail string
}

// SkipReason says why something was left out.
type SkipReason int

// The reasons for which something is left out.
const (
	Alternative SkipReason = iota // Detail is the root that was taken in its place
	Example
	NotAManifest  // it is a patch, or a template for another tool
	NotListed     // the kustomization in or above its folder does not list it
	Excluded      // the source that reads its folder leaves it out
	DoesNotRender // Detail says why
	Placeholder   // Detail is the Secret that a chart's default values give
	NotApplied    // it describes a cluster, and no root registers that
)

func (s *survey) skip(file string, reason SkipReason, detail string) {
	s.skipped = append(s.skipped, Skipped{file, reason, detail})
}
