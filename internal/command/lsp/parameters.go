package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

var identifier = lazy.Regexp(`^[A-Za-z_]\w*$`)

// templateParameters returns the parameters of the ApplicationSet that a trail is in.
func (v view) templateParameters(ctx context.Context, t trail, startsTag bool) []candidate {
	var spec object.Object
	switch {
	case v.isRoster && t.matches(inRosterApplicationSet):
		spec = v.specOf(cmp.Or(v.entryOf(t.upTo(inRosterApplicationSet)), &fleet.ApplicationSet{}))
	case len(t.nodes) > 0 && isApplicationSet(t.nodes[0]):
		spec = object.Get[object.Object](tree.ObjectIn(t.nodes[0]), "spec")
	default:
		return nil
	}
	return lists.Map(v.controller().Parameters(ctx, v.applicationSet(spec)), func(path []string) candidate {
		if !object.Get[bool](spec, "goTemplate") {
			return candidate{label: strings.Join(path, "."), detail: "parameter"}
		}
		return candidate{label: "." + strings.Join(path, "."), text: goExpression(path, startsTag), detail: "parameter"}
	})
}

// specOf gives the parameters of an entry of applicationSets, even while the roster is invalid and emits none.
func (v view) specOf(appSet *fleet.ApplicationSet) object.Object {
	generators := slices.Clone(object.Get[[]any](appSet.Spec, "generators"))
	if len(generators) == 0 {
		clusters := object.Object{}
		if appSet.Select != nil && len(v.clusters.Select(appSet.Select)) > 0 {
			clusters["selector"] = object.From(&labelSelector{appSet.Select.MatchLabels, appSet.Select.MatchExpressions})
		}
		generators = []any{object.Object{"clusters": clusters}, object.At(appSet.Apps, "list", "elements")}
	}
	return object.Object{"goTemplate": appSet.Spec["goTemplate"] != false, "generators": generators}
}

type labelSelector struct {
	MatchLabels      map[string]string   `json:"matchLabels,omitempty"`
	MatchExpressions []fleet.Requirement `json:"matchExpressions,omitempty"`
}

// goExpression reads a key such as argocd-active with index. Backquotes need no escaping in any YAML string.
func goExpression(path []string, startsTag bool) string {
	fields := slices.IndexFunc(path, func(key string) bool { return !identifier().MatchString(key) })
	if fields < 0 {
		return "." + strings.Join(path, ".")
	}
	call := "index ." + strings.Join(path[:fields], ".") + " `" + strings.Join(path[fields:], "` `") + "`"
	if startsTag {
		return call
	}
	return "(" + call + ")"
}
