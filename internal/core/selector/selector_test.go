package selector

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

// fleet.Selector.Matches is public API, and Roster itself does not call it.
func TestThePublicMethodAgreesWithTheEngine(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "b", "c", "", "not a label"})
	labels := rapid.MapOfN(word, word, 0, 3)
	requirement := rapid.Custom(func(t *rapid.T) fleet.Requirement {
		operator := rapid.SampledFrom([]string{"In", "NotIn", "Exists", "DoesNotExist", "Near"}).Draw(t, "operator")
		return fleet.Requirement{Key: word.Draw(t, "key"), Operator: operator, Values: rapid.SliceOfN(word, 0, 2).Draw(t, "values")}
	})
	seeded.Check(t, func(t *rapid.T) {
		s := &fleet.Selector{
			MatchLabels:      rapid.MapOfN(word, word, 0, 1).Draw(t, "matchLabels"),
			MatchExpressions: rapid.SliceOfN(requirement, 0, 2).Draw(t, "matchExpressions"),
			Exclude:          rapid.SliceOfN(word, 0, 1).Draw(t, "exclude"),
		}
		cluster := &fleet.Cluster{Name: "a", Labels: labels.Draw(t, "labels")}
		if selected := len(Select(s, []*fleet.Cluster{cluster})) == 1; selected != s.Matches(cluster) {
			t.Fatalf("the engine says %t", selected)
		}
	})
}
