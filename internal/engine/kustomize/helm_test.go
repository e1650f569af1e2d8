package kustomize

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/testutil"
)

// installHelm puts a script on PATH that does something for `helm template`. The real helm is in test/e2e.
func installHelm(t *testing.T, template string) {
	folder := t.TempDir()
	script := "#!/bin/sh\nPATH=/bin:/usr/bin\nif [ $1 = version ]; then echo v3.19.4; exit; fi\n" + template
	if err := os.WriteFile(filepath.Join(folder, "helm"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
}

func withLocalChart(more files) Input {
	more["app/kustomization.yaml"] = "helmCharts: [{name: web, releaseName: r}]"
	more["app/charts/web/Chart.yaml"] = "{apiVersion: v2, name: web, version: 1.0.0}"
	more["app/charts/web/values.yaml"] = ""
	return Input{FS: more.fs(), Path: "app", BuildOptions: "--enable-helm"}
}

func TestHelmGetsADownloadedChartAndLeavesNothingBehind(t *testing.T) {
	installHelm(t, `cat $3/templates/a.yaml; echo ---; cat $5`)
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)

	var archive strings.Builder
	compressed := gzip.NewWriter(&archive)
	packed := tar.NewWriter(compressed)
	chart := files{"web/templates/a.yaml": configMap("template"), "web/values.yaml": configMap("values")}
	if err := errors.Join(packed.AddFS(chart.fs()), packed.Close(), compressed.Close()); err != nil {
		t.Fatal(err)
	}
	in := Input{
		FS: files{
			"app/kustomization.yaml": "helmCharts: [{name: web, releaseName: r, version: 1.0.0, repo: 'oci://example.test'}]",
		}.fs(),
		BuildOptions: "--enable-helm",
		Remote:       &fakeRemote{downloads: map[string]string{"oci://example.test web 1.0.0": archive.String()}},
	}
	mustRun(t, testutil.Workers(t), in, `"template"`, `"values"`)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAChartIsUnsupportedWithoutHelm(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Prepare(t.Context(), withLocalChart(files{}))
	if unsupported, is := errors.AsType[*engine.Unsupported](err); !is || !strings.Contains(unsupported.Hint, "install helm") {
		t.Errorf("got %v", err)
	}
}

func TestHelmIsNotRunOnASchemaThatItWouldDownload(t *testing.T) {
	installHelm(t, "")
	in := withLocalChart(files{"app/charts/web/values.schema.json": `{"allOf": [{"$ref": "https://example.test/s.json"}]}`})
	_, err := run(t, testutil.Workers(t), in)
	if failure, is := errors.AsType[*engine.Failure](err); !is || !failure.TooLong || !strings.Contains(err.Error(), "would download") {
		t.Errorf("got %v", err)
	}
}

func TestHelmIsStoppedAtTheCPULimit(t *testing.T) {
	installHelm(t, "trap '' XCPU; while :; do :; done")
	pool := worker.NewPool(worker.Limits{CPUSeconds: 1, MemoryMiB: worker.DefaultLimits.MemoryMiB})
	defer pool.Close()
	_, err := run(t, pool, withLocalChart(files{}))
	if failure, is := errors.AsType[*engine.Failure](err); !is || !failure.TooLong {
		t.Errorf("got %v", err)
	}
}

func TestHelmEndsWithItsWorker(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	installHelm(t, "exec sleep 3600 >"+pipe)
	request, err := Prepare(t.Context(), withLocalChart(files{}))
	if err != nil {
		t.Fatal(err)
	}
	pool := testutil.Workers(t)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { _, _ = Task.Run(ctx, pool, request) })

	reader, err := os.Open(pipe) // returns once helm runs
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	if _, err := io.ReadAll(reader); err != nil { // returns once it has ended
		t.Fatal(err)
	}
}
