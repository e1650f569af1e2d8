package helm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine/watchdog"
)

// defaultKubeVersion is what a chart sees where none is given: the release that Roster is tested against.
const defaultKubeVersion = "1.34.0"

// ErrTooLong is returned for a release beyond limit.ReleaseBytes.
var ErrTooLong = errors.New("the release builds more than " + limit.Size(limit.ReleaseBytes))

// Release is what a chart is rendered with.
type Release struct {
	Name, Namespace string
	Values          document.Object
	Standard        string // a key of Values that the chart's schema need not know
	KubeVersion     string
	APIVersions     []string // beside the built-in ones
}

// Rendered is one object of a release.
type Rendered struct {
	Object document.Object
	From   diag.Position // the template, or the archive that holds it
}

// Render gives the CRDs, then the objects in Helm's order, then the hooks.
func (c *Chart) Render(r Release) ([]Rendered, error) {
	type outcome struct {
		objects []Rendered
		err     error
	}
	o, err := watchdog.Run(func(*watchdog.Steps) (o outcome) {
		o.objects, o.err = c.render(r)
		return o
	})
	if err != nil {
		return nil, fmt.Errorf("rendering %w", err)
	}
	return o.objects, o.err
}

func (c *Chart) render(r Release) ([]Rendered, error) {
	built, err := loader.LoadFiles(c.files)
	if err != nil {
		return nil, err
	}
	version, err := chartutil.ParseKubeVersion(cmp.Or(r.KubeVersion, defaultKubeVersion))
	if err != nil {
		return nil, err
	}
	if wanted := built.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, version.String()) {
		return nil, fmt.Errorf("the chart needs Kubernetes %s, not %s", wanted, version)
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion, capabilities.APIVersions = *version, slices.Concat(capabilities.APIVersions, r.APIVersions)

	if err := chartutil.ProcessDependenciesWithMerge(built, r.Values); err != nil {
		return nil, err
	}
	options := chartutil.ReleaseOptions{Name: r.Name, Namespace: r.Namespace, Revision: 1, IsInstall: true}
	values, err := chartutil.ToRenderValuesWithSchemaValidation(built, r.Values, options, capabilities, true)
	if err != nil {
		return nil, err
	}
	if err := checkValues(built, values, r.Standard); err != nil {
		return nil, err
	}
	files, err := engine.Render(built, values)
	if err != nil {
		return nil, err
	}
	size := 0
	for name, text := range files {
		if size += len(text); size > limit.ReleaseBytes {
			return nil, ErrTooLong
		}
		if strings.HasSuffix(name, "NOTES.txt") {
			delete(files, name)
		}
	}
	hooks, manifests, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	if err != nil {
		return nil, err
	}
	var ordered []releaseutil.Manifest
	for _, crd := range built.CRDObjects() {
		ordered = append(ordered, releaseutil.Manifest{Name: crd.Filename, Content: string(crd.File.Data)})
	}
	ordered = append(ordered, manifests...)
	for _, hook := range hooks {
		ordered = append(ordered, releaseutil.Manifest{Name: hook.Path, Content: hook.Manifest})
	}
	return c.decode(ordered)
}

// checkValues hides the standard key from a schema that does not declare it, and so might forbid it.
func checkValues(c *chart.Chart, top chartutil.Values, standard string) error {
	values, _ := top["Values"].(chartutil.Values)
	var schema struct{ Properties map[string]json.RawMessage }
	if _ = json.Unmarshal(c.Schema, &schema); schema.Properties[standard] == nil { // Helm reports a broken schema
		values = maps.Clone(values)
		delete(values, standard)
	}
	if err := chartutil.ValidateAgainstSchema(c, values); err != nil {
		return fmt.Errorf("the values do not meet values.schema.json: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return nil
}

func (c *Chart) decode(manifests []releaseutil.Manifest) ([]Rendered, error) {
	var objects []Rendered
	for _, m := range manifests {
		for stream := kubeyaml.NewYAMLToJSONDecoder(strings.NewReader(m.Content)); ; {
			var object exactObject
			if err := stream.Decode(&object); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", m.Name, err)
			}
			if len(object) > 0 {
				objects = append(objects, Rendered{Object: object, From: c.position(m.Name)})
			}
		}
	}
	return objects, nil
}

// exactObject decodes whole numbers as such; a float would round the large ones.
type exactObject document.Object

func (o *exactObject) UnmarshalJSON(data []byte) error {
	return kubeyaml.Unmarshal(data, (*document.Object)(o))
}

// position maps Helm's name for a template, which starts with the chart's name, to a file.
func (c *Chart) position(template string) diag.Position {
	_, below, _ := strings.Cut(template, "/")
	if c.archived || !slices.ContainsFunc(c.files, func(f *loader.BufferedFile) bool { return f.Name == below }) {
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
			if at.Line, _ = strconv.Atoi(place[2]); at.Line > 0 {
				column, _ := strconv.Atoi(place[3])
				at.Column, at.Width = column+1, 1
			}
		}
	}
	return at
}

// MergeValues lays values over others as Helm's --values does. Null stays, to remove a chart's default.
func MergeValues(under, over document.Object) document.Object {
	merged := make(document.Object, len(under)+len(over))
	maps.Copy(merged, under)
	for key, value := range over {
		if inner, ok := value.(document.Object); ok {
			value = MergeValues(document.Get[document.Object](under, key), inner)
		}
		merged[key] = value
	}
	return merged
}

// Values reads a values file as Helm does.
func Values(data []byte) (document.Object, error) { return chartutil.ReadValues(data) }
