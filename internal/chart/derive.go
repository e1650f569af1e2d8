package chart

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// The built-in values templates. They are data, and can do nothing that a user's own cannot.
//
//go:embed values/*.tmpl
var builtIn embed.FS

// BuiltInTemplates lists their names.
func BuiltInTemplates() []string {
	files, _ := builtIn.ReadDir("values") // embedded
	return lists.Map(files, func(file fs.DirEntry) string { return strings.TrimSuffix(file.Name(), ".tmpl") })
}

// Derive returns the Helm values that match an access entry's Secrets, or nil and a finding. The template
// is a built-in one's name, or a file.
func (r *Renderer) Derive(ctx context.Context, a *fleet.Access, template string, found *finding.List) (object.Object, error) {
	return r.deriveOnce(ctx, derivation{a, template, firstRender}, found)
}

type derivation struct {
	access   *fleet.Access
	template string
	attempt  attempt
}

type derivedValues struct {
	values object.Object
	found  finding.List
	err    error
}

func (r *Renderer) deriveOnce(ctx context.Context, d derivation, found *finding.List) (object.Object, error) {
	derived := r.derived.Get(d, func() (derived derivedValues) {
		derived.values, derived.err = r.derive(ctx, d.access, d.template, &derived.found)
		return derived
	})
	*found = append(*found, derived.found...)
	return derived.values, derived.err
}

func (r *Renderer) derive(ctx context.Context, a *fleet.Access, name string, found *finding.List) (object.Object, error) {
	at := a.Source.Locate("values", "template")
	text, err := builtIn.ReadFile("values/" + name + ".tmpl")
	if err != nil {
		text, err = source.ReadFile(r.fsys, path.Join(path.Dir(r.fleet.File), name))
	}
	if errors.Is(err, fs.ErrNotExist) {
		found.Add(finding.ChartRender, at, "%q is neither a built-in values template nor a file", name).
			Suggest(name, "Built in", BuiltInTemplates())
		return nil, nil
	}
	if err != nil {
		unreadable(at, name, err, found)
		return nil, nil
	}

	const cannot = "cannot derive values from access %s: %v"
	template := gotmpl.Template{Name: name, Text: string(text), Functions: gotmpl.Values, Options: []string{gotmpl.MissingKeyError}}
	result, err := gotmpl.Execute(ctx, r.workers, template, templateInput(a))
	switch stopped := worker.AsStopped(err); {
	case stopped != nil:
		found.Add(finding.Limit, at, cannot, a.Name, "the template "+stopped.Error()).Hint("%s", stopped.Hint())
		return nil, nil
	case err != nil:
		return nil, err
	case result.TooLong:
		found.Add(finding.Limit, at, cannot, a.Name, result.Err()).Hint("look for a loop that never ends")
		return nil, nil
	}
	values, err := helm.Values([]byte(result.Text))
	if failure := cmp.Or(result.Err(), err); failure != nil {
		message := failure.Error()
		if _, own, calledFail := strings.Cut(message, "error calling fail: "); calledFail {
			message = own
		}
		found.Add(finding.ChartRender, at, cannot, a.Name, message).Hint("docs/format.md says what the template needs")
		return nil, nil
	}
	return object.Patch(nil, values), nil
}

func templateInput(a *fleet.Access) object.Object {
	clusters := []any{}
	for _, g := range a.Grants {
		described := describe(g.Cluster)
		// Through JSON, so that numbers are floats, as they are in a values file.
		with := object.Object{}
		_ = object.Into(object.Patch(nil, g.With), &with)
		maps.Copy(described, object.Object{"secretName": g.SecretName, "tokenKey": g.TokenKey(), "caKey": g.CAKey(), "with": with})
		clusters = append(clusters, described)
	}
	return object.Object{"name": a.Name, "format": a.Format, "clusters": clusters}
}

// withDerived lets derived values win, so that they cannot drift. Lists are joined, as a user may have volumes of their own.
func withDerived(values, derived object.Object) object.Object {
	merged := maps.Collect(maps.All(values))
	for key, value := range derived {
		switch v := value.(type) {
		case object.Object:
			merged[key] = withDerived(object.Get[object.Object](values, key), v)
		case []any:
			merged[key] = slices.Concat(object.Get[[]any](values, key), v)
		default:
			merged[key] = value
		}
	}
	return merged
}
