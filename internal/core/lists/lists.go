// Package lists holds the operations on slices that many packages need, and that the standard library lacks.
// None of them changes its arguments.
package lists

import (
	"maps"
	"slices"
)

// Filter returns the items that pass the test, in their order.
func Filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// SortedSet returns the strings of all the lists, sorted and without repeats.
func SortedSet(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// KeysOfBoth returns the keys that either map has, sorted.
func KeysOfBoth[V any](a, b map[string]V) []string {
	return SortedSet(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
}
