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

// Each runs in a process of its own, which a runaway template needs in order to end.
func TestPastALimitTheRefusalIsQuickAndSmall(t *testing.T) {
	set := func(clusters int, more, text string) files {
		return files{"roster.yaml": fleetOf(clusters) + fmt.Sprintf(
			"applicationSets: [{name: s, select: {}, %s template: {metadata: {name: '{{ .name }}'}, spec: {project: %q, destination: {name: c0}}}}]", more, text)}
	}
	chart := func(path, template string) files {
		return files{
			"roster.yaml":  fleetOf(20) + "repository: {url: x}\ncharts: [{name: c, namespace: n, select: {}, path: " + path + "}]",
			"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "c/templates/t.yaml": template,
		}
	}
	with := func(all files, count int, name, text string) files {
		for i := range count {
			all[strings.ReplaceAll(name, "#", fmt.Sprint(i))] = text
		}
		return all
	}
	include := func() files { return files{"roster.yaml": "include: [more/*]"} }
	const queued = "stopped after 3 seconds" // with more workers than may render at once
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
		"more than 250000 Applications": func() files { return set(1000, "apps: ["+repeated(251, "{a: %d},")+"],", "p") },
		"builds more than 1 MiB":        func() files { return set(1000, "", `{{ repeat 9999999999999 "x" }}`) },
		"template builds more":          func() files { return set(1000, "", `{{ range 9999999999999 }}x{{ end }}`) },
		"build more than 256 MiB":       func() files { return set(1000, "", `{{ repeat 1000000 "x" }}`) },
		"of s was stopped after 3":      func() files { return set(1000, "", `{{ range 9999999999999 }}{{ end }}`) },
		"calling replace":               func() files { return set(1, "", `{{ $s := repeat 1000000 "x" }}{{ replace "x" $s $s | len }}`) },
		"calling join":                  func() files { return set(1, "", `{{ join (repeat 1000000 "x") (until 1000000) | len }}`) },
		"32 MiB of stack":               func() files { return set(1, "", `{{ $d := dict }}{{ $_ := set $d "a" $d }}{{ $d }}`) },
		"of stack":                      func() files { return chart("c", `{{ $d := dict }}{{ $_ := set $d "a" $d }}{{ $d }}`) },
		"50000 files and folders": func() files {
			all := chart("c", "")
			all["c/start"], all["d/12/.keep"], all["c/.helmignore"] = linkTo+"../d/0", "", ".keep"
			for i := range 12 {
				with(all, 6, fmt.Sprintf("d/%d/#", i), fmt.Sprint(linkTo, "../", i+1))
			}
			return all
		},
		"nested more than 25":           func() files { return with(chart("c", ""), 1, "c/loop", linkTo+".") },
		"c/big0: is larger":             func() files { return with(chart("c", ""), 1, "c/big#", strings.Repeat("#", limit.FileBytes+1)) },
		"of memory":                     func() files { return set(1, "", `{{ $s := "x" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}`) },
		"rendering was stopped after 3": func() files { return chart("c", `{{ range 9999999999999 }}{{ end }}`) },
		"rendering was stopped after t": func() files { return chart("c", `{{ range 9999999999999 }}`+strings.Repeat("x", 4096)+`{{ end }}`) },
		"c/templates/t.yaml:1:4":        func() files { return chart("c", `{{ repeat 9999999999999 "x" }}`) },
		"calling indent":                func() files { return chart("c", `{{ tpl "{{ indent 9999999999999 .Release.Name }}" . }}`) },
		queued:                          func() files { return chart("c", `{{ range 9999999999999 }}{{ end }}`) },
		"unpacks to more than":          func() files { return with(chart("c.tgz", ""), 1, "c.tgz", bomb(30, 4)) },
		"chart unpacks to more":         func() files { return with(chart("c", ""), 3, "c/charts/#.tgz", bomb(10, 4)) },
	} {
		t.Run(says, func(t *testing.T) {
			if says == queued {
				t.Setenv("GOMAXPROCS", "32")
			}
			requireRefusal(t, says, "validate", folder(t, input()))
		})
	}
}

// A runaway goes on running, so whatever came after it would cost another 3 seconds and could be blamed for it.
func TestPastALimitRunawaysDoNotAddUp(t *testing.T) {
	const loop = "{{ range 9999999999999 }}{{ end }}"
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
	renamed := charts("")
	renamed["c0/templates/t.yaml"] = `{{ if ne .Release.Name "c0" }}` + loop + "{{ end }}"
	for name, args := range map[string][]string{
		"a chart under another name": {"import", folder(t, renamed) + "/c0"},
		"several charts":             {"validate", folder(t, charts(three))},
		"a set and charts":           {"validate", folder(t, charts(set+three))},
		"values templates":           {"validate", folder(t, charts(access))},
		"charts on both sides":       {"diff", folder(t, charts(three)), "--base", folder(t, charts(three))},
		"a set on both sides":        {"diff", folder(t, charts(set)), "--base", folder(t, charts(set))},
		"a set, then charts":         {"diff", folder(t, charts(three)), "--base", folder(t, charts(set))},
		"charts to import":           {"import", folder(t, charts(""))},
		"config templates to adopt":  {"import", folder(t, registrations("config"))},
		"server templates to adopt":  {"import", folder(t, registrations("server"))},
	} {
		t.Run(name, func(t *testing.T) { requireRefusal(t, "was stopped after 3 seconds", args...) })
	}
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
	out, err := exec.Command("roster", "diff", dir+"/head.yaml", "--base", dir+"/base.yaml").CombinedOutput()
	if err != nil || !strings.Contains(string(out), "the deletions of s") || !strings.Contains(string(out), "what is removed from chart c") {
		t.Errorf("%v: %.900s", err, out)
	}
}

func requireRefusal(t *testing.T, says string, args ...string) {
	t.Helper()
	cmd, start := exec.Command("roster", args...), time.Now()
	out, _ := cmd.CombinedOutput()
	elapsed, usage := time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage)
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), says) || !strings.Contains(string(out), "[limit]") {
		t.Errorf("status %d: %.600s", cmd.ProcessState.ExitCode(), out)
	}
	peak := usage.Maxrss >> map[bool]int{true: 20, false: 10}[runtime.GOOS == "darwin"]
	t.Logf("%.1f s, %d MiB", elapsed.Seconds(), peak)
	// A busy machine stretches the clock, and two cores double the processor time, so either may show that it was quick.
	if min(elapsed, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()) > 5*time.Second || peak > 2048 {
		t.Errorf("it took %v and %d MiB", elapsed, peak)
	}
}

// Memory is measured for the whole process, so this is where one worker would be blamed for the others'.
func TestWithinTheLimitsManyCoresChangeNothing(t *testing.T) {
	t.Setenv("GOMAXPROCS", "32")
	sets := "applicationSets: [{name: s, select: {}, apps: [" + repeated(20, "{app: a%d},") + "], template: " +
		"{metadata: {name: '{{ .app }}-{{ .name }}'}, spec: {project: p, destination: {server: '{{ .server }}'}}}}]"
	large := folder(t, files{"head.yaml": fleetOf(10_000) + sets, "base.yaml": fleetOf(9_999) + sets})
	charts := folder(t, files{
		"roster.yaml":   fleetOf(32) + "repository: {url: x}\ncharts: [{name: c, namespace: n, select: {}, path: c}]",
		"c/Chart.yaml":  "{apiVersion: v2, name: c, version: 1.0.0}",
		"c/crds/a.yaml": "apiVersion: v1\nkind: A\nmetadata: {name: a}\nspec:\n" + repeated(10_000, "  f%d: {type: string, description: text}\n"),
	})
	for says, args := range map[string][]string{
		"0 deleted, 20 created, 0 changed": {"diff", large + "/head.yaml", "--base", large + "/base.yaml"},
		"valid: 32 clusters":               {"validate", charts},
	} {
		if out, err := exec.Command("roster", args...).CombinedOutput(); err != nil || !strings.Contains(string(out), says) {
			t.Errorf("%s: %v: %.900s", args[0], err, out)
		}
	}
}
