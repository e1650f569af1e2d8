package report

import (
	"strings"
	"testing"
)

func TestClustersAreNamedByTheirPurposes(t *testing.T) {
	list := clusterList{purposeOf: map[string]string{}, having: map[string][]string{}}
	for purpose, names := range map[string]string{"prod": "a b c d e f g h", "stage": "s t", "": "hub", "a_b": "w x y z"} {
		list.having[purpose] = strings.Fields(names)
		for _, name := range list.having[purpose] {
			list.purposeOf[name] = purpose
		}
	}
	namer := clusterNamer{fleets: []clusterList{list}, write: code}
	for clusters, want := range map[string]string{
		"a s":                             "`a`, `s`",
		"a b c d e f g h":                 "all 8 prod clusters",
		"a b c d e f g h s t":             "all 10 prod and stage clusters",
		"a b c d e f g":                   "7 of 8 prod clusters, all but `h`",
		"a b c d":                         "4 of 8 prod clusters: `a`, `b` and 2 more",
		"a b c d e f g h s t w x y z hub": "all 15 clusters",
		"a b c d e f g h other":           "9 clusters: `a`, `b` and 7 more",
		"w x y z":                         "all 4 `a_b` clusters",
	} {
		got, isComplete := namer.describe(strings.Fields(clusters), 2)
		if got != want || isComplete == strings.HasSuffix(want, "more") {
			t.Errorf("%s: got %q, %t, want %q", clusters, got, isComplete, want)
		}
	}
}

func TestTextCannotLeaveItsCell(t *testing.T) {
	got := tableRow(cellCode("a|b\n`c`"), cellProse(`d\|@team`))
	if want := "| `` a\\|b `c` `` | `d\\ \\|@team` |\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
