package main

import (
	"fmt"
	"strings"
)

// axis is some work, at any size.
type axis struct {
	title string
	small int
	work  func(in *inputs, size int) work
}

const remoteChart = "chart: shop"

var axes = []axis{
	{"`generate`, clusters", 1000, func(in *inputs, size int) work {
		return rosterIn("", "generate", in.fleet(fleet{clusters: size}))
	}},
	{"`validate`, clusters of 20 Applications", 1000, func(in *inputs, size int) work {
		return rosterIn("", "validate", in.fleet(fleet{clusters: size, applications: true}))
	}},
	{"`diff`, clusters of 20 Applications", 1000, relabelOneCluster},
	{"`render`, clusters of ten Applications", 10, func(in *inputs, size int) work {
		return rosterIn(in.checkout(smallApplications(size).files, nil), "render")
	}},
	{"`validate`, clusters with a `charts` entry", 100, func(in *inputs, size int) work {
		base := files{"roster.yaml": rosterOf(size, "charts: [{name: agent, path: agent, namespace: agent, select: {}}]\n")}
		base.addChart("agent")
		return rosterIn(in.checkout(base, nil), "validate")
	}},
	{"`apps`, a git generator templated for each cluster", 300, func(in *inputs, size int) work {
		generator := fmt.Sprintf(`git: {repoURL: %s, revision: HEAD, directories: [{path: "sites/{{ .name }}/*"}]}`, repositoryURL)
		base := files{"roster.yaml": rosterOf(size, matrixWith(generator, `path: "{{ .path.path }}"`))}
		for i := range size {
			base["sites/"+clusterName(i)+"/shop/account.yaml"] = workload["account.yaml"]
		}
		return rosterIn(in.checkout(base, nil), "apps")
	}},
	{"`apps`, a selector templated for each cluster", 300, func(in *inputs, size int) work {
		generator := `clusters: {selector: {matchLabels: {site: "{{ .name }}"}}}`
		return rosterIn(in.checkout(files{"roster.yaml": rosterOf(size, matrixWith(generator, remoteChart))}, nil), "apps")
	}},
	{"`diff`, clusters removed", 500, func(in *inputs, size int) work {
		sets := "applicationSets:\n" + applicationSet("shop", "select: {}", remoteChart)
		dir := in.checkout(files{"roster.yaml": rosterOf(size, sets)}, files{"roster.yaml": rosterOf(1, sets)})
		return rosterIn(dir, "diff", "--base=main", "--fail-on=never")
	}},
	{"`diff`, clusters renamed", 500, func(in *inputs, size int) work {
		text := rosterOf(size, "applicationSets:\n"+applicationSet("shop", "select: {}", remoteChart))
		dir := in.checkout(files{"roster.yaml": text}, files{"roster.yaml": strings.ReplaceAll(text, "name: edge", "name: site")})
		return rosterIn(dir, "diff", "--base=main", "--fail-on=never")
	}},
	{"`diff`, unstaged deletions", 2000, func(in *inputs, size int) work {
		generator := fmt.Sprintf(`git: {repoURL: %s, revision: HEAD, directories: [{path: shop}]}`, repositoryURL)
		base, deleted := files{"roster.yaml": rosterOf(1, matrixWith(generator, "path: shop"))}, files{}
		base.addWorkload("shop", "shop", "1", "shop")
		for i := range size {
			name := fmt.Sprintf("notes/%d/%d.md", i/100, i)
			base[name], deleted[name] = "A note.\n", ""
		}
		return in.diff(base, deleted)
	}},
	{"`diff`, broken Applications in one file", 200, breakApplications},
	{"`diff`, hubs", 5, editChartOnHubs},
	{"`diff`, changed files", 200, editFiles},
	{"`diff`, CRDs", 50, editCRDs},
	{"`diff`, references", 200, renameReferences},
}

func matrixWith(second, source string) string {
	generators := "spec: {generators: [{matrix: {generators: [{clusters: {selector: {matchLabels: {purpose: prod}}}}, {" + second + "}]}}]}"
	return "applicationSets:\n" + applicationSet("shop", generators, source)
}

func scalingRaces() (all []race) {
	for _, a := range axes {
		title := fmt.Sprintf("%s, %d against %d", a.title, 10*a.small, a.small)
		sides := func(in *inputs) (_, _ work) { return a.work(in, 10*a.small), a.work(in, a.small) }
		all = append(all, race{title, target{time: 12, memory: 12}, *rounds, sides})
	}
	return all
}

// applications is one file of Applications for the hub's own cluster. Each renders one path into its own namespace.
func applications(count int, path string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, `---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop-%d, namespace: argocd}
spec:
  project: default
  source: {repoURL: %s, targetRevision: HEAD, path: %s}
  destination: {name: in-cluster, namespace: shop-%[1]d}
  syncPolicy: {automated: {prune: true}}
`, i, repositoryURL, path)
	}
	return text.String()
}

// rooted is a repository whose roster has one root.
func rooted(root string) files {
	return files{"roster.yaml": "repository: {url: " + repositoryURL + "}\nroots: [root.yaml]\n", "root.yaml": root}
}

func breakApplications(in *inputs, size int) work {
	base := rooted(applications(size, "shop"))
	base.addWorkload("shop", "shop", "1", "shop")
	dir := in.checkout(base, base.edited("path: shop", "path: missing"))
	return command{args: []string{*roster, "diff", "--base=main"}, dir: dir, exitCode: 1}.run
}

func editChartOnHubs(in *inputs, size int) work {
	base := rooted(applications(20, "shop"))
	base.addChart("shop")
	base["roster.yaml"] += "otherHubs:\n"
	for i := range size - 1 {
		root := fmt.Sprintf("hubs/%d.yaml", i)
		base[root] = strings.ReplaceAll(applications(20, "shop"), "shop-", fmt.Sprintf("hub-%d-", i))
		base["roster.yaml"] += fmt.Sprintf("  hub-%d: {roots: [%s]}\n", i, root)
	}
	return in.diff(base, base.edited("shop:1.4.2", "shop:1.4.3"))
}

// editFiles changes a manifest and a page of documentation for each Application.
func editFiles(in *inputs, size int) work {
	generator := fmt.Sprintf(`git: {repoURL: %s, revision: HEAD, directories: [{path: "apps/*"}]}`, repositoryURL)
	set := strings.Replace(matrixWith(generator, `path: "{{ .path.path }}"`), "shop-{{ .name }}", "{{ .path.basename }}", 1)
	base := files{"roster.yaml": rosterOf(1, set)}
	for i := range size / 2 {
		name := fmt.Sprint("app-", i)
		base["apps/"+name+"/settings.yaml"] = "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {level: info}}\n"
		base["docs/"+name+".md"] = "It logs at level: info.\n"
	}
	return in.diff(base, base.edited("level: info", "level: debug"))
}

// editCRDs changes the schema of each CRD, which one custom resource has to meet.
func editCRDs(in *inputs, size int) work {
	base := rooted(applications(1, "operator"))
	for i := range size {
		base[fmt.Sprintf("operator/%d.yaml", i)] = crd(i, 50) +
			fmt.Sprintf("---\n{apiVersion: example.test/v1, kind: Widget%d, metadata: {name: first}, size: 5}\n", i)
	}
	return in.diff(base, base.edited("maximum: 10", "maximum: 20"))
}

// renameReferences edits the ConfigMap of each Deployment in one Application, and renames its ServiceAccount.
func renameReferences(in *inputs, size int) work {
	base := rooted(applications(1, "shop"))
	for i := range size / 2 {
		text := strings.Join([]string{workload["deployment.yaml"], workload["service.yaml"], workload["account.yaml"], workload["settings.yaml"]}, "---\n")
		text = strings.NewReplacer("serviceAccountName: NAME", "serviceAccountName: NAME-old",
			"ServiceAccount\nmetadata: {name: NAME", "ServiceAccount\nmetadata: {name: NAME-old").Replace(text)
		base[fmt.Sprintf("shop/%d.yaml", i)] = strings.NewReplacer("NAME", fmt.Sprint("app-", i), "REPLICAS", "1").Replace(text)
	}
	return in.diff(base, base.edited("-old", "-new").edited("LOG_LEVEL: info", "LOG_LEVEL: debug"))
}
