package main

import (
	"fmt"
	"os"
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

func (f fleet) write(dir string) (file string, err error) {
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
	dir = filepath.Join(dir, fmt.Sprintf("%d-%t-%t", f.clusters, f.applications, f.relabelled))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	file = filepath.Join(dir, "roster.yaml")
	return file, os.WriteFile(file, []byte(text.String()), 0o644)
}
