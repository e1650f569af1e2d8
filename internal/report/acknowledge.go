package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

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
	return []acknowledgement{
		{beforeFlags, lists.Map(v.Suggestions, flagOf)},
		{"Or, if the check runs with `--trailers`, end a commit message with:", lists.Map(v.Suggestions, trailerOf)},
	}
}

// Flags writes the flags that acknowledge a plan's problems, for a log beside a report that goes elsewhere.
func Flags(w io.Writer, suggestions []plan.Suggestion) {
	if len(suggestions) > 0 {
		fmt.Fprintf(w, "%s\n  %s\n", beforeFlags, strings.Join(lists.Map(suggestions, flagOf), "\n  "))
	}
}

func flagOf(s plan.Suggestion) string { return "--" + s.Flag() + " " + shellWord(s.Pattern) }

func trailerOf(s plan.Suggestion) string {
	return s.Trailer() + ": " + quoteOrControl.ReplaceAllString(s.Pattern, "?")
}

// shellWord quotes a pattern for a shell. A quote or a control character becomes ?, which matches it too.
func shellWord(pattern string) string {
	if plainWord.MatchString(pattern) {
		return pattern
	}
	return "'" + quoteOrControl.ReplaceAllString(pattern, "?") + "'"
}

var (
	plainWord      = regexp.MustCompile(`^[\w./:@+=-]+$`)
	quoteOrControl = regexp.MustCompile(`[\pC'"]`)
)
