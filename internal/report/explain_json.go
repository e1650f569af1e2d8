package report

import (
	"io"
	"strings"

	"github.com/argocd-roster/roster/internal/command/explain"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
)

// The JSON form of an explanation. Scripts rely on its keys, which docs/checks.md lists.
type (
	explanationJSON struct {
		Cluster      string            `json:"cluster"`
		Labels       map[string]string `json:"labels"`
		Applications []runningJSON     `json:"applications"`
		Skipped      []skippedJSON     `json:"skipped"`
	}
	runningJSON struct {
		Name      string       `json:"name"`
		Parents   []objectJSON `json:"parents"`
		Selectors []string     `json:"selectors,omitempty"`
		Inputs    *inputsJSON  `json:"inputs,omitempty"`
	}
	objectJSON struct {
		Kind string `json:"kind"`
		Name string `json:"name"`
		File string `json:"file"`
	}
	inputsJSON struct {
		Sources   []sourceJSON `json:"sources"`
		Values    []layerJSON  `json:"values"`
		Overlays  []string     `json:"overlays,omitempty"`
		Overrides []string     `json:"overrides,omitempty"`
		Problem   string       `json:"problem,omitempty"`
	}
	sourceJSON struct {
		RepoURL        string `json:"repoURL"`
		TargetRevision string `json:"targetRevision,omitempty"`
		Path           string `json:"path,omitempty"`
		Chart          string `json:"chart,omitempty"`
		Ref            string `json:"ref,omitempty"`
	}
	layerJSON struct {
		Name        string `json:"name"`
		IsLocalFile bool   `json:"file,omitempty"`
		IsMissing   bool   `json:"missing,omitempty"`
	}
	skippedJSON struct {
		objectJSON
		Reason       string         `json:"reason"`
		ReasonCode   explain.Reason `json:"reasonCode"`
		Requirements []unmetJSON    `json:"requirements,omitempty"`
	}
	unmetJSON struct {
		Key          string     `json:"key"`
		Operator     string     `json:"operator"`
		Values       []string   `json:"values,omitempty"`
		Actual       *labelJSON `json:"actual,omitempty"`
		PostSelector bool       `json:"postSelector,omitempty"`
		File         string     `json:"file"`
		Line         int        `json:"line"`
	}
	labelJSON struct {
		Key   string `json:"key"`
		Value string `json:"value"`
	}
)

// ExplanationJSON writes an explanation for scripts.
func ExplanationJSON(w io.Writer, e *explain.Explanation) error {
	return JSON(w, explanationJSON{
		Cluster: e.Cluster.Key, Labels: ownLabels(e.Cluster),
		Applications: lists.Map(e.Running, func(r explain.Running) runningJSON {
			return runningJSON{r.Application.Name, lists.Map(r.Parents, toObjectJSON), r.Selectors, toInputsJSON(r.Inputs)}
		}),
		Skipped: lists.Map(e.Skipped, func(s explain.Skipped) skippedJSON {
			reason := strings.Join(skipSentences(s, e.Cluster.Key), ". ")
			return skippedJSON{toObjectJSON(s.Node), reason, s.Reason, lists.Map(s.Unmet, toUnmetJSON)}
		}),
	})
}

func toObjectJSON(node *hub.Node) objectJSON {
	return objectJSON{node.Kind, node.Name, node.Locate("metadata", "name").File}
}

func toInputsJSON(inputs *explain.Inputs) *inputsJSON {
	if inputs == nil {
		return nil
	}
	return &inputsJSON{
		Sources: lists.Map(inputs.Sources, func(s argocd.Source) sourceJSON {
			return sourceJSON{mask.Message(s.RepoURL), s.TargetRevision, s.Path, s.Chart, s.Ref}
		}),
		Values:   lists.Map(inputs.Values, func(layer reposerver.ValuesLayer) layerJSON { return layerJSON(layer) }),
		Overlays: inputs.Overlays, Overrides: inputs.Overrides, Problem: inputProblem(inputs),
	}
}

func toUnmetJSON(u explain.Unmet) unmetJSON {
	out := unmetJSON{
		Key: u.Key, Operator: u.Operator, Values: u.Values, PostSelector: u.PostSelector, File: u.Position.File, Line: u.Position.Line,
	}
	if u.ActualKey != "" {
		out.Actual = &labelJSON{u.ActualKey, actualValue(u)}
	}
	return out
}
