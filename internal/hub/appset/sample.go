package appset

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/hub"
)

// A generator that needs the network gives one sample row, in which each parameter that a template reads is unknown.
// Its Application stands for however many the hub has, so what does not depend on those parameters is still checked.

// sampleRow keeps the generator's values, which are in git.
func (r *run) sampleRow(c call) []row {
	r.unknownRows(c, hub.NeedsNetwork, "")
	params := map[string]any{}
	values := object.Texts(c.settings, "values")
	maps.DeleteFunc(values, func(_, value string) bool { return hasTags(value) })
	for key, value := range values {
		r.setParameter(params, []string{"values", key}, value)
	}
	return []row{{params: params, sampleOf: c.path[len(c.path)-1]}}
}

// withoutSamples is for a generator that would have to act on the parameters of other rows.
func withoutSamples(rows []row) []row {
	return lists.Map(rows, func(each row) row {
		if each.sampleOf != "" {
			return row{isUnknown: true, cluster: each.cluster}
		}
		return each
	})
}

// ownCommitParameters name a pull request's own branch or commit.
var ownCommitParameters = []string{"head_sha", "head_short_sha", "head_short_sha_7", "branch", "number"}

// withUnknownParameters gives a sample row a placeholder for each parameter that some templates read, and it lacks.
func (r *run) withUnknownParameters(sample row, templates any) row {
	if sample.sampleOf == "" || sample.isUnknown {
		return sample
	}
	var paths [][]string
	eachKeyAndString(templates, func(source string) {
		if hasTags(source) {
			paths = append(paths, r.parametersRead(source)...)
		}
	})
	// The longest come first, so that a map which is also read as a whole holds a placeholder.
	slices.SortFunc(paths, func(a, b []string) int { return cmp.Or(cmp.Compare(len(b), len(a)), slices.Compare(a, b)) })

	owner := r.appSet.Name
	if sample.cluster != nil {
		owner += "-on-" + sample.cluster.Key
	}
	sample.params, _ = clone(sample.params).(map[string]any)
	for _, path := range lists.Filter(paths, func(path []string) bool { return len(path) > 0 }) {
		unknown := hub.NewPlaceholder(hub.NeedsNetwork, strings.Join(path, "."), owner)
		unknown.MayBeAbsent = true
		unknown.IsOwnCommit = sample.sampleOf == "pullRequest" && slices.Contains(ownCommitParameters, path[0])
		if r.setParameter(sample.params, path, unknown.Placeholder) {
			sample = sample.withPlaceholders(unknown)
		}
	}
	return sample
}

// parametersRead returns the paths of the parameters that a text reads, each up to its first key that is not written out.
func (r *run) parametersRead(source string) [][]string {
	return lists.Map(r.dialect.parametersIn(source), func(path []string) []string {
		if i := slices.IndexFunc(path, func(step string) bool { return !gotmpl.IsNamedKey(step) }); i >= 0 {
			return path[:i]
		}
		return path
	})
}

// setParameter reports whether the parameter was missing. It changes none that is there.
func (r *run) setParameter(params map[string]any, path []string, value string) bool {
	if !r.dialect.goTemplate {
		path = []string{strings.Join(path, ".")}
	}
	existing, isSet := params[path[0]]
	switch {
	case isSet && len(path) == 1:
		return false
	case len(path) == 1:
		params[path[0]] = value
		return true
	case !isSet:
		existing = map[string]any{}
		params[path[0]] = existing
	}
	inner, isMap := existing.(map[string]any)
	return isMap && r.setParameter(inner, path[1:], value)
}
