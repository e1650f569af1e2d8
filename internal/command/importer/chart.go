package importer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/watchdog"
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
		defaults, _ := helm.Values(own) // a fault there comes up when the chart is loaded
		if in.argoValues(helm.MergeValues(defaults, values), diag.Position{File: filepath.Join(path, "values.yaml")}); len(in.registrations) > before {
			return nil
		}
	}
	var objects []helm.Rendered
	chart, err := helm.Load(os.DirFS(filepath.Dir(absolute)), filepath.Base(absolute))
	if err == nil {
		release := helm.Release{Name: cmp.Or(in.Release, strings.TrimSuffix(filepath.Base(absolute), ".tgz")), Namespace: in.namespace(), Values: values}
		if objects, err = chart.Render(release); err == nil && in.Release == "" {
			err = in.checkName(path, chart, release, objects)
		}
	}
	switch {
	case errors.Is(err, watchdog.ErrRunaway):
		in.runaway = true
		in.found.Error("limit", diag.Position{File: path}, "%v", err).Hint("look for a loop without a bound, or leave this chart out")
	case named && errors.Is(err, helm.ErrTooLong):
		in.found.Error("limit", diag.Position{File: path}, "%v", err).Hint("look for a count that is too large")
	case named && (errors.Is(err, helm.ErrTooLarge) || errors.Is(err, source.ErrTooLarge) || errors.Is(err, source.ErrSprawling)):
		in.found.Error("limit", diag.Position{File: path}, "%v", err).Hint("leave large files and folders out with .helmignore")
	case named && err != nil:
		in.found.Error("chart-render", diag.Position{File: path}, "the chart does not render: %v", err).Hint("give its values with -f")
	case err != nil:
		in.found.Warn("import-difference", diag.Position{File: path}, "this chart was passed over, as it does not render: %v", err).
			Hint("if it registers clusters, import it by itself, with -f for its values")
	}
	for _, o := range objects {
		in.object(o.Object, diag.Position{File: filepath.Join(filepath.Dir(path), o.From.File)})
	}
	return nil
}

func (in *input) chartValues() (document.Object, error) {
	var values document.Object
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

// checkName warns if the registrations differ under another release name. Only a runaway is an error.
func (in *input) checkName(path string, chart *helm.Chart, release helm.Release, objects []helm.Rendered) error {
	registrations := func(objects []helm.Rendered) (all []document.Object) {
		for _, o := range objects {
			if r := normalise(o.Object, o.From); r.labels()[fleet.TypeLabel] == "cluster" {
				all = append(all, r.object)
			}
		}
		return all
	}
	renamed := release
	renamed.Name = "another"
	others, err := chart.Render(renamed)
	if errors.Is(err, watchdog.ErrRunaway) {
		return err
	} else if err != nil || !reflect.DeepEqual(registrations(objects), registrations(others)) {
		in.found.Warn("import-difference", diag.Position{File: path}, "the chart's registrations depend on the release's name, taken to be %s", release.Name).
			Hint("give the real one with --release: under another name, the takeover would prune the old objects")
	}
	return nil
}
