// Package lazy puts off work that would slow the start of every command and every worker.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Regexp compiles a regular expression on first use. It matches any of the alternatives.
func Regexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}
