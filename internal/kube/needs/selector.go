package needs

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// addedToPods are the labels that controllers put on pods, beside those of the template.
var addedToPods = []string{
	"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash", "pod-template-hash",
	"rollouts-pod-template-hash",
}

// selectsNothing reports a Service that loses its pods. One whose new selector shares neither a key nor an app's name
// with their labels has been pointed at other pods, such as an operator's.
func (c *change) selectsNothing(service Object) []kube.Problem {
	old := c.old[service.Key]
	if service.GroupKind != kube.Service || old == nil || service.Sync == 0 {
		return nil
	}
	selector := c.node(service.Resource).selector
	selected := c.firstSelected(c.podsBefore, service.Key.Namespace, c.node(old).selector)
	if selected.Resource == nil || c.firstSelected(c.podsAfter, service.Key.Namespace, selector).Resource != nil {
		return nil
	}
	labels := c.node(selected.Resource).podLabels
	sharesKey := len(lists.KeysOfBoth(selector, labels)) < len(selector)+len(labels)
	isNameOfPods := func(key string) bool {
		return strings.HasPrefix(key, "app") && slices.Contains(lists.SortedValues(labels), selector[key])
	}
	isForSamePods := sharesKey || slices.ContainsFunc(lists.KeysOfBoth(selector, nil), isNameOfPods)
	isReplacedByOperator := !slices.ContainsFunc(c.after, func(o Object) bool { return o.Key == selected.Key }) &&
		slices.ContainsFunc(c.edited, func(o Object) bool { return c.mayBeOperated(o) && o.Key.Namespace == service.Key.Namespace })
	if !isForSamePods || isReplacedByOperator {
		return nil
	}
	return []kube.Problem{{
		Rule: finding.SelectsNothing, Field: "spec.selector", Hint: "give the selector and the pods the same labels",
		Detail: "spec.selector matched the pods of " + selected.Key.Describe() + ", and now matches none in git",
	}}
}

type podLabel struct{ namespace, key, value string }

// workloadsByLabel has the workloads whose pods carry each label.
type workloadsByLabel map[podLabel][]Object

func (g *Graph) workloadsAmong(objects []Object) workloadsByLabel {
	index := workloadsByLabel{}
	for _, o := range lists.Filter(objects, func(o Object) bool { return !o.IsHook() }) {
		for key, value := range g.node(o.Resource).podLabels {
			label := podLabel{o.Key.Namespace, key, value}
			index[label] = append(index[label], o)
		}
	}
	return index
}

func (c *change) firstSelected(workloads workloadsByLabel, namespace string, selector map[string]string) Object {
	written := map[string]string{}
	var candidates []Object // those with the selector's rarest label
	for key, value := range selector {
		if slices.Contains(addedToPods, key) {
			continue
		}
		if labelled := workloads[podLabel{namespace, key, value}]; len(written) == 0 || len(labelled) < len(candidates) {
			candidates = labelled
		}
		written[key] = value
	}
	return lists.Find(candidates, func(o Object) bool { return hasAll(c.node(o.Resource).podLabels, written) })
}
