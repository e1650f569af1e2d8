package helm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart/loader"
	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Render returns what `helm template` prints for Argo CD. The error is a *ValuesError or a *worker.Stopped for a
// problem in the input. A file is named as in the chart's repository.
func (s *Source) Render(ctx context.Context, workers *worker.Pool, options Options, values Overrides) (engine.Output, error) {
	response, err := s.chart.template(ctx, workers, Request{Options: options, Overrides: values, PassedOn: s.passedOn})
	if failure, isFailure := errors.AsType[*Failure](err); isFailure {
		at := s.chart.Blame(failure)
		failure.File, failure.Line = at.File, at.Line
		return engine.Output{Failure: failure, Reads: response.Reads}, nil
	}
	placed := func(d Document) engine.Document {
		return engine.Document{JSON: d.JSON, Digest: d.Digest, File: s.chart.position(d.Template).File}
	}
	if s.Gap == nil {
		return engine.Output{Documents: lists.Map(response.Documents, placed), Reads: response.Reads}, err
	}
	documents, enabled := withoutMarkers(response.Documents)
	output := engine.Output{Documents: lists.Map(documents, placed), Reads: response.Reads}
	if len(enabled) > 0 {
		output.ForMissing = object.Encode([]any{enabled, response.PassedOn})
	}
	return output, err
}

// CheckValues parses the values for a chart that Roster does not have. Its errors are those of Render.
func CheckValues(ctx context.Context, workers *worker.Pool, helm Version, values Overrides) error {
	_, err := new(Chart).template(ctx, workers, Request{Options: Options{Helm: helm}, Overrides: values, OnlyValues: true})
	return err
}

// Rendered is one object of a release.
type Rendered struct {
	Object object.Object
	From   diag.Position // the template, or the archive that holds it
	// CRDDigest identifies a CRD, which is large and usually the same in each release. It is zero for any other kind.
	CRDDigest [sha256.Size]byte
}

// Objects renders the chart, and decodes the result: the CRDs, then the objects in Helm's order, then the hooks. A
// problem in the input is a *Failure or a *worker.Stopped. The CRDs may be shared with other releases, so do not
// change them.
func (c *Chart) Objects(ctx context.Context, workers *worker.Pool, options Options, values object.Object) ([]Rendered, error) {
	response, err := c.template(ctx, workers, Request{Options: options, Values: values})
	var objects []Rendered
	for _, document := range response.Documents {
		obj, err := c.decode(document)
		if err != nil {
			return nil, &Failure{Message: fmt.Sprintf("%s: %v", document.Template, err)}
		}
		rendered := Rendered{Object: obj, From: c.position(document.Template)}
		if obj["kind"] == "CustomResourceDefinition" {
			rendered.CRDDigest = document.Digest
		}
		if len(obj) > 0 {
			objects = append(objects, rendered)
		}
	}
	return objects, err
}

// decode returns the same object for a CRD that it has seen before.
func (c *Chart) decode(document Document) (object.Object, error) {
	if known, found := c.crds.Load(document.Digest); found {
		return known.(object.Object), nil
	}
	var obj object.Object
	// This decoder keeps whole numbers as integers. A float would round the large ones.
	err := kubejson.Unmarshal(document.JSON, &obj)
	if err == nil && obj["kind"] == "CustomResourceDefinition" {
		c.crds.Store(document.Digest, obj)
	}
	return obj, err
}

// position maps Helm's name for a template, which starts with the chart's name, to a file.
func (c *Chart) position(template string) diag.Position {
	_, below, _ := strings.Cut(template, "/")
	if origin, known := c.origins[below]; known {
		return diag.Position{File: origin}
	}
	if c.archived || c.origins != nil || !slices.ContainsFunc(c.files, func(f *loader.BufferedFile) bool { return f.Name == below }) {
		return diag.Position{File: c.Path}
	}
	return diag.Position{File: path.Join(c.Path, below)}
}

var templatePlace = regexp.MustCompile(`([^\s():"]+/templates/[^\s():"]+)(?::(\d+))?(?::(\d+))?`)

// Blame finds the template and line that an error from Render names last, which is the innermost.
func (c *Chart) Blame(err error) diag.Position {
	places := templatePlace.FindAllStringSubmatch(err.Error(), -1)
	at := diag.Position{File: c.Path}
	for _, place := range places {
		if in := c.position(place[1]); in.File != c.Path && (place[2] != "" || at.Line == 0) {
			at = in
			at.Line, _ = strconv.Atoi(place[2])
			if at.Line > 0 {
				column, _ := strconv.Atoi(place[3])
				at.Column, at.Width = column+1, 1
			}
		}
	}
	return at
}
