package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

const applicationsPerCluster = 20

// fleet is a generated list, which serves as Roster's file and as the chart's values.
type fleet struct {
	clusters     int
	applications bool
	relabelled   bool // one cluster has left its purpose
}

// fleet returns the path of a new roster.
func (in *inputs) fleet(f fleet) string {
	var text strings.Builder
	text.WriteString("clusters:\n")
	for i := range f.clusters {
		purpose := []string{"prod", "stage"}[i%2]
		if f.relabelled && i == 0 {
			purpose = "dev"
		}
		fmt.Fprintf(&text, "  - name: edge-%05d\n    purpose: %s\n    server: https://edge-%05[1]d.example.test\n    onePasswordItem: item-%[1]d\n", i, purpose)
	}
	if f.applications {
		text.WriteString(`applicationSets:
  - name: workloads
    select: {purpose: [prod, stage]}
    template:
      metadata: {name: "{{ .app }}-{{ .name }}"}
      spec:
        project: default
        source: {repoURL: https://git.example.test/fleet, targetRevision: HEAD, path: "apps/{{ .app }}"}
        destination: {server: "{{ .server }}", namespace: "{{ .namespace }}"}
    apps:
`)
		for i := range applicationsPerCluster {
			fmt.Fprintf(&text, "      - {app: app-%d, namespace: team-%[1]d}\n", i)
		}
	}
	return filepath.Join(in.write(files{"roster.yaml": text.String()}), "roster.yaml")
}

func fleetRaces() []race {
	generate := func(clusters int) func(*inputs) (_, _ work) {
		return func(in *inputs) (_, _ work) {
			file, out := in.fleet(fleet{clusters: clusters}), filepath.Join(in.dir, "out")
			return command{args: []string{*roster, "generate", file}, output: out}.run, templateFleet(file, out).run
		}
	}
	return []race{
		{"`generate`, 1 cluster, against Helm", target{time: 0.75}, *rounds * 10, generate(1)},
		{"`generate`, 1,000 clusters, against Helm", target{time: 0.5}, *rounds * 5, generate(1000)},
		{"`generate`, 10,000 clusters, against Helm", target{time: 0.5, memory: 1.25}, *rounds, generate(10_000)},
		{"`diff`, 1,000 × 20 Applications, against Helm twice and `diff -u`", target{time: 2}, *rounds, func(in *inputs) (_, _ work) {
			before, after := filepath.Join(in.dir, "before"), filepath.Join(in.dir, "after")
			return relabelOneCluster(in, 1000), inSequence(
				templateFleet(in.fleet(fleet{clusters: 1000, applications: true}), before),
				templateFleet(in.fleet(fleet{clusters: 1000, applications: true, relabelled: true}), after),
				command{args: []string{"diff", "-u", before, after}, exitCode: 1},
			)
		}},
	}
}

func templateFleet(file, output string) command {
	return command{args: []string{helm(), "template", "chart", "-f", file}, output: output}
}

func relabelOneCluster(in *inputs, clusters int) work {
	base, head := fleet{clusters: clusters, applications: true}, fleet{clusters: clusters, applications: true, relabelled: true}
	return rosterIn("", "diff", in.fleet(head), "--base", in.fleet(base), "--fail-on=at-risk")
}
