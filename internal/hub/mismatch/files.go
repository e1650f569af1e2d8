package mismatch

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/source"
)

// A file with other comments has usually been turned off on purpose.
var holdsNothing = regexp.MustCompile(`^(\s|---|# yaml-language-server:.*)*$`)

// CheckEmpty warns of a file that a pattern matches, and that has nothing in it. A file such as .gitkeep is meant to be.
func CheckEmpty(file, text string, found *finding.List) {
	if holdsNothing.MatchString(text) && !strings.HasPrefix(path.Base(file), ".") {
		found.Add(finding.IgnoredFile, diag.Position{File: file}, "the file is empty, so it adds nothing").
			Hint("restore its content, or delete it")
	}
}

// CheckKind warns of a document that is almost one of Argo CD's own objects.
func CheckKind(document *source.Node, found *finding.List) {
	kinds := []string{argocd.KindApplication, argocd.KindApplicationSet, argocd.KindAppProject}
	kind := document.Get("kind").Text()
	if !strings.HasPrefix(document.Get("apiVersion").Text(), argocd.Group+"/") || slices.Contains(kinds, kind) {
		return
	}
	isNear := func(known string) bool { return IsNearMiss(kind, known) }
	switch {
	case kind == "":
		found.Add(finding.IgnoredFile, document.Locate("apiVersion"), "the document has no kind, so it is skipped").
			Suggest("", "Kinds", kinds)
	case slices.ContainsFunc(kinds, isNear) || strings.EqualFold(kind, "AppSet"):
		found.Add(finding.IgnoredFile, document.Locate("kind"), "Argo CD has no kind %s, so the document is skipped", kind).
			Suggest(kind, "Kinds", kinds)
	}
}
