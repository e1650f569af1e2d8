package diff_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/testutil"
)

// manyInputs has a file for each way in which a source reads one. Each holds "a: b", which reaches a resource.
var manyInputs = fleet.with(
	replace(shopFile, "path: apps/shop", "path: apps/shop, directory: {recurse: true}"),
	put("apps/shop/deeper/queue.yaml", manifest("apps/v1", "StatefulSet", "queue")),

	put("apps/cart/kustomization.yaml", `resources: [cart.yaml, ../../common]
components: [../../extras]
patches: [{path: patch.yaml}]
configMapGenerator: [{name: settings, files: [settings.txt]}]
commonAnnotations: {own: "a: b"}
`),
	put("apps/cart/patch.yaml", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: cart, labels: {a: b}}}"),
	put("apps/cart/settings.txt", "a: b"),
	put("common/kustomization.yaml", "{resources: [cache.yaml], commonAnnotations: {base: 'a: b'}}"),
	put("common/cache.yaml", manifest("apps/v1", "StatefulSet", "cache")),
	put("extras/kustomization.yaml", "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, commonAnnotations: {extra: 'a: b'}}"),

	replace(logsFile, "path: apps/logs", "path: apps/logs, helm: {valueFiles: [../../values/logs.yaml], "+
		"fileParameters: [{name: fromFile, path: ../../values/banner.txt}]}"),
	put("values/logs.yaml", "outer: {a: b}"),
	put("values/banner.txt", "a: b"),
	remove("apps/logs/agent.yaml"),
	put("apps/logs/Chart.yaml", "{apiVersion: v2, name: logs, version: 1.0.0, annotations: {a: b}}"),
	put("apps/logs/values.yaml", "inner: {a: b}"),
	put("apps/logs/files/config.txt", "a: b"),
	put("apps/logs/templates/_helpers.tpl", `{{ define "helper" }}a: b{{ end }}`),
	put("apps/logs/templates/agent.yaml", manifest("apps/v1", "DaemonSet", "agent")),
	put("apps/logs/templates/all.yaml", `{apiVersion: v1, kind: ConfigMap, metadata: {name: all}, data: {all: `+
		`{{ list .Values .Chart.Annotations (.Files.Get "files/config.txt") (include "helper" .) | toJson | quote }}}}`),
	put("apps/logs/crds/crd.yaml", manifest("apiextensions.k8s.io/v1", "CustomResourceDefinition", "things.example.test")),
	put("apps/logs/charts/inner/Chart.yaml", "{apiVersion: v2, name: nested, version: 1.0.0}"),
	put("apps/logs/charts/inner/templates/shipper.yaml", manifest("apps/v1", "Deployment", "shipper")),
)

// diff skips an Application whose render key is the same on both sides, and renders equal keys once. The control
// renders each revision by itself, with workers and a cache of its own, so it does not depend on the keys.
func TestSkippingARenderHidesNothing(t *testing.T) {
	workers, before := testutil.Workers(t), renderAlone(t, manyInputs)
	for _, file := range slices.Sorted(maps.Keys(manyInputs)) {
		isHubObject := file == rosterFile || file == rootFile || path.Dir(file) == "argocd"
		if isHubObject || !strings.Contains(manyInputs[file], "a: b") {
			continue
		}
		for name, change := range map[string]edit{
			"edited":        replace(file, "a: b", "a: c"),
			"removed":       remove(file),
			"new neighbour": put(path.Dir(file)+"/new.yaml", manifest("apps/v1", "Deployment", "new")),
		} {
			head := manyInputs.with(change)
			want := differences(before, renderAlone(t, head))
			if name == "edited" && len(want) == 0 {
				t.Errorf("the edit to %s reaches no resource, so it tests nothing", file)
			}
			if got := changesIn(planBetween(t, workers, manyInputs, head)); !slices.Equal(got, want) {
				t.Errorf("%s, %s: the plan has %q, and the renders differ in %q", file, name, got, want)
			}
		}
	}
}

// renders has the JSON of each Application's resources, by kind and name. It is nil for one that does not render.
type renders map[string]map[string]string

func renderAlone(t *testing.T, files repository) renders {
	t.Helper()
	workers := worker.NewPool(worker.DefaultLimits)
	defer workers.Close()
	revision, all := evaluated(t, workers, files), renders{}
	for _, application := range revision.Applications {
		render, err := revision.Render(t.Context(), application)
		if err != nil {
			t.Fatal(err)
		}
		if render.Failure != nil {
			continue
		}
		all[application.Name] = map[string]string{}
		for _, resource := range render.Resources {
			all[application.Name][resource.Kind+"/"+resource.Name] = string(resource.JSON)
		}
	}
	return all
}

func differences(before, after renders) (names []string) {
	for application, resources := range before {
		if after[application] == nil {
			names = append(names, application+" breaks")
			continue
		}
		for _, resource := range slices.Concat(slices.Collect(maps.Keys(resources)), slices.Collect(maps.Keys(after[application]))) {
			if resources[resource] != after[application][resource] {
				names = append(names, application+"/"+resource)
			}
		}
	}
	return lists.SortedSet(names)
}

func changesIn(p *plan.Plan) (names []string) {
	for _, r := range p.Resources {
		names = append(names, r.Application+"/"+r.Kind+"/"+r.Name)
	}
	for _, breakage := range p.Broken {
		if finding.SourceRender.Is(breakage.Finding) {
			names = append(names, breakage.Application+" breaks")
		}
	}
	return lists.SortedSet(names)
}
