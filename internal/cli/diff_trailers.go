package cli

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// allowByTrailers acknowledges what the commit messages since the base name, and says which commit named it.
func (a *app) allowByTrailers(ctx context.Context, p *diff.Plan, root, base string) error {
	kinds := []struct {
		key   string
		allow func(patterns []string) (unused []string)
	}{
		{"Roster-Allow-Destroy", p.Allow},
		{"Roster-Allow-Unknown", p.AllowUnknown},
	}
	for _, kind := range kinds {
		trailers, err := gitfs.Checkout(root).Trailers(ctx, base, kind.key)
		if err != nil {
			return fmt.Errorf("--trailers needs a git ref as --base: %w", err)
		}
		for _, trailer := range trailers {
			for pattern := range strings.SplitSeq(trailer.Value, ",") {
				pattern = strings.TrimSpace(pattern)
				outcome := acknowledge(pattern, kind.allow)
				fmt.Fprintf(a.Err, "%s %q in commit %.8s %s\n", kind.key, pattern, trailer.Commit, outcome)
			}
		}
	}
	return nil
}

// acknowledge applies one pattern. A malformed one is not an error, since only rewriting history could correct it.
func acknowledge(pattern string, allow func(patterns []string) (unused []string)) (outcome string) {
	if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
		return "is not a valid pattern, and acknowledges nothing"
	}
	if unused := allow([]string{pattern}); len(unused) > 0 {
		return "matches nothing that needs it"
	}
	return "is applied"
}
