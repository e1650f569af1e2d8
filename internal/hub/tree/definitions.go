package tree

import (
	"context"
	"slices"
	"sync"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/kube"
)

// crdIndex has the CRDs of each cluster, for the Applications that are known when it is made. It renders a cluster's
// Applications only when something asks for that cluster.
type crdIndex struct {
	applications func() map[hub.Address][]*hub.Application
	definitions  parallel.Results[hub.Address, *kube.Definitions]
}

func (r *Revision) newCRDIndex() *crdIndex {
	return &crdIndex{applications: sync.OnceValue(func() map[hub.Address][]*hub.Application {
		known := lists.Filter(r.Applications, func(a *hub.Application) bool { return !a.IsPlaceholder && !a.Invalid })
		byAddress, _ := lists.GroupBy(known, func(a *hub.Application) hub.Address { return r.Registry.AddressOf(a) })
		return byAddress
	})}
}

// DefinitionsOn returns the CRDs that the revision installs on a cluster. It renders the charts without any CRD in
// their capabilities, as a new cluster's first sync does.
func (r *Revision) DefinitionsOn(ctx context.Context, cluster hub.Address) (*kube.Definitions, error) {
	if r.crds == nil {
		return &kube.Definitions{}, nil
	}
	return r.crds.definitions.Get(cluster, func() (*kube.Definitions, error) {
		resources, err := parallel.Try(r.crds.applications()[cluster], func(a *hub.Application) ([]*kube.Resource, error) {
			return r.resourcesWithoutCRDs(ctx, a)
		})
		if r.IsHubAt(cluster) {
			resources = slices.Insert(resources, 0, r.Roots.Resources)
		}
		return kube.NewDefinitions(slices.Concat(resources...)), err
	})
}

func (r *Revision) resourcesWithoutCRDs(ctx context.Context, a *hub.Application) ([]*kube.Resource, error) {
	if r.RosterPlugin(ctx, a) != nil {
		return nil, nil // Roster emits no CRD
	}
	job, err := r.Prepare(ctx, a)
	if err != nil {
		return nil, err
	}
	render, err := job.WithoutCRDs().Render(ctx)
	if err != nil {
		return nil, err
	}
	return render.Resources, nil
}

// DefinitionsFunc returns the CRDs on the cluster that a job is for.
type DefinitionsFunc func(context.Context) (*kube.Definitions, error)

// With returns the same job for a cluster with other CRDs than its revision installs.
func (j *Job) With(definitions DefinitionsFunc) *Job {
	other := *j
	other.definitions = definitions
	return &other
}

// WithoutCRDs returns the same job for a cluster that has none.
func (j *Job) WithoutCRDs() *Job {
	return j.With(func(context.Context) (*kube.Definitions, error) { return &kube.Definitions{}, nil })
}

// renderOnCluster renders a job until its charts miss no API that the cluster's CRDs serve. Only the APIs that they
// ask for are added, so clusters with different CRDs still share most renders. It returns the last job too.
func (r *Revision) renderOnCluster(
	ctx context.Context, job *reposerver.Job, request reposerver.Request, definitions DefinitionsFunc,
) (*reposerver.Job, finishedRender, error) {
	for {
		finished, err := r.Session.render(ctx, r.server, job, false)
		if err != nil || !finished.reads.TestsAPIs() {
			return job, finished, err
		}
		installed, err := definitions(ctx)
		if err != nil {
			return job, finished, err
		}
		missed := lists.Filter(installed.APIs(), func(api string) bool {
			return finished.reads.Misses(api) && !slices.Contains(request.APIVersions, api)
		})
		if len(missed) == 0 {
			return job, finished, nil
		}
		request.APIVersions = lists.SortedSet(request.APIVersions, missed)
		job, err = r.server.Prepare(ctx, request)
		if err != nil {
			return job, finished, err
		}
	}
}
