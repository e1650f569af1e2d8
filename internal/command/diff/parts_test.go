package diff_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/testutil"
	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

// drawnFleet is two clusters, an app-of-apps chart, two parents, and children that sync two charts.
type drawnFleet struct {
	labelKey, valueKey string
	labels             [2]string // of east and west; "" if that cluster is not registered
	servers            [2]string
	parents            [2]drawnApplication
	children           [3]drawnApplication
	resources          [4]drawnResource
	isAppOfApps        bool // the first parent is a chart, whose value turns its children on
}

type drawnApplication struct {
	name, folder, cluster string
	parent                int
	exists, prunes        bool
	hasFinalizer          bool
	isGenerated           bool
}

type drawnResource struct {
	folder, annotation string // it is in no source if the folder is ""
	isOptional         bool   // a value turns it on
}

func oneOf[T any](r *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(r, "choice") }

func drawAnnotation(r *rapid.T) string {
	const options = "argocd.argoproj.io/sync-options: "
	return oneOf(r, "a: b", "a: b", options+"Prune=false", options+"Delete=false", options+"'Prune=false,Delete=false'",
		options+"Prune=confirm", "helm.sh/resource-policy: keep", "argocd.argoproj.io/hook: Skip", "helm.sh/hook: pre-install")
}

func drawFleet(r *rapid.T) drawnFleet {
	f := drawnFleet{
		labelKey: "env", valueKey: "storage", labels: [2]string{"prod", oneOf(r, "prod", "dev")}, servers: [2]string{"east", "west"},
		isAppOfApps: oneOf(r, false, true),
	}
	for i, name := range []string{"left", "right"} {
		f.parents[i] = drawnApplication{name: name, exists: true, prunes: oneOf(r, true, true, false), hasFinalizer: oneOf(r, false, true)}
	}
	for i, name := range []string{"shop", "cart", "logs"} {
		f.children[i] = drawnApplication{
			name: name, folder: name, cluster: oneOf(r, "east", "west"), parent: oneOf(r, 0, 1), exists: i < 2,
			prunes: oneOf(r, true, true, false), hasFinalizer: oneOf(r, false, true), isGenerated: oneOf(r, false, true),
		}
	}
	for i := range f.resources {
		f.resources[i] = drawnResource{oneOf(r, "shop", "cart"), drawAnnotation(r), oneOf(r, false, true)}
	}
	return f
}

func (f drawnFleet) edited(r *rapid.T) drawnFleet {
	for range oneOf(r, 2, 3, 4) {
		child, parent := &f.children[oneOf(r, 0, 1, 0, 1, 2)], &f.parents[oneOf(r, 0, 1)]
		resource, cluster := &f.resources[oneOf(r, 0, 1, 2, 3)], oneOf(r, 0, 1)
		oneOf(r,
			func() { f.labelKey = "stage" },
			func() { f.valueKey = "disk" },
			func() { f.labels[cluster] = oneOf(r, "prod", "dev", "none", "") },
			func() { f.servers[cluster] += "-new" },
			func() { resource.folder = oneOf(r, "", "", "shop", "cart", "logs") },
			func() { resource.folder = "" },
			func() { resource.annotation = drawAnnotation(r) },
			func() { child.name += "-new" },
			func() { child.exists = !child.exists },
			func() { child.prunes = !child.prunes },
			func() { child.hasFinalizer = !child.hasFinalizer },
			func() { child.isGenerated = !child.isGenerated },
			func() { child.cluster = oneOf(r, "east", "west") },
			func() { child.folder = oneOf(r, "shop", "cart", "logs") },
			func() { child.parent = 1 - child.parent },
			func() { parent.prunes = !parent.prunes },
			func() { parent.exists = false },
		)()
	}
	return f
}

func (a drawnApplication) spec(source, destination string) string {
	return fmt.Sprintf("{project: default, source: {repoURL: https://git.test/fleet, %s}, destination: {%s}, "+
		"syncPolicy: {automated: {prune: %t}}}", source, destination, a.prunes)
}

func (a drawnApplication) plain(source, destination string) string {
	metadata := "name: " + a.name
	if a.hasFinalizer {
		metadata += finalizer
	}
	return fmt.Sprintf("{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {%s}, spec: %s}\n", metadata, a.spec(source, destination))
}

func (f drawnFleet) childManifest(a drawnApplication) string {
	if !a.isGenerated {
		return a.plain(fmt.Sprintf("path: apps/%s, helm: {releaseName: r, valuesObject: {%s: true}}", a.folder, f.valueKey), "name: "+a.cluster+", namespace: shop")
	}
	source := fmt.Sprintf("path: apps/%s, helm: {releaseName: r, ignoreMissingValueFiles: true, valueFiles: ['{{metadata.labels.%s}}.yaml']}", a.folder, f.labelKey)
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %[1]s}
spec:
  generators: [{clusters: {selector: {matchExpressions: [{key: %s, operator: NotIn, values: [none]}]}}}]
  syncPolicy: {preserveResourcesOnDeletion: %t}
  template: {metadata: {name: "%[1]s-{{name}}"}, spec: %[4]s}
`, a.name, f.labelKey, !a.hasFinalizer, a.spec(source, `server: "{{server}}", namespace: shop`))
}

const emptyChart = "{apiVersion: v2, name: chart, version: 1.0.0}"

// files returns the fleet in parts that reach the hub separately. The first has the sources, which arrive first.
func (f drawnFleet) files() []repository {
	sources, clusters, roots := repository{}, "", repository{"bootstrap/a.yaml": manifest("v1", "ConfigMap", "a")}
	for _, folder := range []string{"shop", "cart", "logs"} {
		sources["apps/"+folder+"/Chart.yaml"], sources["apps/"+folder+"/prod.yaml"] = emptyChart, f.valueKey+": true"
		sources["apps/"+folder+"/templates/a.yaml"] = manifest("v1", "ConfigMap", folder)
	}
	for i, r := range f.resources {
		text := strings.Replace(manifest("v1", "PersistentVolumeClaim", fmt.Sprint("data-", i)), "a: b", r.annotation, 1)
		if r.isOptional {
			text = "{{ if .Values." + f.valueKey + " }}\n" + text + "{{ end }}"
		}
		if r.folder != "" {
			sources[fmt.Sprintf("apps/%s/templates/data-%d.yaml", r.folder, i)] = text
		}
	}
	for i, name := range []string{"east", "west"} {
		if f.labels[i] != "" {
			clusters += fmt.Sprintf("{name: %s, server: https://%s.test, labels: {%s: %s}}, ", name, f.servers[i], f.labelKey, f.labels[i])
		}
	}
	roster := "repository: {url: https://git.test/fleet}\npurposes: []\nroots: [bootstrap/*.yaml]\nargocdVersion: '3.4'\nargocdSettings: {}\n" +
		"clusters: [" + clusters + "{name: spare, server: https://spare.test, labels: {env: none, stage: none}}]\n"
	parts := []repository{sources, {rosterFile: roster}, roots}
	for i, parent := range f.parents {
		folder, source, isChart := repository{}, "path: "+parent.name, i == 0 && f.isAppOfApps
		within := parent.name
		if isChart {
			folder, within = sources, parent.name+"/templates"
			folder[parent.name+"/Chart.yaml"], source = emptyChart, source+", helm: {valuesObject: {"+f.valueKey+": true}}"
		}
		folder[within+"/a.yaml"] = manifest("v1", "ConfigMap", parent.name)
		for j, child := range f.children {
			text := f.childManifest(child)
			if isChart {
				text = "{{ if .Values." + f.valueKey + " }}\n{{ `" + text + "` }}{{ end }}"
			}
			if child.exists && child.parent == i {
				folder[fmt.Sprintf("%s/child-%d.yaml", within, j)] = text
			}
		}
		if parent.exists {
			roots["bootstrap/"+parent.name+".yaml"] = parent.plain(source, "name: in-cluster, namespace: argocd")
		}
		if !isChart {
			parts = append(parts, folder)
		}
	}
	return parts
}

func joined(parts []repository) repository {
	all := repository{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func harmedIn(p *plan.Plan) map[string]bool {
	harmed := map[string]bool{}
	for _, r := range p.Resources {
		if r.Fails() {
			harmed[r.Describe()+" on "+r.Cluster] = true
		}
	}
	return harmed
}

// A part is judged as a change of its own, to its end, so this does not rest on how the states on the way are found.
func TestWhatAPartOfAChangeHarmsTheWholeDoesToo(t *testing.T) {
	workers := testutil.Workers(t)
	var green, onlyOnTheWay int
	seeded.Check(t, func(r *rapid.T) {
		before := drawFleet(r)
		after := before.edited(r)
		r.Logf("\nbase: %+v\nhead: %+v", before, after)
		baseParts, headParts := before.files(), after.files()
		base := joined(baseParts)
		whole := planBetween(t, workers, base, joined(headParts))
		harmed := harmedIn(whole)
		if !whole.Fails(plan.FailOnUnknown) {
			green++
		}
		if slices.ContainsFunc(whole.Resources, func(r *plan.Resource) bool { return r.Fails() && r.Fate == reconcile.AtRisk }) {
			onlyOnTheWay++
		}
		for _, parts := range everyMix(baseParts, headParts) {
			part := planBetween(t, workers, base, joined(parts))
			for name := range harmedIn(part) {
				if !harmed[name] {
					r.Fatalf("%s is lost only in a part\nwhole: %s\npart:  %s", name, summary(whole), summary(part))
				}
			}
			if part.Verdict() == plan.Destructive && !whole.Fails(plan.FailOnUnknown) {
				r.Fatalf("the whole is green, and a part is %s", summary(part))
			}
		}
	})
	t.Logf("%d changes are green, and %d put something at risk", green, onlyOnTheWay)
	if min(green, onlyOnTheWay) < 30 {
		t.Error("too few of one kind to show anything")
	}
}

// everyMix returns the head's sources with each choice of old and new for the other parts, apart from all new.
func everyMix(base, head []repository) [][]repository {
	mixes := [][]repository{slices.Clone(head)}
	for i := 1; i < len(head); i++ {
		if maps.Equal(base[i], head[i]) {
			continue
		}
		for _, mix := range mixes {
			older := slices.Clone(mix)
			older[i] = base[i]
			mixes = append(mixes, older)
		}
	}
	return mixes[1:]
}
