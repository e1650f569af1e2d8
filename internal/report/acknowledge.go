package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/plan"
)

// acknowledgement is one way to accept a plan's problems.
type acknowledgement struct {
	Title string
	Lines []string
}

const beforeFlags = "If this is intended, acknowledge it with:"

func (v View) acknowledgements() []acknowledgement {
	if len(v.Suggestions) == 0 {
		return nil
	}
	suggestions := v.Suggestions
	if len(suggestions) > tableRows {
		suggestions = withCommas(suggestions)
	}
	return []acknowledgement{
		{beforeFlags, lists.Map(suggestions, flagOf)},
		{"Or, if the check runs with --trailers, end a commit message with:", lists.Map(suggestions, trailerOf)},
	}
}

// withCommas returns one suggestion for each flag, since flags and trailers both take a list.
func withCommas(all []plan.Suggestion) []plan.Suggestion {
	byKind, kinds := lists.GroupBy(all, func(s plan.Suggestion) plan.Acknowledgement { return s.Acknowledgement })
	return lists.Map(kinds, func(kind plan.Acknowledgement) plan.Suggestion {
		patterns := lists.Map(byKind[kind], func(s plan.Suggestion) string { return s.Pattern })
		return plan.Suggestion{Acknowledgement: kind, Pattern: strings.Join(patterns, ",")}
	})
}

// Flags writes the flags that acknowledge a plan's problems, for a log beside a report that goes elsewhere.
func Flags(w io.Writer, suggestions []plan.Suggestion) {
	if len(suggestions) > 0 {
		fmt.Fprintf(w, "%s\n  %s\n", beforeFlags, strings.Join(lists.Map(suggestions, flagOf), "\n  "))
	}
}

func flagOf(s plan.Suggestion) string { return "--" + s.Flag() + " " + shellWord(s.Pattern) }

func trailerOf(s plan.Suggestion) string {
	return s.Trailer() + ": " + quoteOrControl().ReplaceAllString(s.Pattern, "?")
}

// shellWord quotes a pattern for a shell. A quote or a control character becomes ?, which matches it too.
func shellWord(pattern string) string {
	if plainWord().MatchString(pattern) {
		return pattern
	}
	return "'" + quoteOrControl().ReplaceAllString(pattern, "?") + "'"
}

var (
	plainWord      = lazy.Regexp(`^[\w./:@+=,-]+$`)
	quoteOrControl = lazy.Regexp(`[\pC'"]`)
)
