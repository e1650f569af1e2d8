package helm

import (
	"context"
	"crypto/sha256"
	"fmt"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Version is a release of Helm that Argo CD ships. It picks the engine, and is what a chart sees in .Capabilities.
type Version string

// The releases.
const (
	Version3  Version = "v3.19.4"
	Version42 Version = "v4.2.0"
	Version43 Version = "v4.3.0"
)

// Options are the flags of `helm template`, other than the values.
type Options struct {
	Helm            Version
	Name, Namespace string
	KubeVersion     string
	APIVersions     []string // in addition to Helm's own list
	ClusterVersion  string   // if set, the APIs that a cluster of this version serves are added too

	SkipCRDs, SkipTests, SkipSchemaValidation bool
}

// SourceRequest is one render of a Source, as it goes to a worker.
type SourceRequest struct {
	Digest  [sha256.Size]byte
	Files   []*loader.BufferedFile // or none, if the worker may still have the chart
	Options Options
	Values  Overrides

	OnlyValues bool // there is no chart
}

// SourceResponse is a worker's answer to a SourceRequest.
type SourceResponse struct {
	Documents  []Document
	Failure    *Failure
	BadValues  *ValuesError
	NeedsFiles bool
}

// SourceTask renders a Source in a worker.
var SourceTask = worker.Task[SourceRequest, SourceResponse]{Name: "helm source", Do: (&chartCache{}).answer}

// Render returns what `helm template` prints for Argo CD. The error is a *ValuesError or a *worker.Stopped for a
// problem in the input. A file is named as in the chart's repository.
func (s *Source) Render(ctx context.Context, pool *worker.Pool, options Options, values Overrides) (engine.Output, error) {
	request := SourceRequest{Digest: s.Digest, Options: options, Values: values}
	if s.chart.size < alwaysSendBytes {
		request.Files = s.chart.files
	}
	response, err := SourceTask.Run(ctx, pool, request)
	if err == nil && response.NeedsFiles {
		request.Files = s.chart.files
		response, err = SourceTask.Run(ctx, pool, request)
	}
	switch {
	case err != nil:
		return engine.Output{}, err
	case response.BadValues != nil:
		return engine.Output{}, response.BadValues
	case response.Failure != nil:
		at := s.chart.Blame(response.Failure)
		return engine.Output{Failure: &engine.Failure{
			Message: response.Failure.Message, File: at.File, Line: at.Line, TooLong: response.Failure.TooLong,
		}}, nil
	}
	var output engine.Output
	for _, document := range response.Documents {
		file := s.chart.position(document.Template).File
		output.Documents = append(output.Documents, engine.Document{JSON: document.JSON, File: file})
	}
	return output, nil
}

// CheckValues parses the values for a chart that Roster does not have. Its errors are those of Render.
func CheckValues(ctx context.Context, pool *worker.Pool, helm Version, values Overrides) error {
	response, err := SourceTask.Run(ctx, pool, SourceRequest{Options: Options{Helm: helm}, Values: values, OnlyValues: true})
	if err == nil && response.BadValues != nil {
		return response.BadValues
	}
	return err
}

func (c *chartCache) answer(request SourceRequest) SourceResponse {
	values, badValues := request.Values.merge(request.Options.Helm)
	if badValues != nil || request.OnlyValues {
		return SourceResponse{BadValues: badValues}
	}
	key := cacheKey{request.Digest, request.Options.Helm}
	if c.charts[key] == nil && len(request.Files) == 0 {
		return SourceResponse{NeedsFiles: true}
	}
	var documents []Document
	chart, err := c.load(key, request.Files)
	if err == nil {
		documents, err = chart.render(request.Options, values)
	}
	if err != nil {
		return SourceResponse{Failure: asFailure(err)}
	}
	return SourceResponse{Documents: documents}
}

func (c *cachedChart) render(options Options, values object.Object) ([]Document, error) {
	if err := chartutil.ValidateReleaseName(options.Name); err != nil {
		return nil, fmt.Errorf("the release name %q is not a DNS name of at most 53 characters", options.Name)
	}
	options, err := options.withCluster()
	if err != nil {
		return nil, err
	}
	rendered, err := c.execute(options, values)
	if err != nil {
		return nil, err
	}
	if options.SkipCRDs {
		rendered.crds = nil
	}
	return c.documents(rendered, options.SkipTests)
}
