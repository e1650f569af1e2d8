// Bench runs Roster beside Helm, Kustomize and Argo CD's repo server on the same inputs, and prints ratios as Markdown.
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
	roster = flag.String("roster", "roster", "the roster binary")
	tools  = flag.String("tools", "", "the folder in which test/Makefile installs Helm, Kustomize, Redis and Argo CD")
	charts = flag.String("charts", "", "a folder of real charts, for the rows about a fleet of them")
	only   = flag.String("only", "", "run only the rows whose title has this text")
	keep   = flag.String("keep", "", "write the inputs to this new folder, and leave them there")
	rounds = flag.Int("rounds", 3, "runs of each command; several times as many for the quick ones")
)

func helm() string      { return filepath.Join(*tools, "helm-4", "bin", "helm") }
func kustomize() string { return filepath.Join(*tools, "helm-4", "bin", "kustomize") }

// race is one row.
type race struct {
	title  string
	target target
	rounds int
	// sides writes the inputs, and returns Roster's work and the work that it is compared with.
	sides func(*inputs) (ours, theirs work)
}

// target has the highest ratios that are acceptable, and the most memory. Zero means any.
type target struct{ time, memory, mebibytes float64 }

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
	in := &inputs{dir: cmp.Or(*keep, dir)}

	fmt.Println("| Work | Roster | Against | Time ratio | Memory ratio |\n|---|---|---|---|---|")
	for _, r := range slices.Concat(treeRaces(), realChartRaces(), fleetRaces(), scalingRaces()) {
		if !strings.Contains(r.title, *only) {
			continue
		}
		if err := r.run(in); err != nil {
			return fmt.Errorf("%s: %w", r.title, err)
		}
	}
	alone, withApplications := in.fleet(fleet{clusters: 1000}), in.fleet(fleet{clusters: 1000, applications: true})
	return cmp.Or(in.err, benchEditor([]editorRow{
		{"`lsp`, a mistyped purpose, 1,000 clusters", alone, "purpose: stage", "purpose: %s", 200},
		{"`lsp`, a mistyped purpose, 1,000 × 20 Applications", withApplications, "purpose: stage", "purpose: %s", 200},
		{"`lsp`, a mistyped template parameter, 1,000 × 20 Applications", withApplications, ".namespace", ".%s", 0},
	}))
}

func (r race) run(in *inputs) error {
	ourWork, theirWork := r.sides(in)
	if in.err != nil {
		return in.err
	}
	ours, theirs, err := compare(r.rounds, ourWork, theirWork)
	if err != nil {
		return err
	}
	fmt.Printf("| %s | %s%s | %s | %s | %s |\n", r.title, ours, against(ours.mebibytes, r.target.mebibytes), theirs,
		ratio(ours.seconds/theirs.seconds, r.target.time), ratio(ours.mebibytes/theirs.mebibytes, r.target.memory))
	return nil
}

func ratio(value, target float64) string { return fmt.Sprintf("%.3g%s", value, against(value, target)) }

func against(value, target float64) string {
	switch {
	case target == 0:
		return ""
	case value > target:
		return fmt.Sprintf(" (**misses** %g)", target)
	}
	return fmt.Sprintf(" (target %g)", target)
}
