// Package reconcile plays Argo CD's controllers forward, from one state of a hub to the revision that is merged.
//
// A pass runs every controller once over the versions that the hub's objects have, and follows each deletion to its
// end. Run repeats two kinds of pass until nothing more happens. In the first, each object has only its last version,
// and what is lost is destroyed. In the second, each has every version that it can have on the way, because one merge
// reaches the hub as several changes in no fixed order. What is lost only then is at risk.
package reconcile

import (
	"context"
	"sync"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/admit"
	"github.com/argocd-roster/roster/internal/kube/needs"
	"github.com/argocd-roster/roster/internal/kube/operator"
)

// run is the state of one call of Run. The passes share it, and with it every render.
type run struct {
	ctx   context.Context
	start *State
	head  *tree.Revision

	objects map[hub.ID]*history
	order   []*history
	outside []*holder // what applies objects without being an Application

	startClusters *hub.Registry // the head's, if generators cannot tell the two apart
	registrations map[hub.ID]*hub.Cluster

	sources       parallel.Memo[sourceKey, *Source]
	syncs         parallel.Memo[syncKey, *syncResult]
	generations   parallel.Memo[generationKey, *generation]
	residents     parallel.Memo[hub.Address, []*Source]
	adoptable     parallel.Memo[hub.Address, claims]
	differences   parallel.Memo[[2]kube.ContentID, bool]
	definitions   parallel.Memo[hub.Address, *kube.Definitions]
	apiChanges    parallel.Memo[hub.Address, bool]
	dependants    parallel.Memo[hub.Address, []dependant]
	positions     parallel.Memo[Edit, diag.Position]
	headByAddress func() map[hub.Address][]*hub.Application
	byAddress     func() map[hub.Address][]*history
	generatedBy   map[*hub.ApplicationSet][]*hub.Application // in the head

	server    *admit.Server
	operators *operator.Rules
	graph     needs.Graph

	parallel.FirstError // of a worker
}

// Run returns what happens to a hub when it gets an evaluated revision. It changes neither argument.
func Run(ctx context.Context, start *State, head *tree.Revision) (*Trace, error) {
	r := newRun(ctx, start, head)
	// Start from the guess that the hub ends up as the head has it, and correct that until it holds.
	end := r.repeatUntilStable(r.worldOfHead(), nil, (*pass).worldAtTheEnd)
	// Start from the first and the last version of each object, and add those that they lead to.
	way := r.repeatUntilStable(r.worldOfBoth(end.world), end, (*pass).widerWorld)
	trace := r.trace(end, way)
	return trace, r.Err()
}

func newRun(ctx context.Context, start *State, head *tree.Revision) *run {
	r := &run{ctx: ctx, start: start, head: head}
	r.server, r.operators = &admit.Server{Workers: head.Session.Workers}, &operator.Rules{Own: head.Fleet.FieldRules}
	r.byAddress, r.headByAddress = sync.OnceValue(r.indexByAddress), sync.OnceValue(r.indexHeadByAddress)
	r.generatedBy, _ = lists.GroupBy(head.Applications, func(a *hub.Application) *hub.ApplicationSet { return a.ApplicationSet })
	r.pairObjects()
	r.pairClusters()
	r.outside = r.outsideHolders()
	return r
}

// repeatUntilStable repeats a pass, each time in the world that the last one leads to, until that no longer changes.
func (r *run) repeatUntilStable(w *world, end *pass, nextWorld func(*pass) *world) *pass {
	const rounds = 2 * limit.TreeDepth // each can reach one level deeper into the tree
	for round := 1; ; round++ {
		p := r.play(w, end)
		next := nextWorld(p)
		p.keepsChanging = !next.equal(w)
		if !p.keepsChanging || round == rounds {
			return p
		}
		w = next
	}
}
