package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// highlightsOf returns what the summary says about two versions of one object. Either may be nil.
func highlightsOf(before, after object.Object) []Highlight {
	isApplication := after["apiVersion"] == argocd.APIVersion && strings.HasPrefix(object.Get[string](after, "kind"), argocd.KindApplication)
	if before == nil || after == nil || isCRD(after) || isApplication {
		return nil
	}
	return slices.Concat(newImages(before, after), newReplicas(before, after))
}

func newImages(before, after object.Object) (all []Highlight) {
	earlier := imagesIn(before["spec"], "", "")
	old := lists.KeyBy(earlier, func(i image) string { return i.place })
	for _, updated := range imagesIn(after["spec"], "", "") {
		from := old[updated.place].reference
		isRenamed := from == "" && slices.ContainsFunc(earlier, func(i image) bool { return i.reference == updated.reference })
		if from != updated.reference && !isRenamed {
			all = append(all, Highlight{Kind: NewImage, Subject: updated.container, From: from, To: updated.reference})
		}
	}
	return all
}

type image struct{ place, container, reference string }

// imagesIn finds those of containers, and those that a custom resource names for its operator.
func imagesIn(value any, place, container string) (all []image) {
	for i, item := range object.Get[[]any](value) {
		name := object.Get[string](item, "name")
		all = append(all, imagesIn(item, place+"["+cmp.Or(name, strconv.Itoa(i))+"]", name)...)
	}
	fields := object.Get[object.Object](value)
	for _, key := range lists.KeysOfBoth(fields, nil) {
		if reference, isText := fields[key].(string); isText && (key == "image" || key == "imageName") {
			all = append(all, image{place + "." + key, container, reference})
		} else if !isText {
			all = append(all, imagesIn(fields[key], place+"."+key, container)...)
		}
	}
	return all
}

// replicaFields are those of workloads, of a HorizontalPodAutoscaler, of KEDA, and of database operators.
var replicaFields = []string{"replicas", "minReplicas", "maxReplicas", "minReplicaCount", "maxReplicaCount", "instances"}

func newReplicas(before, after object.Object) (all []Highlight) {
	for _, field := range replicaFields {
		from, to := object.Get[any](before, "spec", field), object.Get[any](after, "spec", field)
		if _, isNumber := cmp.Or(to, from).(int64); isNumber && !object.Equal(from, to) {
			all = append(all, Highlight{Kind: NewReplicas, Subject: field, From: formatValue(from), To: formatValue(to)})
		}
	}
	return all
}
