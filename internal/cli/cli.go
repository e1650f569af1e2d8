// Package cli is the command line: flags, one call, and an exit status.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/argocd-roster/roster/internal/report"
)

// System is what a run sees of the process.
type System struct {
	In       io.Reader
	Out, Err io.Writer
	Env      func(name string) (value string, set bool)
	Version  string
}

// errFindings ends a run with status 1, once its findings have been written.
var errFindings = errors.New("findings")

// Run carries out a command line. The status is 0 for fine, 1 for findings, and 2 for wrong usage or a failure to run.
func Run(args []string, sys System) int {
	out := &watched{w: sys.Out}
	root := rootCommand(&app{System: sys, out: out})
	root.SetArgs(append([]string{}, args...))
	root.SetIn(sys.In)
	root.SetOut(out)
	root.SetErr(sys.Err)
	err := root.Execute()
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

// watched remembers a failed write, so that no command can end in status 0 with partial output.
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
	out io.Writer
}

func (a *app) style(w io.Writer) report.Style {
	file, ok := w.(*os.File)
	noColour, _ := a.Env("NO_COLOR")
	terminal, _ := a.Env("TERM")
	return report.Style{Colour: ok && noColour == "" && terminal != "dumb" && term.IsTerminal(int(file.Fd()))}
}

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "roster",
		Short: "One cluster list in git, as Argo CD's cluster registrations and ApplicationSets",
		Long: `Roster turns one cluster list in git into Argo CD's cluster registrations and the
ApplicationSets that select them. Credentials stay in your secret store.

PATH is a roster's file or folder, by default the working directory.
The exit status is 0 for fine, 1 for findings, and 2 for wrong usage or a failure to run.`,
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
		diffCommand(a), appsCommand(a), clustersCommand(a), selectorsCommand(a), valuesCommand(a), statusCommand(a), failoverCommand(a),
		schemaCommand(a), sidecarCommand(a), versionCommand(a), completionCommand(a),
	)
	return root
}
