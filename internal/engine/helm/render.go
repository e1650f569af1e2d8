package helm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// DefaultKubeVersion is what a chart sees where none is given: the release that Roster is tested against.
const DefaultKubeVersion = "1.34.0"

// Release is what a chart is rendered with.
type Release struct {
	Name, Namespace string
	Values          worker.Document
	Standard        string // a key of Values that the chart's schema need not know
	KubeVersion     string
	APIVersions     []string // in addition to the built-in ones
}

// Rendered is one object of a release.
type Rendered struct {
	Object object.Object
	From   diag.Position // the template, or the archive that holds it
}

// Failure is why a chart does not render: an error in a template or in the values.
type Failure struct {
	Message string
	TooLong bool // the release is beyond limit.ReleaseBytes
}

func (f *Failure) Error() string { return f.Message }

var errTooLong = &Failure{Message: "the release builds more than " + limit.Size(limit.ReleaseBytes), TooLong: true}

func asFailure(err error) *Failure {
	return &Failure{Message: err.Error(), TooLong: errors.Is(err, errTooLong)}
}

// Request is one render, as it goes to a worker.
type Request struct {
	Digest  [sha256.Size]byte
	Files   []*loader.BufferedFile // or none, if the worker may still have the chart
	Shared  worker.Document        // sent with the files
	Release Release
}

// Response is a worker's answer to a Request.
type Response struct {
	Documents  []Document
	Failure    *Failure
	NeedsFiles bool
}

// Task renders a chart in a worker.
var Task = worker.Task[Request, Response]{Name: "helm", Do: (&chartCache{}).answerRelease}

// Render returns the CRDs, then the objects in Helm's order, then the hooks. A problem in the input is a
// *Failure or a *worker.Stopped. The CRDs may be shared with other releases, so do not change them.
func (c *Chart) Render(ctx context.Context, workers *worker.Pool, r Release) ([]Rendered, error) {
	request := Request{Digest: c.digest, Release: r}
	if c.size < alwaysSendBytes {
		request.Files, request.Shared = c.files, c.shared
	}
	response, err := Task.Run(ctx, workers, request)
	if err == nil && response.NeedsFiles {
		request.Files, request.Shared = c.files, c.shared
		response, err = Task.Run(ctx, workers, request)
	}
	if err != nil {
		return nil, err
	}
	if response.Failure != nil {
		return nil, response.Failure
	}
	var objects []Rendered
	for _, document := range response.Documents {
		obj, err := c.decode(document.JSON)
		if err != nil {
			return nil, &Failure{Message: fmt.Sprintf("%s: %v", document.Template, err)}
		}
		if len(obj) > 0 {
			objects = append(objects, Rendered{Object: obj, From: c.position(document.Template)})
		}
	}
	return objects, nil
}

// decode returns the same object for a CRD that it has seen before.
func (c *Chart) decode(document []byte) (object.Object, error) {
	digest := sha256.Sum256(document)
	if known, found := c.crds.Load(digest); found {
		return known.(object.Object), nil
	}
	var obj object.Object
	// This decoder keeps whole numbers as integers. A float would round the large ones.
	err := kubejson.Unmarshal(document, &obj)
	if err == nil && obj["kind"] == "CustomResourceDefinition" {
		c.crds.Store(digest, obj)
	}
	return obj, err
}

func (c *chartCache) answerRelease(request Request) Response {
	key := cacheKey{request.Digest, Version3}
	if c.charts[key] == nil && len(request.Files) == 0 {
		return Response{NeedsFiles: true}
	}
	cached, err := c.load(key, request.Files)
	if err != nil {
		return Response{Failure: asFailure(err)}
	}
	loaded := cached.parsedChart.(helm3Chart).loaded
	if cached.shared == nil {
		cached.shared = newSharedValues(request.Shared, loaded)
	}
	rendered, err := executeRelease(copyHelm3(loaded), request.Release, cached.shared.forRender())
	if err != nil {
		return Response{Failure: asFailure(err)}
	}
	documents, err := cached.documents(rendered, false)
	if err != nil {
		return Response{Failure: asFailure(err)}
	}
	return Response{Documents: documents}
}

func executeRelease(built *chart.Chart, r Release, shared object.Object) (*output, error) {
	version, err := chartutil.ParseKubeVersion(cmp.Or(r.KubeVersion, DefaultKubeVersion))
	if err != nil {
		return nil, err
	}
	if err := checkKubeVersion(built.Metadata.KubeVersion, version.String()); err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion, capabilities.APIVersions = *version, slices.Concat(capabilities.APIVersions, r.APIVersions)

	given := object.Object(r.Values)
	if err := chartutil.ProcessDependenciesWithMerge(built, given); err != nil {
		return nil, err
	}
	options := chartutil.ReleaseOptions{Name: r.Name, Namespace: r.Namespace, Revision: 1, IsInstall: true}
	top, err := chartutil.ToRenderValuesWithSchemaValidation(built, given, options, capabilities, true)
	if err != nil {
		return nil, err
	}
	values, _ := top["Values"].(chartutil.Values)
	if standard, ok := values[r.Standard].(object.Object); ok {
		maps.Copy(standard, shared) // only now, since Helm has made several deep copies of the values
	}
	if err := checkValues(built, values, r.Standard); err != nil {
		return nil, err
	}
	return executeHelm3(built, top)
}

// checkValues hides the standard key from a schema that does not declare it, and so might forbid it.
func checkValues(c *chart.Chart, values chartutil.Values, standard string) error {
	var schema struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(c.Schema, &schema) // Helm reports a broken schema
	if schema.Properties[standard] == nil {
		values = maps.Clone(values)
		delete(values, standard)
	}
	if err := chartutil.ValidateAgainstSchema(c, values); err != nil {
		return fmt.Errorf("the values do not meet values.schema.json: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return nil
}

// MergeValues merges two sets of values as Helm's --values does. Null stays, to remove a chart's default.
func MergeValues(under, over object.Object) object.Object {
	merged := make(object.Object, len(under)+len(over))
	maps.Copy(merged, under)
	for key, value := range over {
		if inner, ok := value.(object.Object); ok {
			value = MergeValues(object.Get[object.Object](under, key), inner)
		}
		merged[key] = value
	}
	return merged
}

// Values reads a values file as Helm does.
func Values(data []byte) (object.Object, error) { return chartutil.ReadValues(data) }
