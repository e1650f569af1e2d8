package helm

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	loader3 "helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/releaseutil"
	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	hooks "helm.sh/helm/v4/pkg/release/v1"
	releaseutil4 "helm.sh/helm/v4/pkg/release/v1/util"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// helm4Chart is a chart in Helm 4's types.
type helm4Chart struct{ loaded *chart.Chart }

func parseWithHelm4(files []*loader3.BufferedFile) (parsedChart, error) {
	converted := lists.Map(files, func(f *loader3.BufferedFile) *archive.BufferedFile {
		return &archive.BufferedFile{Name: f.Name, Data: f.Data}
	})
	loaded, err := loader.LoadFiles(converted)
	if err != nil {
		return parsedChart{}, err
	}
	if !slices.Contains([]string{chart.APIVersionV1, chart.APIVersionV2}, loaded.Metadata.APIVersion) {
		return parsedChart{}, errors.New("Helm 4 installs only charts whose apiVersion is v1 or v2") //nolint:staticcheck // a name
	}
	parsed := parsedChart{execute: helm4Chart{loaded}.execute, sort: sortWithHelm4, split: releaseutil4.SplitManifests}
	parsed.trim = func(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }
	for todo := []*chart.Chart{loaded}; len(todo) > 0; todo = append(todo[1:], todo[0].Dependencies()...) {
		todo[0].Schema = offlineSchema(todo[0].Schema)
		parsed.defaults = append(parsed.defaults, todo[0].Values)
		for _, template := range todo[0].Templates {
			parsed.templates = append(parsed.templates, template.Data)
		}
	}
	return parsed, checkInstallable(loaded.Metadata.Type)
}

// copyHelm4 copies the parts of a chart that Helm or a template may change.
func copyHelm4(original *chart.Chart) *chart.Chart {
	copied := *original
	copied.Metadata = copyMetadata(original.Metadata)
	copied.Values = runtime.DeepCopyJSON(original.Values)
	copied.SetDependencies()
	for _, subchart := range original.Dependencies() {
		copied.AddDependency(copyHelm4(subchart))
	}
	return &copied
}

func (c helm4Chart) execute(options Options, given object.Object, shared *sharedValues) (*output, error) {
	built := copyHelm4(c.loaded)
	kubernetes, err := common.ParseKubeVersion(options.KubeVersion)
	if err != nil {
		return nil, err
	}
	if err := checkKubeVersion(built.Metadata.KubeVersion, options.KubeVersion); err != nil {
		return nil, err
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *kubernetes
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, options.APIVersions)
	capabilities.HelmVersion.Version = string(options.Helm)

	if err := chartutil.ProcessDependencies(built, given); err != nil {
		return nil, err
	}
	install := common.ReleaseOptions{Name: options.Name, Namespace: options.Namespace, Revision: 1, IsInstall: true}
	values, err := commonutil.ToRenderValuesWithSchemaValidation(built, given, install, capabilities, true)
	if err != nil {
		return nil, err
	}
	final, _ := values["Values"].(common.Values)
	if forSchema := shared.addTo(final, built.Schema); !options.SkipSchemaValidation {
		if err := commonutil.ValidateAgainstSchema(built, forSchema); err != nil {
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

func sortWithHelm4(files map[string]string, options Options) ([]releaseutil.Manifest, error) {
	allHooks, others, err := releaseutil4.SortManifests(files, nil, releaseutil4.InstallOrder)
	var manifests []releaseutil.Manifest
	for _, manifest := range others {
		manifests = append(manifests, releaseutil.Manifest{Name: manifest.Name, Content: manifest.Content})
	}
	for _, hook := range allHooks {
		isSkippedTest := options.SkipTests && slices.Contains(hook.Events, hooks.HookTest)
		if !isSkippedTest && !options.SkipHooks {
			manifests = append(manifests, releaseutil.Manifest{Name: hook.Path, Content: hook.Manifest})
		}
	}
	return manifests, err
}
