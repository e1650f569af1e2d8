package kube

import (
	"regexp"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
)

// Problem is one reason why a resource is refused, or does not work.
type Problem struct {
	Rule   *finding.Rule
	Field  Field
	Detail string // a clause that names the field, and no value that may be secret
	Hint   string

	// LacksMainField is set if a required field at the top, or directly below spec, is absent.
	LacksMainField bool
	// AssumesRelease is set if a very old cluster would not have the problem, and the roster states no version.
	AssumesRelease bool
	// IsUncertain is set if only the live object could tell. It then counts only where a refusal means a deletion.
	IsUncertain bool
}

// Field is a path within an object as the API server writes it, such as spec.ports[0].name. It is "" for the whole object.
type Field string

var fieldStep = regexp.MustCompile(`\[[^\]]*\]|[^.\[]+`)

// Steps returns the keys and the indexes of the path.
func (f Field) Steps() []string {
	steps := fieldStep.FindAllString(string(f), -1)
	for i, step := range steps {
		steps[i] = strings.Trim(step, "[]")
	}
	return steps
}

var index = regexp.MustCompile(`\[\d+\]`)

// Identity is equal for one problem in two versions of a resource, even if a list has gained an item.
func (p Problem) Identity() string { return index.ReplaceAllString(p.Detail, "[]") }
