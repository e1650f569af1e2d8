package sidecar

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// Parameters are the plugin's parameters, as plugin.yaml announces them.
type Parameters struct {
	File           string
	Hub            string
	Chart, Cluster string
	Partition      string
	Strict         bool
}

type parameter struct {
	Name   string            `json:"name"`
	String string            `json:"string"`
	Array  []string          `json:"array"`
	Map    map[string]string `json:"map"`
}

// parseParameters reads ARGOCD_APP_PARAMETERS, which is unset without a plugin block and null for an empty one.
func parseParameters(text string) (Parameters, error) {
	var given []parameter
	if err := json.Unmarshal([]byte(text), &given); err != nil && strings.TrimSpace(text) != "" {
		return Parameters{}, fmt.Errorf("ARGOCD_APP_PARAMETERS is not a JSON array of parameters: %w", err)
	}
	var p Parameters
	var strict string
	targets := p.targets(&strict)
	seen := map[string]bool{}
	for _, g := range given {
		switch target := targets[g.Name]; {
		case target == nil:
			return p, fmt.Errorf("unknown plugin parameter %q; %s", g.Name, finding.Suggestion(g.Name, "Known", slices.Sorted(maps.Keys(targets))))
		case seen[g.Name]:
			return p, fmt.Errorf("plugin parameter %s is given twice; keep one", g.Name)
		case len(g.Array)+len(g.Map) > 0:
			return p, fmt.Errorf("plugin parameter %s takes a string, not an array or map", g.Name)
		default:
			*target, seen[g.Name] = strings.TrimSpace(g.String), true
		}
	}
	if (p.Chart == "") != (p.Cluster == "") {
		return p, errors.New("plugin parameters chart and cluster go together; give both, or neither")
	}
	if p.Chart != "" && p.Partition != "" {
		return p, errors.New("plugin parameter partition divides the registrations, not a chart; remove it")
	}
	var ok bool
	if p.Strict, ok = source.ParseBool(strict); !ok && strict != "" {
		return p, fmt.Errorf("plugin parameter strict must be true or false, not %q", strict)
	}
	return p, nil
}

func (p *Parameters) targets(strict *string) map[string]*string {
	return map[string]*string{"file": &p.File, "hub": &p.Hub, "chart": &p.Chart, "cluster": &p.Cluster, "partition": &p.Partition, "strict": strict}
}
