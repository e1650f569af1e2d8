//go:build limits

package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/core/limit"
)

const plainApplication = `
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %q}
spec: {project: default, source: %s, destination: {name: in-cluster, namespace: argocd}}
`

func rootedAt(source string) files {
	return files{
		"roster.yaml": "repository: {url: https://git.example.test/fleet}\nroots: [root.yaml]",
		"root.yaml":   fmt.Sprintf(plainApplication, "a", source),
	}
}

func TestPastALimitOfTheTree(t *testing.T) {
	const source = "{repoURL: https://git.example.test/fleet, path: c}"
	for says, copies := range map[string]int{
		fmt.Sprintf("more than %d levels deep", limit.TreeDepth): 1,
		fmt.Sprintf("more than %d Applications", limit.TreeSize): 500,
	} {
		all := rootedAt(source)
		all["c/Chart.yaml"] = "{apiVersion: v2, name: c, version: 1.0.0}"
		all["c/templates/t.yaml"] = fmt.Sprintf("{{ range until %d }}\n---"+plainApplication+"{{ end }}", copies, "{{ $.Release.Name }}-{{ . }}", source)
		t.Run(says, func(t *testing.T) { requireRefusal(t, says, 1, "validate", folder(t, all)) })
	}
}

func TestPastALimitADownloadIsUnknown(t *testing.T) {
	endless := func(w http.ResponseWriter, _ *http.Request) {
		comment := strings.Repeat("#", 1<<16)
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, comment)
		}
	}
	withIndex := func(chart http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/index.yaml" {
				fmt.Fprint(w, "{apiVersion: v1, entries: {c: [{name: c, version: 1.0.0, urls: [c.tgz]}]}}")
			} else {
				chart(w, r)
			}
		}
	}
	const chart = "{repoURL: 'SERVER', chart: c, targetRevision: 1.0.0}"
	for name, c := range map[string]struct {
		source, says string
		serve        http.HandlerFunc
	}{
		"an index":   {chart, "limit of " + limit.Size(limit.IndexBytes), endless},
		"a chart":    {chart, "limit of " + limit.Size(limit.ChartBytes), withIndex(endless)},
		"git's refs": {"{repoURL: 'SERVER/r.git', path: c}", "redirects more than", redirectForEver},
		"redirects":  {chart, "redirects more than", redirectForEver},
		"an unpacked chart": {chart, "limit of " + limit.Size(limit.ChartBytes), withIndex(func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, bomb(30, 4))
		})},
		"a file": {
			"{repoURL: https://git.example.test/fleet, path: c, helm: {valueFiles: ['SERVER/v.yaml']}}",
			"limit of " + limit.Size(limit.FileBytes), endless,
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(c.serve)
			defer server.Close()
			all := rootedAt(strings.ReplaceAll(c.source, "SERVER", server.URL))
			all["c/Chart.yaml"] = "{apiVersion: v2, name: c, version: 1.0.0}"
			out, err := exec.Command("roster", "validate", folder(t, all), "--fetch", "--cache-dir", t.TempDir()).CombinedOutput()
			if err != nil || !strings.Contains(string(out), "Rendered 0 of 1") || !strings.Contains(string(out), c.says) {
				t.Errorf("%v: %.900s", err, out)
			}
		})
	}
}

func redirectForEver(w http.ResponseWriter, r *http.Request) {
	http.Redirect(w, r, "/x"+r.URL.RequestURI(), http.StatusFound)
}
