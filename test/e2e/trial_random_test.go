package e2e

import (
	"cmp"
	"fmt"
	"maps"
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
	defaultRandomFleets = "8"
	roundsPerFleet      = 4
)

// tally shows that the random rounds put the promise to the test.
type tally struct {
	fleets, rounds atomic.Int64
	green, spared  atomic.Int64 // spared rounds are green, though a protected resource leaves its Application
	destructive    atomic.Int64
	losses         atomic.Int64 // destructive rounds in which the hub did delete something protected
}

// refreshOrder says which Applications see a commit before the others.
type refreshOrder string

const (
	childrenFirst refreshOrder = "children first"
	parentsFirst  refreshOrder = "parents first"
)

// runRandomFleets edits seeded random fleets, once in each order. No protected resource may lose its UID, unless the verdict is not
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
			for _, order := range []refreshOrder{childrenFirst, parentsFirst} {
				h.runTrial(t, fmt.Sprintf("seed %d %s", seed, order), func(t *testing.T, tr *trial) {
					tr.runRandomFleet(t, uint64(seed), order, &count)
				})
			}
		})
	}
	all.Wait()

	t.Logf("%d rounds: %d green, of which %d spared a resource; %d destructive, of which %d lost one",
		count.rounds.Load(), count.green.Load(), count.spared.Load(), count.destructive.Load(), count.losses.Load())
	ranEverySeed := count.fleets.Load() == 2*int64(fleets)
	if least := int64(fleets / 8); ranEverySeed && min(count.spared.Load(), count.losses.Load()) < least {
		t.Errorf("want at least %d rounds that spare a resource, and as many that lose one", least)
	}
}

func (tr *trial) runRandomFleet(t *testing.T, seed uint64, order refreshOrder, count *tally) {
	count.fleets.Add(1)
	fleet := newRandomFleet(seed)
	files := fleet.files()
	tr.deploy(t, files)
	for range roundsPerFleet {
		base, first := files, fleet.first(order)
		edits := fleet.edit()
		for files = fleet.files(); maps.Equal(files, base); files = fleet.files() {
			edits = fleet.edit()
		}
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
	tr.converge(t, tr.mentions(t, "=confirm")) // Argo CD 3.4 holds a deletion for Prune=confirm too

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
