package appset

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/hub"
)

// writtenSelector is a label selector, with the path in the ApplicationSet of each of its requirements.
type writtenSelector struct {
	selector.Selector
	paths [][]string
}

func parseSelector(value any, path []string) (writtenSelector, error) {
	matchLabels := lists.MapValues(object.Get[object.Object](value, "matchLabels"), printed)
	s := writtenSelector{Selector: selector.FromLabels(matchLabels)}
	s.paths = lists.Map(s.Selector, func(each selector.Requirement) []string {
		return below(path, "matchLabels", each.Key)
	})
	for i, expression := range object.Get[[]any](value, "matchExpressions") {
		at := below(path, "matchExpressions", strconv.Itoa(i))
		var written fleet.Requirement
		err := object.Into(expression, &written)
		requirement := selector.NewRequirement(written.Key, written.Operator, written.Values)
		if err != nil || !requirement.WellFormed() {
			return s, failAt(at, "a requirement is In or NotIn with values, or Exists or DoesNotExist without")
		}
		s.Selector, s.paths = append(s.Selector, requirement), append(s.paths, at)
	}
	for i, requirement := range s.Selector {
		if len(content.IsLabelKey(requirement.Key)) > 0 {
			return s, failAt(s.paths[i], "%q cannot be the key of a selector", requirement.Key)
		}
	}
	return s, nil
}

// checkValues is for a cluster selector. A post selector may compare any string.
func (s writtenSelector) checkValues() error {
	for i, requirement := range s.Selector {
		for _, value := range requirement.Values {
			if len(content.IsLabelValue(value)) > 0 {
				return failAt(s.paths[i], "%q cannot be a label value", value)
			}
		}
	}
	return nil
}

func (r *run) postSelect(rows []row, value any, path []string) ([]row, error) {
	s, err := parseSelector(value, path)
	if err != nil {
		return nil, err
	}
	var kept []row
	flat := hub.Values{}
	for _, each := range rows {
		if each.isUnknown {
			kept = append(kept, each)
			continue
		}
		clear(flat)
		flatten("", each.params, r.has(argocd.PostSelectorSeesLabels), func(key, value string) {
			flat[key] = each.placeholders.Value(value)
		})
		switch flat.Match(s.Selector) {
		case hub.Matches:
			kept = append(kept, each)
		case hub.MayMatch:
			r.noteUndecided(hub.APostSelectorMatch, path, each.cluster)
			kept = append(kept, row{isUnknown: true, cluster: each.cluster})
		case hub.NoMatch:
			r.noteRejections(each.cluster, s, flat, true)
		}
	}
	r.checkHiddenParameters(s, rows)
	return kept, nil
}

// checkHiddenParameters warns of a requirement on a parameter that the rows have, and the post selector cannot see.
func (r *run) checkHiddenParameters(s writtenSelector, rows []row) {
	if r.has(argocd.PostSelectorSeesLabels) || !r.dialect.goTemplate {
		return
	}
	visible := map[string]bool{}
	for _, each := range rows { // the local cluster's row has no labels
		flatten("", each.params, false, func(key, _ string) { visible[key] = true })
	}
	for i, requirement := range s.Selector {
		isInHiddenMap := func(name string) bool { return visible[name] && strings.HasPrefix(requirement.Key, name+".") }
		if slices.ContainsFunc([]string{"metadata.labels", "metadata.annotations", "values"}, isInHiddenMap) {
			r.found.Add(finding.HiddenParameter, r.appSet.Locate(s.paths[i]...),
				"before Argo CD %s, a post selector cannot see %s", argocd.PostSelectorSeesLabels.Since(), requirement.Key).
				Hint("to it the key is always absent: test a label in the selector under clusters instead")
		}
	}
}

// noteRejections records the requirements that the watched cluster fails.
func (r *run) noteRejections(cluster *hub.Cluster, s writtenSelector, parameters hub.Values, isPostSelector bool) {
	if cluster == nil || cluster != r.watched {
		return
	}
	for i, requirement := range s.Selector {
		if overridesRows(s.paths[i]) || parameters.Match(selector.Selector{requirement}) != hub.NoMatch {
			continue
		}
		r.rejections = append(r.rejections, Rejection{
			Requirement: requirement, Parameters: maps.Clone(parameters), PostSelector: isPostSelector,
			Position: r.appSet.Locate(s.paths[i]...),
		})
	}
}

// overridesRows reports a path within a later child of a merge generator, which only adjusts the first child's rows.
func overridesRows(path []string) bool {
	for i := 0; i+2 < len(path); i++ {
		if path[i] == "merge" && path[i+1] == "generators" && path[i+2] != "0" {
			return true
		}
	}
	return false
}
