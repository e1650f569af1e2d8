package report

import (
	"strings"

	"github.com/argocd-roster/roster/internal/command/plan"
	"github.com/argocd-roster/roster/internal/core/dnsname"
)

// group is like things that happen alike on several clusters, with the cluster's name as a blank.
type group struct {
	heading  string
	items    []string
	clusters []string
	count    int
}

const blank = "<cluster>"

// withBlank puts the blank for a cluster's name, in either spelling, where it stands as a word.
func withBlank(text, cluster string) string {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && (text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' || text[i] >= '0' && text[i] <= '9' || text[i] == '<')
	}
	for _, name := range []string{cluster, dnsname.Normalize(cluster)} {
		for end := len(text); name != ""; {
			if end = strings.LastIndex(text[:end], name); end < 0 {
				break
			}
			if !inWord(end-1) && !inWord(end+len(name)) {
				text = text[:end] + blank + text[end+len(name):]
			}
		}
	}
	return text
}

// grouped joins the clusters that have the same items under the same heading. One that stands alone keeps its name.
func grouped[T any](all []T, describe func(T) (cluster, heading, item string)) []*group {
	type key struct{ cluster, heading string }
	var alone []*group
	byCluster := map[key]*group{}
	for _, each := range all {
		cluster, heading, item := describe(each)
		g := byCluster[key{cluster, heading}]
		if g == nil {
			g = &group{heading: heading, clusters: []string{cluster}}
			byCluster[key{cluster, heading}], alone = g, append(alone, g)
		}
		g.items, g.count = append(g.items, item), g.count+1
	}
	var groups []*group
	byContent := map[string]*group{}
	for _, g := range alone {
		content := withBlank(g.heading+"\x00"+strings.Join(g.items, "\x00"), g.clusters[0])
		first := byContent[content]
		if first == nil {
			byContent[content], groups = g, append(groups, g)
			continue
		}
		parts := strings.Split(content, "\x00")
		first.heading, first.items = parts[0], parts[1:]
		first.clusters, first.count = append(first.clusters, g.clusters[0]), first.count+g.count
	}
	return groups
}

func applicationGroups(all []*plan.Application) []*group {
	return grouped(all, func(a *plan.Application) (cluster, heading, item string) {
		item = a.Name + acknowledged(a)
		for _, f := range a.Fields {
			item += "\n" + printable(fieldLine(f))
		}
		return a.Cluster, printable(a.Cause) + "\n" + printable(a.Reason), item
	})
}

func objectGroups(all []*plan.Object) []*group {
	return grouped(all, func(o *plan.Object) (cluster, heading, item string) { return o.Cluster, objectTitle(o), o.Diff })
}
