package download

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/repo"
)

// isExactVersion is false for 1.2, which Helm reads as 1.2.x in an index.
func isExactVersion(version string) bool { return isStrictVersion(strings.TrimPrefix(version, "v")) }

func isStrictVersion(version string) bool {
	_, err := semver.StrictNewVersion(version)
	return err == nil
}

// isChartTag reports whether Helm asks a registry for a version as it is written. That includes 1.2.
func isChartTag(version string) bool {
	_, err := semver.NewVersion(version)
	return err == nil
}

// helmMatch returns the version that Helm picks from an index: an equal string, or else the highest in the range.
func helmMatch(names []string, wanted string) string {
	constraint, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	if err != nil {
		return ""
	}
	var versions semver.Collection
	for _, name := range names {
		version, err := semver.NewVersion(name)
		if err != nil {
			continue
		}
		if name == wanted {
			return name
		}
		versions = append(versions, version)
	}
	// This sort is not stable. Helm uses it too, and it decides between versions that differ only after the "+".
	sort.Sort(sort.Reverse(versions))
	if match := lists.Find(versions, constraint.Check); match != nil {
		return match.Original()
	}
	return ""
}

// helmTagMatch returns the tag that Helm picks from a registry, where it skips tags such as 20240101 and v1.2.3.
// Those count only if no other matches, since Argo CD accepts them for the range of an Application's own chart.
func helmTagMatch(tags []string, wanted string) string {
	return cmp.Or(helmMatch(lists.Filter(tags, isStrictVersion), wanted), helmMatch(tags, wanted))
}

// highestMatch returns the tag with the prefix that Argo CD picks: an equal string, or else the highest in the range.
func highestMatch(names []string, prefix, wanted string) string {
	if slices.Contains(names, prefix+wanted) {
		return prefix + wanted
	}
	return repo.NewestIn(names, prefix, wanted)
}
