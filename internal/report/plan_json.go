package report

import (
	"cmp"
	"io"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/plan"
)

// The JSON form of a plan. Scripts rely on its keys, which docs/diff.md lists. `make golden` writes its schema from these types.
type (
	planJSON struct {
		Verdict      plan.Verdict      `json:"verdict"`
		Remedies     []remedyJSON      `json:"remedies"`
		Summary      summaryJSON       `json:"summary"`
		Applications []applicationJSON `json:"applications"`
		Resources    []resourceJSON    `json:"resources"`
		Broken       []breakageJSON    `json:"broken"`
		Rollouts     []plan.Rollout    `json:"rollouts"`
		Clusters     []clusterJSON     `json:"clusters"`
		Unknown      []unknownJSON     `json:"unknown"`
		Files        []fileJSON        `json:"files"`
		Notes        []string          `json:"notes"`
		Manifests    []manifestJSON    `json:"manifests"`
	}
	applicationJSON struct {
		Hub            string           `json:"hub,omitempty"`
		Name           string           `json:"name"`
		Change         plan.Change      `json:"change"`
		Workloads      reconcile.Fate   `json:"workloads,omitempty"`
		ApplicationSet string           `json:"set"`
		Parent         string           `json:"parent,omitempty"`
		Cluster        string           `json:"cluster,omitempty"`
		Cause          string           `json:"cause,omitempty"`
		Causes         []causeJSON      `json:"causes,omitempty"`
		Reason         string           `json:"reason,omitempty"`
		ReasonCode     reconcile.Reason `json:"reasonCode,omitempty"`
		Stays          bool             `json:"stays,omitempty"`
		Allowed        bool             `json:"allowed,omitempty"`
		Fields         []plan.Field     `json:"fields,omitempty"`
		Files          []string         `json:"files,omitempty"`
	}
	resourceJSON struct {
		Hub           string            `json:"hub,omitempty"`
		Application   string            `json:"application"`
		Cluster       string            `json:"cluster"`
		Group         string            `json:"group"`
		Kind          string            `json:"kind"`
		Namespace     string            `json:"namespace"`
		Name          string            `json:"name"`
		Change        plan.Change       `json:"change"`
		Fate          reconcile.Fate    `json:"fate,omitempty"`
		Protected     bool              `json:"protected"`
		Reason        string            `json:"reason,omitempty"`
		ReasonCode    reconcile.Reason  `json:"reasonCode,omitempty"`
		Field         kube.Field        `json:"field,omitempty"`
		File          string            `json:"file,omitempty"`
		Line          int               `json:"line,omitempty"`
		Allowed       bool              `json:"allowed,omitempty"`
		Files         []string          `json:"files,omitempty"`
		ClusterLabels map[string]string `json:"clusterLabels"`
		Fields        []plan.Field      `json:"fields"`
		Diff          string            `json:"diff"`
	}
	manifestJSON struct {
		Kind      string       `json:"kind"`
		Namespace string       `json:"namespace,omitempty"`
		Name      string       `json:"name"`
		Cluster   string       `json:"cluster,omitempty"`
		Chart     string       `json:"chart,omitempty"`
		Change    plan.Change  `json:"change"`
		Fields    []plan.Field `json:"fields"`
		Diff      string       `json:"diff"`
	}
	breakageJSON struct {
		Hub         string `json:"hub,omitempty"`
		Application string `json:"application,omitempty"`
		Cluster     string `json:"cluster,omitempty"`
		findingJSON
		Files   []string `json:"files,omitempty"`
		Allowed bool     `json:"allowed,omitempty"`
	}
	causeJSON struct {
		Code           plan.CauseKind `json:"code"`
		ApplicationSet string         `json:"set,omitempty"`
		Parent         string         `json:"parent,omitempty"`
		File           string         `json:"file,omitempty"`
		Cluster        string         `json:"cluster,omitempty"`
		Changes        []plan.Detail  `json:"changes,omitempty"`
	}
	clusterJSON struct {
		Hub     string        `json:"hub,omitempty"`
		Name    string        `json:"name"`
		Change  plan.Change   `json:"change"`
		Was     string        `json:"was,omitempty"`
		Details []string      `json:"details,omitempty"`
		Changes []plan.Detail `json:"changes,omitempty"`
	}
	unknownJSON struct {
		Hub            string     `json:"hub,omitempty"`
		ApplicationSet string     `json:"set,omitempty"`
		Application    string     `json:"application,omitempty"`
		What           string     `json:"what"`
		Why            string     `json:"why"`
		ReasonCode     hub.Reason `json:"reasonCode"`
		Clusters       []string   `json:"clusters,omitempty"`
		Hint           string     `json:"hint,omitempty"`
		Touched        bool       `json:"touched,omitempty"`
		File           string     `json:"file,omitempty"`
		Files          []string   `json:"files,omitempty"`
		Allowed        bool       `json:"allowed,omitempty"`
	}
	fileJSON struct {
		Path         string       `json:"path"`
		Change       plan.Change  `json:"change"`
		Account      plan.Account `json:"account"`
		Applications []string     `json:"applications"`
		Why          string       `json:"why"`
	}
)

// PlanJSON writes a plan for scripts.
func PlanJSON(w io.Writer, v View) error {
	p := v.Plan
	return JSON(w, planJSON{
		Verdict:      p.Verdict(),
		Remedies:     toRemediesJSON(v),
		Summary:      toSummaryJSON(p),
		Applications: lists.Map(p.Applications, toApplicationJSON),
		Resources:    lists.Map(p.Resources, toResourceJSON),
		Broken: lists.Map(p.Broken, func(b plan.Breakage) breakageJSON {
			return breakageJSON{b.Hub, b.Application, b.Cluster, toFindingJSON(b.Finding), b.Files, b.Allowed}
		}),
		Rollouts: append([]plan.Rollout{}, p.Rollouts...),
		Clusters: lists.Map(p.Clusters, toClusterJSON),
		Unknown:  lists.Map(p.Unknown, toUnknownJSON),
		Files: lists.Map(p.Files, func(f plan.File) fileJSON {
			return fileJSON{f.Path, f.Change, f.Account, append([]string{}, f.Applications...), accountSentence(f)}
		}),
		Notes: lists.Map(p.Notes, noteSentence),
		Manifests: lists.Map(p.Objects, func(o *plan.Object) manifestJSON {
			return manifestJSON{
				o.Kind, o.Namespace, o.Name, o.Cluster, o.Chart, o.Change, append([]plan.Field{}, o.Fields...), o.Diff,
			}
		}),
	})
}

func toApplicationJSON(a *plan.Application) applicationJSON {
	return applicationJSON{
		Hub: a.Hub, Name: a.Name, Change: a.Change, Workloads: a.Fate, ApplicationSet: a.ApplicationSet,
		Parent: a.Parent, Cluster: a.Cluster,
		Cause: causeSentence(a), Causes: lists.Map(a.Causes, toCauseJSON),
		Reason: reasonSentence(a.Outcome), ReasonCode: a.Reason, Stays: a.Stays, Allowed: a.Allowed, Fields: a.Fields,
		Files: a.Files,
	}
}

func toResourceJSON(r *plan.Resource) resourceJSON {
	return resourceJSON{
		Hub: r.Hub, Application: r.Application, Cluster: r.Cluster, Group: r.Group, Kind: r.Kind,
		Namespace: r.Namespace, Name: r.Name,
		Change: r.Change, Fate: r.Fate, Protected: r.Protected, Reason: reasonSentence(r.Outcome), ReasonCode: r.Reason,
		Field: r.Field, File: r.Position.File, Line: r.Position.Line, Allowed: r.Allowed,
		Files: r.Files, ClusterLabels: r.ClusterLabels, Fields: append([]plan.Field{}, r.Fields...), Diff: r.Diff,
	}
}

func toCauseJSON(cause plan.Cause) causeJSON {
	out := causeJSON{Code: cause.Kind}
	switch cause.Kind {
	case plan.ClusterChanged:
		out.Cluster, out.Changes = cause.Cluster.Name, cause.Cluster.Details
	case plan.ParentChanged:
		out.Parent = cause.Name
	case plan.FileChanged:
		out.File = cause.Name
	default:
		out.ApplicationSet = cause.Name
	}
	return out
}

func toClusterJSON(c *plan.Cluster) clusterJSON {
	return clusterJSON{c.Hub, c.Name, c.Change, c.Was, lists.Map(c.Details, detailPhrase), c.Details}
}

func toUnknownJSON(u hub.Unknown) unknownJSON {
	return unknownJSON{
		Hub: u.Hub, ApplicationSet: u.ApplicationSet, Application: u.Application, Clusters: u.Clusters,
		What: u.What(), Why: u.Why(), ReasonCode: u.Reason, Hint: u.Hint(),
		Touched: u.Touched, File: cmp.Or(u.Files...), Files: u.Files, Allowed: u.Allowed,
	}
}
