package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/labelrule"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/hub"
)

// candidate is one completion. Its text is what to insert, where that is not the label.
type candidate struct{ label, text, detail string }

var (
	wordBefore = lazy.Regexp(`[\w./-]*$`)
	wordAfter  = lazy.Regexp(`^[\w./-]*`)
)

// complete offers the names that depend on the fleet. The schema has all others.
func (s *server) complete(ctx context.Context, params *protocol.CompletionParams) any {
	read := func(c *check) chan struct{} { return c.read }
	return s.withView(ctx, params.TextDocument.URI, read, func(v view) any {
		lines, index := strings.Split(v.text, "\n"), int(params.Position.Line)
		before, after := splitAt(lineAt(lines, index), params.Position.Character)
		start := wordBefore().FindString(before)
		before, word := strings.TrimSuffix(before, start), start+wordAfter().FindString(after)
		candidates := v.candidates(s.ctx, params.Position, lines[:min(index, len(lines))], before)

		items := []protocol.CompletionItem{}
		for _, c := range candidates {
			if c.label == word { // it is often there only because it is being typed
				continue
			}
			items = append(items, protocol.CompletionItem{
				Label: c.label, Kind: protocol.CompletionItemKindValue, Detail: protocol.NewOptional(c.detail),
				FilterText: protocol.NewOptional(c.label),
				TextEdit:   &protocol.TextEdit{Range: rangeOf(index, before, word), NewText: cmp.Or(c.text, c.label)},
			})
		}
		return &protocol.CompletionList{Items: items}
	})
}

// candidates takes the lines above the cursor, and its own up to the word that is being typed.
func (v view) candidates(ctx context.Context, position protocol.Position, above []string, before string) []candidate {
	trailAfter := func(line string) (trail, bool) { return typedTrail(append(slices.Clip(above), line)) }
	if tag := strings.LastIndex(before, "{{"); tag >= 0 && !strings.Contains(before[tag:], "}}") {
		return v.templateParameters(ctx, v.trailOfTag(position, before[:tag]), strings.Trim(before[tag:], "{- ") == "")
	}
	if start, isInPlaceholder := strings.CutSuffix(before, "${"); isInPlaceholder {
		t, isFound := trailAfter(start)
		isExpanded := v.isIncluded || v.isRoster && t.matches(takesPlaceholders)
		if !isFound || !isExpanded {
			return nil
		}
		keys := lists.Map(v.labelKeys(false), func(key string) string { return "labels." + key })
		return described(append([]string{"name", "purpose"}, keys...), "placeholder")
	}
	t, isFound := trailAfter(before)
	if !isFound {
		return nil
	}
	candidates := v.names(t)
	if isQuoted := strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'"); !isQuoted {
		for i, c := range candidates {
			candidates[i].text = asString(c.label)
		}
	}
	return candidates
}

// names returns the purposes, selectors, clusters, label keys or label values that fit at the end of a trail.
func (v view) names(t trail) []candidate {
	if v.isIncluded && len(t.steps) > 0 && t.steps[0] != "clusters" { // the document is one cluster
		t.steps = slices.Concat([]string{"clusters", "*"}, t.steps)
		t.nodes = slices.Concat(t.nodes[:1], t.nodes[:1], t.nodes)
	}
	isInGenerator := v.role == argoCDFile && t.matches(inClusterGenerator)
	if !v.isRoster && !v.isIncluded && !isInGenerator {
		return nil
	}
	switch isLabel := t.matches(atLabel) || t.matches(atMatchLabel); {
	case isLabel && t.isKey:
		return described(v.labelKeys(t.matches(atMatchLabel)), "label")
	case isLabel:
		return v.labelValues(t.steps[len(t.steps)-1])
	case t.isKey:
		return nil
	case t.matches(inExpression) && t.steps[len(t.steps)-1] == "key":
		return described(v.labelKeys(true), "label")
	case t.matches(inExpression) && slices.Contains(t.steps[len(t.steps)-2:], "values"):
		return v.labelValues(t.upTo(inExpression).Get("key").Text())
	case t.matches(atPurpose):
		return described(v.fleet.Purposes, "purpose")
	case t.matches(atSelect):
		return described(lists.Map(v.fleet.Selectors, func(s *fleet.Selector) string { return s.Name }), "selector")
	case t.matches(atExclude):
		return described(lists.Map(v.clusters.Clusters, func(c *hub.Cluster) string { return c.Key }), "cluster")
	}
	return nil
}

func described(names []string, detail string) []candidate {
	return lists.Map(names, func(name string) candidate { return candidate{label: name, detail: detail} })
}

// labels returns each label that a cluster has, a selector tests or labelRules declares, with its known values.
func (v view) labels() map[string][]string {
	values := map[string][]string{}
	add := func(key string, more ...string) { values[key] = append(values[key], more...) }
	for _, c := range v.clusters.Clusters {
		for key, value := range c.Labels {
			if value.IsKnown() {
				add(key, value.Text)
			}
		}
	}
	selectors := lists.Map(v.fleet.AllSelectors(), selector.FromRoster)
	for _, appSet := range v.hub.ApplicationSets {
		if appSet.Origin.Kind == hub.FromRoster {
			continue
		}
		for _, s := range appSet.Selections {
			selectors = append(selectors, s.Selector)
		}
	}
	for _, requirement := range slices.Concat(selectors...) {
		add(requirement.Key, requirement.Values...)
	}
	for _, rule := range v.fleet.LabelRules {
		add(rule.Key)
	}
	if rules := labelrule.Compile(v.fleet); rules != nil {
		for key := range values {
			if allowed := rules.Values(key); allowed != nil {
				values[key] = allowed
			}
		}
	}
	if len(v.fleet.Purposes) > 0 {
		values[fleet.PurposeLabel], values[fleet.ActiveLabel] = v.fleet.Purposes, []string{"true", "false"}
	}
	return values
}

// labelKeys leaves out, unless it is asked for them, the labels that have fields of their own in a roster.
func (v view) labelKeys(withOwned bool) []string {
	return lists.Filter(slices.Sorted(maps.Keys(v.labels())), func(key string) bool {
		return isLiteral(key) && (withOwned || !labelrule.IsOwned(key, len(v.fleet.Purposes) > 0))
	})
}

func (v view) labelValues(key string) []candidate {
	return described(lists.Filter(lists.SortedSet(v.labels()[key]), isLiteral), "value of "+key)
}

func isLiteral(text string) bool { return text != "" && !strings.ContainsAny(text, "*{") }

// asString quotes a word that YAML would read as a boolean or a number.
func asString(word string) string {
	written, _ := yaml.Marshal(word) // any string can be written
	return strings.TrimSpace(string(written))
}
