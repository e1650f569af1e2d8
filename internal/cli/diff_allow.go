package cli

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// allowFlag is one of the flags that acknowledge a problem, with its commit trailer.
type allowFlag struct {
	kind     plan.Acknowledgement
	usage    string
	noMatch  string // completes "PATTERN matches"
	patterns []string
}

type allowFlags []*allowFlag

func addAllowFlags(cmd *cobra.Command) allowFlags {
	flags := allowFlags{
		{
			kind: plan.AllowDestroy,
			usage: "acknowledge the harm to what matches this `pattern`: " +
				"an Application, the exact name of its ApplicationSet, or either with /Kind/name",
			noMatch: "no Application or resource that is deleted or at risk",
		},
		{
			kind: plan.AllowBroken,
			usage: "acknowledge that what matches this `pattern` breaks: " +
				"an Application, its ApplicationSet, or the finding's file or folder",
			noMatch: "nothing that the change breaks",
		},
		{
			kind: plan.AllowUnknown,
			usage: "acknowledge that what matches this `pattern` is not checked: " +
				"an Application, an ApplicationSet, a file or a folder",
			noMatch: "nothing that the change touches and Roster could not check",
		},
	}
	for _, flag := range flags {
		cmd.Flags().StringSliceVar(&flag.patterns, flag.kind.Flag(), nil, flag.usage+"; may be repeated")
	}
	return flags
}

func (flags allowFlags) checkPatterns() error {
	for _, flag := range flags {
		if err := checkPatterns(flag.kind.Flag(), flag.patterns); err != nil {
			return err
		}
	}
	return nil
}

func checkPatterns(flag string, patterns []string) error {
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--%s %s: %w", flag, pattern, err)
		}
	}
	return nil
}

func (a *app) allowByFlags(plans plan.Plans, flags allowFlags) {
	for _, flag := range flags {
		for _, pattern := range flag.patterns {
			if !plans.Allow(flag.kind, pattern) {
				fmt.Fprintf(a.Err, "--%s %s matches %s\n", flag.kind.Flag(), pattern, flag.noMatch)
			}
		}
	}
}

// allowByTrailers acknowledges what the commit messages since the base name, and says which commit named it.
func (a *app) allowByTrailers(ctx context.Context, plans plan.Plans, flags allowFlags, root, base string) error {
	for _, flag := range flags {
		trailers, err := gitfs.Checkout(root).Trailers(ctx, base, flag.kind.Trailer())
		if err != nil {
			return fmt.Errorf("--trailers needs a git ref as --base: %w", err)
		}
		for _, trailer := range trailers {
			for pattern := range strings.SplitSeq(trailer.Value, ",") {
				pattern = strings.TrimSpace(pattern)
				outcome := acknowledge(plans, flag.kind, pattern)
				fmt.Fprintf(a.Err, "%s %q in commit %.8s %s\n", flag.kind.Trailer(), pattern, trailer.Commit, outcome)
			}
		}
	}
	return nil
}

// acknowledge applies one pattern. A malformed one is not an error, since only rewriting history could correct it.
func acknowledge(plans plan.Plans, kind plan.Acknowledgement, pattern string) (outcome string) {
	if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
		return "is not a valid pattern, and acknowledges nothing"
	}
	if !plans.Allow(kind, pattern) {
		return "matches nothing that needs it"
	}
	return "is applied"
}
