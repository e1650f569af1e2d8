package helm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	hooks "helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/releaseutil"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/argocd-roster/roster/internal/core/object"
)

// helm3Chart is a chart in Helm 3's types. Those of Helm 4 have the same shape, and nothing in common.
type helm3Chart struct{ loaded *chart.Chart }

func parseWithHelm3(files []*loader.BufferedFile) (parsedChart, error) {
	loaded, err := loader.LoadFiles(files)
	if err != nil {
		return parsedChart{}, err
	}
	parsed := parsedChart{execute: helm3Chart{loaded}.execute, sort: sortWithHelm3}
	parsed.split, parsed.trim = releaseutil.SplitManifests, strings.TrimSpace
	for todo := []*chart.Chart{loaded}; len(todo) > 0; todo = append(todo[1:], todo[0].Dependencies()...) {
		todo[0].Schema = offlineSchema(todo[0].Schema)
		parsed.defaults = append(parsed.defaults, todo[0].Values)
		for _, template := range todo[0].Templates {
			parsed.templates = append(parsed.templates, template.Data)
		}
	}
	return parsed, checkInstallable(loaded.Metadata.Type)
}

// copyHelm3 copies the parts of a chart that Helm or a template may change.
func copyHelm3(original *chart.Chart) *chart.Chart {
	copied := *original
	copied.Metadata = copyMetadata(original.Metadata)
	copied.Values = runtime.DeepCopyJSON(original.Values)
	copied.SetDependencies()
	for _, subchart := range original.Dependencies() {
		copied.AddDependency(copyHelm3(subchart))
	}
	return &copied
}

func (c helm3Chart) execute(options Options, given object.Object, shared *sharedValues) (*output, error) {
	built := copyHelm3(c.loaded)
	kubernetes, err := chartutil.ParseKubeVersion(options.KubeVersion)
	if err != nil {
		return nil, err
	}
	if err := checkKubeVersion(built.Metadata.KubeVersion, options.KubeVersion); err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *kubernetes
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, options.APIVersions)
	capabilities.HelmVersion.Version = string(options.Helm)

	if err := chartutil.ProcessDependenciesWithMerge(built, given); err != nil {
		return nil, err
	}
	install := chartutil.ReleaseOptions{Name: options.Name, Namespace: options.Namespace, Revision: 1, IsInstall: true}
	values, err := chartutil.ToRenderValuesWithSchemaValidation(built, given, install, capabilities, true)
	if err != nil {
		return nil, err
	}
	final, _ := values["Values"].(chartutil.Values)
	if forSchema := shared.addTo(final, built.Schema); !options.SkipSchemaValidation {
		if err := chartutil.ValidateAgainstSchema(built, forSchema); err != nil {
			return nil, schemaFailure(err)
		}
	}
	values["Capabilities"] = newCapabilities(capabilities.KubeVersion, capabilities.APIVersions, capabilities.HelmVersion)
	files, err := engine.Render(built, values)
	rendered := &output{files: files}
	for _, crd := range built.CRDObjects() {
		rendered.crds = append(rendered.crds, releaseutil.Manifest{Name: crd.Filename, Content: string(crd.File.Data)})
	}
	return rendered, err
}

func sortWithHelm3(files map[string]string, options Options) ([]releaseutil.Manifest, error) {
	allHooks, manifests, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	for _, hook := range allHooks {
		isSkippedTest := options.SkipTests && slices.Contains(hook.Events, hooks.HookTest)
		if !isSkippedTest && !options.SkipHooks {
			manifests = append(manifests, releaseutil.Manifest{Name: hook.Path, Content: hook.Manifest})
		}
	}
	return manifests, err
}

func checkInstallable(chartType string) error {
	if chartType != "" && chartType != "application" {
		return fmt.Errorf("a %s chart cannot be installed", chartType)
	}
	return nil
}

func schemaFailure(err error) error {
	return fmt.Errorf("the values do not meet values.schema.json: %s", strings.Join(strings.Fields(err.Error()), " "))
}

func checkKubeVersion(wanted, actual string) error {
	if wanted != "" && !chartutil.IsCompatibleRange(wanted, actual) {
		return fmt.Errorf("the chart needs Kubernetes %s, not %s", wanted, actual)
	}
	return nil
}

// copyMetadata goes through JSON, from which the metadata was decoded.
func copyMetadata[Metadata any](original *Metadata) *Metadata {
	copied := new(Metadata)
	_ = json.Unmarshal(object.Encode(original), copied)
	return copied
}
