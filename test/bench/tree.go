package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// application is one render.
type application struct {
	name, namespace, path string
	valuesFile            string // from the top of the repository; "" for a kustomization
}

func (a application) commandLine() string {
	if a.valuesFile == "" {
		return kustomize() + " build " + a.path
	}
	return fmt.Sprintf("%s template %s %s --namespace %s --include-crds -f %s", helm(), a.name, a.path, a.namespace, a.valuesFile)
}

func (a application) renderIn(dir string) work {
	return command{args: strings.Fields(a.commandLine()), dir: dir}.run
}

// loop is what teams run today: one process for each Application, on two cores.
func loop(dir string, applications []application) work {
	var lines strings.Builder
	for _, a := range applications {
		lines.WriteString(a.commandLine() + "\n")
	}
	return command{args: []string{"xargs", "-P2", "-L1", "env"}, dir: dir, input: lines.String()}.run
}

// tree is a repository, and the Applications that its roster leads to.
type tree struct {
	files
	applications []application
}

// addReleases gives a chart a values file for each cluster, and returns the ApplicationSet that deploys it.
func (t *tree) addReleases(chart string, clusters int, values func(cluster int) string) string {
	for c := range clusters {
		a := application{chart + "-" + clusterName(c), chart, "charts/" + chart, path.Join("values", chart, clusterName(c)+".yaml")}
		t.files[a.valuesFile], t.applications = values(c), append(t.applications, a)
	}
	return applicationSet(chart, "select: {}", fmt.Sprintf(`path: charts/%s, helm: {valueFiles: ["../../values/%[1]s/{{ .name }}.yaml"]}`, chart))
}

// addOverlays gives a base an overlay for each cluster, and returns the ApplicationSet that deploys them.
func (t *tree) addOverlays(app string, clusters int) string {
	for c := range clusters {
		a := application{name: app + "-" + clusterName(c), namespace: app, path: path.Join("apps", app, clusterName(c))}
		t.files[a.path+"/kustomization.yaml"] = fmt.Sprintf(
			"resources: [../base]\nlabels: [{pairs: {site: %s}}]\nreplicas: [{name: %s, count: %d}]\n", clusterName(c), app, 1+c%3)
		t.applications = append(t.applications, a)
	}
	return applicationSet(app, "select: {}", fmt.Sprintf(`path: "apps/%s/{{ .name }}"`, app))
}

// smallApplications is a fleet with ten Applications on each cluster: five charts and five kustomizations.
func smallApplications(clusters int) *tree {
	t := &tree{files: files{"README.md": "A fleet.\n"}}
	values := func(c int) string { return fmt.Sprintf("replicas: %d\nhost: %s.example.test\n", 1+c%3, clusterName(c)) }
	sets := "applicationSets:\n"
	for i := range 5 {
		chart, app := fmt.Sprint("chart-", i), fmt.Sprint("app-", i)
		t.addChart("charts/" + chart)
		t.addWorkload("apps/"+app+"/base", app, "1", "unset")
		t.files["apps/"+app+"/base/kustomization.yaml"] = "resources: [deployment.yaml, service.yaml, account.yaml, settings.yaml, budget.yaml, claim.yaml]\n"
		sets += t.addReleases(chart, clusters, values) + t.addOverlays(app, clusters)
	}
	t.files["roster.yaml"] = rosterOf(clusters, sets)
	return t
}

func treeRaces() []race {
	t := smallApplications(100)
	againstOneCall := func(change files) func(*inputs) (_, _ work) {
		return func(in *inputs) (_, _ work) {
			return in.diff(t.files, change), t.applications[0].renderIn(in.write(t.files))
		}
	}
	return []race{
		{
			"`diff`, nothing deployed changed, against one `helm template`", target{time: 3}, *rounds * 5,
			againstOneCall(files{"README.md": "Edited.\n"}),
		},
		{
			"`diff`, one values file edited, against one `helm template`", target{time: 4}, *rounds * 5,
			againstOneCall(files{t.applications[0].valuesFile: "replicas: 9\n"}),
		},
		{
			"`diff`, a template that 100 Applications share, against a loop over those, twice", target{time: 0.15}, *rounds,
			func(in *inputs) (_, _ work) {
				const shared = "charts/chart-0/templates/settings.yaml"
				change := files{shared: strings.Replace(t.files[shared], "info", "debug", 1)}
				ofChart := t.applications[:100]
				return in.diff(t.files, change), loop(in.write(t.files), slices.Concat(ofChart, ofChart))
			},
		},
		{
			"`diff`, all 1,000 Applications changed, against `render`", target{time: 2.2, mebibytes: 512}, *rounds,
			func(in *inputs) (_, _ work) {
				return in.diff(t.files, t.edited("shop:1.4.2", "shop:1.4.3")), rosterIn(in.checkout(t.files, nil), "render")
			},
		},
		{
			"`diff`, one line in each of four large CRDs, 200 clusters against one", target{time: 3}, *rounds,
			func(in *inputs) (_, _ work) { return editLargeCRDs(in, 200), editLargeCRDs(in, 1) },
		},
		{"`render`, 1,000 Applications, against the loop", target{time: 0.1}, *rounds, t.againstLoop},
		{"`render`, 1,000 Applications, against the repo server", target{}, *rounds, t.againstRepoServer},
	}
}

func (t *tree) againstLoop(in *inputs) (ours, theirs work) {
	dir := in.checkout(t.files, nil)
	return rosterIn(dir, "render"), loop(dir, t.applications)
}

func (t *tree) againstRepoServer(in *inputs) (ours, theirs work) {
	dir := in.checkout(t.files, nil)
	return rosterIn(dir, "render"), func() (cost, error) { return askRepoServer(dir, t.applications) }
}

// crd has a schema of some fields, and the description of the first is for a change to edit.
func crd(number, fields int) string {
	var text strings.Builder
	fmt.Fprintf(&text, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widget%ds.example.test}
spec:
  group: example.test
  names: {kind: Widget%[1]d, plural: widget%[1]ds}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            size: {type: integer, maximum: 10}
`, number)
	for i := range fields {
		const description = "Names the key of the Secret to read. It must exist, and the controller reads it once, when it starts."
		fmt.Fprintf(&text, "            field%d: {type: string, description: %q}\n", i, description)
	}
	return text.String()
}

// editLargeCRDs is for a chart with other values on each cluster, so that no two renders are alike.
func editLargeCRDs(in *inputs, clusters int) work {
	t := &tree{files: files{}}
	t.addChart("charts/operator")
	set := t.addReleases("operator", clusters, func(c int) string { return "host: " + clusterName(c) + "\n" })
	t.files["roster.yaml"] = rosterOf(clusters, "applicationSets:\n"+set)
	for i := range 4 {
		t.files[fmt.Sprintf("charts/operator/crds/%d.yaml", i)] = crd(i, 1500)
	}
	return in.diff(t.files, t.edited("maximum: 10", "maximum: 20"))
}
