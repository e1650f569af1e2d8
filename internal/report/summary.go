package report

import (
	"cmp"
	"crypto/sha256"
	"path"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/plan"
)

var summaryTitles = map[plan.HighlightKind]string{
	plan.UnreadValue:          "Unread value",
	plan.NoLongerRead:         "Unread value",
	plan.NewChartVersion:      "Chart",
	plan.NewImage:             "Image",
	plan.NewReplicas:          "Replicas",
	plan.Restart:              "Restarts",
	plan.ConfigWithoutRestart: "No restart",
	plan.LeftUnmanaged:        "Left unmanaged",
	plan.AwaitsPrune:          "Waits for a prune",
	plan.NotApplied:           "Not applied",
	plan.NewStoreKey:          "New store key",
}

// summaryRows joins rows only where that does not blur which resource is on which cluster.
func summaryRows(summary []plan.Highlight) []row {
	rows := acrossClusters(lists.Map(summary, func(h plan.Highlight) entry {
		e := titledEntry(h.Application, h.Where(), summaryTitles[h.Kind])
		e.Why = highlightSentence(h)
		if h.Resource.Kind != "" {
			e.item = h.Resource.Describe()
		}
		return e
	}))
	rows = joinRows(rows, func(r row) [sha256.Size]byte { return digestOf(r.items()) })
	return joinRows(rows, func(r row) [sha256.Size]byte { return digestOf(r.clusters()) })
}

func highlightSentence(h plan.Highlight) string {
	const longest = 200
	switch h.Kind {
	case plan.UnreadValue:
		return h.Position.String() + ": no template reads " + h.Subject + " [" + finding.UnreadValue.Name + "]"
	case plan.NoLongerRead:
		return h.Position.String() + ": the chart no longer reads " + h.Subject + " [" + finding.UnreadValue.Name + "]"
	case plan.NewChartVersion:
		return h.Subject + " " + fromTo(h.From, h.To, longest)
	case plan.NewImage:
		return imageChange(h.From, h.To)
	case plan.NewReplicas:
		return strings.TrimPrefix(h.Subject+" ", "replicas ") + fromTo(h.From, h.To, longest)
	case plan.ConfigWithoutRestart:
		return "its data changes, which does not restart " + cmp.Or(lists.FirstFew(h.Workloads), "any pod")
	case plan.NewStoreKey:
		return strings.TrimSuffix(h.To+", property "+h.Property, ", property ") + " in the store " + h.Subject
	}
	return reasonSentence(h.Outcome)
}

var longDigest = lazy.Regexp(`(@sha256:[0-9a-f]{12})[0-9a-f]+`)

// imageChange writes the registry once, and shortens digests.
func imageChange(from, to string) string {
	const longest = 200
	if registry := path.Dir(from); registry != "." && registry == path.Dir(to) {
		to = path.Base(to)
	}
	return longDigest().ReplaceAllString(fromTo(from, to, longest), "$1…")
}

// firstOfEach returns the first few rows of each key, and the others.
func firstOfEach[K comparable](rows []row, most int, keyOf func(row) K) (first, others []row) {
	taken := map[K]int{}
	for _, r := range rows {
		taken[keyOf(r)]++
		if taken[keyOf(r)] <= most {
			first = append(first, r)
		} else {
			others = append(others, r)
		}
	}
	return first, others
}

func titleOf(r row) string { return r.Title }
