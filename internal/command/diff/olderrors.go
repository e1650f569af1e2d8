package diff

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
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
