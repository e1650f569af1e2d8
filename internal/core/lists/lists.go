// Package lists holds the operations on slices that many packages need, and that the standard library lacks.
// None of them changes its arguments.
package lists

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Filter returns the items that pass the test, in their order.
func Filter[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// Map returns the result of a function for each item. It never returns nil, which JSON would write as null.
func Map[In, Out any](all []In, each func(In) Out) []Out {
	results := make([]Out, len(all))
	for i, item := range all {
		results[i] = each(item)
	}
	return results
}

// Find returns the first item that passes the test, or the zero value.
func Find[T any](all []T, test func(T) bool) (found T) {
	if i := slices.IndexFunc(all, test); i >= 0 {
		return all[i]
	}
	return found
}

// GroupBy returns the items that have each key, and the keys in the order in which they first occur.
func GroupBy[T any, K comparable](all []T, keyOf func(T) K) (groups map[K][]T, keys []K) {
	groups = map[K][]T{}
	for _, item := range all {
		key := keyOf(item)
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], item)
	}
	return groups, keys
}

// Unique returns each item once, in the order in which they first occur.
func Unique[T comparable](all []T) []T { return UniqueBy(all, func(item T) T { return item }) }

// UniqueBy returns the first item of each key, in their order.
func UniqueBy[T any, K comparable](all []T, keyOf func(T) K) []T {
	groups, keys := GroupBy(all, keyOf)
	return Map(keys, func(key K) T { return groups[key][0] })
}

// KeyBy returns the last item that has each key.
func KeyBy[T any, K comparable](all []T, keyOf func(T) K) map[K]T {
	items := make(map[K]T, len(all))
	for _, item := range all {
		items[keyOf(item)] = item
	}
	return items
}

// FlatMap joins the results of a function for each item.
func FlatMap[In, Out any](all []In, each func(In) []Out) []Out {
	return slices.Concat(Map(all, each)...)
}

// SortedSet returns the strings of all the lists, sorted and without repeats.
func SortedSet[S ~string](lists ...[]S) []S {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// KeysOfBoth returns the keys that either map has, sorted.
func KeysOfBoth[V any](a, b map[string]V) []string {
	return SortedSet(slices.Collect(maps.Keys(a)), slices.Collect(maps.Keys(b)))
}

// SetOf returns the items as the keys of a map.
func SetOf[K comparable](items []K) map[K]bool {
	set := make(map[K]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Few lists the first names, and counts the rest.
func Few(names []string, most int, write func(string) string) string {
	shown := Map(names[:min(len(names), most)], write)
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// FirstFew lists the first three names as they are, and counts the rest.
func FirstFew(names []string) string { return Few(names, 3, func(name string) string { return name }) }

// MapValues returns a map with the same keys, and the result of a function for each value. It never returns nil.
func MapValues[K comparable, In, Out any](all map[K]In, each func(In) Out) map[K]Out {
	results := make(map[K]Out, len(all))
	for key, value := range all {
		results[key] = each(value)
	}
	return results
}

// SortedValues returns a map's values in the order of their keys.
func SortedValues[V any](all map[string]V) []V {
	return Map(slices.Sorted(maps.Keys(all)), func(key string) V { return all[key] })
}

// InSorted reports whether a sorted list has an item.
func InSorted(sorted []string, item string) bool {
	_, found := slices.BinarySearch(sorted, item)
	return found
}

// MostCommon returns the most frequent non-zero value. In a tie, it returns the one that reached the count first.
func MostCommon[T any, V comparable](items []T, value func(T) V) (best V) {
	var zero V
	counts := map[V]int{}
	for _, item := range items {
		if v := value(item); v != zero {
			counts[v]++
			if counts[v] > counts[best] {
				best = v
			}
		}
	}
	return best
}
