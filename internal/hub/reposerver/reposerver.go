// Package reposerver renders an Application's sources as Argo CD's repo server does.
package reposerver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/wrapper"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
)

// Config is what a repo server knows, for one revision of the repository.
type Config struct {
	Repositories repo.Opener // for every git URL: this repository's own, and others
	Downloads    *download.Client
	Workers      *worker.Pool
	// Shared may be that of other revisions' servers with the same Downloads, or be nil.
	Shared *Shared
	// Cache may be shared with the servers that have the same Repositories and Downloads, or be nil.
	Cache *Cache
	// Wrapper returns what a plugin amounts to. The name is "" for a plugin that is discovered. It may be nil.
	Wrapper func(name string, suggested wrapper.Tool) wrapper.Wrapper
	// WithTagPrefix returns the revision that a git source with a tagPrefix names.
	WithTagPrefix func(ctx context.Context, url, prefix, revision string) (string, error)

	Version                fleet.Version // of Argo CD
	Namespace              string        // where Argo CD runs
	BuildOptions           string        // of Kustomize
	BuildOptionsAreUnknown bool
}

// Server renders sources. It is safe for concurrent use, and loads each chart once.
type Server struct {
	config Config

	opened parallel.Memo[address, opened]
	files  parallel.Results[string, file] // by URL
}

// Cache is all that has been read of the current revision. The zero Cache is ready.
type Cache struct {
	current parallel.Memo[fleet.Version, *repository]
}

// New returns a server.
func New(config Config) *Server {
	config.Cache, config.Shared = cmp.Or(config.Cache, &Cache{}), cmp.Or(config.Shared, &Shared{})
	return &Server{config: config}
}

// Request is one Application.
type Request struct {
	Name, Namespace, Project string
	Sources                  []argocd.Source
	MultipleSources          bool // they are written under sources, and not as source

	DestinationNamespace string
	KubeVersion          string   // of the destination cluster, or ""
	APIVersions          []string // that it serves, in addition to the built-in ones
}

// Key identifies all the input of a render. Two jobs with equal keys have the same result, whichever
// Application or revision they are for. For a job with a problem, it covers the sources' settings and every
// file that they would read.
type Key [sha256.Size]byte

// Job is a request with its files gathered.
type Job struct {
	Key         Key
	UsedKey     Key           // leaves out the files that lie in a chart's folder, and that the chart shows no use for
	Files       []string      // those of the current revision that it reads, apart from such files
	Sources     []Folder      // the folders of the current revision that it renders
	Folders     []string      // those of the current revision in which a new file could change it
	Values      []ValuesLayer // in the order in which Helm merges them
	Remotes     []string      // the URL of every repository, registry and file that it asked for
	Releases    []*Release
	HasChart    bool     // as a source, or in a kustomization
	Problem     *Problem // what keeps it from being rendered, or nil
	RunsPlugin  bool     // a source has a plugin that Roster cannot reproduce
	RunsProgram bool     // a part of a kustomization comes from a program

	steps            []step
	inKustomizations []engine.ChartVersion
	gaps             []gap
}

// OnlyPrints reports whether its charts do nothing but print the values at these paths.
func (j *Job) OnlyPrints(paths [][]string) bool {
	return !j.hasChart(func(chart *helm.Source) bool { return !chart.OnlyPrints(paths) })
}

// BranchesOnReleaseName reports whether the name of a release may decide which resources its charts have.
func (j *Job) BranchesOnReleaseName() bool {
	return j.hasChart((*helm.Source).BranchesOnReleaseName)
}

// MayOnlyUse reports one of the job's files that a chart reads only if a name which it computes is this file's.
func (j *Job) MayOnlyUse(file string) bool {
	isValuesFile := slices.ContainsFunc(j.Values, func(layer ValuesLayer) bool { return layer.Name == file })
	return !isValuesFile && j.hasChart(func(chart *helm.Source) bool { return chart.Uses[file] == helm.MaybeUsed })
}

// Folder is a source's path, without symlinks.
type Folder struct {
	Path     string
	Tool     Tool
	Recurses bool // a directory source takes the files of its subfolders too
}

// step renders one source of a job.
type step struct {
	source    int      // an index into Request.Sources
	current   bool     // its files are those of the current revision
	ifItFails *Problem // takes the place of a failure, or nil
	run       func(ctx context.Context, seed gotmpl.Seed) (engine.Output, error)
}

// Problem is why a source gives no manifests.
type Problem struct {
	Source int      // an index into Request.Sources
	Field  []string // the path within that source that is to blame, such as helm, valueFiles, 0

	// Exactly one of these is set. Argo CD fails on a Failure too. With any other, the result is unknown.
	Failure     *engine.Failure
	Unsupported *engine.Unsupported
	Unavailable *repo.Unavailable
	Stopped     *worker.Stopped

	Position diag.Position // of a Failure in a file of the current revision, or zero
}

// Prepare gathers a request's files, and renders nothing. An error means that Roster could not work.
func (s *Server) Prepare(ctx context.Context, request Request) (*Job, error) {
	p := &preparation{server: s, request: request, job: &Job{}, key: newKey()}
	for i, source := range request.Sources {
		(&sourcePreparation{preparation: p, index: i, source: source.Normalized()}).gatherOrSkip(ctx)
	}
	if len(request.Sources) == 0 {
		(&sourcePreparation{preparation: p}).report(failuref("the Application has no source"))
	}
	if err := cmp.Or(ctx.Err(), p.err); err != nil {
		return nil, err
	}
	if p.rendersAny && !p.isBlocked {
		p.job.Problem = nil // a source that waits for a download is a gap beside the others
	}
	p.job.UsedKey = p.key.sum()
	for _, release := range p.job.Releases {
		if release.found != nil {
			p.key.digest(release.found.Digest)
		}
	}
	p.job.Key = p.key.sum()
	p.job.Files = lists.SortedSet(p.inputs.files)
	p.job.Folders = lists.SortedSet(p.inputs.folders)
	p.job.Remotes = lists.SortedSet(p.inputs.remotes)
	return p.job, nil
}

// Result is what the repo server returns for a job: the objects of all its sources in order, or a problem.
// Lists are flattened. Namespaces are as rendered, repeated objects are still there, and no tracking
// annotation is added.
type Result struct {
	Resources []*kube.Resource // with sorted keys, so that equal objects have equal JSON
	Problem   *Problem
	Gap       *Gap // what the resources lack, or nil
	Reads     engine.Reads
}

// Render runs a job in the workers. Each call renders it again.
//
// For a job whose result is unknown, it renders the other sources and parses the Helm values. So the result's
// problem may be a Failure where the job's is not.
func (s *Server) Render(ctx context.Context, job *Job, seed gotmpl.Seed) (*Result, error) {
	result := &Result{Problem: job.Problem}
	forMissing := map[int][]byte{}
	for _, step := range job.steps {
		if result.Problem.isCertain() {
			break
		}
		resources, output, err := s.run(ctx, step, seed)
		result.Reads, forMissing[step.source] = result.Reads.And(output.Reads), output.ForMissing
		if err == nil {
			result.Resources = append(result.Resources, resources...)
			continue
		}
		problem := asProblem(step.source, err, step.current)
		if problem == nil {
			return nil, err
		}
		if problem.isCertain() && len(problem.Field) == 0 {
			problem = cmp.Or(step.ifItFails, problem)
		}
		result.Problem = worse(result.Problem, problem)
	}
	if result.Problem != nil {
		result.Resources = nil
	} else {
		result.Gap = job.gapWith(forMissing)
	}
	return result, nil
}

// keyWriter builds a Key. Each part is written with its length, so that different parts never give the same bytes.
type keyWriter struct{ parts []byte }

func newKey() *keyWriter { return &keyWriter{make([]byte, 0, 256)} }

// bytes writes only the digest of long data. The length shows which of the two follows.
func (k *keyWriter) bytes(data []byte) {
	const longBytes = 256
	k.parts = binary.AppendUvarint(k.parts, uint64(len(data)))
	if len(data) > longBytes {
		digest := sha256.Sum256(data)
		data = digest[:]
	}
	k.parts = append(k.parts, data...)
}

func (k *keyWriter) text(parts ...string) {
	for _, part := range parts {
		k.bytes([]byte(part))
	}
}

func (k *keyWriter) digest(digest Key) { k.bytes(digest[:]) }

// settings writes values that were decoded from JSON, and so can be encoded again.
func (k *keyWriter) settings(values ...any) { k.bytes(object.Encode(values)) }

func (k *keyWriter) sum() Key { return sha256.Sum256(k.parts) }

func keyOf(values ...any) Key {
	key := newKey()
	key.settings(values...)
	return key.sum()
}
