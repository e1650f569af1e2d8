package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/labelrule"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/selector"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
)

const mostListed = 100

// hover lists the clusters of a selector, or the Applications of a cluster.
func (s *server) hover(ctx context.Context, params *protocol.HoverParams) any {
	finished := func(c *check) chan struct{} { return c.finished }
	return s.withView(ctx, params.TextDocument.URI, finished, func(v view) any {
		t, isOnIt := v.trailAt(params.Position)
		if !isOnIt {
			return nil
		}
		text := v.describe(s.ctx, t)
		if text == "" {
			return nil
		}
		// In plain text, no name can pass for markup.
		return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: text}}
	})
}

func (v view) describe(ctx context.Context, t trail) string {
	document := t.nodes[0]
	switch {
	case t.matches(inClusterGenerator) && (v.isRoster || isApplicationSet(document)):
		generator := object.Object{"clusters": t.upTo(inClusterGenerator).Convert(source.AsText)}
		selections := v.controller().Selections(ctx, v.applicationSet(object.Object{"generators": []any{generator}}))
		if len(selections) == 0 {
			return ""
		}
		return v.describeSelection(selections[0])
	case v.isRoster && t.matches(inRosterSelector):
		s := v.selectorAt(t)
		if s == nil {
			return ""
		}
		return v.describeSelection(hub.Selection{Selector: selector.FromRoster(s), Clusters: v.clusters.Select(s)})
	case (v.isRoster || v.isIncluded) && t.matches(inClusterEntry):
		return v.describeCluster(v.clusters.Get(t.upTo(inClusterEntry).Get("name").Text()))
	case v.isIncluded:
		return v.describeCluster(v.clusters.Get(document.Get("name").Text()))
	}
	isRegistration := func(c *hub.Cluster) bool {
		hasName := c.ID.Name == document.Get("metadata", "name").Text()
		return c.Entry == nil && hasName && c.Locate("metadata", "name").File == v.name
	}
	return v.describeCluster(lists.Find(v.clusters.Clusters, isRegistration))
}

// selectorAt returns the roster's selector that a trail is in, or that it names, or nil.
func (v view) selectorAt(t trail) *fleet.Selector {
	name, owner := t.steps[1], ""
	if t.matches(inSelect) {
		name, owner = t.upTo(inSelect).Text(), t.steps[0]+"/"+t.nodes[2].Get("name").TextOr(t.steps[1])
	}
	ofRules := lists.Map(v.fleet.LabelRules, func(rule fleet.LabelRule) *fleet.Selector { return rule.Required })
	isIt := func(s *fleet.Selector) bool { return s != nil && s.Name == name && (name != "" || s.Owner == owner) }
	return lists.Find(append(v.fleet.AllSelectors(), ofRules...), isIt)
}

func (v view) describeSelection(s hub.Selection) string {
	isTemplated := labelrule.IsTemplated(s.Selector.String())
	switch {
	case isTemplated:
		return "The clusters depend on the other generator of the matrix."
	case len(v.clusters.Clusters) == 0:
		return "Roster knows no cluster of this hub."
	case len(s.Clusters) == 0:
		return "Matches no cluster."
	}
	names := lists.Map(s.Clusters, func(c *hub.Cluster) string {
		if c.Labels.Match(s.Selector) == hub.MayMatch {
			return c.Key + " (depends on the secret store)"
		}
		return c.Key
	})
	return listing(fmt.Sprintf("Matches %d of %d clusters:", len(names), len(v.clusters.Clusters)), names)
}

func (v view) describeCluster(c *hub.Cluster) string {
	if c == nil {
		return ""
	}
	running, err := v.hub.View(c.Key, "")
	if err != nil || !v.hub.Valid() { // no valid roster has had the cluster
		return "Correct the roster's errors to see what runs on " + c.Key + "."
	}
	var names []string
	for _, a := range running.Applications {
		switch {
		case a.Invalid:
		case a.MayBeSeveral():
			names = append(names, "(unknown Applications of ApplicationSet "+a.ApplicationSetName()+")")
		case a.ApplicationSet != nil:
			names = append(names, a.Name+", from ApplicationSet "+a.ApplicationSet.Name)
		default:
			names = append(names, a.Name)
		}
	}
	text := "Nothing runs on " + c.Key + "."
	if len(names) > 0 {
		text = listing("Runs on "+c.Key+":", names)
	}
	if v.isStale {
		text += "\nThis is from before the error in the text."
	}
	return text
}

func listing(title string, names []string) string {
	slices.Sort(names)
	if more := len(names) - mostListed; more > 0 {
		names = append(names[:mostListed], fmt.Sprintf("and %d more", more))
	}
	return title + "\n  " + strings.Join(names, "\n  ")
}
