package tree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
	"github.com/argocd-roster/roster/internal/kube"
)

// Job is an Application's sources with their files gathered, ready to render. Its key holds for any revision whose
// cluster has the same CRDs. For one of Roster's own sources, the repo server's part has nothing but the keys.
type Job struct {
	reposerver.Job

	readsElsewhere bool // it reads another repository or revision too
	definitions    DefinitionsFunc
	run            func(ctx context.Context, definitions DefinitionsFunc, again bool) (*Render, error)
}

// CannotRender reports a job that is known to fail or to be unknown. Render then starts no worker.
func (j *Job) CannotRender() bool { return j.Problem != nil }

// Render is what an Application's sources give.
type Render struct {
	Resources     []*kube.Resource
	Releases      []string // the names of its Helm releases
	Files         []string
	Values        []reposerver.ValuesLayer
	MayBeRandom   bool // a chart has used a random value or the clock
	IsRosterChart bool // it is a release of one of the roster's charts

	// Failure is set if Argo CD cannot render the sources either. Cause is its message without the Application's name.
	Failure *diag.Finding
	Cause   string
	// Unknown is set if the resources may be wrong or incomplete. There are none, unless Partial is set.
	Unknown *hub.Unknown
	Partial bool // it is unknown, and yet has resources
	// Gap is set if those resources are right, and it is known what can affect the rest.
	Gap *reposerver.Gap
	// LacksResources is set if a part of the sources was left out.
	LacksResources bool

	key       reposerver.Key // of the roots' sources together
	remotes   []string
	testsAPIs bool     // the CRDs on its cluster may change it
	rendered  []string // the files that the roots' sources read
}

// HasResources reports whether Resources is the list that Argo CD would get, or at least a good guess.
func (r *Render) HasResources() bool { return r.Failure == nil && (r.Unknown == nil || r.Partial) }

// HasAllResources is HasResources for a list of which no part was left out.
func (r *Render) HasAllResources() bool { return r.HasResources() && !r.LacksResources }

// HasRightResources reports whether Argo CD gets each of the resources as it is here. It may get more.
func (r *Render) HasRightResources() bool {
	return r.Failure == nil && (r.Unknown == nil || r.Gap != nil)
}

// HasSameGap reports whether two renders lack the same objects, so that all which differs between them is known.
func (r *Render) HasSameGap(other *Render) bool {
	return r.Gap != nil && other.Gap != nil && r.Gap.Key == other.Gap.Key
}

// add takes in the render of one root's source, apart from its resources.
func (r *Render) add(root *Render) {
	r.Files, r.remotes = append(r.Files, root.Files...), append(r.remotes, root.remotes...)
	r.rendered = append(r.rendered, root.Files...)
	if root.Unknown != nil {
		key := root.key
		if root.Gap != nil {
			key = root.Gap.Key
		}
		r.key = sha256.Sum256(slices.Concat(r.key[:], key[:]))
		r.Unknown, r.Partial = root.Unknown, true
	}
}

// SameUnknown reports whether the roots of two revisions have the same sources that cannot be rendered, with
// the same files.
func (r *Render) SameUnknown(other *Render) bool { return r.key == other.key }

// Render renders the job.
func (j *Job) Render(ctx context.Context) (*Render, error) { return j.run(ctx, j.definitions, false) }

// RenderAgain is a second render, which shows what is random in the first.
func (j *Job) RenderAgain(ctx context.Context) (*Render, error) {
	return j.run(ctx, j.definitions, true)
}

// Render renders an Application's sources from this revision's files. The Application may be of another revision.
func (r *Revision) Render(ctx context.Context, a *hub.Application) (*Render, error) {
	job, err := r.Prepare(ctx, a)
	if err != nil {
		return nil, err
	}
	return job.Render(ctx)
}

// Prepare gathers what rendering an Application from this revision's files takes.
func (r *Revision) Prepare(ctx context.Context, a *hub.Application) (*Job, error) {
	return r.PrepareFor(ctx, a, nil)
}

// PrepareFor is Prepare for a destination that this revision may not have. The cluster may be nil.
func (r *Revision) PrepareFor(ctx context.Context, a *hub.Application, cluster *hub.Cluster) (*Job, error) {
	return r.jobs.Get(a, func() (*Job, error) {
		job, err := r.prepare(ctx, a, cluster)
		return job.amended(r.amendments[a.Name]), err
	})
}

func (r *Revision) prepare(ctx context.Context, a *hub.Application, cluster *hub.Cluster) (*Job, error) {
	spec := a.Spec()
	if plugin := r.ownPlugin(ctx, spec); plugin != nil {
		return r.prepareOwn(a, plugin), nil
	}
	if len(spec.AllSources()) == 0 {
		return &Job{run: always(&Render{})}, nil
	}
	request := r.request(a, cluster)
	prepared, err := r.server.Prepare(ctx, request)
	if err != nil {
		return nil, err
	}
	releases := lists.Map(prepared.Releases, func(release *reposerver.Release) string { return release.Name })
	run := func(ctx context.Context, definitions DefinitionsFunc, again bool) (*Render, error) {
		onCluster, finished, err := r.renderOnCluster(ctx, prepared, request, definitions)
		if len(finished.resources) > 0 {
			r.rendered.Store(onCluster.Key, finished.resources)
		}
		if err == nil && again && finished.reads.Seed {
			finished, err = r.Session.render(ctx, r.server, onCluster, true)
		}
		render := &Render{
			Resources: finished.resources, Releases: releases, Files: prepared.Files, Values: prepared.Values,
			MayBeRandom: finished.reads.Seed, testsAPIs: finished.reads.TestsAPIs(),
			key: prepared.UsedKey, remotes: prepared.Remotes,
		}
		r.explain(a, prepared, finished, render)
		return render, err
	}
	readsElsewhere := len(prepared.Files) == 0 || slices.ContainsFunc(prepared.Remotes, func(url string) bool { return !r.resolver.IsOwn(url) })
	return &Job{
		Job: *prepared, readsElsewhere: readsElsewhere, run: run,
		definitions: func(ctx context.Context) (*kube.Definitions, error) {
			return r.DefinitionsOn(ctx, r.Registry.AddressOf(a))
		},
	}, nil
}

// always is the run of a job that needs no render.
func always(render *Render) func(context.Context, DefinitionsFunc, bool) (*Render, error) {
	return func(context.Context, DefinitionsFunc, bool) (*Render, error) { return render, nil }
}

func (r *Revision) request(a *hub.Application, otherwise *hub.Cluster) reposerver.Request {
	spec := a.Spec()
	request := reposerver.Request{
		Name: a.Name, Namespace: a.Namespace, Project: cmp.Or(spec.Project, argocd.DefaultProject),
		Sources: spec.AllSources(), MultipleSources: spec.Hydrator == nil && len(spec.Sources) > 0,
		DestinationNamespace: a.Destination.Namespace.Text,
	}
	if !a.NameIsKnown() {
		const longestRelease = 53
		request.Name = argocd.NormalizeName(a.Name[:min(len(a.Name), longestRelease)])
	}
	entry := r.entryOf(cmp.Or(r.Registry.DeploysTo(a), otherwise))
	request.KubeVersion, request.APIVersions = entry.KubeVersion, entry.APIVersions
	return request
}

var noEntry fleet.Cluster

// entryOf returns what the roster states about a cluster, which may be nil.
func (r *Revision) entryOf(cluster *hub.Cluster) *fleet.Cluster {
	if cluster == nil || cluster.Entry == nil {
		return &noEntry
	}
	return cmp.Or(r.capabilities[cluster.Entry.Name], cluster.Entry)
}

// KubeVersionOf returns the version of a cluster, or "". The cluster may be nil, or of another revision.
func (r *Revision) KubeVersionOf(cluster *hub.Cluster) string {
	if cluster != nil {
		cluster = cmp.Or(r.Registry.Get(cluster.Key), cluster)
	}
	return r.entryOf(cluster).KubeVersion
}
