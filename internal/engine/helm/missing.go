package helm

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"path"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/repo"
)

// This file renders an umbrella chart's own templates while a dependency has not been downloaded. An empty chart stands
// in for it, so Helm still decides whether the values turn it on.

type missingDependency struct {
	*chart.Dependency
	cause error
}

// markerKind is the kind of the one object that a placeholder chart gives.
const markerKind = "RosterMissingDependency"

// addPlaceholderCharts returns the cause of a missing dependency if the chart's own templates need it.
func (s *Source) addPlaceholderCharts() error {
	c := s.chart
	metadata, err := c.metadata()
	if err != nil {
		return err
	}
	isMissing := func(d *chart.Dependency) bool {
		return slices.ContainsFunc(c.missing, func(m missingDependency) bool { return m.Name == d.Name })
	}
	wanted := lists.Filter(metadata.Dependencies, isMissing)
	if slices.ContainsFunc(wanted, c.readsDefaultsOf) || slices.Contains(lists.Map(wanted, versionOfStandIn), "") {
		return c.missing[0].cause
	}

	s.Gap, s.passedOn = &engine.Gap{Cause: c.missing[0].cause}, []string{"global"}
	for _, d := range wanted {
		s.passedOn = append(s.passedOn, cmp.Or(d.Alias, d.Name))
	}
	digest := sha256.New()
	digest.Write(object.Encode([]any{wanted, lists.Map(c.missing, func(m missingDependency) string { return m.Version })}))
	for _, file := range c.files {
		// A dependency can call the templates that the chart defines, and can be passed its files by name.
		if definesTemplate().Match(file.Data) {
			digest.Write(file.Data)
		}
	}
	s.Gap.Input, s.Gap.Files = digest.Sum(nil), []string{c.origins["values.yaml"]}

	for _, d := range wanted {
		s.Gap.Names = append(s.Gap.Names, d.Name)
		c.addStandIn(d)
	}
	return nil
}

var (
	definesTemplate = lazy.Regexp(`\{\{-?\s*define\s`)
	versionInRange  = lazy.Regexp(`\d+(\.\d+){0,2}(-[\w.-]+)?`)
)

// versionOfStandIn returns one in the dependency's range, or "". Helm needs that to give it its alias and its condition.
func versionOfStandIn(d *chart.Dependency) string {
	return repo.NewestIn(append(versionInRange().FindAllString(d.Version, -1), "999.0.0"), "", d.Version)
}

func (c *Chart) addStandIn(d *chart.Dependency) {
	version := versionOfStandIn(d)
	folder := "charts/" + path.Base(d.Name) + "-missing-" + version
	if _, isAdded := c.file(folder + "/Chart.yaml"); isAdded { // one chart may be listed under several aliases
		return
	}
	metadata := chart.Metadata{APIVersion: chart.APIVersionV2, Name: d.Name, Version: version}
	c.files = append(c.files,
		&loader.BufferedFile{Name: folder + "/Chart.yaml", Data: object.Encode(metadata)},
		&loader.BufferedFile{Name: folder + "/templates/marker.yaml", Data: []byte("apiVersion: v1\nkind: " + markerKind + "\n")},
	)
}

// readsDefaultsOf reports whether the chart's own templates may read a value that only the dependency defines.
func (c *Chart) readsDefaultsOf(d *chart.Dependency) bool {
	key := cmp.Or(d.Alias, d.Name)
	text, _ := c.file("values.yaml")
	documents, _ := source.Parse("values.yaml", text, new(finding.List))
	defaults := cmp.Or(documents...)

	quoted := regexp.QuoteMeta(key)
	reads := regexp.MustCompile(`(?:\.Values|\$\w*|[\s({|])\.` + quoted + `\b((?:\.\w+)*)|\.Values\s+"` + quoted + `"|\.Subcharts\b`)
	for _, file := range lists.Filter(c.files, isTemplate) {
		for _, match := range reads.FindAllSubmatch(file.Data, -1) {
			own := defaults.Get(strings.Split(key+string(match[1]), ".")...)
			if own == nil || own.Is(source.Map) {
				return true
			}
		}
	}
	return len(d.ImportValues) > 0
}

// digestBelow covers some keys of the chart's own values and of those that are laid over them.
func digestBelow(keys []string, layers ...object.Object) []byte {
	var parts []any
	for _, layer := range layers {
		for _, key := range keys {
			value, isSet := layer[key]
			parts = append(parts, value, isSet)
		}
	}
	digest := sha256.Sum256(object.Encode(parts))
	return digest[:]
}

// withoutMarkers also returns the names of the placeholder charts that the values turn on.
func withoutMarkers(all []Document) (documents []Document, enabled []string) {
	for _, document := range all {
		if bytes.Contains(document.JSON, []byte(`"kind":"`+markerKind+`"`)) {
			enabled = append(enabled, document.Template)
		} else {
			documents = append(documents, document)
		}
	}
	return documents, enabled
}
