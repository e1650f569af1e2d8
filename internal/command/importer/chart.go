package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

func (in *input) readChart(path string, named bool) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	values, err := in.chartValues()
	if err != nil {
		return err
	}
	// A chart that wraps argo-cd lists its clusters in its values, and is read without the dependency.
	before := len(in.registrations)
	if own, err := readFile(filepath.Join(path, "values.yaml")); err == nil {
		defaults, _ := helm.Values(own) // an error there is reported when the chart is loaded
		in.argoValues(helm.MergeValues(defaults, values), diag.Position{File: filepath.Join(path, "values.yaml")})
		if len(in.registrations) > before {
			return nil
		}
	}
	if !named && !mentionsRegistration(path) {
		return nil
	}
	folder, err := workspace.Confine(filepath.Dir(absolute))
	if err != nil {
		return err
	}
	chart, err := helm.Load(folder, filepath.Base(absolute))
	if err != nil {
		in.reportChart(path, named, err)
		return nil
	}
	release := helm.OptionsFor(fleet.Version{}, helm.Capabilities{}, helm.Capabilities{})
	chartName := argocd.NormalizeName(strings.TrimSuffix(filepath.Base(absolute), ".tgz"))
	release.Name = cmp.Or(in.Release, fmt.Sprintf("%.53s", chartName))
	release.Namespace = cmp.Or(in.Namespace, "argocd")
	objects, err := chart.Objects(in.ctx, in.Workers, release, values)
	if err == nil && in.Release == "" {
		err = in.checkName(path, chart, release, values, objects)
	}
	if _, isFailure := errors.AsType[*helm.Failure](err); isFailure || worker.AsStopped(err) != nil {
		in.reportChart(path, named, err)
	} else if err != nil {
		return err
	}
	for _, o := range objects {
		in.object(o.Object, diag.Position{File: filepath.Join(filepath.Dir(path), o.From.File)})
	}
	return nil
}

// mentionsRegistration spares the render of a chart that is only a workload.
func mentionsRegistration(chart string) (mentions bool) {
	// Loading the chart reports an error.
	_ = filepath.WalkDir(chart, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !mentions {
			data, _ := readFile(file)
			mentions = filepath.Ext(file) == ".tgz" || strings.Contains(string(data), "secret-type")
		}
		return nil
	})
	return mentions
}

// reportChart reports a chart that does not load or render. That is an error only for a chart that the user
// named, or whose render had to be stopped.
func (in *input) reportChart(path string, named bool, err error) {
	at := diag.Position{File: path}
	failure, _ := errors.AsType[*helm.Failure](err)
	switch stopped := worker.AsStopped(err); {
	case stopped != nil:
		in.found.Add(finding.Limit, at, "rendering %v", stopped).Hint("%s", stopped.Hint())
	case !named:
		in.found.Add(finding.ImportDifference, at, "this chart was skipped, because it does not render: %v", err).
			Hint("if it registers clusters, import it by itself, with -f for its values")
	case failure != nil && failure.TooLong:
		in.found.Add(finding.Limit, at, "%v", err).Hint("look for a count that is too large")
	case errors.Is(err, helm.ErrTooLarge), errors.Is(err, source.ErrTooLarge), errors.Is(err, source.ErrSprawling):
		in.found.Add(finding.Limit, at, "%v", err).Hint("leave large files and folders out with .helmignore")
	default:
		in.found.Add(finding.ChartRender, at, "the chart does not render: %v", err).Hint("give its values with -f")
	}
}

func (in *input) chartValues() (object.Object, error) {
	var values object.Object
	for _, name := range in.ValueFiles {
		data, err := readFile(name)
		if err != nil {
			return nil, err
		}
		more, err := helm.Values([]byte(source.Decode(data)))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		values = helm.MergeValues(values, more)
	}
	return values, nil
}

// checkName warns if the registrations differ under another release name. A template that fails under it counts as
// a difference.
func (in *input) checkName(
	path string, chart *helm.Chart, release helm.Options, values object.Object, objects []helm.Rendered,
) error {
	registrations := func(objects []helm.Rendered) (all []object.Object) {
		for _, o := range objects {
			if r := normalise(o.Object, o.From); r.isCluster() {
				all = append(all, r.object)
			}
		}
		return all
	}
	renamed := release
	renamed.Name = "another"
	others, err := chart.Objects(in.ctx, in.Workers, renamed, values)
	if _, isFailure := errors.AsType[*helm.Failure](err); err != nil && !isFailure {
		return err
	}
	if err != nil || !reflect.DeepEqual(registrations(objects), registrations(others)) {
		in.found.Add(finding.ImportDifference, diag.Position{File: path},
			"the chart's registrations depend on the release's name, taken to be %s", release.Name).
			Hint("give the real one with --release: under another name, the takeover would prune the old objects")
	}
	return nil
}

// argoValues reads configs.clusterCredentials of the argo-cd Helm chart, in its map form and its older list form.
func (in *input) argoValues(values object.Object, at diag.Position) {
	for _, wrapper := range []string{"argo-cd", "argocd"} {
		if inner := object.Get[object.Object](values, wrapper); inner != nil {
			values = inner
		}
	}
	entries := maps.Clone(object.Get[object.Object](values, "configs", "clusterCredentials"))
	for _, entry := range object.Get[[]any](values, "configs", "clusterCredentials") {
		entries = object.Patch(entries, object.Object{object.Get[string](entry, "name"): entry})
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		entry := object.Get[object.Object](entries, name)
		data := object.Object{"name": name, "server": entry["server"], "project": entry["project"], "shard": entry["shard"]}
		if entry["namespaces"] != nil { // the chart writes clusterResources only together with namespaces
			data["namespaces"], data["clusterResources"] = entry["namespaces"], entry["clusterResources"]
		}
		if entry["config"] != nil {
			data["config"] = scalarText(entry["config"])
		}
		labels := escaped(object.Get[object.Object](entry, "labels"))
		labels[fleet.TypeLabel] = "cluster"
		in.object(object.Object{"kind": "Secret", "stringData": data, "metadata": object.Object{
			"name":        cmp.Or(object.Get[string](values, "nameOverride"), "argocd") + "-cluster-" + name,
			"namespace":   values["namespaceOverride"],
			"labels":      labels,
			"annotations": entry["annotations"],
		}}, at)
	}
	if len(entries) > 0 {
		in.found.Add(finding.ImportDifference, at,
			"the argo-cd chart also labels these Secrets with its release and version, which its values do not show").
			Hint("if a selector uses such a label, import from `kubectl get -o yaml` instead")
	}
}

// scalarText formats a value for a Secret. A string is unchanged, and anything else becomes JSON.
func scalarText(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(encoded.String())
}
