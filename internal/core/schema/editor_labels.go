package schema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/labelrule"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// narrowLabels applies labelRules to the labels of clusters and selectors.
func narrowLabels(root object.Object, names *Names) {
	if names.LabelRules == nil {
		return
	}
	definitions := object.Get[object.Object](root, "definitions")
	definitions["labels"] = labelMap(names)
	cluster := object.Get[object.Object](definitions, "cluster")
	holders := append(selectorProperties(root),
		object.Get[object.Object](cluster, "properties"), object.Get[object.Object](root, "properties", "defaults", "properties"))
	for _, properties := range holders {
		if labels := object.Get[object.Object](properties, "labels"); labels != nil {
			labels["$ref"] = "#/definitions/labels"
		}
		if requirement := object.Get[object.Object](properties, "matchExpressions", "items"); requirement != nil {
			narrowRequirement(requirement, names)
		}
	}
	if required := requiredLabels(names); len(required) > 0 {
		cluster["allOf"] = required
	}
}

func labelMap(names *Names) object.Object {
	properties, patterns := object.Object{}, object.Object{}
	for _, key := range labelrule.OwnedKeys(len(names.Purposes) > 0) {
		patterns[labelrule.KeyPattern(key)] = object.Object{}
	}
	for _, rule := range names.LabelRules {
		if strings.Contains(rule.Key, "*") {
			patterns[patternFor(rule, names)] = labelValue(rule)
		} else {
			properties[rule.Key] = labelValue(rule)
		}
	}
	return object.Object{
		"type": []any{"object", "null"}, "properties": properties, "patternProperties": patterns, "additionalProperties": false,
	}
}

// patternFor leaves out the keys that a more specific rule covers, since a schema would apply both.
func patternFor(rule fleet.LabelRule, names *Names) string {
	pattern := labelrule.KeyPattern(rule.Key)
	for _, other := range names.LabelRules {
		if labelrule.MoreSpecific(other.Key, rule.Key) < 0 {
			pattern = "^(?!" + labelrule.KeyPattern(other.Key) + ")" + pattern
		}
	}
	return pattern
}

func labelValue(rule fleet.LabelRule) object.Object {
	value := object.Object{"type": []any{"string", "number", "boolean", "null"}}
	switch {
	case rule.Values != nil:
		value = oneOf(rule.Values, "Not a value that labelRules allows.")
	case rule.Pattern != "":
		value["pattern"] = `\$\{|` + labelrule.WholeValue(rule.Pattern)
		value["patternErrorMessage"] = "The value must match " + rule.Pattern + "."
	}
	value["description"] = cmp.Or(rule.Description, "Declared in labelRules.")
	return value
}

// narrowRequirement narrows an entry of matchExpressions.
func narrowRequirement(requirement object.Object, names *Names) {
	var keys []string
	var byKey []any
	patterns := lists.Map(labelrule.OwnedKeys(len(names.Purposes) > 0), labelrule.KeyPattern)
	for _, rule := range names.LabelRules {
		patterns = append(patterns, labelrule.KeyPattern(rule.Key))
		if !strings.Contains(rule.Key, "*") {
			keys = append(keys, rule.Key)
		}
		byKey = append(byKey, object.Object{
			"if":   requires("key", object.Object{"pattern": patternFor(rule, names)}),
			"then": object.At(labelValue(rule), "properties", "values", "items"),
		})
	}
	key := object.Get[object.Object](requirement, "properties", "key")
	key["pattern"], key["patternErrorMessage"] = strings.Join(patterns, "|"), "Not a label that labelRules declares."
	if len(keys) > 0 {
		key["examples"] = keys
	}
	if len(byKey) > 0 {
		requirement["allOf"] = byKey
	}
}

// requiredLabels covers the labels that are required of every cluster, or by purpose. A schema sees one cluster
// without its defaults, so it cannot tell more.
func requiredLabels(names *Names) []any {
	var all []any
	for _, rule := range names.LabelRules {
		if rule.Required == nil || strings.Contains(rule.Key, "*") || names.HasDefault(rule.Key) || !selectsByPurposeOnly(rule.Required) {
			continue
		}
		hasLabel := requires("labels", object.Object{"required": []string{rule.Key}})
		if purposes := rule.Required.Purposes; len(purposes) > 0 {
			hasLabel = object.Object{"if": requires("purpose", object.Object{"enum": purposes}), "then": hasLabel}
		}
		all = append(all, hasLabel)
	}
	return all
}

func selectsByPurposeOnly(s *fleet.Selector) bool {
	testsOtherLabel := func(test labelrule.Test) bool {
		return test.Key != fleet.TypeLabel && (test.Key != fleet.PurposeLabel || len(s.Purposes) == 0)
	}
	return len(s.Exclude) == 0 && !slices.ContainsFunc(labelrule.TestsOfRoster(s), testsOtherLabel)
}

func requires(key string, value object.Object) object.Object {
	return object.Object{"required": []string{key}, "properties": object.Object{key: value}}
}
