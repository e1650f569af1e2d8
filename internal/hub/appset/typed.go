package appset

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/document"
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

func isZero(value any) bool {
	items, isList := value.([]any)
	return value == nil || isList && len(items) == 0 || !isList && !isObject(value) && (value == "" || value == false || value == int64(0) || value == float64(0))
}

func isObject(value any) bool {
	_, ok := value.(document.Object)
	return ok
}

// typed gives an Application as the controller's types hold it.
func typed(application document.Object, version fleet.Version) document.Object {
	out, _ := typedValue(application, "", version).(document.Object)
	return out
}

func typedValue(value any, parent string, version fleet.Version) any {
	switch v := value.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = typedValue(item, parent, version)
		}
		return items
	case document.Object:
		fields := make(document.Object, len(v))
		for key, inner := range v {
			own, _ := inner.(document.Object)
			switch {
			case freeForm[key] && (len(own) > 0 || own != nil && (key == "valuesObject" || key == "map")):
				fields[key] = inner
			case freeForm[key], inner == nil:
			case !isZero(inner):
				fields[key] = typedValue(inner, key, version)
			case keepsZero[key], keepsFalse[key] && (version.AtLeast(3, 4) || key == "enabled"), alwaysWritten(parent, key):
				fields[key] = inner
			}
		}
		if parent == "directory" && len(document.Get[document.Object](fields, "jsonnet")) == 0 {
			if fields["jsonnet"] = (document.Object{}); version.AtLeast(3, 4) {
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
func normalised(application document.Object) document.Object {
	spec := document.Get[document.Object](application, "spec")
	set := func(value any, path ...string) {
		application = document.Patch(application, document.At(value, "spec", path...))
	}
	if document.Get[string](spec, "project") == "" {
		set("default", "project")
	}
	if policy, ok := spec["syncPolicy"].(document.Object); ok && len(policy) == 0 {
		set(nil, "syncPolicy")
	}
	for _, tool := range []string{"helm", "kustomize", "directory"} {
		settings := document.Get[document.Object](spec, "source", tool)
		onlyJsonnet := tool == "directory" && len(settings) == 1 && settings["jsonnet"] != nil && len(document.Get[document.Object](settings, "jsonnet")) == 0
		if settings != nil && spec["sources"] == nil && (len(settings) == 0 || onlyJsonnet) {
			set(nil, "source", tool)
		}
	}
	return application
}
