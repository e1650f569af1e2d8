package mask

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/argocd-roster/roster/internal/core/object"
)

// withChangedLines replaces the lines that the files in two objects share with their number. No rule recognises
// every secret in a file, and a line that is not printed leaks none.
//
// The files of each object are compared as one text, so a file may get another key or move within a list.
func withChangedLines(before, after object.Object) (foldedBefore, foldedAfter object.Object) {
	old, updated := fileLines(before), fileLines(after)
	if len(old) == 0 || len(updated) == 0 {
		return before, after
	}
	// Shared lines are numbered by the edits before them, so that both sides are folded alike. Changed lines are 0.
	oldRuns, newRuns := make([]int, len(old)), make([]int, len(updated))
	end := lcs.Diff{Start: len(old), End: len(old), ReplStart: len(updated), ReplEnd: len(updated)}
	var previous lcs.Diff
	for i, edit := range append(lcs.DiffLines(old, updated), end) {
		for offset := range edit.Start - previous.End {
			oldRuns[previous.End+offset], newRuns[previous.ReplEnd+offset] = i+1, i+1
		}
		previous = edit
	}
	return fold(before, oldRuns), fold(after, newRuns)
}

func fileLines(obj object.Object) []string {
	var lines []string
	mapFiles(obj, func(file string) string {
		lines = slices.AppendSeq(lines, strings.Lines(file))
		return file
	})
	return lines
}

func fold(obj object.Object, runs []int) object.Object {
	return mapFiles(obj, func(file string) string {
		var out strings.Builder
		lines := slices.Collect(strings.Lines(file))
		for start, end := 0, 1; start < len(lines); start, end = end, end+1 {
			if runs[start] == 0 {
				out.WriteString(lines[start])
				continue
			}
			for end < len(lines) && runs[end] == runs[start] {
				end++
			}
			out.WriteString(unchangedLines(end - start))
		}
		runs = runs[len(lines):]
		return out.String()
	}).(object.Object)
}

func unchangedLines(count int) string {
	if count == 1 {
		return "(1 unchanged line)\n"
	}
	return fmt.Sprintf("(%d unchanged lines)\n", count)
}

// mapFiles copies a value, and rewrites its strings of several lines in the order in which they are printed.
func mapFiles(value any, rewrite func(file string) string) any {
	switch value := value.(type) {
	case object.Object:
		copied := make(object.Object, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			copied[key] = mapFiles(value[key], rewrite)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, item := range value {
			copied[i] = mapFiles(item, rewrite)
		}
		return copied
	case string:
		if strings.Contains(value, "\n") {
			return rewrite(value)
		}
	}
	return value
}
