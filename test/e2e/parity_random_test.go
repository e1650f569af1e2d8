package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// paritySeeds are fixed, so that a failure repeats. PARITY_SEEDS="7 8 9" tries others.
func paritySeeds(t *testing.T) (seeds []uint64) {
	t.Helper()
	for _, text := range strings.Fields(os.Getenv("PARITY_SEEDS")) {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			t.Fatalf("PARITY_SEEDS: %v", err)
		}
		seeds = append(seeds, seed)
	}
	if seeds == nil {
		return []uint64{1, 2, 3}
	}
	return seeds
}

var (
	randomPurposes = []string{"prod", "stage", "dev"}
	randomKeys     = []string{"region", "tier", "example.test/team"}
	// Few, so that selectors match; and such as YAML would take for other types.
	randomValues = []string{"east", "1.10", "no", ""}
)

// dice draws the parts of a roster.
type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool          { return d.IntN(n) == 0 }
func (d dice) pick(from []string) string { return from[d.IntN(len(from))] }

// some draws one or two different items.
func (d dice) some(from []string) (items []string) {
	for _, i := range d.Perm(len(from))[:1+d.IntN(2)] {
		items = append(items, from[i])
	}
	return items
}

// randomRoster is a valid fleet, with sets that select from it in every way.
func randomRoster(t *testing.T, seed uint64) string {
	t.Helper()
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	var names []string
	var clusters, sets []object
	for i := range 5 + d.IntN(5) {
		cluster := d.cluster(i)
		clusters, names = append(clusters, cluster), append(names, cluster["name"].(string))
	}
	for i := range 12 {
		sets = append(sets, d.set(fmt.Sprintf("seed%d-set%d", seed, i), d.selector(names)))
	}
	return toYAML(t, object{"purposes": randomPurposes, "singleActive": []string{}, "clusters": clusters, "applicationSets": sets})
}

func (d dice) cluster(i int) object {
	labels := object{}
	for _, key := range randomKeys {
		if !d.oneIn(3) {
			labels[key] = d.pick(randomValues)
		}
	}
	cluster := object{
		"name":    fmt.Sprintf(d.pick([]string{"c%d", "edge-%d", "eu.%d"}), i),
		"purpose": d.pick(randomPurposes), "active": d.oneIn(2), "labels": labels,
	}
	if i == 0 && d.oneIn(2) {
		cluster["inCluster"] = true
	} else {
		cluster["server"], cluster["auth"] = fmt.Sprintf("https://c%d.example.test", i), object{}
	}
	return cluster
}

func (d dice) selector(clusters []string) object {
	selector := object{}
	if d.oneIn(2) {
		selector["purpose"] = d.some(randomPurposes)
	}
	if d.oneIn(4) {
		selector["active"] = d.oneIn(2)
	}
	if d.oneIn(4) {
		selector["labels"] = object{d.pick(randomKeys): d.pick(randomValues)}
	}
	if d.oneIn(3) {
		selector["exclude"] = d.some(clusters)
	}
	if d.oneIn(2) {
		var expressions []object
		for _, key := range d.some(randomKeys) {
			operator := d.pick([]string{"In", "NotIn", "Exists", "DoesNotExist"})
			expression := object{"key": key, "operator": operator}
			if strings.HasSuffix(operator, "In") {
				expression["values"] = d.some(randomValues)
			}
			expressions = append(expressions, expression)
		}
		selector["matchExpressions"] = expressions
	}
	return selector
}

func (d dice) set(name string, selector object) object {
	set, each := object{"name": name, "select": selector}, name+"-{{ .nameNormalized }}"
	if d.oneIn(3) {
		set["apps"], each = []object{{"app": "shop", "replicas": d.IntN(5)}, {"app": "search", "public": d.oneIn(2)}}, each+"-{{ .app }}"
	}
	destination := object{"server": "{{ .server }}"}
	if d.oneIn(2) {
		destination = object{"name": "{{ .name }}"}
	}
	set["template"] = object{
		"metadata": object{"name": each, "annotations": object{"parameters": "{{ toJson . }}"}},
		"spec": object{
			"project": "default", "destination": destination,
			"source": object{"repoURL": "https://git.example.test/fleet", "path": "{{ .metadata.labels.purpose }}"},
		},
	}
	return set
}
