package reposerver

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"testing"
)

// readers are sources in the example, each with exactly the files whose content can change its result.
var readers = map[string][]string{
	`{path: plain}`: {"plain/a.yaml", "shared/c.yaml"},
	`{path: plain, directory: {recurse: true, exclude: a.yaml}}`: {"plain/nested/d.yaml", "shared/c.yaml"},
	`{path: overlay}`: {"overlay/e.yaml", "overlay/kustomization.yaml"},
	`{path: chart, helm: {valueFiles: [/env/1.yaml]}}`: {
		"chart/.helmignore", "chart/Chart.yaml", "chart/templates/values.yaml", "chart/values.yaml", "env/1.yaml",
	},
	`{path: umbrella, helm: {valueFiles: ["/env/*.yaml"]}}`: {
		"chart/.helmignore", "chart/Chart.yaml", "chart/templates/values.yaml", "chart/values.yaml",
		"env/1.yaml", "env/2.yaml", "umbrella/Chart.yaml",
	},

	// Roster cannot render these.
	`{path: wrapper, helm: {valueFiles: [prod.yaml]}}`:                       {"wrapper/Chart.yaml", "wrapper/prod.yaml"},
	`[{` + remoteChart + `, helm: {valueFiles: [$v/env/2.yaml]}}, {ref: v}]`: {"env/2.yaml"},
	`[{repoURL: "https://other.example.test", path: a}, {path: shared}]`:     {"shared/c.yaml"},
	`{path: chart, targetRevision: v9, helm: {valueFiles: [/env/1.yaml]}}`:   nil,
	`{path: program, directory: {jsonnet: {libs: [vendor]}}}`:                {"lib/first.libsonnet", "program/main.jsonnet", "vendor/second.libsonnet"},
	`{path: plain, plugin: {name: sops}}`: {
		"plain/a.yaml", "plain/nested/d.yaml", "plain/skipped.yaml", "shared/c.yaml",
	},
}

func TestKeyCoversExactlyTheFilesThatMatter(t *testing.T) {
	for sources, want := range readers {
		request := application(t, sources)
		before := prepare(t, newServer(t, example()), request)
		var got []string
		for _, name := range slices.Sorted(maps.Keys(example())) {
			edited := example()
			if name == "plain/link.yaml" {
				continue
			}
			edited[name] += "# edited\n"
			if prepare(t, newServer(t, edited), request).Key != before.Key {
				got = append(got, name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the key of %s changes with %q, want %q", sources, got, want)
		}
		for _, name := range want {
			if !slices.Contains(before.Files, name) {
				t.Errorf("the files of %s lack %s", sources, name)
			}
		}
	}
}

func TestKeyCoversExactlyTheSettingsThatMatter(t *testing.T) {
	changes := map[string]func(*Request, *Config){
		"name":      func(r *Request, _ *Config) { r.Name = "other" },
		"project":   func(r *Request, _ *Config) { r.Project = "other" },
		"namespace": func(r *Request, _ *Config) { r.DestinationNamespace = "other" },
		"cluster":   func(r *Request, _ *Config) { r.KubeVersion = "1.30" },
		"apis":      func(r *Request, _ *Config) { r.APIVersions = []string{"example.test/v1"} },
		"commit":    func(_ *Request, c *Config) { c.Repositories = clone{example().fs(), "fedcba9876543210"} },
		"version":   func(_ *Request, c *Config) { withVersion(5)(c) },
	}
	const pinned = `releaseName: a, namespace: a, kubeVersion: 1.31.0, apiVersions: [v1]`
	for sources, want := range map[string][]string{
		`{path: plain}`:   nil,
		`{path: overlay}`: nil,
		`{path: overlay, kustomize: {images: ["a:$ARGOCD_APP_REVISION"], commonLabels: {a: $ARGOCD_APP_NAME}}}`: {"commit", "name"},
		`{path: overlay, kustomize: {commonAnnotations: {a: $ARGOCD_APP_REVISION}}}`:                            nil,
		`{path: chart}`:         {"apis", "cluster", "name", "namespace", "version"},
		`{` + remoteChart + `}`: {"apis", "cluster", "name", "namespace", "version"},
		`{path: chart, helm: {` + pinned + `, values: "a: $ARGOCD_APP_REVISION"}}`:                        {"version"},
		`{path: chart, helm: {` + pinned + `, parameters: [{name: a, value: $ARGOCD_APP_PROJECT_NAME}]}}`: {"project", "version"},
	} {
		before := prepare(t, newServer(t, example()), application(t, sources))
		var got []string
		for _, name := range slices.Sorted(maps.Keys(changes)) {
			request := application(t, sources)
			server := newServer(t, example(), func(config *Config) { changes[name](&request, config) })
			if prepare(t, server, request).Key != before.Key {
				got = append(got, name)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("the key of %s changes with %q, want %q", sources, got, want)
		}
	}
}

func TestKeyOfUnknownSourceCoversItsSettings(t *testing.T) {
	const other = `repoURL: "https://other.example.test"`
	server, seen := newServer(t, example()), map[Key]string{}
	for _, sources := range []string{
		`{` + remoteChart + `}`,
		`{repoURL: "https://charts.example.test", chart: db, targetRevision: 2.0.1}`,
		`{repoURL: "https://charts.example.test", chart: cache, targetRevision: 2.0.0}`,
		`{` + remoteChart + `, helm: {valueFiles: [a.yaml]}}`,
		`{` + remoteChart + `, helm: {valueFiles: [b.yaml]}}`,
		`{` + remoteChart + `, helm: {valueFiles: [b.yaml], ignoreMissingValueFiles: true}}`,
		`{` + remoteChart + `, helm: {valueFiles: ["https://files.example.test/a?v=1"]}}`,
		`{` + remoteChart + `, helm: {valueFiles: ["https://files.example.test/a?v=2"]}}`,
		`{` + remoteChart + `, helm: {fileParameters: [{name: a, path: b.yaml}]}}`,
		`{` + remoteChart + `, helm: {fileParameters: [{name: b, path: b.yaml}]}}`,
		`{` + remoteChart + `, helm: {valuesObject: {a: 1}}}`,
		`{` + remoteChart + `, helm: {parameters: [{name: a, value: "1"}]}}`,
		`{` + remoteChart + `, helm: {parameters: [{name: a, value: "1", forceString: true}]}}`,
		`{` + remoteChart + `, helm: {skipCrds: true}}`,
		`{` + other + `, path: a}`,
		`{` + other + `, path: b}`,
		`{` + other + `, path: a, targetRevision: v2}`,
		`{` + other + `, path: a, helm: {releaseName: a}}`,
		`{` + other + `, path: b, helm: {releaseName: a}}`,
		`{` + other + `, path: a, kustomize: {namePrefix: a}}`,
		`[{path: chart, helm: {valueFiles: [$v/a.yaml]}}, {` + other + `, ref: v}]`,
		`[{path: chart, helm: {valueFiles: [$v/b.yaml]}}, {` + other + `, ref: v}]`,
		`[{path: chart, helm: {valueFiles: [$v/b.yaml]}}, {` + other + `, ref: v, targetRevision: v2}]`,
		`{path: plain, plugin: {name: a}}`,
		`{path: plain, plugin: {name: a, env: [{name: A, value: a}]}}`,
		`{path: plain, plugin: {name: a, parameters: [{name: a, array: [a]}]}}`,
		`{path: plain, plugin: {name: a, parameters: [{name: a, array: [b]}]}}`,
	} {
		job := prepare(t, server, application(t, sources))
		if job.Problem == nil || job.Problem.Failure != nil {
			t.Errorf("%s is not unknown", sources)
		}
		if earlier, taken := seen[job.Key]; taken {
			t.Errorf("%s has the key of %s", sources, earlier)
		}
		seen[job.Key] = sources
	}
}

// TestEqualKeysGiveEqualResults makes random changes to the example, and renders each state that has a known key.
func TestEqualKeysGiveEqualResults(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	names, contents := slices.Sorted(maps.Keys(example())), slices.Sorted(maps.Values(example()))
	names = append(names, ".argocd-source.yaml", ".argocd-source-shop.yaml", "Kustomization", "x.json", "3.yaml", "crds/a.yaml")
	contents = append(contents, "", "*.yaml\n", "-> ../env/1.yaml", "-> ../env", "-> gone", "-> ../../x", "a: [",
		"helm: {releaseName: other}", "directory: {recurse: true}", configMap(`{{ .Files.Get "3.yaml" | len }}`))

	results, repeats := map[Key]*Result{}, 0
	for range 150 {
		repository := example()
		for range 1 + random.IntN(3) {
			name := pick(names)
			switch random.IntN(3) {
			case 0:
				delete(repository, name)
			case 1:
				repository[name] = pick(contents)
			default:
				repository[path.Join(path.Dir(pick(names)), path.Base(name))] = pick(contents)
			}
		}
		server := newServer(t, repository)
		for _, sources := range slices.Sorted(maps.Keys(readers)) {
			request := application(t, sources)
			key, result := prepare(t, server, request).Key, render(t, server, request)
			if earlier, seen := results[key]; seen {
				repeats++
				if !reflect.DeepEqual(earlier, result) {
					t.Fatalf("%s has one key for\n%s\n%s\nin %q", sources, describe(earlier), describe(result), repository)
				}
			}
			results[key] = result
		}
	}
	if len(results) < 100 || repeats < 100 {
		t.Errorf("only %d keys and %d repeats were compared", len(results), repeats)
	}
}

func BenchmarkPrepare(b *testing.B) {
	repository := example()
	for i := range 100 {
		repository[fmt.Sprintf("chart/templates/%d.yaml", i)] = configMap(fmt.Sprint("c", i))
	}
	for name, sources := range map[string]string{
		"directory":   `{path: plain}`,
		"kustomize":   `{path: overlay, kustomize: {commonLabels: {app: $ARGOCD_APP_NAME}}}`,
		"chart":       `{path: chart, helm: {valueFiles: [/env/1.yaml], valuesObject: {a: 1}}}`,
		"unavailable": `{repoURL: "https://other.example.test", path: a}`,
	} {
		b.Run(name, func(b *testing.B) {
			server, request := newServer(b, repository), application(b, sources)
			for i := 0; b.Loop(); i++ {
				request.Name = fmt.Sprint("shop-", i)
				if _, err := server.Prepare(b.Context(), request); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
