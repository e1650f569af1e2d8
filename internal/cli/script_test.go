package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/testutil"
)

func TestMain(m *testing.M) {
	ServeIfWorker()
	testscript.Main(m, map[string]func(){"roster": func() {
		os.Exit(Run(context.Background(), os.Args[1:], System{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Env: os.LookupEnv, Version: "test"}))
	}})
}

func run(args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Run(context.Background(), args, System{Out: &out, Err: &errs, Env: func(string) (string, bool) { return "", false }})
	return out.String(), errs.String(), status
}

func TestCommands(t *testing.T) { runScripts(t, "testdata/commands") }

// Each script there holds rosters that break one subject's rules, with the findings as the user reads them.
func TestRules(t *testing.T) { runScripts(t, "testdata/rules") }

// workersKey finds the pool that a script's commands share.
type workersKey struct{}

// runScripts runs one script at a time, because runInProcess changes the working directory and the environment.
func runScripts(t *testing.T, dir string) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	scripts, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil || len(scripts) == 0 {
		t.Fatalf("%s has no scripts: %v", dir, err)
	}
	params := testscript.Params{
		UpdateScripts:       testutil.UpdatingGolden(),
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": requireExitCode},
		Setup: func(env *testscript.Env) error {
			workers := worker.NewPool(worker.DefaultLimits)
			env.Values[workersKey{}] = workers
			env.Defer(workers.Close)
			env.Setenv("REPO", repository)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.test")
			}
			return nil
		},
	}
	for _, script := range scripts {
		params.Files = []string{script}
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) { testscript.Run(t, params) })
	}
}

// requireExitCode runs a command and requires an exact exit code: status 1 roster validate.
// It runs roster within the test's process, since starting the binary takes longer than most commands do.
// Use `exec roster` for a command that needs its own process, as for stdin or a time zone.
func requireExitCode(ts *testscript.TestScript, _ bool, args []string) {
	want, program, arguments := args[0], args[1], args[2:]
	var got int
	if program == "roster" {
		got = runInProcess(ts, arguments)
	} else {
		got = runProgram(ts, program, arguments)
	}
	if strconv.Itoa(got) != want {
		ts.Fatalf("the exit code is %d, want %s", got, want)
	}
}

func runProgram(ts *testscript.TestScript, program string, args []string) (exitCode int) {
	err := ts.Exec(program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

// runInProcess runs roster in the script's working directory and environment.
func runInProcess(ts *testscript.TestScript, args []string) (exitCode int) {
	ownDir, err := os.Getwd()
	ts.Check(err)
	ownEnvironment := os.Environ()
	defer enter(ts, ownDir, ownEnvironment)

	ts.Check(ts.Exec("env")) // testscript has no other way to list the variables
	enter(ts, ts.MkAbs("."), strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n"))
	return Run(context.Background(), args, System{
		In: strings.NewReader(""), Out: ts.Stdout(), Err: ts.Stderr(), Env: os.LookupEnv, Version: "test",
		Workers: ts.Value(workersKey{}).(*worker.Pool),
	})
}

func enter(ts *testscript.TestScript, dir string, environment []string) {
	ts.Check(os.Chdir(dir))
	os.Clearenv()
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		ts.Check(os.Setenv(name, value))
	}
}
