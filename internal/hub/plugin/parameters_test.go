package plugin

import (
	"os"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/engine/worker"
)

func TestAChartHasNoPartitions(t *testing.T) {
	if _, err := Decode(`[{"name":"chart","string":"c"},{"name":"cluster","string":"a"},{"name":"partition","string":"1/2"}]`, worker.DefaultLimits); err == nil {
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
			Parameters        struct{ Static []argocd.PluginParameter }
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
	if !slices.Equal(announced, known) {
		t.Errorf("announced %v, taken %v", announced, known)
	}
}
