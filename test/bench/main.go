// Bench runs Roster beside `helm template` and `kustomize build` on the same inputs, and prints ratios as Markdown.
// A missed target is marked, and is no failure: timings belong to the machine.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	roster     = flag.String("roster", "roster", "the roster binary")
	helm       = flag.String("helm", "helm", "the helm binary")
	kustomize  = flag.String("kustomize", "kustomize", "the kustomize binary")
	largeChart = flag.String("chart", "", "the folder of a large chart, for two more rows")
	only       = flag.String("only", "", "run only the rows whose title has this text")
	keep       = flag.String("keep", "", "make the inputs in this new folder, and leave them there")
	rounds     = flag.Int("rounds", 3, "runs of each command; ten times as many for one cluster")
)

// race is one row. A target of 0 is none.
type race struct {
	title        string
	ours, theirs []step
	time, memory float64
	rounds       int // with 0, the first and only run counts
}

func main() {
	flag.Parse()
	if err := bench(); err != nil {
		log.Fatal(err)
	}
}

func bench() error {
	dir, err := os.MkdirTemp("", "roster-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	dir = cmp.Or(*keep, dir)
	r := &repositories{dir: dir}
	ofTrees := slices.Concat(treeRaces(r), largeChartRaces(r), scalingRaces(r))
	if r.err != nil {
		return r.err
	}
	rosters := map[fleet]string{}
	for _, n := range []int{1, 1000, 10_000} {
		for _, f := range []fleet{{n, false, false}, {n, true, false}, {n, true, true}} {
			if rosters[f], err = f.write(dir); err != nil {
				return err
			}
		}
	}
	fmt.Println("| Work | Roster | Against | Time ratio | Memory ratio |\n|---|---|---|---|---|")
	for _, r := range append(races(dir, rosters), ofTrees...) {
		if !strings.Contains(r.title, *only) {
			continue
		}
		costs, err := compare(r.rounds, r.ours, r.theirs)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s | %s |\n", r.title, costs[0], costs[1],
			ratio(costs[0].seconds/costs[1].seconds, r.time), ratio(costs[0].mebibytes/costs[1].mebibytes, r.memory))
	}
	alone, withApplications := rosters[fleet{1000, false, false}], rosters[fleet{1000, true, false}]
	return benchEditor([]editorRow{
		{"`lsp`, a mistyped purpose, 1,000 clusters", alone, "purpose: stage", "purpose: %s", 200},
		{"`lsp`, a mistyped purpose, 1,000 × 20 Applications", withApplications, "purpose: stage", "purpose: %s", 200},
		{"`lsp`, a mistyped template parameter, 1,000 × 20 Applications", withApplications, ".namespace", ".%s", 0},
	})
}

func races(dir string, rosters map[fleet]string) []race {
	out, other := filepath.Join(dir, "out"), filepath.Join(dir, "other")
	ours := func(args ...string) []step { return []step{{args: append([]string{*roster}, args...), output: out}} }
	template := func(f fleet, output string) step {
		return step{args: []string{*helm, "template", "chart", "-f", rosters[f]}, output: output}
	}
	generate := func(n int) []step { return ours("generate", rosters[fleet{n, false, false}]) }
	validate := func(n int) []step { return ours("validate", rosters[fleet{n, true, false}]) }
	diff := func(n int) []step {
		return ours("diff", rosters[fleet{n, true, true}], "--base", rosters[fleet{n, true, false}], "--fail-on=at-risk")
	}
	plain := func(n int) []step { return []step{template(fleet{n, false, false}, out)} }
	usualDiff := []step{
		template(fleet{1000, true, false}, out), template(fleet{1000, true, true}, other),
		{args: []string{"diff", "-u", out, other}, output: filepath.Join(dir, "diff"), status: 1},
	}
	return []race{
		{"`generate`, 1 cluster, against Helm", generate(1), plain(1), 0.75, 1.25, *rounds * 10},
		{"`generate`, 1,000 clusters, against Helm", generate(1000), plain(1000), 0.5, 1.25, *rounds * 3},
		{"`generate`, 10,000 clusters, against Helm", generate(10_000), plain(10_000), 0.5, 1.25, *rounds},
		{"`diff`, 1,000 × 20 Applications, against Helm twice and `diff -u`", diff(1000), usualDiff, 2, 0, *rounds},
		{"`generate`, 10,000 against 1,000", generate(10_000), generate(1000), 12, 12, *rounds},
		{"`validate`, 10,000 × 20 against 1,000 × 20", validate(10_000), validate(1000), 12, 12, *rounds},
		{"`diff`, 10,000 × 20 against 1,000 × 20", diff(10_000), diff(1000), 12, 12, *rounds},
	}
}

func ratio(value, target float64) string { return fmt.Sprintf("%.2f%s", value, against(value, target)) }

func against(value, target float64) string {
	switch {
	case target == 0:
		return ""
	case value > target:
		return fmt.Sprintf(" (**misses** %g)", target)
	}
	return fmt.Sprintf(" (target %g)", target)
}
