package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// inRepository runs Roster in a checkout.
func inRepository(dir string, args ...string) []step {
	return []step{{args: append([]string{*roster}, args...), dir: dir}}
}

// loop is what teams run today: one process for each Application, on two cores.
func loop(dir string, commands ...string) []step {
	return []step{{args: []string{"xargs", "-P2", "-L1", "env"}, dir: dir, input: strings.Join(commands, "\n")}}
}

func once(dir, command string) []step { return []step{{args: strings.Fields(command), dir: dir}} }

func treeRaces(r *repositories) []race {
	base, commands := tree(100)
	diffOf := func(change files) []step { return inRepository(r.make(base, change), "diff", "--base=main") }
	const shared = "charts/chart-0/templates/settings.yaml"
	ofChart := slices.DeleteFunc(slices.Clone(commands), func(command string) bool { return !strings.Contains(command, "charts/chart-0") })
	dir := r.make(base, nil)
	oneCall := once(dir, commands[0])
	return []race{
		{"`render`, 1,000 Applications, against the loop", inRepository(dir, "render"), loop(dir, commands...), 0.12, 0, 0},
		{
			"`diff`, one values file edited, against one `helm template`",
			diffOf(files{"values/chart-0/" + clusterName(0) + ".yaml": "replicas: 9\n"}), oneCall, 8, 0, *rounds * 3,
		},
		{
			"`diff`, a template that 100 Applications share, against a loop over those, twice",
			diffOf(files{shared: strings.Replace(base[shared], "info", "debug", 1)}), loop(dir, slices.Concat(ofChart, ofChart)...), 0.25, 0, 1,
		},
		{"`diff`, nothing deployed changed, against one `helm template`", diffOf(files{"README.md": "Edited.\n"}), oneCall, 5, 0, *rounds * 3},
	}
}

// largeChartRaces are for the chart that -chart names. Each cluster has its own release name, so no two renders are alike.
func largeChartRaces(r *repositories) []race {
	if *largeChart == "" {
		return nil
	}
	chart := files{}
	err := fs.WalkDir(os.DirFS(*largeChart), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(*largeChart, name))
		if len(data) > 0 {
			chart["chart/"+name] = string(data)
		}
		return err
	})
	if err != nil {
		r.err = err
	}
	on := func(clusters int) string {
		chart["roster.yaml"] = rosterOf(clusters, "applicationSets:\n"+applicationSet("large", "select: {}", "path: chart"))
		return r.make(chart, nil)
	}
	one, fifty := on(1), on(50)
	var commands []string
	for i := range 50 {
		commands = append(commands, fmt.Sprintf("%s template large-%s chart --namespace large --include-crds", *helm, clusterName(i)))
	}
	return []race{
		{"`render`, one release of a large chart, against Helm", inRepository(one, "render"), once(one, commands[0]), 1.25, 0, *rounds},
		{"`validate`, that chart on 50 clusters, against 50 Helm calls", inRepository(fifty, "validate"), loop(fifty, commands...), 0.5, 0, 1},
	}
}

// axis is some work, at any size.
type axis struct {
	title string
	small int
	work  func(r *repositories, size int) []step
}

const remoteChart = "chart: shop"

var axes = []axis{
	{"`render`, clusters of ten Applications", 10, func(r *repositories, size int) []step {
		base, _ := tree(size)
		return inRepository(r.make(base, nil), "render")
	}},
	{"`validate`, clusters with a `charts` entry", 100, func(r *repositories, size int) []step {
		base := files{"roster.yaml": rosterOf(size, "charts: [{name: agent, path: agent, namespace: agent, select: {}}]\n")}
		base.addChart("agent")
		return inRepository(r.make(base, nil), "validate")
	}},
	{"`apps`, a git generator templated for each cluster", 300, func(r *repositories, size int) []step {
		generator := fmt.Sprintf(`git: {repoURL: %s, revision: HEAD, directories: [{path: "sites/{{ .name }}/*"}]}`, repositoryURL)
		base := files{"roster.yaml": rosterOf(size, matrixWith(generator, `path: "{{ .path.path }}"`))}
		for i := range size {
			base["sites/"+clusterName(i)+"/shop/account.yaml"] = workload["account.yaml"]
		}
		return inRepository(r.make(base, nil), "apps")
	}},
	{"`apps`, a selector templated for each cluster", 300, func(r *repositories, size int) []step {
		generator := `clusters: {selector: {matchLabels: {site: "{{ .name }}"}}}`
		return inRepository(r.make(files{"roster.yaml": rosterOf(size, matrixWith(generator, remoteChart))}, nil), "apps")
	}},
	{"`diff`, clusters removed", 500, func(r *repositories, size int) []step {
		sets := "applicationSets:\n" + applicationSet("shop", "select: {}", remoteChart)
		dir := r.make(files{"roster.yaml": rosterOf(size, sets)}, files{"roster.yaml": rosterOf(1, sets)})
		return inRepository(dir, "diff", "--base=main", "--fail-on=never")
	}},
	{"`diff`, clusters renamed", 500, func(r *repositories, size int) []step {
		text := rosterOf(size, "applicationSets:\n"+applicationSet("shop", "select: {}", remoteChart))
		dir := r.make(files{"roster.yaml": text}, files{"roster.yaml": strings.ReplaceAll(text, "name: edge", "name: site")})
		return inRepository(dir, "diff", "--base=main", "--fail-on=never")
	}},
	{"`diff`, unstaged deletions", 2000, func(r *repositories, size int) []step {
		generator := fmt.Sprintf(`git: {repoURL: %s, revision: HEAD, directories: [{path: shop}]}`, repositoryURL)
		base, deleted := files{"roster.yaml": rosterOf(1, matrixWith(generator, "path: shop"))}, files{}
		base.addWorkload("shop", "shop", "1", "shop")
		for i := range size {
			name := fmt.Sprintf("notes/%d/%d.md", i/100, i)
			base[name], deleted[name] = "A note.\n", ""
		}
		return inRepository(r.make(base, deleted), "diff", "--base=main")
	}},
}

func matrixWith(second, source string) string {
	generators := "spec: {generators: [{matrix: {generators: [{clusters: {selector: {matchLabels: {purpose: prod}}}}, {" + second + "}]}}]}"
	return "applicationSets:\n" + applicationSet("shop", generators, source)
}

func scalingRaces(r *repositories) (all []race) {
	for _, a := range axes {
		title := fmt.Sprintf("%s, %d against %d", a.title, 10*a.small, a.small)
		if strings.Contains(title, *only) {
			all = append(all, race{title, a.work(r, 10*a.small), a.work(r, a.small), 12, 12, *rounds})
		}
	}
	return all
}
