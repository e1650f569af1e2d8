package kustomize

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/testutil"
)

func withLocalChart(more files) Input {
	more["app/kustomization.yaml"] = "helmCharts: [{name: web, releaseName: r}]"
	more["app/charts/web/Chart.yaml"] = "{apiVersion: v2, name: web, version: 1.0.0}"
	more["app/charts/web/values.yaml"] = "{}"
	return Input{FS: more.fs(), Path: "app", BuildOptions: "--enable-helm", Helm: helm.Version3}
}

func TestHelmGetsADownloadedChartAndLeavesNothingBehind(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)

	var archive strings.Builder
	compressed := gzip.NewWriter(&archive)
	packed := tar.NewWriter(compressed)
	chart := files{
		"web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}", "web/values.yaml": "name: values",
		"web/templates/a.yaml": configMap("{{ .Release.Name }}-{{ .Values.name }}"),
	}
	if err := errors.Join(packed.AddFS(chart.fs()), packed.Close(), compressed.Close()); err != nil {
		t.Fatal(err)
	}
	in := Input{
		FS: files{
			"app/kustomization.yaml": "helmCharts: [{name: web, releaseName: r, version: 1.0.0, repo: 'oci://example.test'}]",
		}.fs(),
		BuildOptions: "--enable-helm", Helm: helm.Version3,
		Remote: &fakeRemote{downloads: map[string]string{"oci://example.test web 1.0.0": archive.String()}},
	}
	mustRun(t, testutil.Workers(t), in, `"r-values"`)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestHelmDownloadsNoSchema(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	mustRun(t, testutil.Workers(t), withLocalChart(files{
		"app/charts/web/values.schema.json": `{"allOf": [{"$ref": "` + server.URL + `/s.json"}]}`,
		"app/charts/web/templates/a.yaml":   configMap("rendered"),
	}), `"rendered"`)
	if requests.Load() > 0 {
		t.Error("helm asked for the schema")
	}
}

func TestHelmTakesTheFieldsOfAChart(t *testing.T) {
	pool := testutil.Workers(t)
	hook := func(name, event string) string {
		return configMap(name) + "  annotations: {helm.sh/hook: " + event + "}\n"
	}
	for fields, want := range map[string][]string{
		"":                                   {"release-name-default", "hook", "test"},
		"nameTemplate: a, namespace: b":      {"a-b", "hook", "test"},
		"includeCRDs: true, skipTests: true": {"release-name-default", "crd", "hook"},
		"releaseName: r, skipHooks: true":    {"r-default"},
		"valuesInline: {a: x}, debug: true":  {"release-name-defaultx", "hook", "test"},
	} {
		in := withLocalChart(files{
			"app/charts/web/templates/a.yaml": configMap("{{ .Release.Name }}-{{ .Release.Namespace }}{{ .Values.a }}"),
			"app/charts/web/templates/b.yaml": hook("hook", "pre-install") + "---\n" + hook("test", "test"),
			"app/charts/web/crds/a.yaml":      configMap("crd"),
		})
		in.FS.(fstest.MapFS)["app/kustomization.yaml"].Data = []byte("helmCharts: [{name: web, " + fields + "}]")
		output, err := run(t, pool, in)
		var names []string
		for _, name := range regexp.MustCompile(`"name":"([^"]*)"`).FindAllStringSubmatch(output, -1) {
			names = append(names, name[1])
		}
		if err != nil || !slices.Equal(lists.SortedSet(names), lists.SortedSet(want)) {
			t.Errorf("%s: got %q, %v", fields, names, err)
		}
	}
}

func TestAFailureOfHelmGivesOnlyItsCause(t *testing.T) {
	_, err := run(t, testutil.Workers(t), withLocalChart(files{"app/charts/web/templates/a.yaml": `{{ fail "set the host" }}`}))
	failure, isFailure := errors.AsType[*engine.Failure](err)
	if !isFailure || failure.TooLong || !strings.HasSuffix(failure.Message, "set the host") {
		t.Errorf("got %v", err)
	}
}

const endlessLoop = "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}"

func TestHelmIsStoppedAtALimit(t *testing.T) {
	pool := worker.NewPool(worker.Limits{CPUSeconds: 1, MemoryMiB: worker.DefaultLimits.MemoryMiB})
	defer pool.Close()
	templates := []string{endlessLoop}
	if runtime.GOOS == "linux" {
		templates = append(templates, `{{ repeat 4000000000 "x" }}`)
	}
	for _, template := range templates {
		_, err := run(t, pool, withLocalChart(files{"app/charts/web/templates/a.yaml": template}))
		if failure, is := errors.AsType[*engine.Failure](err); !is || !failure.TooLong {
			t.Errorf("%s: got %v", template, err)
		}
	}
}
