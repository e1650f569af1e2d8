package report

import (
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/plan"
)

// The JSON form of the summary and of the remedies.
type (
	summaryJSON struct {
		UnreadValues         []highlightJSON `json:"unreadValues"`
		Charts               []highlightJSON `json:"charts"`
		Images               []highlightJSON `json:"images"`
		Replicas             []highlightJSON `json:"replicas"`
		Restarts             []highlightJSON `json:"restarts"`
		ConfigWithoutRestart []highlightJSON `json:"configWithoutRestart"`
		LeftUnmanaged        []highlightJSON `json:"leftUnmanaged"`
		AwaitingPrune        []highlightJSON `json:"awaitingPrune"`
		NotApplied           []highlightJSON `json:"notApplied"`
		StoreKeys            []highlightJSON `json:"storeKeys"`
		Folded               plan.Noise      `json:"folded"`
	}
	highlightJSON struct {
		Hub         string           `json:"hub,omitempty"`
		Application string           `json:"application,omitempty"`
		Cluster     string           `json:"cluster,omitempty"`
		Kind        string           `json:"kind,omitempty"`
		Namespace   string           `json:"namespace,omitempty"`
		Name        string           `json:"name,omitempty"`
		Subject     string           `json:"subject,omitempty" jsonschema:"The values key, the chart, the container, the field with the replicas, or the secret store."`
		From        string           `json:"from,omitempty"`
		To          string           `json:"to,omitempty"`
		Property    string           `json:"property,omitempty" jsonschema:"Of the store's key, which is under to."`
		Workloads   []string         `json:"workloads,omitempty" jsonschema:"Those that read the ConfigMap or the Secret, and do not restart."`
		WasRead     bool             `json:"wasRead,omitempty" jsonschema:"The value is not new, and the earlier chart read it."`
		File        string           `json:"file,omitempty"`
		Line        int              `json:"line,omitempty"`
		ReasonCode  reconcile.Reason `json:"reasonCode,omitempty"`
	}
	remedyJSON struct {
		Kind         plan.RemedyKind `json:"kind"`
		Applications []string        `json:"applications,omitempty"`
		Title        string          `json:"title"`
		Steps        []string        `json:"steps,omitempty"`
		First        []editJSON      `json:"first,omitempty" jsonschema:"The edits of a pull request that is merged before the change."`
		Then         []editJSON      `json:"then,omitempty" jsonschema:"The edits that the change itself needs."`
		HasPatch     bool            `json:"hasPatch,omitempty" jsonschema:"--safeguard-patch can write the first pull request."`
		Partial      bool            `json:"partial,omitempty" jsonschema:"The change has other problems too."`
		Flags        []string        `json:"flags,omitempty" jsonschema:"Each is a flag with its value, quoted for a shell."`
		Trailers     []string        `json:"trailers,omitempty"`
	}
	editJSON struct {
		Edit        plan.EditKind `json:"edit"`
		Hub         string        `json:"hub,omitempty"`
		Kind        string        `json:"kind"`
		Name        string        `json:"name"`
		Application string        `json:"application,omitempty" jsonschema:"The one whose source has the object."`
		File        string        `json:"file,omitempty"`
		Line        int           `json:"line,omitempty"`
		Label       string        `json:"label,omitempty"`
		Values      []string      `json:"values,omitempty" jsonschema:"The release's name, or the old and the new value of the label."`
	}
)

// acknowledgeKind is the kind of the remedy that has the flags and the trailers.
const acknowledgeKind plan.RemedyKind = "acknowledge"

func toSummaryJSON(p *plan.Plan) summaryJSON {
	of := func(kinds ...plan.HighlightKind) []highlightJSON {
		return lists.Map(p.Highlights(kinds...), toHighlightJSON)
	}
	return summaryJSON{
		UnreadValues: of(plan.UnreadValue, plan.NoLongerRead), Charts: of(plan.NewChartVersion), Images: of(plan.NewImage),
		Replicas: of(plan.NewReplicas), Restarts: of(plan.Restart), ConfigWithoutRestart: of(plan.ConfigWithoutRestart),
		LeftUnmanaged: of(plan.LeftUnmanaged), AwaitingPrune: of(plan.AwaitsPrune), NotApplied: of(plan.NotApplied),
		StoreKeys: of(plan.NewStoreKey), Folded: noiseOf(p),
	}
}

func toHighlightJSON(h plan.Highlight) highlightJSON {
	return highlightJSON{
		Hub: h.Hub, Application: h.Application, Cluster: h.Cluster,
		Kind: h.Resource.Kind, Namespace: h.Resource.Namespace, Name: h.Resource.Name,
		Subject: h.Subject, From: h.From, To: h.To, Property: h.Property, Workloads: h.Workloads,
		WasRead: h.Kind == plan.NoLongerRead, File: h.Position.File, Line: h.Position.Line, ReasonCode: h.Outcome.Reason,
	}
}

func toRemediesJSON(v View) []remedyJSON {
	all := lists.Map(adviser{v, printable}.advise(), func(a advice) remedyJSON {
		r := a.remedy
		return remedyJSON{
			Kind: r.Kind, Applications: r.Applications, Title: a.Title,
			First: lists.Map(r.First, toEditJSON), Then: lists.Map(r.Then, toEditJSON),
			Steps: lists.Map(a.Steps, func(step adviceStep) string {
				return strings.TrimSpace(step.Text + " " + strings.Join(step.Edits, "; "))
			}),
			HasPatch: r.Patch != "", Partial: r.IsPartial,
		}
	})
	if len(v.Suggestions) == 0 {
		return all
	}
	flags, trailers := lists.Map(v.Suggestions, flagOf), lists.Map(v.Suggestions, trailerOf)
	return append(all, remedyJSON{Kind: acknowledgeKind, Title: beforeFlags, Flags: flags, Trailers: trailers})
}

func toEditJSON(e plan.Edit) editJSON {
	return editJSON{
		Edit: e.Kind, Hub: e.Hub, Kind: e.ObjectKind, Name: e.Name, Application: e.Application,
		File: e.Position.File, Line: e.Position.Line, Label: e.Label, Values: distinct([]string{e.Value, e.NewValue}),
	}
}
