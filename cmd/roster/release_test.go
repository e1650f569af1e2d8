package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	_ "time/tzdata" // so that TZ takes effect on a machine without a time zone database

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// releaseDir holds what the binary of commit b024cc7 did. Stored rosters must still give those objects, so
// `make golden` does not rewrite these files. Edit one only for a result that was wrong, and say so in CHANGELOG.md.
const releaseDir = "testdata/release"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"roster": main})
}

func TestReleasedCommands(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: releaseDir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TZ", "Asia/Tokyo") // the output must not depend on the machine's time zone
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   scriptCommand(exits),
			"sha256":  scriptCommand(hasDigest),
			"haskeys": scriptCommand(hasKeys),
			"encode":  scriptCommand(encode),
			"pack":    scriptCommand(pack),
		},
	})
}

func TestReleasedPluginParameters(t *testing.T) {
	type parameter struct{ Name string }
	var plugin struct {
		Metadata struct{ Name string }
		Spec     struct {
			Version    string
			Parameters struct{ Static []parameter }
		}
	}
	readYAML(t, "../../plugin.yaml", &plugin)
	if plugin.Metadata.Name != "roster" || plugin.Spec.Version != "" {
		t.Errorf("Applications name the plugin roster, but it is %q with version %q", plugin.Metadata.Name, plugin.Spec.Version)
	}
	for _, name := range []string{"file", "hub", "chart", "cluster", "partition", "strict"} {
		if !slices.Contains(plugin.Spec.Parameters.Static, parameter{name}) {
			t.Errorf("plugin.yaml has lost the parameter %s", name)
		}
	}
}

func TestReleasedActionInputs(t *testing.T) {
	var action struct {
		Inputs  map[string]struct{ Default string }
		Outputs map[string]struct{ Value string }
	}
	readYAML(t, "../../action.yml", &action)
	releasedDefaults := map[string]string{
		"path":          ".",
		"base":          "",
		"hub":           "",
		"allow-destroy": "",
		"fail-on":       "unknown",
		"strict":        "false",
		"comment":       "true",
		"token":         "${{ github.token }}",
	}
	for name, want := range releasedDefaults {
		input, found := action.Inputs[name]
		if !found {
			t.Errorf("action.yml has lost the input %s", name)
		} else if input.Default != want {
			t.Errorf("the input %s defaults to %q, want %q", name, input.Default, want)
		}
	}
	if action.Outputs["report"].Value == "" {
		t.Error("action.yml has lost the output report")
	}
}

func readYAML(t *testing.T, file string, into any) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal(data, into); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
}

// scriptCommand adapts a command that cannot be negated.
func scriptCommand(run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

// exits runs a program and requires an exact exit code: exits CODE PROGRAM ARGUMENT...
func exits(ts *testscript.TestScript, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// hasDigest pins a variant of an output that the script already holds in full: sha256 FILE DIGEST.
func hasDigest(ts *testscript.TestScript, args []string) {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(ts.ReadFile(args[0]))))
	if digest != args[1] {
		ts.Fatalf("%s differs from what the release wrote: its digest is %s", args[0], digest)
	}
}

// hasKeys requires that the JSON on stdout has each key that a file lists, with the same type: haskeys FILE.
// It may have more.
func hasKeys(ts *testscript.TestScript, args []string) {
	var report any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &report))
	present := map[string]bool{}
	collectKeys(report, "", present)
	for _, key := range strings.Split(strings.TrimSpace(ts.ReadFile(args[0])), "\n") {
		if !present[key] {
			ts.Fatalf("the JSON has lost the key %s", key)
		}
	}
}

// collectKeys records each value's path and type, such as ".items[].kind string".
func collectKeys(value any, at string, keys map[string]bool) {
	switch value := value.(type) {
	case map[string]any:
		keys[at+" object"] = true
		for key, field := range value {
			collectKeys(field, at+"."+key, keys)
		}
	case []any:
		keys[at+" array"] = true
		for _, item := range value {
			collectKeys(item, at+"[]", keys)
		}
	case string:
		keys[at+" string"] = true
	case float64:
		keys[at+" number"] = true
	case bool:
		keys[at+" boolean"] = true
	}
}

// encode copies a UTF-8 file into another encoding: encode ENCODING FROM TO.
func encode(ts *testscript.TestScript, args []string) {
	encodings := map[string]encoding.Encoding{
		"utf-8-bom":    unicode.UTF8BOM,
		"utf-16le":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"utf-16be":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"utf-16le-bom": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"utf-16be-bom": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	encoded, err := encodings[args[0]].NewEncoder().Bytes([]byte(ts.ReadFile(args[1])))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), encoded, 0o600))
}

// pack archives a chart as `helm package` does: pack FOLDER ARCHIVE.
func pack(ts *testscript.TestScript, args []string) {
	staging := ts.MkAbs("staging")
	ts.Check(os.CopyFS(path.Join(staging, path.Base(args[0])), os.DirFS(ts.MkAbs(args[0]))))
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	ts.Check(archive.AddFS(os.DirFS(staging)))
	ts.Check(archive.Close())
	ts.Check(compressor.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), packed.Bytes(), 0o600))
}
