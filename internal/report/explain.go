package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/command/explain"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reposerver"
)

// ExplanationText writes what runs on a cluster, and why the rest does not.
func ExplanationText(w io.Writer, e *explain.Explanation, s Style) error {
	var out strings.Builder
	line := func(indent int, text string) { fmt.Fprintf(&out, "%*s%s\n", indent, "", printable(text)) }
	own := labels.Set(ownLabels(e.Cluster)).String()
	line(0, fmt.Sprintf("Cluster %s has the labels: %s", e.Cluster.Key, cmp.Or(own, "none")))

	if len(e.Running) > 0 {
		fmt.Fprintf(&out, "\n%s\n", s.paint(green, "Runs on "+printable(e.Cluster.Key)))
	}
	for _, running := range e.Running {
		line(2, running.Application.Name)
		line(4, "from "+lineage(running))
		if len(running.Selectors) > 0 {
			line(4, "selected by "+strings.Join(running.Selectors, " and "))
		}
		for _, input := range inputLines(running.Inputs) {
			line(4, input)
		}
	}
	if len(e.Skipped) > 0 {
		fmt.Fprintf(&out, "\n%s\n", s.paint(yellow, "Not on "+printable(e.Cluster.Key)))
	}
	for _, skipped := range e.Skipped {
		for _, sentence := range skipSentences(skipped, e.Cluster.Key) {
			line(2, sentence)
		}
	}
	if len(e.Running)+len(e.Skipped) == 0 {
		line(0, "No Application deploys to it.")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func ownLabels(cluster *hub.Cluster) map[string]string {
	own := cluster.Labels.UsersOwn().Texts()
	delete(own, fleet.TypeLabel)
	return own
}

// lineage names the parents, and the file that holds the last of them.
func lineage(running explain.Running) string {
	var parts []string
	top := &running.Application.Node
	for _, parent := range running.Parents {
		parts, top = append(parts, parent.Kind+" "+parent.Name), parent
	}
	return strings.Join(append(parts, top.Locate("metadata", "name").File), " ← ")
}

func inputLines(inputs *explain.Inputs) []string {
	if inputs == nil {
		return nil
	}
	lines := lists.Map(inputs.Sources, describeSource)
	for _, file := range inputs.Overrides {
		lines = append(lines, "overrides: "+file)
	}
	for _, layer := range inputs.Values {
		if layer.IsMissing {
			layer.Name += " (does not exist)"
		}
		lines = append(lines, "values: "+layer.Name)
	}
	for _, file := range inputs.Overlays {
		lines = append(lines, "kustomization: "+file)
	}
	if problem := inputProblem(inputs); problem != "" {
		lines = append(lines, problem)
	}
	return lines
}

func describeSource(from argocd.Source) string {
	what := cmp.Or(from.Path, "$"+from.Ref)
	if from.Chart != "" {
		what = "chart " + from.Chart
	}
	return fmt.Sprintf("source: %s in %s at %s", what, mask.Message(from.RepoURL), cmp.Or(from.TargetRevision, "HEAD"))
}

func inputProblem(inputs *explain.Inputs) string {
	switch {
	case inputs.Failure != nil:
		return mask.Message(inputs.Failure.Message)
	case inputs.Unknown != nil:
		return "the list may be incomplete: " + inputs.Unknown.Why()
	}
	return ""
}

func skipSentences(s explain.Skipped, cluster string) []string {
	const mostNames = 5
	names := lists.Few(s.Names, mostNames, func(name string) string { return name })
	var sentence string
	switch s.Reason {
	case explain.NotSelected:
		return lists.Map(s.Unmet, func(u explain.Unmet) string { return unmetSentence(s.Name, u, cluster) })
	case explain.NotRegistered:
		sentence = "selects clusters by label, and " + cluster + " has no cluster Secret to carry labels"
	case explain.Fails:
		sentence = "has an error, so it generates nothing; `roster validate` shows it"
	case explain.Refused:
		sentence = "generates " + names + ", which Argo CD refuses; `roster validate` says why"
	case explain.NotKnown:
		sentence = fmt.Sprintf("may reach %s, but %s is unknown: %s", cluster, s.Unknown.What(), s.Unknown.Why())
	case explain.OtherApplications:
		sentence = "generates only " + names + " for " + cluster
	case explain.DeploysElsewhere:
		sentence = "deploys to " + names
	case explain.NoRows:
		sentence = "gets no parameters for " + cluster + " from its generators"
	}
	return []string{s.Name + " " + sentence}
}

func unmetSentence(appSet string, u explain.Unmet, cluster string) string {
	if u.PostSelector && u.Key == "name" && u.Operator == "NotIn" {
		return fmt.Sprintf("%s excludes %s by name", appSet, cluster)
	}
	actual := "no " + u.Key
	if u.ActualKey != "" {
		actual = u.ActualKey + "=" + actualValue(u)
	}
	return fmt.Sprintf("%s needs %s; %s has %s", appSet, u.Requirement, cluster, actual)
}

// actualValue hides a secret, which a post selector can test.
func actualValue(u explain.Unmet) string {
	if u.PostSelector {
		return mask.Value(u.ActualKey, u.ActualValue)
	}
	return mask.Value("", u.ActualValue) // a label's key does not make it a secret
}

// The JSON form of an explanation. Scripts rely on its keys.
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
		Key: u.Key, Operator: u.Operator, Values: u.Values, PostSelector: u.PostSelector,
		File: u.Position.File, Line: u.Position.Line,
	}
	if u.ActualKey != "" {
		out.Actual = &labelJSON{u.ActualKey, actualValue(u)}
	}
	return out
}
