//go:build limits

package cli

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/argocd-roster/roster/internal/core/limit"
)

func bomb(parts, mebibytes int) string {
	var packed bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	archive, zeros := tar.NewWriter(zip), make([]byte, mebibytes<<20)
	for i := range parts {
		_ = archive.WriteHeader(&tar.Header{Name: fmt.Sprintf("chart/f%d", i), Size: int64(len(zeros))})
		_, _ = archive.Write(zeros)
	}
	_, _ = archive.Close(), zip.Close()
	return packed.String()
}

const (
	endlessLoop = "{{ range 9999999999999 }}{{ end }}"
	overCPU     = "was stopped at the limit of 1 s of CPU time"
	lowMemory   = "--render-memory-mib=256"
	overMemory  = "was stopped at the limit of 256 MiB of memory"
)

func applicationSetOf(more, text string) files {
	return files{"roster.yaml": fleetOf(1000) + fmt.Sprintf(
		"applicationSets: [{name: s, select: {}, %s template: {metadata: {name: '{{ .name }}'}, spec: {project: %q, destination: {name: c0}}}}]", more, text)}
}

func chartOf(clusters int, path, template string) files {
	return files{
		"roster.yaml":  fleetOf(clusters) + "repository: {url: x}\ncharts: [{name: c, namespace: n, select: {}, path: " + path + "}]",
		"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "c/templates/t.yaml": template,
	}
}

func TestPastALimitTheRefusalIsQuickAndSmall(t *testing.T) {
	set := applicationSetOf
	chart := func(path, template string) files { return chartOf(20, path, template) }
	with := func(all files, count int, name, text string) files {
		for i := range count {
			all[strings.ReplaceAll(name, "#", fmt.Sprint(i))] = text
		}
		return all
	}
	include := func() files { return files{"roster.yaml": "include: [more/*]"} }
	for says, input := range map[string]func() files{
		"larger than 16 MiB":    func() files { return files{"roster.yaml": strings.Repeat("#", limit.FileBytes+1)} },
		"entries":               func() files { return files{"roster.yaml": "x-a: [" + strings.Repeat("a,", limit.FileEntries+1) + "]"} },
		"more than 64 MiB":      func() files { return with(include(), 5, "more/#", strings.Repeat("#", 15<<20)) },
		"more than 50000 files": func() files { return with(include(), limit.Files+1, "more/#", "") },
		"nested more than 100": func() files {
			return files{"roster.yaml": "x-a: " + strings.Repeat("[", 101) + strings.Repeat("]", 101)}
		},
		"100 deep": func() files { return files{"roster.yaml": strings.Repeat("[", 500_000)} },
		"aliases expand": func() files {
			return files{"roster.yaml": "x-a: &a " + strings.Repeat("a", 1<<20) + "\nx-b: [" + strings.Repeat("*a,", 40) + "]"}
		},
		"more than 250000 Applications":   func() files { return set("apps: ["+repeated(251, "{a: %d},")+"],", "p") },
		"template builds more":            func() files { return set("", `{{ range 9999999999999 }}x{{ end }}`) },
		"build more than 256 MiB":         func() files { return set("", `{{ repeat 1000000 "x" }}`) },
		"release builds more than 64 MiB": func() files { return chart("c", `{{ repeat 70000000 "x" }}`) },
		"50000 files and folders": func() files {
			all := chart("c", "")
			all["c/start"], all["d/12/.keep"], all["c/.helmignore"] = linkTo+"../d/0", "", ".keep"
			for i := range 12 {
				with(all, 6, fmt.Sprintf("d/%d/#", i), fmt.Sprint(linkTo, "../", i+1))
			}
			return all
		},
		"nested more than 25":   func() files { return with(chart("c", ""), 1, "c/loop", linkTo+".") },
		"c/big0: is larger":     func() files { return with(chart("c", ""), 1, "c/big#", strings.Repeat("#", limit.FileBytes+1)) },
		"unpacks to more than":  func() files { return with(chart("c.tgz", ""), 1, "c.tgz", bomb(30, 4)) },
		"chart unpacks to more": func() files { return with(chart("c", ""), 3, "c/charts/#.tgz", bomb(10, 4)) },
	} {
		t.Run(says, func(t *testing.T) { requireRefusal(t, says, 1, "validate", folder(t, input())) })
	}
}

func TestPastALimitARunawayIsOneFinding(t *testing.T) {
	t.Setenv("GOMAXPROCS", "3") // more renders wait than there are cores
	for name, runaway := range map[string]struct{ template, says string }{
		"a loop":                    {endlessLoop, overCPU},
		"a loop that writes":        {"{{ range 9999999999999 }}" + strings.Repeat("x", 4096) + "{{ end }}", ""},
		"a string that doubles":     {`{{ $s := "x" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}`, overMemory},
		"a map that holds itself":   {`{{ $d := dict }}{{ $_ := set $d "a" $d }}{{ $d }}`, "was stopped"},
		"one allocation of 10 TB":   {`{{ repeat 9999999999999 "x" }}`, overMemory},
		"one allocation of 4 GB":    {`{{ repeat 4000000000 "x" | len }}`, overMemory},
		"one allocation by printf":  {`{{ $f := repeat 4000 "%1000000[1]s" }}{{ printf $f "x" | len }}`, overMemory},
		"one allocation by replace": {`{{ $s := repeat 1000000 "x" }}{{ replace "x" $s $s | len }}`, overMemory},
		"one allocation by join":    {`{{ join (repeat 1000000 "x") (until 1000000) | len }}`, overMemory},
	} {
		t.Run(name+" in an ApplicationSet", func(t *testing.T) {
			requireRefusal(t, runaway.says, 1, "validate", folder(t, applicationSetOf("", runaway.template)), lowMemory)
		})
		t.Run(name+" in a chart", func(t *testing.T) {
			requireRefusal(t, runaway.says, 1, "validate", folder(t, chartOf(20, "c", runaway.template)), lowMemory)
		})
	}
	t.Run("in tpl", func(t *testing.T) {
		requireRefusal(t, overMemory, 1, "validate", folder(t, chartOf(20, "c", `{{ tpl "{{ indent 9999999999999 .Release.Name }}" . }}`)), lowMemory)
	})
}

func TestPastALimitEachRunawayIsFound(t *testing.T) {
	const loop = endlessLoop
	charts := func(more string) files {
		all := files{"values.tmpl": loop}
		for _, name := range []string{"c0", "c1", "c2"} {
			all[name+"/Chart.yaml"], all[name+"/templates/t.yaml"] = "{apiVersion: v2, name: c, version: 1.0.0}", loop
		}
		all["roster.yaml"] = fleetOf(4) + "repository: {url: x}\n" + more
		return all
	}
	three := "charts: [" + repeated(3, "{name: c%d, namespace: n, select: {}, path: c%[1]d},") + "]\n"
	const set = "applicationSets: [{name: s, select: {}, template: {metadata: {name: '" + loop + "'}, spec: {project: p, destination: {name: c0}}}}]\n"
	access := "access: [" + repeated(2, "{name: a%d, namespace: n, format: files, select: {}, auth: {token: {key: k}}, values: {template: values.tmpl}},") + "]\n" +
		"charts: [{name: c, namespace: n, select: {}, path: c0, destination: hub, valuesFrom: [a0]}]\n"
	registrations := func(key string) files {
		return files{"a.yaml": repeated(3, `---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: c%d}
spec:
  secretStoreRef: {name: v}
  data: [{secretKey: k, remoteRef: {key: k}}]
  target: {template: {metadata: {labels: {argocd.argoproj.io/secret-type: cluster}}, data: {`+key+`: "`+loop+`%[1]d"}}}
`)}
	}
	toImport := folder(t, charts(""))
	renamed := charts("")
	renamed["c0/templates/t.yaml"] = `{{ if ne .Release.Name "c0" }}` + loop + "{{ end }}"
	for name, c := range map[string]struct {
		runaways int
		args     []string
	}{
		"a chart under another name":      {1, []string{"import", folder(t, renamed) + "/c0"}},
		"several charts":                  {3, []string{"validate", folder(t, charts(three))}},
		"an ApplicationSet and charts":    {4, []string{"validate", folder(t, charts(set+three))}},
		"values templates":                {2, []string{"validate", folder(t, charts(access))}},
		"charts on both sides":            {3, []string{"diff", folder(t, charts(three)), "--base", folder(t, charts(three))}},
		"an ApplicationSet on both sides": {1, []string{"diff", folder(t, charts(set)), "--base", folder(t, charts(set))}},
		"an ApplicationSet, then charts":  {3, []string{"diff", folder(t, charts(three)), "--base", folder(t, charts(set))}},
		"charts to import":                {3, []string{"import", toImport + "/c0", toImport + "/c1", toImport + "/c2"}},
		"config templates to import":      {3, []string{"import", folder(t, registrations("config"))}},
		"server templates to import":      {3, []string{"import", folder(t, registrations("server"))}},
	} {
		t.Run(name, func(t *testing.T) { requireRefusal(t, overCPU, c.runaways, c.args...) })
	}
}

func TestPastALimitTheRestStillRuns(t *testing.T) {
	all := chartOf(2, "c", endlessLoop)
	all["d/Chart.yaml"], all["d/templates/t.yaml"] = all["c/Chart.yaml"], `{{ fail "the other chart ran" }}`
	all["roster.yaml"] = strings.Replace(all["roster.yaml"], "charts: [", "charts: [{name: d, namespace: n, select: {}, path: d}, ", 1)
	const set = "{name: %s, select: {}, template: {metadata: {name: '%s'}, spec: {project: p, destination: {name: c0}}}}"
	all["roster.yaml"] += "\napplicationSets: [" + fmt.Sprintf(set, "a", endlessLoop) + ", " + fmt.Sprintf(set, "b", `{{ fail "the other ApplicationSet ran" }}`) + "]"
	dir := folder(t, all)
	requireRefusal(t, "the other chart ran", 2, "validate", dir)
	requireRefusal(t, "the other ApplicationSet ran", 2, "validate", dir)
	requireRefusal(t, "the other chart ran", 1, "import", dir+"/c", dir+"/d")
}

func TestPastALimitTheBaseDoesNotBlockItsRepair(t *testing.T) {
	roster := func(project string) string {
		return fleetOf(1) + "repository: {url: x}\ncharts: [{name: c, namespace: n, select: {}, path: c}]\n" + fmt.Sprintf(
			"applicationSets: [{name: s, select: {}, template: {metadata: {name: a}, spec: {project: %q, destination: {name: c0}}}}]", project)
	}
	dir := folder(t, files{
		"base.yaml": roster(`{{ $s := "x" }}{{ range 29 }}{{ $s = print $s $s }}{{ end }}{{ range 9999999999999 }}{{ end }}`), "head.yaml": roster("p"),
		"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "c/templates/slow.yaml": "{{ range 20000000 }}{{ end }}",
	})
	out, err := exec.Command("roster", "diff", dir+"/head.yaml", "--base", dir+"/base.yaml", "--allow-unknown=s", lowMemory).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "s (acknowledged)\n    ? the deletions") || !strings.Contains(string(out), "touches 1 thing") {
		t.Errorf("%v: %.900s", err, out)
	}
}

// requireRefusal runs roster with a low CPU limit, and requires that many findings of the rule limit.
func requireRefusal(t *testing.T, says string, findings int, args ...string) {
	t.Helper()
	if says == overCPU || strings.HasSuffix(says, " ran") {
		args = append(args, "--render-cpu-seconds=1")
	}
	cmd := exec.Command("roster", args...)
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), says) || strings.Count(string(out), "[limit]") != findings {
		t.Errorf("exit code %d: %.900s", cmd.ProcessState.ExitCode(), out)
	}
	// These count the workers too. The peak is that of the largest process.
	cpu, usage := cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime(), cmd.ProcessState.SysUsage().(*syscall.Rusage)
	peak := usage.Maxrss >> map[bool]int{true: 20, false: 10}[runtime.GOOS == "darwin"]
	t.Logf("%.1f CPU seconds, %d MiB", cpu.Seconds(), peak)
	if cpu > time.Duration(findings)*15*time.Second || peak > 2048 {
		t.Errorf("it took %v of CPU time and %d MiB", cpu, peak)
	}
}

func TestWithinTheLimitsManyCoresChangeNothing(t *testing.T) {
	t.Setenv("GOMAXPROCS", "32")
	sets := "applicationSets: [{name: s, select: {}, apps: [" + repeated(20, "{app: a%d},") + "], template: " +
		"{metadata: {name: '{{ .app }}-{{ .name }}'}, spec: {project: p, destination: {server: '{{ .server }}'}}}}]"
	large := folder(t, files{"head.yaml": fleetOf(10_000) + sets, "base.yaml": fleetOf(9_999) + sets})
	charts := folder(t, files{
		"roster.yaml":  fleetOf(32) + "repository: {url: x}\ncharts: [{name: c, namespace: n, select: {}, path: c}]",
		"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}",
		"c/crds/a.yaml": "apiVersion: a.test/v1\nkind: A\nmetadata: {name: a, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}\nspec:\n" +
			repeated(10_000, "  f%d: {type: string, description: text}\n"),
	})
	for says, args := range map[string][]string{
		"20 affected (20 created)": {"diff", large + "/head.yaml", "--base", large + "/base.yaml"},
		"valid: 32 clusters":       {"validate", charts},
	} {
		if out, err := exec.Command("roster", args...).CombinedOutput(); err != nil || !strings.Contains(string(out), says) {
			t.Errorf("%s: %v: %.900s", args[0], err, out)
		}
	}
}
