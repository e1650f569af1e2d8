package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/argocd-roster/roster/internal/testutil/golden"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"roster": func() {
		os.Exit(Run(os.Args[1:], System{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Env: os.LookupEnv, Version: "test"}))
	}})
}

func TestCommands(t *testing.T) { runScripts(t, "testdata/commands") }

// Each script there holds rosters that break one subject's rules, with the findings as the user reads them.
func TestRules(t *testing.T) { runScripts(t, "testdata/rules") }

func runScripts(t *testing.T, dir string) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           dir,
		UpdateScripts: golden.Updating(),
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": status},
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repository)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.test")
			}
			return nil
		},
	})
}

// status runs a command and requires an exact exit status: status 1 roster validate.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
