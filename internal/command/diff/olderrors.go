package diff

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
)

// errorsCouldBeOld reports whether every error of the head is in a hand-written file. The rest can then be
// compared, provided that the base has the same errors.
func errorsCouldBeOld(head *tree.Revision) bool {
	return head.Valid() && !slices.ContainsFunc(head.Findings, func(f diag.Finding) bool {
		return f.Severity == diag.Error && (finding.Limit.Is(f) || !slices.Contains(head.Roots.Files, f.Position.File))
	})
}

// hasNewErrors reports whether the head has an error that keeps it from being compared.
func hasNewErrors(before *base, head *tree.Revision) bool {
	if !errorsCouldBeOld(head) {
		return true
	}
	old := slices.Concat(before.UnmaskedFindings(), before.changes[0].Base.UnmaskedFindings())
	return slices.ContainsFunc(head.UnmaskedFindings(), func(f diag.Finding) bool {
		isSame := func(old diag.Finding) bool {
			return old.Rule == f.Rule && old.Message == f.Message && old.Position.File == f.Position.File
		}
		return f.Severity == diag.Error && !slices.ContainsFunc(old, isSame)
	})
}

// filesWithOldErrors returns an unknown for each file that has had an error all along. The hub may still run an
// earlier version of it, which an edit to any cluster could affect. An unknown key is only dropped.
func (c *comparison) filesWithOldErrors() []hub.Unknown {
	var all []hub.Unknown
	for _, f := range c.head.Findings {
		file := f.Position.File
		if f.Severity != diag.Error || finding.UnknownKey.Is(f) || slices.ContainsFunc(all, func(u hub.Unknown) bool { return u.Name == file }) {
			continue
		}
		touched := len(c.clusterChanges) > 0 || slices.ContainsFunc(c.files, func(changed plan.File) bool { return changed.Path == file })
		all = append(all, hub.Unknown{Subject: hub.AFile, Name: file, Files: []string{file}, Reason: hub.FileHasError, Detail: f.Sentence(), Touched: touched})
	}
	return all
}
