// Package plugin reads the parameters that an Application passes to Roster as an Argo CD plugin.
package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

// Parameters are the plugin's parameters, as plugin.yaml announces them.
type Parameters struct {
	File           string
	Hub            string
	Chart, Cluster string
	Partition      generator.Partition
	Strict         bool
	Limits         worker.Limits
}

// Decode reads ARGOCD_APP_PARAMETERS, which is unset without a plugin block and null for an empty one.
func Decode(text string, limits worker.Limits) (Parameters, error) {
	var given []argocd.PluginParameter
	if err := json.Unmarshal([]byte(text), &given); err != nil && strings.TrimSpace(text) != "" {
		return Parameters{}, fmt.Errorf("ARGOCD_APP_PARAMETERS is not a JSON array of parameters: %w", err)
	}
	return Parse(given, limits)
}

// Parse checks the parameters of an Application. The limits apply unless a parameter changes them.
func Parse(given []argocd.PluginParameter, limits worker.Limits) (Parameters, error) {
	p := Parameters{Limits: limits}
	var toParse unparsed
	targets := p.targets(&toParse)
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
	if p.Chart != "" && toParse.partition != "" {
		return p, errors.New("plugin parameter partition divides the registrations, not a chart; remove it")
	}
	return p, p.parse(toParse)
}

// unparsed holds the parameters that are not strings.
type unparsed struct{ partition, strict, cpu, memory string }

func (p *Parameters) targets(other *unparsed) map[string]*string {
	return map[string]*string{
		"file": &p.File, "hub": &p.Hub, "chart": &p.Chart, "cluster": &p.Cluster, "partition": &other.partition,
		"strict": &other.strict, worker.CPUSetting: &other.cpu, worker.MemorySetting: &other.memory,
	}
}

func (p *Parameters) parse(given unparsed) error {
	strict, isBool := source.ParseBool(cmp.Or(given.strict, "false"))
	if !isBool {
		return fmt.Errorf("plugin parameter strict must be true or false, not %q", given.strict)
	}
	cpu, err := worker.ParseCPUSeconds(cmp.Or(given.cpu, strconv.Itoa(p.Limits.CPUSeconds)))
	if err != nil {
		return fmt.Errorf("plugin parameter %s: %w", worker.CPUSetting, err)
	}
	memory, err := worker.ParseMemoryMiB(cmp.Or(given.memory, strconv.Itoa(p.Limits.MemoryMiB)))
	if err != nil {
		return fmt.Errorf("plugin parameter %s: %w", worker.MemorySetting, err)
	}
	p.Strict, p.Limits = strict, worker.Limits{CPUSeconds: cpu, MemoryMiB: memory}
	p.Partition, err = generator.ParsePartition(given.partition)
	return err
}
