package plan

import (
	"bytes"
	"errors"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo/gitfs"
)

// CheckOutSubmodules is the hint for a submodule that is missing.
const CheckOutSubmodules = "run `git submodule update --init --recursive`"

// UnknownFile is an unknown about a file or a submodule that the change touches.
func UnknownFile(file string, reason hub.Reason, remedy string) hub.Unknown {
	return hub.Unknown{Subject: hub.AGitInput, Name: file, Files: []string{file}, Reason: reason, Remedy: remedy, Touched: true}
}

// NotMerged is the unknown for a change that git could not merge into a ref.
func NotMerged(ref string, cause error) hub.Unknown {
	unknown := hub.Unknown{Subject: hub.AGitInput, Name: "the result of merging into " + ref, Reason: hub.NotMerged, Touched: true}
	unknown.Detail = "git cannot merge it: " + cause.Error()
	unknown.Remedy = "merge " + ref + " into this branch, or use git 2.38 or later in a full clone"
	if conflict, ok := errors.AsType[*gitfs.ConflictError](cause); ok {
		unknown.Detail = conflict.Error()
		unknown.Remedy = "merge " + ref + " into this branch, or rebase it"
	}
	return unknown
}

// UnknownsOfGit lists what git could not give of the two sides. A side was walked if something listed all its files.
func UnknownsOfGit(before, after *gitfs.Tree, baseWalked, headWalked bool) []hub.Unknown {
	return slices.Concat(missingSubmodules(before, after, baseWalked, headWalked), unreadableFiles(before, after), filteredChanges(before, after))
}

// NeededSubmodules lists the missing submodules that something looked into.
func NeededSubmodules(files *gitfs.Tree, walked bool) []string {
	return slices.DeleteFunc(files.MissingSubmodules(), func(folder string) bool { return !walked && !files.WasRead(folder) })
}

func missingSubmodules(before, after *gitfs.Tree, baseWalked, headWalked bool) []hub.Unknown {
	inBase, inHead := NeededSubmodules(before, baseWalked), NeededSubmodules(after, headWalked)
	var all []hub.Unknown
	for _, folder := range lists.SortedSet(before.MissingSubmodules(), after.MissingSubmodules()) {
		changed := before.ObjectID(folder) != after.ObjectID(folder)
		if !changed && !slices.Contains(inBase, folder) && !slices.Contains(inHead, folder) {
			continue
		}
		unknown := UnknownFile(folder, hub.SubmoduleMissing, CheckOutSubmodules)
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
	files := lists.SortedSet(before.Unreadable(), after.Unreadable())
	return lists.Map(files, func(file string) hub.Unknown { return UnknownFile(file, hub.FileUnreadable, remedy) })
}

// filteredChanges lists the filtered files that changed and were read. Whether the repo server has the filter is not
// in git, and this machine may lack it too.
func filteredChanges(before, after *gitfs.Tree) []hub.Unknown {
	const remedy = "store it without a filter, or acknowledge it with --allow-unknown if Argo CD has the same filter"
	var all []hub.Unknown
	for _, file := range lists.SortedSet(before.Filtered(), after.Filtered()) {
		changed := before.ObjectID(file) != after.ObjectID(file)
		if changed && (before.WasRead(file) || after.WasRead(file)) {
			all = append(all, UnknownFile(file, hub.FileFiltered, remedy))
		}
	}
	return all
}

// UnparsedInBase lists the files that do not parse in the base, and that the change edits or deletes. The hub keeps
// what such a file held before it broke, and the change may delete that.
func UnparsedInBase(before, head *tree.Revision) []hub.Unknown {
	var all []hub.Unknown
	seen := map[string]bool{}
	for _, f := range before.Findings {
		file := f.Position.File
		// Where a repeated key is only a warning, Argo CD takes its last value.
		isRefused := finding.DuplicateKey.Is(f) && f.Severity == diag.Error
		if seen[file] || !finding.Syntax.Is(f) && !isRefused && !finding.Limit.Is(f) {
			continue
		}
		seen[file] = true
		old, err := source.ReadFile(before.Repository.FS, file)
		if current, _ := source.ReadFile(head.Repository.FS, file); err != nil || bytes.Equal(old, current) {
			continue
		}
		unknown := UnknownFile(file, hub.BaseFileInvalid, "compare with the last commit in which it parses")
		unknown.Detail, unknown.InBase = f.Sentence(), true
		all = append(all, unknown)
	}
	return all
}
