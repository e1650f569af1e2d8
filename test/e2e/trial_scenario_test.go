package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// scenario is a fleet, and the changes that are merged into it one by one.
type scenario struct {
	name  string
	base  testbed.Files
	steps []step
}

// step is one pull request. It names a resource as "Kind name".
type step struct {
	files   testbed.Files
	verdict string
	fates   map[string]string // the fate and reason that diff must give

	first []string // the Applications that see the commit before the others
	lost  []string // what that order deletes, of the resources at risk and the hub's own objects
	later []string // what the rest of the merge then deletes

	waits      bool // Argo CD leaves a sync or a deletion unfinished
	keepsOnHub bool // the Applications and cluster Secrets keep their UIDs too

	// then runs when the hub has converged, before the UIDs are compared.
	then func(*testing.T, *trial, prediction)
}

func (h *trialHub) runScenarios(t *testing.T, scenarios []scenario) {
	var all sync.WaitGroup
	for _, s := range scenarios {
		all.Go(func() {
			h.runTrial(t, s.name, func(t *testing.T, tr *trial) {
				tr.deploy(t, s.base)
				for _, next := range s.steps {
					tr.runStep(t, next)
				}
			})
		})
	}
	all.Wait()
}

// deploy merges a trial's first files, and waits until they are synced.
func (tr *trial) deploy(t *testing.T, files testbed.Files) {
	t.Helper()
	p := tr.predict(t, files)
	// A fleet may start with a folder that only a later step deploys.
	hasSpareFolder := p.Verdict == "incomplete"
	for _, unknown := range p.Unknown {
		hasSpareFolder = hasSpareFolder && unknown.ReasonCode == "not-reached"
	}
	if p.Verdict != "safe" && !hasSpareFolder {
		t.Fatalf("a new fleet is %s", p.Verdict)
	}
	tr.merge(t, files, nil, func() {})
	tr.awaitCreated(t, p)
	tr.record.add(t, observation{})
}

func (h history) requirePrediction(t *testing.T, s step) prediction {
	t.Helper()
	p := h.predict(t, s.files)
	if p.Verdict != s.verdict {
		t.Errorf("the verdict is %s, want %s", p.Verdict, s.verdict)
	}
	for name, want := range s.fates {
		var got []string
		for _, r := range p.Resources {
			if r.key().String() == h.placeholders.Replace(name) && r.Change == "delete" {
				got = append(got, r.Fate+" "+r.ReasonCode)
			}
		}
		if !slices.Contains(got, want) {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	return p
}

// runStep holds the hub to the prediction. What is destroyed must lose its UID, and what is kept or not listed
// must keep it. What is at risk may do either, unless the step forces the order that loses it.
func (tr *trial) runStep(t *testing.T, s step) {
	t.Helper()
	before := tr.inventory(t)
	p := tr.requirePrediction(t, s)

	forced, destroyed, survivors := tr.pick(t, before, s.lost), tr.pick(t, before, s.later), inventory{}
	tr.pick(t, before, slices.Collect(maps.Keys(s.fates)))
	for key, uid := range before {
		switch fate := p.fateOf(key); {
		case key.isHubObject():
			if s.keepsOnHub {
				survivors[key] = uid
			}
		case fate == "destroyed":
			destroyed[key] = uid
		case fate != "at-risk":
			survivors[key] = uid
		}
	}

	tr.merge(t, s.files, s.first, func() {
		if len(s.first) > 0 {
			// Polling would show the commit to the other Applications too.
			testbed.Eventually(t, func() error {
				time.Sleep(500 * time.Millisecond)
				return lossOf(forced)(tr.inventory(t))
			})
		}
	})
	tr.converge(t, s.waits)
	if !s.waits {
		tr.awaitApplications(t, p)
	}
	if s.then != nil {
		s.then(t, tr, p)
	}
	maps.Copy(destroyed, forced)
	tr.awaitInventory(t, lossOf(destroyed))
	tr.survivors = survivors
	tr.checkSurvivors(t)

	seen := tr.observe(t, before)
	seen.Verdict = s.verdict
	tr.record.add(t, seen)
}

// pick returns the named objects, which must be there: a fate for something that never ran would show nothing.
func (tr *trial) pick(t *testing.T, from inventory, names []string) inventory {
	t.Helper()
	picked := inventory{}
	for _, name := range names {
		count := len(picked)
		for key, uid := range from {
			if key.String() == tr.placeholders.Replace(name) {
				picked[key] = uid
			}
		}
		if len(picked) == count {
			t.Fatalf("%s is not among %v", name, from)
		}
	}
	return picked
}

// lossOf returns a check that all the objects have lost their UIDs.
func lossOf(objects inventory) func(inventory) error {
	return func(live inventory) error {
		if lost := live.lostSince(objects); len(lost) < len(objects) {
			return fmt.Errorf("of %v, only %v lost their UIDs", objects, lost)
		}
		return nil
	}
}

// awaitApplications waits for the Applications that the prediction creates and deletes. The ApplicationSet
// controller may not have got to them when the others are idle.
func (tr *trial) awaitApplications(t *testing.T, p prediction) {
	t.Helper()
	for _, app := range p.Applications {
		switch ref := tr.argoCD.Application(app.Name); {
		case app.Change == "create":
			testbed.Await[testbed.Conditioned](t, ref)
		case app.Change == "delete" && !app.Stays:
			testbed.Eventually(t, ref.Gone)
		}
	}
	tr.awaitIdle(t, false)
}

// appears is a step's check that the hub creates the named objects.
func appears(names ...string) func(*testing.T, *trial, prediction) {
	return func(t *testing.T, tr *trial, _ prediction) {
		tr.awaitInventory(t, func(live inventory) error {
			for _, name := range names {
				if !live.has(tr.placeholders.Replace(name)) {
					return fmt.Errorf("%s has not been created", name)
				}
			}
			return nil
		})
	}
}

func (now inventory) has(name string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(now)), func(key liveKey) bool { return key.String() == name })
}

// manifests joins YAML documents.
func manifests(documents ...string) string { return strings.Join(documents, "---\n") }

func createsAsPredicted(t *testing.T, tr *trial, p prediction) { tr.awaitCreated(t, p) }

// merged joins sets of files. A later one wins.
func merged(sets ...testbed.Files) testbed.Files {
	all := testbed.Files{}
	for _, files := range sets {
		maps.Copy(all, files)
	}
	return all
}
