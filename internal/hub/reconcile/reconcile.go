// Package reconcile plays Argo CD's controllers forward, from one state of a hub to the revision that is merged.
//
// A pass runs every controller once over the versions that the hub's objects have, and follows each deletion to its
// end. Run repeats two kinds of pass until nothing more happens. In the first, each object has only its last version,
// and what is lost is destroyed. In the second, each has every version that it can have on the way, because one merge
// reaches the hub as several changes in no fixed order. What is lost only then is at risk.
package reconcile

import (
	"cmp"
	"context"
	"sync"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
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

	sources     parallel.Memo[sourceKey, *Source]
	syncs       parallel.Memo[syncKey, *syncResult]
	generations parallel.Memo[generationKey, *generation]
	residents   parallel.Memo[hub.Address, []*Source]
	differences parallel.Memo[[2]*hub.Resource, bool]
	byAddress   func() map[hub.Address][]*history
	generatedBy func() map[*hub.ApplicationSet][]*hub.Application // in the head

	mutex sync.Mutex
	err   error // the first failure of a worker
}

// Run returns what happens to a hub when it gets an evaluated revision. It changes neither argument.
func Run(ctx context.Context, start *State, head *tree.Revision) (*Trace, error) {
	r := &run{ctx: ctx, start: start, head: head}
	r.byAddress, r.generatedBy = sync.OnceValue(r.indexByAddress), sync.OnceValue(r.indexGenerated)
	r.pairObjects()
	r.pairClusters()
	r.outside = r.outsideHolders()
	end := r.playToTheEnd()
	way := r.playOnTheWay(end)
	trace := r.trace(end, way)
	return trace, r.err
}

// rounds bounds both loops. Each round can reach one level deeper into the tree.
const rounds = 2 * limit.TreeDepth

// playToTheEnd starts from the guess that the hub ends up as the head has it, and corrects that until it holds.
func (r *run) playToTheEnd() *pass {
	w := r.worldOfHead()
	for round := 1; ; round++ {
		p := r.play(w, nil)
		next := p.worldAtTheEnd()
		p.isUnsettled = !next.equal(w)
		if !p.isUnsettled || round == rounds {
			return p
		}
		w = next
	}
}

// playOnTheWay starts from the first and the last version of each object, and adds those that they lead to.
func (r *run) playOnTheWay(end *pass) *pass {
	w := r.worldOfBoth(end.world)
	for round := 1; ; round++ {
		p := r.play(w, end)
		next := p.widerWorld()
		p.isUnsettled = !next.equal(w)
		if !p.isUnsettled || round == rounds {
			return p
		}
		w = next
	}
}

func (r *run) fail(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.err = cmp.Or(r.err, err)
}
