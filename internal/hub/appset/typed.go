package appset

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// The controller reads an Application into Go types and writes it out again, which drops most empty values.
var (
	// Fields whose content is the user's own.
	freeForm = map[string]bool{
		"valuesObject": true, "labels": true, "annotations": true, "commonLabels": true, "commonAnnotations": true, "map": true,
	}
	// Pointers, which keep a zero value. The last three became pointers in 3.4.
	keepsFalse = map[string]bool{"enabled": true, "warn": true, "prune": true, "selfHeal": true, "allowEmpty": true}
	keepsZero  = map[string]bool{"revisionHistoryLimit": true, "factor": true, "count": true, "string": true, "array": true}
)

// isZero is false for any map, which is a pointer in the controller's types.
func isZero(value any) bool {
	_, isMap := value.(object.Object)
	return !isMap && (object.IsEmpty(value) || value == false || value == int64(0) || value == float64(0))
}

// typed returns an Application as the controller's types hold it.
func typed(application object.Object, version fleet.Version) object.Object {
	out, _ := typedValue(application, "", version).(object.Object)
	return out
}

func typedValue(value any, parent string, version fleet.Version) any {
	switch v := value.(type) {
	case []any:
		return lists.Map(v, func(item any) any { return typedValue(item, parent, version) })
	case object.Object:
		fields := make(object.Object, len(v))
		for key, inner := range v {
			own, _ := inner.(object.Object)
			switch {
			case freeForm[key] && (len(own) > 0 || own != nil && (key == "valuesObject" || key == "map")):
				fields[key] = inner
			case freeForm[key], inner == nil:
			case !isZero(inner):
				fields[key] = typedValue(inner, key, version)
			case keepsZero[key], keepsFalse[key] && (argocd.KeepsFalseInSyncPolicy.In(version) || key == "enabled"), alwaysWritten(parent, key):
				fields[key] = inner
			}
		}
		if parent == "directory" && len(object.Get[object.Object](fields, "jsonnet")) == 0 {
			fields["jsonnet"] = object.Object{}
			if argocd.OmitsEmptyJsonnet.In(version) {
				delete(fields, "jsonnet")
			}
		}
		return fields
	}
	return value
}

func alwaysWritten(parent, key string) bool {
	return key == "repoURL" || key == "project" || (key == "name" || key == "value") && slices.Contains([]string{"env", "info", "extVars", "tlas"}, parent)
}

// normalised applies the defaults that the controller gives a spec before it writes it.
func normalised(application object.Object) object.Object {
	spec := object.Get[object.Object](application, "spec")
	set := func(value any, path ...string) {
		application = object.Patch(application, object.At(value, "spec", path...))
	}
	if object.Get[string](spec, "project") == "" {
		set(argocd.DefaultProject, "project")
	}
	if policy, ok := spec["syncPolicy"].(object.Object); ok && len(policy) == 0 {
		set(nil, "syncPolicy")
	}
	for _, tool := range []string{"helm", "kustomize", "directory"} {
		settings := object.Get[object.Object](spec, "source", tool)
		onlyJsonnet := tool == "directory" && len(settings) == 1 && settings["jsonnet"] != nil && len(object.Get[object.Object](settings, "jsonnet")) == 0
		if settings != nil && spec["sources"] == nil && (len(settings) == 0 || onlyJsonnet) {
			set(nil, "source", tool)
		}
	}
	return application
}
