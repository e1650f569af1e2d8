package check

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
)

func purposes(f *fleet.Fleet, found *finding.List) {
	for i, name := range f.Purposes {
		if name == "" || len(content.IsLabelValue(name)) > 0 {
			found.Add(finding.InvalidLabel, f.Source.Locate("purposes", strconv.Itoa(i)),
				"purpose %q cannot be a label value", name).Hint(labelValueHint)
		}
	}
	for i, name := range f.SingleActive {
		declared(f, name, f.Source.Locate("singleActive", strconv.Itoa(i)), found)
	}
}

func declared(f *fleet.Fleet, name string, at diag.Position, found *finding.List) {
	if !slices.Contains(f.Purposes, name) {
		found.Add(finding.UnknownPurpose, at, "unknown purpose %q", name).Suggest(name, "Declared", f.Purposes)
	}
}

func purpose(f *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	if c.Purpose != "" {
		declared(f, c.Purpose, c.Source.Locate("purpose"), found)
	} else if len(f.Purposes) > 0 {
		found.Add(finding.MissingPurpose, c.Source.Locate("purpose"), "cluster %q has no purpose", c.Name).
			Hint("add one, or write purposes: [] for a fleet without them. %s",
				finding.Suggestion("", "Declared", f.Purposes))
	}
}

func singleActive(f *fleet.Fleet, found *finding.List) {
	for _, name := range f.SingleActive {
		var first, active *fleet.Cluster
		for _, c := range f.Clusters {
			if c.Purpose != name {
				continue
			}
			if first == nil {
				first = c
			}
			if c.Active && active != nil {
				found.Add(finding.SingleActive, c.Source.Locate("active"),
					"%q and %q are both the active %s cluster", active.Name, c.Name, name).
					Also(active.Source.Locate("active")).Hint("keep active: true on one of them")
			} else if c.Active {
				active = c
			}
		}
		if first != nil && active == nil {
			found.Add(finding.SingleActive, first.Source.Locate("active"), "no %s cluster is active", name).
				Hint("write active: true on exactly one of them")
		}
	}
}
