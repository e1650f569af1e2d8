package helm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Failure is why a chart does not render: an error in a template or in the values, or a release that is too long.
type Failure = engine.Failure

var errTooLong = &Failure{Message: "the release builds more than " + limit.Size(limit.ReleaseBytes), TooLong: true}

// asFailure hides the values that an error quotes. The chart gave no Secret, so any of them may be meant for one.
func asFailure(err error, values ...object.Object) *Failure {
	secrets := mask.NewSecrets()
	for _, layer := range values {
		secrets.AddValues("", layer)
	}
	return &Failure{Message: secrets.HelmError(err.Error()), TooLong: errors.Is(err, errTooLong)}
}

// Request is one render, as it goes to a worker.
type Request struct {
	Digest  [sha256.Size]byte
	Files   []*loader.BufferedFile // or none, if the worker may still have the chart
	Shared  Shared                 // sent with the files
	Options Options

	Values    worker.Document // already decoded
	Overrides Overrides       // merged over them

	// Known are the digests of documents that the caller has. The response leaves out their JSON.
	Known map[[sha256.Size]byte]bool

	OnlyValues bool     // there is no chart
	PassedOn   []string // the keys of the values that go to a missing dependency
}

// Response is a worker's answer to a Request.
type Response struct {
	Documents  []Document
	Failure    *Failure
	BadValues  *ValuesError
	NeedsFiles bool
	Reads      engine.Reads
	PassedOn   []byte // a digest of those values
}

// Task renders a chart in a worker.
var Task = worker.Task[Request, Response]{Name: "helm", Do: (&chartCache{}).answer}

// template returns what `helm template` prints. A problem in the input is a *Failure, a *ValuesError or a
// *worker.Stopped.
func (c *Chart) template(ctx context.Context, workers *worker.Pool, request Request) (Response, error) {
	var known map[[sha256.Size]byte][]byte
	if first := c.largeDocuments.Load(); first != nil {
		known = *first
	}
	request.Digest, request.Known = c.digest, lists.MapValues(known, func([]byte) bool { return true })
	if c.size < alwaysSendBytes {
		request.Files, request.Shared = c.files, c.shared
	}
	response, err := Task.Run(ctx, workers, request)
	if err == nil && response.NeedsFiles {
		request.Files, request.Shared = c.files, c.shared
		response, err = Task.Run(ctx, workers, request)
	}
	switch {
	case err != nil:
		return response, err
	case response.BadValues != nil:
		return response, response.BadValues
	case response.Failure != nil:
		return response, response.Failure
	}
	for i, document := range response.Documents {
		if document.JSON == nil {
			response.Documents[i].JSON = known[document.Digest]
		}
	}
	if known == nil {
		c.largeDocuments.Store(new(largeAmong(response.Documents)))
	}
	return response, nil
}

func largeAmong(documents []Document) map[[sha256.Size]byte][]byte {
	large := map[[sha256.Size]byte][]byte{}
	for _, document := range documents {
		if len(document.JSON) >= largeBytes {
			large[document.Digest] = document.JSON
		}
	}
	return large
}

func (c *chartCache) answer(request Request) Response {
	values, badValues := request.Overrides.merge(request.Options.Helm, request.Values)
	if badValues != nil || request.OnlyValues {
		return Response{BadValues: badValues}
	}
	key := cacheKey{request.Digest, request.Options.Helm}
	if c.charts[key] == nil && len(request.Files) == 0 {
		return Response{NeedsFiles: true}
	}
	chart, err := c.load(key, request.Files, request.Shared)
	if err != nil {
		return Response{Failure: asFailure(err)}
	}
	passedOn := digestBelow(request.PassedOn, chart.defaults[0], values)
	documents, err := chart.documents(request.Options, values)
	if err != nil {
		return Response{Failure: asFailure(err, append(chart.defaults, values)...), Reads: chart.lastReads}
	}
	for i, document := range documents {
		if request.Known[document.Digest] {
			documents[i].JSON = nil
		}
	}
	return Response{Documents: documents, Reads: chart.lastReads, PassedOn: passedOn}
}

// run executes the templates.
func (c *cachedChart) run(options Options, values object.Object) (*output, error) {
	c.lastReads, missedAPIs = engine.Reads{}, nil
	if err := chartutil.ValidateReleaseName(options.Name); err != nil {
		return nil, fmt.Errorf("the release name %q is not a DNS name of at most 53 characters", options.Name)
	}
	options, err := options.withCluster()
	if err != nil {
		return nil, err
	}
	restore := options.Seed.Use()
	defer func() { c.lastReads = engine.Reads{MissedAPIs: missedAPIs, AnyAPI: c.listsAPIs, Seed: restore()} }()
	rendered, err := c.execute(options, values, c.shared)
	if err != nil {
		return nil, err
	}
	if options.SkipCRDs {
		rendered.crds = nil
	}
	return rendered, dropNotes(rendered.files)
}
