package diff

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// errorsCouldBeOld reports whether every error of the head is in a hand-written file. The rest can then be
// compared, provided that the base has the same errors.
func errorsCouldBeOld(head *tree.Revision) bool {
	return head.Valid() && !slices.ContainsFunc(head.Findings, func(f diag.Finding) bool {
		return f.Severity == diag.Error && (finding.Limit.Is(f) || !slices.Contains(head.Roots.Files, f.Position.File))
	})
}

// hasNewErrors reports whether the head has an error that keeps it from being compared.
func hasNewErrors(base, head *tree.Revision) bool {
	return !errorsCouldBeOld(head) || slices.ContainsFunc(head.UnmaskedFindings(), func(f diag.Finding) bool {
		isSame := func(old diag.Finding) bool {
			return old.Rule == f.Rule && old.Message == f.Message && old.Position.File == f.Position.File
		}
		return f.Severity == diag.Error && !slices.ContainsFunc(base.UnmaskedFindings(), isSame)
	})
}

// filesWithOldErrors returns an unknown for each file that has had an error all along. The hub may still run an
// earlier version of it, which an edit to any cluster could affect. An unknown key is only dropped.
func (c *comparison) filesWithOldErrors() []hub.Unknown {
	var all []hub.Unknown
	for _, f := range c.head.Findings {
		file := f.Position.File
		if f.Severity != diag.Error || finding.UnknownKey.Is(f) || slices.ContainsFunc(all, func(u hub.Unknown) bool { return u.File == file }) {
			continue
		}
		touched := len(c.clusterChanges) > 0 || c.files().edits(file)
		all = append(all, hub.Unknown{Subject: hub.AFile, Name: file, File: file, Reason: hub.FileHasError, Detail: f.Sentence(), Touched: touched})
	}
	return all
}
