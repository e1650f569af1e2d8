package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/gosimple/slug"

	"github.com/argocd-roster/roster/internal/command/ci"
	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/safefile"
	"github.com/argocd-roster/roster/internal/repo/workspace"
)

// writeCheck adds a job for the roster at a path, or else for each in the repository, or for the repository without one.
func (a *app) writeCheck(ctx context.Context, system string, args []string) error {
	w, err := workspace.Around(pathArgument(args))
	if err != nil {
		return err
	}
	if _, inGit := workspace.Checkout(w.Root); !inGit {
		return fmt.Errorf("%s is not in a git checkout; run this in the repository that Argo CD reads", pathArgument(args))
	}
	paths := args
	if len(args) == 0 {
		rosters, err := diff.Rosters(repo.OnDisk(ctx, w))
		if err != nil {
			return err
		}
		paths = lists.Map(rosters, w.Show)
	}
	if len(paths) == 0 {
		paths = []string{w.Root}
	}
	checks, err := a.checksFor(ctx, paths)
	if err != nil {
		return err
	}

	write, next := ci.GitHub, "In the settings of the default branch, require the status check "
	if system == "gitlab" {
		write, next = ci.GitLab, `In the settings of merge requests, turn on "Pipelines must succeed", which covers `
	}
	from := a.source()
	file, err := write(w.FS, from, checks)
	if err != nil {
		return err
	}
	target := filepath.Join(w.Root, file.Name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	if err := safefile.Replace([]safefile.File{{Path: target, Content: file.Content}}, nil); err != nil {
		return err
	}
	jobs := lists.Map(checks, func(check ci.Check) string { return check.Job })
	fmt.Fprintf(a.Err, "Wrote %s. Merge it in a pull request.\n%s%s.\n", w.Show(file.Name), next, strings.Join(jobs, ", "))
	if from.Tag == "" {
		fmt.Fprintf(a.Err, "This build is no release, so the job compiles %s from %s.\n", from.Ref(), from.Repository)
		fmt.Fprintln(a.Err, "If your copy of Roster is elsewhere, edit that in the file.")
	}
	return nil
}

// checksFor loads each path as diff will, so that no job is written which could never pass.
func (a *app) checksFor(ctx context.Context, paths []string) (checks []ci.Check, err error) {
	r := &rosterFlags{app: a}
	for _, name := range paths {
		l, err := r.loadHubs(ctx, name)
		if err != nil {
			return nil, err
		}
		if !l.Valid() {
			return nil, r.report(l.Shown(l.Findings))
		}
		check := ci.Check{Job: "roster", Path: l.File}
		if path.Base(l.File) == workspace.DefaultFile {
			check.Path = path.Dir(l.File)
		}
		if len(paths) > 1 {
			check.Job = slug.Make("roster " + check.Path)
		}
		if len(argocd.Standbys(l.Fleet)) > 0 && !argocd.HasInClusterEntry(l.Fleet) {
			check.Hub = argocd.ActiveHub(l.Fleet).Name
		}
		checks = append(checks, check)
	}
	return checks, nil
}

// releaseTag does not match the versions that git describe and Go generate for a later commit.
var releaseTag = lazy.Regexp(`^v\d+\.\d+\.\d+(-(alpha|beta|rc)\.?\d*)?$`)

// source says where this build of Roster comes from.
func (a *app) source() ci.Source {
	from := ci.Source{Repository: cmp.Or(a.Repository, "https://github.com/argocd-roster/roster"), Commit: a.Commit}
	if releaseTag().MatchString(a.version()) {
		from.Tag = a.version()
	}
	if build, ok := debug.ReadBuildInfo(); ok && from.Commit == "" {
		from.Commit = lists.Find(build.Settings, func(s debug.BuildSetting) bool { return s.Key == "vcs.revision" }).Value
	}
	return from
}
