//go:build limits

package cli

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

const simultaneousRuns = 8

// runTogether starts all runs at once in the folder, and requires each to succeed.
func runTogether(t *testing.T, dir string, arguments func(run int) []string) {
	t.Helper()
	var running sync.WaitGroup
	for run := range simultaneousRuns {
		running.Go(func() {
			cmd := exec.Command("roster", arguments(run)...)
			cmd.Dir = dir
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v: %v: %s", cmd.Args, err, out)
			}
		})
	}
	running.Wait()
}

func TestSimultaneousRunsLeaveOneRostersOutput(t *testing.T) {
	rosters := files{}
	for run := range simultaneousRuns {
		var roster strings.Builder
		roster.WriteString("clusters:\n")
		for i := range 20 {
			fmt.Fprintf(&roster, "  - {name: r%d-%d, purpose: prod, server: https://c%[2]d.test}\n", run, i)
		}
		rosters[fmt.Sprintf("%d.yaml", run)] = roster.String()
	}
	dir := folder(t, rosters)
	generateInto := func(run int, out string) []string {
		return []string{"generate", fmt.Sprintf("%d.yaml", run), "--output-dir", out}
	}
	runTogether(t, dir, func(run int) []string { return generateInto(run, fmt.Sprint("alone", run)) })
	var alone []files
	for run := range simultaneousRuns {
		alone = append(alone, contents(t, filepath.Join(dir, fmt.Sprint("alone", run))))
	}

	for range 3 { // the first round also races to create the folder
		runTogether(t, dir, func(run int) []string { return generateInto(run, "shared/deep") })
		shared := contents(t, filepath.Join(dir, "shared/deep"))
		if !slices.ContainsFunc(alone, func(whole files) bool { return maps.Equal(whole, shared) }) {
			t.Fatalf("the folder is no single run's output: %v", slices.Sorted(maps.Keys(shared)))
		}
	}
}

func TestSimultaneousFailoversLeaveOneActiveHub(t *testing.T) {
	hubs := files{"roster.yaml": "include: [hub*.yaml]\n" + fleetOf(50)}
	for i := range simultaneousRuns + 1 {
		const hub = "{name: hub%d, purpose: platform, server: https://hub%[1]d.test, active: %t}"
		hubs[fmt.Sprintf("hub%d.yaml", i)] = fmt.Sprintf(hub, i, i == simultaneousRuns)
	}
	dir := folder(t, hubs)
	for range 3 {
		runTogether(t, dir, func(run int) []string { return []string{"failover", "--to", fmt.Sprint("hub", run)} })
		after := contents(t, dir)
		active := strings.Count(strings.Join(slices.Collect(maps.Values(after)), "\n"), "active: true")
		if active != 1 || len(after) != len(hubs) {
			t.Fatalf("%d hubs are active, in %d files; want 1, in %d files", active, len(after), len(hubs))
		}
	}
}
