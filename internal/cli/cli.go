// Package cli is the command line: flags, one call, and an exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/report"
)

// System is what a run sees of the process.
type System struct {
	In       io.Reader
	Out, Err io.Writer
	Env      func(name string) (value string, set bool)
	Version  string
	// Workers lets several runs in one process share their workers. A run with other limits starts its own.
	Workers *worker.Pool
}

// errFindings ends a run with exit code 1, once its findings have been written.
var errFindings = errors.New("findings")

// Run runs a command line. The exit code is 0 on success, 1 for findings, and 2 for wrong usage or a failure to run.
func Run(ctx context.Context, args []string, sys System) int {
	out := &watched{w: sys.Out}
	a := &app{System: sys, out: out}
	defer a.close()
	root := rootCommand(a)
	root.SetArgs(append([]string{}, args...))
	root.SetIn(sys.In)
	root.SetOut(out)
	root.SetErr(sys.Err)
	err := root.ExecuteContext(ctx)
	if out.err != nil {
		err = fmt.Errorf("cannot write the output: %w", out.err)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	}
	fmt.Fprintln(sys.Err, "roster:", err)
	return 2
}

// watched remembers a failed write, so that no command can end with exit code 0 with partial output.
type watched struct {
	w   io.Writer
	err error
}

func (w *watched) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.w.Write(p)
	}
	return n, w.err
}

type app struct {
	System
	out       io.Writer
	limits    worker.Limits
	pool      *worker.Pool
	downloads download.Options
	closers   []func()
}

func (a *app) style(w io.Writer) report.Style {
	noColour, _ := a.Env("NO_COLOR")
	terminal, _ := a.Env("TERM")
	return report.Style{Colour: noColour == "" && terminal != "dumb" && isTerminal(w)}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func rootCommand(a *app) *cobra.Command {
	a.limits = worker.DefaultLimits
	root := &cobra.Command{
		Use:   "roster",
		Short: "Generate Argo CD cluster registrations and ApplicationSets from one cluster list in git",
		Long: `Roster turns one cluster list in git into Argo CD's cluster registrations and the
ApplicationSets that select them. Credentials stay in your secret store.

PATH is a roster's file or folder. It defaults to the working directory.
The exit code is 0 on success, 1 if there are findings, and 2 for wrong usage or a failure to run.`,
		Example: `  roster init
  roster validate
  roster generate`,
		Version:       a.version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		generateCommand(a), validateCommand(a), initCommand(a), importCommand(a),
		diffCommand(a), renderCommand(a), appsCommand(a), explainCommand(a),
		clustersCommand(a), selectorsCommand(a), valuesCommand(a), statusCommand(a), failoverCommand(a),
		schemaCommand(a), sidecarCommand(a), versionCommand(a), completionCommand(a),
	)
	return root
}
