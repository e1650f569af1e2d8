package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const (
	defaultRandomFleets = "16"
	roundsPerFleet      = 4
)

// tally shows that the random rounds put the promise to the test.
type tally struct {
	fleets, rounds atomic.Int64
	green, spared  atomic.Int64 // spared rounds are green, though a protected resource leaves its Application
	destructive    atomic.Int64
	losses         atomic.Int64 // destructive rounds in which the hub did delete something protected
}

// runRandomFleets edits seeded random fleets. No protected resource may lose its UID, unless the verdict is not
// green and the report says that this resource is destroyed or at risk.
func (h *trialHub) runRandomFleets(t *testing.T) {
	fleets, err := strconv.Atoi(cmp.Or(os.Getenv("ROSTER_RANDOM_FLEETS"), defaultRandomFleets))
	if err != nil {
		t.Fatal(err)
	}
	var count tally
	var all sync.WaitGroup
	for seed := range fleets {
		all.Go(func() {
			h.runTrial(t, fmt.Sprintf("seed %d", seed), func(t *testing.T, tr *trial) { tr.runRandomFleet(t, uint64(seed), &count) })
		})
	}
	all.Wait()

	t.Logf("%d rounds: %d green, of which %d spared a resource; %d destructive, of which %d lost one",
		count.rounds.Load(), count.green.Load(), count.spared.Load(), count.destructive.Load(), count.losses.Load())
	ranEverySeed := count.fleets.Load() == int64(fleets)
	if least := int64(fleets / 8); ranEverySeed && min(count.spared.Load(), count.losses.Load()) < least {
		t.Errorf("want at least %d rounds that spare a resource, and as many that lose one", least)
	}
}

func (tr *trial) runRandomFleet(t *testing.T, seed uint64, count *tally) {
	count.fleets.Add(1)
	fleet := newRandomFleet(seed)
	files := fleet.files()
	tr.deploy(t, files)
	for range roundsPerFleet {
		base, edits := files, fleet.edit()
		files = fleet.files()
		first := fleet.order()
		t.Logf("%s; %v see it first", strings.Join(edits, "; "), first)
		p := tr.runRandomRound(t, changedFiles(base, files), first, count)
		// A diff takes the hub to be at the base, so a fleet ends when the hub falls behind or keeps a leftover.
		if t.Failed() || !tr.isAtHead(t, p) {
			return
		}
	}
}

func (tr *trial) runRandomRound(t *testing.T, files testbed.Files, first []string, count *tally) prediction {
	protected := tr.inventory(t)
	maps.DeleteFunc(protected, func(key liveKey, _ string) bool { return !isProtectedKind(key.kind) })
	p := tr.predict(t, files)
	tr.merge(t, files, first, func() {})
	tr.converge(t, tr.mentions(t, "Delete=confirm"))

	tr.survivors = maps.Clone(protected)
	maps.DeleteFunc(tr.survivors, func(key liveKey, _ string) bool {
		return !p.isGreen() && slices.Contains([]string{"destroyed", "at-risk"}, p.fateOf(key))
	})
	tr.checkSurvivors(t)
	if t.Failed() {
		t.Log(tr.repo.Git(t, "show", "--unified=100"))
	}
	seen := tr.observe(t, protected)
	seen.MayBeUnfinished = true
	tr.record.add(t, seen)

	count.rounds.Add(1)
	if p.isGreen() {
		count.green.Add(1)
		if slices.ContainsFunc(p.Resources, func(r predictedResource) bool { return r.Fate == "kept" && isProtectedKind(r.Kind) }) {
			count.spared.Add(1)
		}
	}
	if p.Verdict == "destructive" {
		count.destructive.Add(1)
		lost := tr.inventory(t).lostSince(protected)
		t.Logf("lost %v", lost)
		if len(lost) > 0 {
			count.losses.Add(1)
		}
	}
	return p
}

func isProtectedKind(kind string) bool {
	return slices.Contains([]string{"Deployment", "PersistentVolumeClaim", "Widget", "Namespace"}, kind)
}

// mentions reports whether the text is or was in the repository.
func (tr *trial) mentions(t *testing.T, text string) bool {
	return tr.repo.Git(t, "log", "--oneline", "-S", text) != ""
}

func (tr *trial) isAtHead(t *testing.T, p prediction) bool {
	if slices.ContainsFunc(p.Resources, func(r predictedResource) bool { return r.Fate == "kept" || r.Fate == "at-risk" }) {
		return false
	}
	synced := testbed.SyncedTo(tr.repo.Git(t, "rev-parse", "HEAD"))
	apps := tr.applications(t)
	return len(apps) > 0 && !slices.ContainsFunc(apps, func(app trialApplication) bool { return synced(app.Application) != nil })
}

// changedFiles returns what turns the base into the head.
func changedFiles(base, head testbed.Files) testbed.Files {
	changed := testbed.Files{}
	for name := range merged(base, head) {
		if base[name] != head[name] {
			changed[name] = head[name]
		}
	}
	return changed
}

// randomFleet is two parents, their children, and the folders that those may sync.
type randomFleet struct {
	dice
	parents   []*application
	children  []*randomChild
	resources []*randomResource
	serial    int
}

type randomChild struct {
	application
	parent    string
	generated bool // by an ApplicationSet, which is what the parent holds
}

type randomResource struct {
	resource    string // "Kind name"
	folders     []string
	annotations []string
}

var (
	randomFolders     = []string{"shop", "cart", "spare"}
	randomSyncOptions = []string{pruneFalse, pruneFalse, pruneConfirm, deleteFalse, deleteFalse, deleteConfirm}
	randomPolicies    = []string{prunes, prunes, prunesToEmpty, neverPrunes, neverPrunes}
)

func newRandomFleet(seed uint64) *randomFleet {
	f := &randomFleet{dice: dice{rand.New(rand.NewPCG(seed, 0))}}
	for _, name := range []string{"left", "right"}[:1+f.IntN(2)] {
		f.parents = append(f.parents, &application{name: name, automated: f.pick(randomPolicies), finalizer: f.oneIn(2)})
	}
	for _, name := range randomFolders[:2] {
		child := &randomChild{parent: anyOf(f.dice, f.parents).name, generated: f.oneIn(3)}
		child.application = application{name: name, automated: f.pick(randomPolicies), finalizer: !f.oneIn(3)}
		if f.oneIn(3) {
			child.syncOptions = f.applicationOptions()
		}
		f.children = append(f.children, child)
		f.resources = append(f.resources, &randomResource{resource: "Widget " + name, folders: []string{name}})
		f.addResource(name)
		f.addResource(name)
	}
	if f.oneIn(4) {
		f.resources = append(f.resources, &randomResource{resource: "Namespace TRIAL", folders: []string{"cart"}})
	}
	return f
}

func anyOf[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

func (f *randomFleet) addResource(folder string) *randomResource {
	f.serial++
	kind := f.pick([]string{"Widget", "Widget", "Deployment", "PersistentVolumeClaim", "ConfigMap"})
	r := &randomResource{resource: fmt.Sprintf("%s r%d", kind, f.serial), folders: []string{folder}}
	if f.oneIn(2) {
		r.folders = append(r.folders, "spare")
	}
	r.annotations = f.resourceAnnotations(kind)
	f.resources = append(f.resources, r)
	return r
}

// resourceAnnotations makes only Widgets into hooks: a sync would wait forever for another kind to become healthy.
func (f *randomFleet) resourceAnnotations(kind string) (annotations []string) {
	switch {
	case f.oneIn(10) && (kind == "Widget" || kind == "Deployment"):
		annotations = append(annotations, forceReplace)
	case !f.oneIn(3):
		annotations = append(annotations, f.pick(randomSyncOptions))
	}
	if f.oneIn(5) {
		annotations = append(annotations, helmKeep)
	}
	if f.oneIn(6) && kind == "Widget" {
		annotations = append(annotations, f.pick([]string{preSyncHook, preInstallHook}))
	}
	return annotations
}

func (f *randomFleet) applicationOptions() []string {
	return f.some([]string{"Prune=false", "Prune=confirm", "Delete=false", "Delete=confirm", "Replace=true"})
}

// edit makes one to three edits, and says which.
func (f *randomFleet) edit() (edits []string) {
	for range 1 + f.IntN(3) {
		if len(f.children) == 0 || len(f.resources) == 0 {
			break
		}
		edit := anyOf(f.dice, []func() string{f.editResource, f.editResource, f.editChild, f.editChild, f.editParent})
		edits = append(edits, edit())
	}
	return edits
}

func (f *randomFleet) editResource() string {
	r := anyOf(f.dice, f.resources)
	kind, _, _ := strings.Cut(r.resource, " ")
	switch f.IntN(8) {
	case 0:
		return "add " + f.addResource(f.pick(randomFolders[:2])).resource
	case 1:
		r.folders = []string{f.pick(randomFolders)}
		return fmt.Sprint("move ", r.resource, " to ", r.folders)
	case 2, 3, 4:
		r.annotations = f.resourceAnnotations(kind)
		return fmt.Sprint("annotate ", r.resource, r.annotations)
	}
	f.resources = slices.DeleteFunc(f.resources, func(other *randomResource) bool { return other == r })
	return "remove " + r.resource
}

func (f *randomFleet) editChild() string {
	child := anyOf(f.dice, f.children)
	switch f.IntN(10) {
	case 0:
		child.automated = f.pick(append(slices.Clone(randomPolicies), disabled))
	case 1:
		child.syncOptions = f.applicationOptions()
	case 2:
		child.finalizer = !child.finalizer
	case 3:
		child.path = f.pick(randomFolders)
	case 4:
		child.parent = anyOf(f.dice, f.parents).name
	case 5:
		child.annotations = []string{f.pick(randomSyncOptions)}
	case 6:
		child.path, child.name = cmp.Or(child.path, child.name), child.name+"-renamed"
	case 7:
		child.generated = !child.generated
	default:
		f.children = slices.DeleteFunc(f.children, func(other *randomChild) bool { return other == child })
		return "remove " + child.name
	}
	return fmt.Sprintf("set %+v", *child)
}

func (f *randomFleet) editParent() string {
	parent := anyOf(f.dice, f.parents)
	switch choice := f.IntN(3); {
	case choice == 0 && len(f.parents) > 1:
		f.parents = slices.DeleteFunc(f.parents, func(other *application) bool { return other == parent })
		return "remove " + parent.name
	case choice == 1:
		parent.finalizer = !parent.finalizer
	default:
		parent.automated = f.pick(randomPolicies)
	}
	return fmt.Sprintf("set %+v", *parent)
}

// order draws up to two Applications that see the commit before the others.
func (f *randomFleet) order() []string {
	names := []string{"left", "right", "shop", "cart"}
	f.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names[:f.IntN(3)]
}

func (f *randomFleet) files() testbed.Files {
	files := testbed.Files{}
	for _, folder := range append([]string{"left", "right"}, randomFolders...) {
		files[folder+"/README.md"] = readme
	}
	for _, parent := range f.parents {
		files["root/"+parent.name+".yaml"] = parent.yaml()
		files[parent.name+"/settings.yaml"] = manifest("ConfigMap " + parent.name)
	}
	for _, child := range f.children {
		text := child.yaml()
		if child.generated {
			text = child.generatedBy(child.name, listOf("one"))
		}
		files[child.parent+"/"+child.name+".yaml"] = text
	}
	for _, r := range f.resources {
		for _, folder := range r.folders {
			files[folder+"/"+strings.ReplaceAll(r.resource, " ", "-")+".yaml"] = manifest(r.resource, r.annotations...)
		}
	}
	return files
}
