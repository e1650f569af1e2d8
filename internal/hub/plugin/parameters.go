// Package plugin reads the parameters that an Application passes to Roster as an Argo CD plugin.
package plugin

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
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

var known = lists.SortedSet([]string{
	"file", "hub", "chart", "cluster", "partition", "strict", worker.CPUSetting, worker.MemorySetting,
})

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
	values := map[string]string{}
	for _, g := range given {
		switch _, isRepeated := values[g.Name]; {
		case !slices.Contains(known, g.Name):
			suggestion := finding.Suggestion(g.Name, "Known", known)
			return Parameters{}, fmt.Errorf("unknown plugin parameter %q; %s", g.Name, suggestion)
		case isRepeated:
			return Parameters{}, fmt.Errorf("plugin parameter %s is given twice; keep one", g.Name)
		case len(g.Array)+len(g.Map) > 0:
			return Parameters{}, fmt.Errorf("plugin parameter %s takes a string, not an array or map", g.Name)
		}
		values[g.Name] = strings.TrimSpace(g.String)
	}
	p := Parameters{File: values["file"], Hub: values["hub"], Chart: values["chart"], Cluster: values["cluster"]}
	strict, isBool := source.ParseBool(cmp.Or(values["strict"], "false"))
	cpu, cpuErr := worker.ParseCPUSeconds(cmp.Or(values[worker.CPUSetting], strconv.Itoa(limits.CPUSeconds)))
	memory, memoryErr := worker.ParseMemoryMiB(cmp.Or(values[worker.MemorySetting], strconv.Itoa(limits.MemoryMiB)))
	partition, err := generator.ParsePartition(values["partition"])
	switch {
	case (p.Chart == "") != (p.Cluster == ""):
		return p, errors.New("plugin parameters chart and cluster go together; give both, or neither")
	case p.Chart != "" && values["partition"] != "":
		return p, errors.New("plugin parameter partition divides the registrations, not a chart; remove it")
	case !isBool:
		return p, fmt.Errorf("plugin parameter strict must be true or false, not %q", values["strict"])
	case cpuErr != nil:
		return p, fmt.Errorf("plugin parameter %s: %w", worker.CPUSetting, cpuErr)
	case memoryErr != nil:
		return p, fmt.Errorf("plugin parameter %s: %w", worker.MemorySetting, memoryErr)
	}
	p.Strict, p.Partition, p.Limits = strict, partition, worker.Limits{CPUSeconds: cpu, MemoryMiB: memory}
	return p, err
}
