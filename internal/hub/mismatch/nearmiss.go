// Package mismatch finds what is valid, and yet will not do what its author meant: a label that nothing selects,
// a value that YAML changes, a key or a file that nothing reads. docs/reference.md lists each check.
package mismatch

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/source"
)

var (
	separators = lazy.Regexp(`[-_./]+`)
	digits     = lazy.Regexp(`[0-9]+`)
)

// IsNearMiss reports whether one key or value is probably a misspelling of another. They may differ in letter case
// and separators, or by one slip in a word of four letters or more. So eks is not a near miss of aks, nor zone1 of zone2.
func IsNearMiss(typed, meant string) bool {
	if typed == meant {
		return false
	}
	typedWords, meantWords := separators().Split(strings.ToLower(typed), -1), separators().Split(strings.ToLower(meant), -1)
	if !slices.Equal(digits().FindAllString(typed, -1), digits().FindAllString(meant, -1)) {
		return false
	}
	if strings.Join(typedWords, "") == strings.Join(meantWords, "") {
		return true
	}
	if len(typedWords) != len(meantWords) {
		return false
	}
	for i, word := range typedWords {
		if word != meantWords[i] {
			return isSlip(word, meantWords[i]) && slices.Equal(typedWords[i+1:], meantWords[i+1:])
		}
	}
	return false
}

// isSlip reports one wrong, missing or extra letter, or two that are swapped. The first letter is seldom the one.
func isSlip(a, b string) bool {
	const shortest = 4
	if max(len(a), len(b)) < shortest || a == "" || b == "" || digits().MatchString(a) && len(a) == len(b) {
		return false
	}
	if a[0] == b[0] && levenshtein.ComputeDistance(a, b) == 1 {
		return true
	}
	for i := 1; i < len(a); i++ {
		if a[:i-1]+a[i:i+1]+a[i-1:i]+a[i+1:] == b {
			return true
		}
	}
	return false
}

// isNearValue also takes yes, on and True for true.
func isNearValue(typed, meant string) bool {
	typedBool, isTypedBool := source.ParseBool(typed)
	meantBool, isMeantBool := source.ParseBool(meant)
	if isTypedBool && isMeantBool {
		return typed != meant && typedBool == meantBool
	}
	return IsNearMiss(typed, meant)
}
