package sidecar

import (
	"maps"
	"os"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestAChartHasNoPartitions(t *testing.T) {
	if _, err := parseParameters(`[{"name":"chart","string":"c"},{"name":"cluster","string":"a"},{"name":"partition","string":"1/2"}]`); err == nil {
		t.Error("the partition was ignored")
	}
}

func TestPluginAnnouncesExactlyTheParametersTaken(t *testing.T) {
	text, err := os.ReadFile("../../../plugin.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var plugin struct {
		Spec struct {
			Version, Discover any
			Parameters        struct{ Static []parameter }
		}
	}
	if err := yaml.Unmarshal(text, &plugin); err != nil {
		t.Fatal(err)
	}
	if plugin.Spec.Version != nil || plugin.Spec.Discover != nil {
		t.Error("plugin.yaml must have no version and no discovery rule")
	}
	var announced []string
	for _, p := range plugin.Spec.Parameters.Static {
		announced = append(announced, p.Name)
	}
	slices.Sort(announced)
	if taken := slices.Sorted(maps.Keys(new(Parameters).targets(nil))); !slices.Equal(announced, taken) {
		t.Errorf("announced %v, taken %v", announced, taken)
	}
}
