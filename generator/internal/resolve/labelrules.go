package resolve

import (
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// labelRules returns nil if the roster has none. An empty map is different: it allows no label.
func labelRules(root *source.Node, f *fleet.Fleet, found *finding.List) []fleet.LabelRule {
	written := root.Get("labelRules")
	if !written.Is(source.Map) {
		return nil
	}
	rules := make([]fleet.LabelRule, 0, len(written.Fields))
	for _, entry := range written.Fields {
		n := *entry.Value
		n.Pos = entry.Pos
		rule := fleet.LabelRule{
			Key: entry.Key, Description: n.Get("description").Text(),
			Values: n.Get("values").Texts(), Pattern: n.Get("pattern").Text(), Source: &n,
		}
		required := n.Get("required")
		switch always, isBool := source.ParseBool(required.Text()); {
		case always:
			rule.Required = &fleet.Selector{Source: required}
		case required != nil && !isBool:
			rule.Required = namedOrInline(required, n.LocateKey("required"), "labelRules/"+entry.Key, f, found)
		}
		rules = append(rules, rule)
	}
	return rules
}
