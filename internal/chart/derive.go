package chart

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/templating"
	"github.com/argocd-roster/roster/internal/engine/watchdog"
)

// The built-in values templates. They are data, and can do nothing that a user's own cannot.
//
//go:embed values/*.tmpl
var builtIn embed.FS

// BuiltInTemplates lists their names.
func BuiltInTemplates() (names []string) {
	files, _ := builtIn.ReadDir("values") // embedded
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".tmpl"))
	}
	return names
}

// Derive gives the Helm values that match an access entry's Secrets, or nil and a finding.
func Derive(fsys fs.FS, f *fleet.Fleet, a *fleet.Access, name string, found *finding.List) document.Object {
	return newRenderer(fsys, f).derive(a, name, found)
}

func (r *renderer) derive(a *fleet.Access, name string, found *finding.List) document.Object {
	if r.runaway.Load() {
		return nil
	}
	at := a.Source.Locate("values", "template")
	text, err := builtIn.ReadFile("values/" + name + ".tmpl")
	if err != nil {
		text, err = source.ReadFile(r.fsys, path.Join(path.Dir(r.fleet.File), name))
	}
	if errors.Is(err, fs.ErrNotExist) {
		found.Error("chart-render", at, "%q is neither a built-in values template nor a file", name).Suggest(name, "Built in", BuiltInTemplates())
		return nil
	} else if err != nil {
		unreadable(at, name, err, found)
		return nil
	}
	var values document.Object
	failure, err := watchdog.Run(func(*watchdog.Steps) (err error) {
		values, err = execute(name, string(text), templateInput(a))
		return err
	})
	const cannot, loop = "cannot derive values from access %s: %v", "look for a loop without a bound"
	switch {
	case err != nil:
		r.runaway.Store(true)
		found.Error("limit", at, cannot, a.Name, "the template "+err.Error()).Hint(loop)
	case errors.Is(failure, templating.ErrTooLong):
		found.Error("limit", at, cannot, a.Name, failure).Hint(loop)
	case failure != nil:
		message := failure.Error()
		if _, own, failed := strings.Cut(message, "error calling fail: "); failed {
			message = own
		}
		found.Error("chart-render", at, cannot, a.Name, message).Hint("see the template's needs in docs/access.md")
	default:
		return document.Patch(nil, values)
	}
	return nil
}

func execute(name, text string, input document.Object) (document.Object, error) {
	functions := templating.Functions()
	maps.DeleteFunc(functions, func(name string, _ any) bool { return templating.Unstable(name) })
	t, err := template.New(name).Option("missingkey=error").Funcs(functions).Parse(text)
	if err != nil {
		return nil, err
	}
	out, err := templating.Execute(t, input)
	if err != nil {
		return nil, err
	}
	return helm.Values([]byte(out))
}

func templateInput(a *fleet.Access) document.Object {
	clusters := []any{}
	for _, g := range a.Grants {
		described := describe(g.Cluster)
		// A copy, since a template may change what it is given.
		with := document.Object{}
		_ = document.Into(document.Patch(nil, g.With), &with)
		maps.Copy(described, document.Object{"secretName": g.SecretName, "tokenKey": g.TokenKey(), "caKey": g.CAKey(), "with": with})
		clusters = append(clusters, described)
	}
	return document.Object{"name": a.Name, "format": a.Format, "clusters": clusters}
}

// withDerived lets derived values win, so that they cannot drift. Lists are joined, as a user may have volumes of their own.
func withDerived(values, derived document.Object) document.Object {
	merged := maps.Collect(maps.All(values))
	for key, value := range derived {
		switch v := value.(type) {
		case document.Object:
			merged[key] = withDerived(document.Get[document.Object](values, key), v)
		case []any:
			merged[key] = slices.Concat(document.Get[[]any](values, key), v)
		default:
			merged[key] = value
		}
	}
	return merged
}
