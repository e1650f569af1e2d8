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
		"valuesObject": true, "labels": true, "annotations": true, "commonLabels": true, "commonAnnotations": true,
		"map": true,
	}
	// Fields that keep a zero value: pointers, and those without omitempty.
	keepsZero = map[string]bool{
		"enabled": true, "revisionHistoryLimit": true, "factor": true, "count": true, "string": true, "array": true,
		"repoURL": true, "project": true,
	}
	// Booleans that keep false only in the releases in which they are pointers.
	keepsFalse = map[string]bool{"warn": true, "prune": true, "selfHeal": true, "allowEmpty": true}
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
			own, isMap := inner.(object.Object)
			keepsEmptyMap := isMap && own != nil && (key == "valuesObject" || key == "map")
			switch {
			case freeForm[key] && (len(own) > 0 || keepsEmptyMap):
				fields[key] = inner
			case freeForm[key], inner == nil:
			case !isZero(inner):
				fields[key] = typedValue(inner, key, version)
			case keepsZeroValue(parent, key, version):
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

func keepsZeroValue(parent, key string, version fleet.Version) bool {
	switch {
	case keepsFalse[key]:
		return argocd.KeepsFalseInSyncPolicy.In(version)
	case key == "name" || key == "value":
		return slices.Contains([]string{"env", "info", "extVars", "tlas"}, parent)
	}
	return keepsZero[key]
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
		hasEmptyJsonnet := settings["jsonnet"] != nil && len(object.Get[object.Object](settings, "jsonnet")) == 0
		onlyJsonnet := tool == "directory" && len(settings) == 1 && hasEmptyJsonnet
		if settings != nil && spec["sources"] == nil && (len(settings) == 0 || onlyJsonnet) {
			set(nil, "source", tool)
		}
	}
	return application
}
