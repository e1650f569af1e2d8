package diff_test

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/testutil"
	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

// killMarker, in any file of a render, kills the worker.
const killMarker = "kill-the-worker"

func killable[In, Out any](task worker.Task[In, Out]) worker.Task[In, Out] {
	render := task.Do
	task.Do = func(in In) Out {
		var request bytes.Buffer
		_ = gob.NewEncoder(&request).Encode(in) // it has just been decoded
		if bytes.Contains(request.Bytes(), []byte(killMarker)) {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		return render(in)
	}
	return task
}

// node is an Application of a generated tree. A parent has children, and any other has a claim and a workload.
type node struct {
	name     string
	tool     string // directory, kustomize or helm
	parent   int    // an index into the tree, or -1 for one under roots
	isParent bool
	isSet    bool // an ApplicationSet generates it, for the cluster east
}

func drawTree(t *rapid.T) []node {
	nodes := []node{{name: "n0", parent: -1, isParent: true}}
	size := rapid.IntRange(2, 4).Draw(t, "size")
	for i := 1; i < size; i++ {
		parents := []int{-1}
		for j, earlier := range nodes {
			if earlier.isParent {
				parents = append(parents, j, j)
			}
		}
		n := node{name: fmt.Sprint("n", i), parent: rapid.SampledFrom(parents).Draw(t, "parent"), isParent: i == 1 && rapid.Bool().Draw(t, "isParent")}
		n.isSet = !n.isParent && rapid.Bool().Draw(t, "isSet")
		nodes = append(nodes, n)
	}
	for i := range nodes {
		nodes[i].tool = rapid.SampledFrom([]string{"directory", "kustomize", "helm"}).Draw(t, "tool")
	}
	return nodes
}

// manifestFile is where a node's folder has one of its objects.
func (n node) manifestFile(name string) string {
	if n.tool == "helm" {
		return "apps/" + n.name + "/templates/" + name + ".yaml"
	}
	return "apps/" + n.name + "/" + name + ".yaml"
}

func declarationOf(nodes []node, n node) string {
	if n.parent < 0 {
		return "bootstrap/" + n.name + ".yaml"
	}
	return nodes[n.parent].manifestFile(n.name)
}

func (n node) declaration() string {
	path := "apps/" + n.name
	if n.tool == "helm" {
		path += ", helm: {valueFiles: [../../settings/" + n.name + ".yaml]}"
	}
	switch {
	case n.isParent:
		return application(n.name, path, "in-cluster", "argocd")
	case n.isSet:
		return strings.NewReplacer("name: logs", "name: "+n.name, `"logs-{{name}}"`, n.name, "apps/logs", path,
			`server: "{{server}}"`, "name: east", "namespace: logs", "namespace: "+n.name).Replace(applicationSet)
	}
	return application(n.name, path, "east", n.name)
}

// filesOf gives a chart a values file, and a kustomization a base, outside its folder.
func filesOf(nodes []node) repository {
	files := repository{rosterFile: fleet[rosterFile], "bootstrap/keep.yaml": manifest("v1", "ConfigMap", "keep")}
	for i, n := range nodes {
		files[declarationOf(nodes, n)] = n.declaration()
		objects := []string{"keep.yaml"}
		files[n.manifestFile("keep")] = manifest("v1", "ConfigMap", n.name)
		if !n.isParent {
			objects = append(objects, "data.yaml")
			files[n.manifestFile("data")] = claim
		}
		for _, child := range nodes {
			if child.parent == i {
				objects = append(objects, child.name+".yaml")
			}
		}
		switch n.tool {
		case "helm":
			files["apps/"+n.name+"/Chart.yaml"] = "apiVersion: v2\nname: chart\nversion: 1.0.0\n"
			files[n.manifestFile("db")] = "{{ if .Values.db }}" + manifest("apps/v1", "StatefulSet", n.name) + "{{ end }}"
			files["settings/"+n.name+".yaml"] = "db: true"
		case "kustomize":
			files["apps/"+n.name+"/kustomization.yaml"] = "resources:\n- ../../bases/" + n.name + "\n- " + strings.Join(objects, "\n- ") + "\n"
			files["bases/"+n.name+"/kustomization.yaml"] = "resources: [db.yaml]"
			files["bases/"+n.name+"/db.yaml"] = manifest("apps/v1", "StatefulSet", n.name)
		}
	}
	return files
}

func appendTo(file, text string) edit { return func(r repository) { r[file] += text } }

// ifPresent is for a file that the change may have deleted.
func ifPresent(file, old, replacement string) edit {
	return func(r repository) {
		if text, isPresent := r[file]; isPresent {
			r[file] = strings.Replace(text, old, replacement, 1)
		}
	}
}

// drawEdit returns a change that affects what is deployed.
func drawEdit(t *rapid.T, nodes []node, n node) []edit {
	removeObject := func(owner node, name string) []edit {
		return []edit{remove(owner.manifestFile(name)), ifPresent("apps/"+owner.name+"/kustomization.yaml", "- "+name+".yaml\n", "")}
	}
	edits := map[string][]edit{
		"an update":         {annotate(n.manifestFile("keep"), "a: c")},
		"a label":           {replace(rosterFile, `logs: "on"`, `logs: "off"`)},
		"another namespace": {replace(declarationOf(nodes, n), "namespace: ", "namespace: new-")},
		"its removal":       {remove(declarationOf(nodes, n))},
	}
	if n.parent >= 0 {
		edits["its removal"] = removeObject(nodes[n.parent], n.name)
	}
	if !n.isParent {
		edits["a removed claim"] = removeObject(n, "data")
	}
	switch n.tool {
	case "helm":
		edits["its values"] = []edit{put("settings/"+n.name+".yaml", "db: false")}
	case "kustomize":
		edits["its base"] = []edit{replace("bases/"+n.name+"/db.yaml", "StatefulSet", "Deployment")}
	}
	return edits[rapid.SampledFrom(slices.Sorted(maps.Keys(edits))).Draw(t, "edit")]
}

var kindsOfBlindSpot = []string{
	"a mirror", "a failure", "a killed worker", "a plugin", "Jsonnet", "a remote file", "a failed download", "a build option",
	"a missing chart", "a limit", "no root", "a spoke", "a generator", "an unlisted cluster",
}

// blindSpots has each way to hide a node from Roster, while the hub goes on running it. The server has no files.
func blindSpots(nodes []node, n node, server string) map[string][]edit {
	declaration, folder := declarationOf(nodes, n), "apps/"+n.name
	plugin := ifPresent(declaration, "path: "+folder, "plugin: {name: wrap, env: [{name: VALUES, value: ../../settings}]}, path: "+folder)
	spots := map[string][]edit{
		"a mirror":        {ifPresent(declaration, "git.test/fleet", "mirror.test/fleet")},
		"a failure":       {appendTo(n.manifestFile("keep"), "---\n{")},
		"a killed worker": {appendTo(n.manifestFile("keep"), "# "+killMarker)},
		"a plugin":        {plugin, ifPresent(declaration, ", helm: {valueFiles: [../../settings/"+n.name+".yaml]}", "")},
	}
	switch n.tool {
	case "directory":
		spots["Jsonnet"] = []edit{put(folder+"/none.jsonnet", "import 'vendor/none.libsonnet'")}
	case "kustomize":
		spots["a remote file"] = []edit{appendTo(folder+"/kustomization.yaml", "- https://files.test/a.yaml\n")}
		spots["a failed download"] = []edit{appendTo(folder+"/kustomization.yaml", "- "+server+"/a.yaml\n")}
		spots["a build option"] = []edit{replace(rosterFile, "argocdSettings: {}", "argocdSettings: {kustomize.buildOptions: --output elsewhere}")}
	case "helm":
		spots["a missing chart"] = []edit{appendTo(folder+"/Chart.yaml", "dependencies: [{name: a, version: 1.0.0, repository: https://charts.test}]")}
		spots["a limit"] = []edit{put(folder+"/files/"+strings.Repeat("d/", 26)+"x.txt", "")}
	}
	if n.parent < 0 {
		spots["no root"] = []edit{replace(rosterFile, "bootstrap/*.yaml", "bootstrap/keep.yaml")}
	}
	if n.isParent {
		spots["a spoke"] = []edit{ifPresent(declaration, "name: in-cluster", "name: west")}
	}
	if n.isSet {
		spots["a generator"] = []edit{
			ifPresent(declaration, "[{clusters:", "[{matrix: {generators: [{plugin: {configMapRef: {name: a}}}, {clusters:"),
			ifPresent(declaration, `"on"}}}}]`, `"on"}}}}]}}]`),
		}
		spots["an unlisted cluster"] = []edit{ifPresent(declaration, `logs: "on"`, "site: unlisted")}
	}
	return spots
}

func isRed(verdict plan.Verdict) bool { return verdict != plan.Safe && verdict != plan.Unchanged }

func TestABlindSpotNeverMakesAChangeLookHarmless(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	workers, hidRed := testutil.Workers(t), map[string]bool{}
	harmless := []edit{put("README.md", "x"), put("apps/n1/README.md", "x"), put(".github/workflows/a.yml", "on: push"), put("cmd/main.go", "")}
	seeded.Check(t, func(random *rapid.T) {
		nodes := drawTree(random)
		kind := rapid.Permutation(kindsOfBlindSpot).Draw(random, "blind spots")[len(kindsOfBlindSpot)-1]
		candidates := lists.Filter(nodes, func(n node) bool { return blindSpots(nodes, n, server.URL)[kind] != nil })
		if len(candidates) == 0 {
			random.Skip("nothing in this tree can be hidden that way")
		}
		hiddenNode := rapid.SampledFrom(candidates).Draw(random, "hidden")
		spots := blindSpots(nodes, hiddenNode, server.URL)
		base := filesOf(nodes)
		verdictOf := func(change, hide []edit) plan.Verdict {
			// Only the server on loopback is ever asked.
			downloads := download.Options{Fetch: kind == "a failed download"}
			return planWith(t, workers, downloads, base.with(hide...), base.with(slices.Concat(change, hide)...)).Verdict()
		}
		if rapid.IntRange(0, 9).Draw(random, "is harmless") == 0 {
			if verdict := verdictOf(harmless, spots[kind]); verdict != plan.Unchanged {
				random.Fatalf("documentation and code are %s", verdict)
			}
			return
		}
		change := drawEdit(random, nodes, rapid.SampledFrom(append([]node{hiddenNode}, nodes...)).Draw(random, "edited"))
		// The label of one of the hub's clusters means nothing to a spoke, or to an unlisted cluster.
		if (kind == "a spoke" || kind == "an unlisted cluster") && base.with(change...)[rosterFile] != base[rosterFile] {
			return
		}
		seen, hidden := verdictOf(change, nil), verdictOf(change, spots[kind])
		if seen != plan.Unchanged && hidden == plan.Unchanged || isRed(seen) && !isRed(hidden) {
			random.Fatalf("the verdict is %s, and %s behind %s", seen, hidden, kind)
		}
		hidesOnlyAPart := slices.Contains([]string{"a remote file", "a failed download", "a missing chart", "a generator"}, kind)
		hidRed[kind] = hidRed[kind] || seen == plan.Destructive && (hidden == plan.Incomplete || hidesOnlyAPart)
	})
	for _, kind := range kindsOfBlindSpot {
		if !hidRed[kind] && !t.Failed() {
			t.Errorf("%s hid no destructive change, so the property says little of it", kind)
		}
	}
}
