package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/engine/directory"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/kustomize"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/progress"
)

// ServeIfWorker never returns in a process that Roster started as a worker, and does nothing in any other.
func ServeIfWorker() {
	worker.ServeIfChild(gotmpl.Task, directory.Task, helm.Task, kustomize.Task)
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

// addRenderFlags is for the commands that render Applications' sources.
func addRenderFlags(a *app, cmd *cobra.Command) {
	addLimitFlags(a, cmd)
	flags := cmd.Flags()
	flags.BoolVar(&a.downloads.Fetch, "fetch", false, "download remote charts and repositories; without it, only the cache is read")
	flags.StringSliceVar(&a.downloads.AllowHosts, "allow-host", nil, "let diff --fetch download from this `host` although the base does not use it; may be repeated")
	flags.StringVar(&a.downloads.Dir, "cache-dir", "", "the `folder` for downloads (default roster in the user's cache folder)")
}

// addLimitFlags is for the commands that run templates.
func addLimitFlags(a *app, cmd *cobra.Command) {
	cmd.Flags().Var(limitValue{&a.limits.CPUSeconds, worker.ParseCPUSeconds}, worker.CPUSetting,
		"the CPU time in `seconds` that one chart or template may use")
	cmd.Flags().Var(limitValue{&a.limits.MemoryMiB, worker.ParseMemoryMiB}, worker.MemorySetting,
		"the memory in `MiB` that one chart or template may use")
}

// limitValue is a flag that sets one of the workers' limits.
type limitValue struct {
	limit *int
	parse func(string) (int, error)
}

func (v limitValue) String() string { return strconv.Itoa(*v.limit) }
func (v limitValue) Type() string   { return "int" }

func (v limitValue) Set(text string) (err error) {
	*v.limit, err = v.parse(text)
	return err
}
