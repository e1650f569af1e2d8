package diff

import (
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// hubPair is one hub on both sides of the change.
type hubPair struct {
	tree.Change
	changes []tree.Change // once it is evaluated: under each description of the hub
}

// pairHubs pairs the entries of otherHubs by name. One that only one side has describes the other side's files too.
func (b *base) pairHubs(head *tree.Revision) []*hubPair {
	pairs := []*hubPair{{Change: b.changeTo(head)}}
	if head.Fleet == nil || !head.Valid() || !b.Valid() {
		return pairs
	}
	others := slices.Concat(head.Hubs()[1:], b.Hubs()[1:])
	for _, other := range lists.UniqueBy(others, func(other *tree.Revision) string { return other.Fleet.HubName }) {
		change := tree.Change{Base: hubLike(b.Revision, other), Head: hubLike(head, other), IsCopy: b.isCopy(head)}
		pairs = append(pairs, &hubPair{Change: change})
	}
	return pairs
}

// hubLike returns a revision's own entry for one of otherHubs, or else its files under that description.
func hubLike(revision, described *tree.Revision) *tree.Revision {
	if own := revision.OtherHub(described.Fleet.HubName); own != nil {
		return own
	}
	adopted := revision.Blank()
	adopted.Adopt(described)
	return adopted
}

func (b *base) descriptionEdits() []string {
	keys := b.hubs[0].DescriptionEdits()
	isEdited := func(h *hubPair) bool { return len(h.DescriptionEdits()) > 0 }
	isInBoth := len(b.Hubs()) == len(b.hubs) && len(b.hubs[0].Head.Hubs()) == len(b.hubs)
	if slices.ContainsFunc(b.hubs[1:], isEdited) && !slices.ContainsFunc(keys, isOfRepository) || !isInBoth && !b.withoutRoster {
		keys = append(keys, "otherHubs")
	}
	return keys
}

// isOfRepository reports a key of the roster that every hub inherits.
func isOfRepository(key string) bool {
	return !slices.Contains([]string{"roots", "existingApplicationSets", "namespace", "argocdVersion", "argocdSettings", "clusters"}, key)
}

// canCompare reports whether every error of the head is in a hand-written file. The rest can then be compared,
// provided that the base has the same errors.
func (b *base) canCompare() bool {
	return !slices.ContainsFunc(b.hubs, func(h *hubPair) bool {
		return !h.Head.Valid() || slices.ContainsFunc(h.Head.Findings, func(f diag.Finding) bool {
			isInRootFile := b.isBorrowed || slices.Contains(h.Head.Roots.Files, f.Position.File)
			return f.Severity == diag.Error && (finding.Limit.Is(f) || !isInRootFile)
		})
	})
}

func isError(f diag.Finding) bool { return f.Severity == diag.Error }

// newErrors returns the head's errors that keep it from being compared.
func (b *base) newErrors() []diag.Finding {
	return lists.FlatMap(b.hubs, func(h *hubPair) []diag.Finding {
		if len(h.changes) == 0 {
			return lists.Filter(h.Head.Findings, isError)
		}
		old := slices.Concat(h.Base.UnmaskedFindings(), h.changes[0].Base.UnmaskedFindings())
		return lists.Filter(withoutOld(h.Head.UnmaskedFindings(), old), isError)
	})
}

func withoutOld(findings, old []diag.Finding) []diag.Finding {
	key := func(f diag.Finding) [3]string { return [3]string{f.Rule, f.Message, f.Position.File} }
	isOld := lists.SetOf(lists.Map(old, key))
	return lists.Filter(findings, func(f diag.Finding) bool { return !isOld[key(f)] })
}

// findingsOfHead leaves out, under a borrowed roster, those that the base has too. None of the others is an error there.
func (b *base) findingsOfHead() []diag.Finding {
	all := tree.FindingsOf(b.hubs[0].Head.Hubs())
	if !b.isBorrowed {
		return all
	}
	old := lists.FlatMap(b.hubs, func(h *hubPair) []diag.Finding { return slices.Concat(h.Base.Findings, h.changes[0].Base.Findings) })
	return slices.DeleteFunc(withoutOld(all, old), isError)
}
