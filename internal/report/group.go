package report

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

// entry is one thing that a report says about one Application on one cluster.
type entry struct {
	effectKey // either name may be ""
	topic
	item  string // such as a resource, a changed field or a diff; may be ""
	files []string

	isOfApplication bool // and not of an ApplicationSet, or of an Application on several clusters
}

// topic is what the entries of one row have in common.
type topic struct {
	Impact           impact
	Title            string
	Why, Cause, Hint string
	IsAcknowledged   bool
}

func (t topic) rewritten(rewrite func(string) string) topic {
	t.Title, t.Why, t.Cause, t.Hint = rewrite(t.Title), rewrite(t.Why), rewrite(t.Cause), rewrite(t.Hint)
	return t
}

// row is the entries that have one topic.
type row struct {
	topic
	parts []*part
}

// part is the entries of one Application, or of the Applications that differ only in their cluster.
type part struct {
	owner    string
	items    []string
	clusters []string
	entries  []entry
}

func (r row) entries() []entry {
	return lists.FlatMap(r.parts, func(p *part) []entry { return p.entries })
}

func (r row) owners() []string   { return r.collect(func(p *part) []string { return []string{p.owner} }) }
func (r row) items() []string    { return r.collect(func(p *part) []string { return p.items }) }
func (r row) clusters() []string { return r.collect(func(p *part) []string { return p.clusters }) }

func (r row) files() []string {
	return distinct(lists.FlatMap(r.entries(), func(e entry) []string { return e.files }))
}

func (r row) collect(of func(*part) []string) []string { return distinct(lists.FlatMap(r.parts, of)) }

// distinct keeps the order, and drops the empty strings.
func distinct(all []string) []string {
	return slices.DeleteFunc(lists.Unique(all), func(text string) bool { return text == "" })
}

// joinDistinct joins the parts that are not empty, each once.
func joinDistinct(separator string, parts ...string) string {
	return strings.Join(distinct(parts), separator)
}

// digestOf makes a list of strings a key.
func digestOf(texts []string) [sha256.Size]byte {
	digest := sha256.New()
	for _, text := range texts {
		fmt.Fprintf(digest, "%d %s", len(text), text)
	}
	return [sha256.Size]byte(digest.Sum(nil))
}

const blank = "<cluster>"

// withBlank replaces a cluster's name, as written or normalised, wherever it is a whole word.
func withBlank(text, cluster string) string {
	// With several hubs, the name is HUB/CLUSTER. Either part may be what differs between two texts.
	names := []string{cluster}
	if hubName, own, hasHub := strings.Cut(cluster, "/"); hasHub && !strings.Contains(hubName, ":") {
		names = append(names, own, hubName)
	}
	for _, name := range names {
		text = argocd.ReplaceName(text, name, blank, "<")
		text = argocd.ReplaceName(text, argocd.NormalizeName(name), blank, "<")
	}
	return text
}

// acrossClusters returns a row for each Application and topic, and joins those that differ only in the name of their
// cluster. One that is like no other keeps that name.
func acrossClusters(entries []entry) []row {
	type place struct {
		effectKey
		topic
	}
	type content struct {
		topic
		owner string
		items [sha256.Size]byte
	}
	byPlace, places := lists.GroupBy(entries, func(e entry) place { return place{e.effectKey, e.topic} })
	rowAt := func(at place, rewrite func(string) string) row {
		items := distinct(lists.Map(byPlace[at], func(e entry) string { return rewrite(e.item) }))
		return row{at.rewritten(rewrite), []*part{{rewrite(at.application), items, []string{at.cluster}, byPlace[at]}}}
	}
	blanked := func(at place) row { return rowAt(at, func(text string) string { return withBlank(text, at.cluster) }) }
	contents := parallel.Map(places, func(at place) content {
		r := blanked(at)
		return content{r.topic, r.parts[0].owner, digestOf(r.parts[0].items)}
	})
	alike := map[content][]place{}
	for i, each := range contents {
		alike[each] = append(alike[each], places[i])
	}
	return lists.Map(lists.Unique(contents), func(each content) row {
		if len(alike[each]) == 1 {
			return rowAt(alike[each][0], func(text string) string { return text })
		}
		joined := blanked(alike[each][0])
		joined.parts[0].clusters = lists.Map(alike[each], func(at place) string { return at.cluster })
		joined.parts[0].entries = lists.FlatMap(alike[each], func(at place) []entry { return byPlace[at] })
		return joined
	})
}

// joinRows joins the rows that have one topic and one key.
func joinRows[K comparable](rows []row, keyOf func(row) K) []row {
	type key struct {
		topic
		further K
	}
	alike, keys := lists.GroupBy(rows, func(r row) key { return key{r.topic, keyOf(r)} })
	return lists.Map(keys, func(k key) row { return row{k.topic, partsOf(alike[k])} })
}

func partsOf(rows []row) []*part { return lists.FlatMap(rows, func(r row) []*part { return r.parts }) }

// byCause returns one row for all that has one cause. The sentences may differ in the name of the Application.
func byCause(entries []entry) []row {
	byTopic := joinRows(acrossClusters(entries), func(row) bool { return true })
	alike, topics := lists.GroupBy(byTopic, func(r row) topic {
		return r.rewritten(func(text string) string {
			return argocd.ReplaceName(text, r.parts[0].owner, "<application>", "<")
		})
	})
	return lists.Map(topics, func(common topic) row {
		if len(alike[common]) == 1 {
			return alike[common][0]
		}
		return row{common, partsOf(alike[common])}
	})
}
