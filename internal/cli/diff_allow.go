package cli

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// allowFlag is one of the flags that acknowledge a problem, with its commit trailer.
type allowFlag struct {
	kind           plan.Acknowledgement
	trailer, usage string
	noMatch        string // completes "PATTERN matches"
	patterns       []string
}

func (f *allowFlag) name() string { return "allow-" + string(f.kind) }

type allowFlags []*allowFlag

func addAllowFlags(cmd *cobra.Command) allowFlags {
	flags := allowFlags{
		{
			kind: plan.AllowDestroy, trailer: "Roster-Allow-Destroy",
			usage:   "acknowledge the harm to what matches this `pattern`: an Application's name, or APPLICATION/Kind/name",
			noMatch: "no Application or resource that is deleted or at risk",
		},
		{
			kind: plan.AllowBroken, trailer: "Roster-Allow-Broken",
			usage:   "acknowledge that what matches this `pattern` breaks: an Application, its ApplicationSet, or the finding's file or folder",
			noMatch: "nothing that the change breaks",
		},
		{
			kind: plan.AllowUnknown, trailer: "Roster-Allow-Unknown",
			usage:   "acknowledge that what matches this `pattern` is not checked: an Application, an ApplicationSet, a file or a folder",
			noMatch: "nothing that the change touches and Roster could not check",
		},
	}
	for _, flag := range flags {
		cmd.Flags().StringSliceVar(&flag.patterns, flag.name(), nil, flag.usage+"; may be repeated")
	}
	return flags
}

func (flags allowFlags) checkPatterns() error {
	for _, flag := range flags {
		for _, pattern := range flag.patterns {
			if _, err := path.Match(pattern, ""); err != nil {
				return fmt.Errorf("--%s %s: %w", flag.name(), pattern, err)
			}
		}
	}
	return nil
}

func (a *app) allowByFlags(p *plan.Plan, flags allowFlags) {
	for _, flag := range flags {
		for _, pattern := range flag.patterns {
			if !p.Allow(flag.kind, pattern) {
				fmt.Fprintf(a.Err, "--%s %s matches %s\n", flag.name(), pattern, flag.noMatch)
			}
		}
	}
}

// allowByTrailers acknowledges what the commit messages since the base name, and says which commit named it.
func (a *app) allowByTrailers(ctx context.Context, p *plan.Plan, flags allowFlags, root, base string) error {
	for _, flag := range flags {
		trailers, err := gitfs.Checkout(root).Trailers(ctx, base, flag.trailer)
		if err != nil {
			return fmt.Errorf("--trailers needs a git ref as --base: %w", err)
		}
		for _, trailer := range trailers {
			for pattern := range strings.SplitSeq(trailer.Value, ",") {
				pattern = strings.TrimSpace(pattern)
				outcome := acknowledge(p, flag.kind, pattern)
				fmt.Fprintf(a.Err, "%s %q in commit %.8s %s\n", flag.trailer, pattern, trailer.Commit, outcome)
			}
		}
	}
	return nil
}

// acknowledge applies one pattern. A malformed one is not an error, since only rewriting history could correct it.
func acknowledge(p *plan.Plan, kind plan.Acknowledgement, pattern string) (outcome string) {
	if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
		return "is not a valid pattern, and acknowledges nothing"
	}
	if !p.Allow(kind, pattern) {
		return "matches nothing that needs it"
	}
	return "is applied"
}

// suggestFlags prints the flags that acknowledge these problems, and no others.
func (a *app) suggestFlags(problems []plan.Problem) {
	var flags []string
	suggested := map[string]bool{}
	for _, problem := range problems {
		flag := "--allow-" + string(problem.Acknowledgement) + " "
		for _, pattern := range problem.Patterns() {
			application, _, _ := strings.Cut(pattern, "/")
			goesWithApplication := problem.Acknowledgement == plan.AllowDestroy && suggested[flag+application]
			if !suggested[flag+pattern] && !goesWithApplication {
				suggested[flag+pattern] = true
				flags = append(flags, flag+shellWord(pattern))
			}
		}
	}
	if len(flags) > 0 {
		fmt.Fprintf(a.Err, "If this is intended, acknowledge it with:\n  %s\n", strings.Join(flags, "\n  "))
	}
}

var (
	plainWord      = regexp.MustCompile(`^[\w./:@+=-]+$`)
	quoteOrControl = regexp.MustCompile(`[\pC'"]`)
)

// shellWord quotes a pattern for a shell. A quote or a control character becomes ?, which matches it too.
func shellWord(pattern string) string {
	if plainWord.MatchString(pattern) {
		return pattern
	}
	return "'" + quoteOrControl.ReplaceAllString(pattern, "?") + "'"
}
