// Package cli is the command line: flags, one call, and an exit code.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/argocd-roster/roster/internal/engine/directory"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/ignore"
	"github.com/argocd-roster/roster/internal/engine/kustomize"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube/admit"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/progress"
	"github.com/argocd-roster/roster/internal/report"
)

// System is what a run sees of the process.
type System struct {
	In       io.Reader
	Out, Err io.Writer
	Env      func(name string) (value string, set bool)
	Version  string
	// Repository is the URL that Roster is released from, and Commit what it was built from. Either may be "".
	Repository, Commit string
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
		schemaCommand(a), lspCommand(a), sidecarCommand(a), versionCommand(a),
	)
	return root
}

// ServeIfWorker never returns in a process that Roster started as a worker, and does nothing in any other.
func ServeIfWorker() {
	worker.ServeIfChild(gotmpl.Task, directory.Task, helm.Task, kustomize.Task, ignore.Task, admit.Task)
}

// workers returns the run's pool, which starts no process until a template needs one.
func (a *app) workers() *worker.Pool {
	if a.Workers != nil && a.Workers.Limits() == a.limits {
		return a.Workers
	}
	if a.pool == nil {
		a.pool = worker.NewPool(a.limits)
		a.closers = append(a.closers, a.pool.Close)
	}
	return a.pool
}

// session returns what the revisions of the repository at root share. The root is "" if there is none on disk.
func (a *app) session(root string) *tree.Session {
	if kind, _ := a.Env("TERM"); kind != "dumb" && isTerminal(a.Err) {
		a.downloads.Progress = progress.New(a.Err)
	}
	a.downloads.Warnings = a.Err
	cache := download.New(a.downloads)
	session := tree.NewSession(root, a.workers(), cache)
	session.Progress = a.downloads.Progress
	a.closers = append(a.closers, cache.Close, session.Close)
	return session
}

func (a *app) close() {
	for _, closeOne := range a.closers {
		closeOne()
	}
}

func (a *app) version() string {
	if a.Version != "" {
		return a.Version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" && build.Main.Version != "(devel)" {
		return build.Main.Version
	}
	return "devel"
}

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  roster version",
		Args:    cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Fprintf(a.out, "roster %s (%s, %s/%s)\n", a.version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
