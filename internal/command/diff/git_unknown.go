package diff

import (
	"bytes"
	"slices"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

const checkOutSubmodules = "run `git submodule update --init --recursive`"

func unknownFile(file string, reason hub.Reason, remedy string) hub.Unknown {
	return hub.Unknown{Subject: hub.AGitInput, Name: file, Files: []string{file}, Reason: reason, Remedy: remedy, Touched: true}
}

// neededSubmodules lists the missing submodules that something looked into.
func neededSubmodules(files *gitfs.Tree, walked bool) []string {
	return slices.DeleteFunc(files.MissingSubmodules(), func(folder string) bool { return !walked && !files.WasRead(folder) })
}

func missingSubmodules(before, after *gitfs.Tree, baseWalked, headWalked bool) []hub.Unknown {
	inBase, inHead := neededSubmodules(before, baseWalked), neededSubmodules(after, headWalked)
	var all []hub.Unknown
	for _, folder := range lists.SortedSet(before.MissingSubmodules(), after.MissingSubmodules()) {
		changed := before.ObjectID(folder) != after.ObjectID(folder)
		if !changed && !slices.Contains(inBase, folder) && !slices.Contains(inHead, folder) {
			continue
		}
		unknown := unknownFile(folder, hub.SubmoduleMissing, checkOutSubmodules)
		if !slices.Contains(after.MissingSubmodules(), folder) {
			unknown.InBase = true
			unknown.Remedy = "fetch commit " + before.ObjectID(folder) + " in the submodule, or check it out with its whole history"
		}
		all = append(all, unknown)
	}
	return all
}

// unreadableFiles matters because a source that lacks a file may look as if it had always failed to render.
func unreadableFiles(before, after *gitfs.Tree) []hub.Unknown {
	const remedy = "in a partial clone, run `git fetch --refetch --no-filter`; if the file has a git filter, check that it works"
	var all []hub.Unknown
	for _, file := range lists.SortedSet(before.Unreadable(), after.Unreadable()) {
		all = append(all, unknownFile(file, hub.FileUnreadable, remedy))
	}
	return all
}

// filteredChanges lists the filtered files that changed and were read. Whether the repo server has the filter is not
// in git, and this machine may lack it too.
func filteredChanges(before, after *gitfs.Tree) []hub.Unknown {
	const remedy = "store it without a filter, or acknowledge it with --allow-unknown if Argo CD has the same filter"
	var all []hub.Unknown
	for _, file := range lists.SortedSet(before.Filtered(), after.Filtered()) {
		changed := before.ObjectID(file) != after.ObjectID(file)
		if changed && (before.WasRead(file) || after.WasRead(file)) {
			all = append(all, unknownFile(file, hub.FileFiltered, remedy))
		}
	}
	return all
}

// unparsedInBase lists the files that do not parse in the base, and that the change edits or deletes. The hub keeps
// what such a file held before it broke, and the change may delete that.
func unparsedInBase(before *base, head *tree.Revision) []hub.Unknown {
	var all []hub.Unknown
	seen := map[string]bool{}
	for _, f := range before.Findings {
		file := f.Position.File
		if seen[file] || !finding.Syntax.Is(f) && !finding.DuplicateKey.Is(f) && !finding.Limit.Is(f) {
			continue
		}
		seen[file] = true
		old, err := source.ReadFile(before.Repository.FS, file)
		if current, _ := source.ReadFile(head.Repository.FS, file); err != nil || bytes.Equal(old, current) {
			continue
		}
		unknown := unknownFile(file, hub.BaseFileInvalid, "compare with the last commit in which it parses")
		unknown.Detail, unknown.InBase = f.Sentence(), true
		all = append(all, unknown)
	}
	return all
}
