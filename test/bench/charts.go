package main

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
)

// realCharts is a fleet that has each of the charts under -charts on 20 clusters. No two renders are alike.
func realCharts(in *inputs) *tree {
	const clusters = 20
	t, sets, folder := &tree{files: files{}}, "applicationSets:\n", os.DirFS(*charts)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && path.Dir(name) == ".":
			sets += t.addReleases(name, clusters, func(c int) string { return "podLabels: {site: " + clusterName(c) + "}\n" })
		case entry.Type().IsRegular():
			data, err := fs.ReadFile(folder, name)
			if len(data) > 0 {
				t.files["charts/"+name] = string(data)
			}
			return err
		}
		return nil
	})
	in.err = cmp.Or(in.err, err)
	t.files["roster.yaml"] = rosterOf(clusters, strings.ReplaceAll(sets, "{prune: true}", "{prune: true}, syncOptions: [ServerSideApply=true]"))
	return t
}

var appVersion = regexp.MustCompile(`(?m)^appVersion: .*`)

func realChartRaces() []race {
	if *charts == "" {
		return nil
	}
	return []race{
		{"`render`, real charts, against the loop", target{}, *rounds, func(in *inputs) (_, _ work) {
			return realCharts(in).againstLoop(in)
		}},
		{"`render`, real charts, against the repo server", target{}, *rounds, func(in *inputs) (_, _ work) {
			return realCharts(in).againstRepoServer(in)
		}},
		{"`diff`, real charts, one values file edited, against one `helm template`", target{}, *rounds, func(in *inputs) (_, _ work) {
			t := realCharts(in)
			first := t.applications[0]
			return in.diff(t.files, files{first.valuesFile: "global: {podLabels: {tier: gold}}\n"}), first.renderIn(in.write(t.files))
		}},
		{"`diff`, real charts, a new appVersion in each, against `render`", target{}, *rounds, func(in *inputs) (_, _ work) {
			t, change := realCharts(in), files{}
			for _, a := range t.applications {
				name := a.path + "/Chart.yaml"
				change[name] = appVersion.ReplaceAllString(t.files[name], "appVersion: v99.0.0")
			}
			return in.diff(t.files, change), rosterIn(in.checkout(t.files, nil), "render")
		}},
	}
}
