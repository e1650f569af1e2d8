package mismatch

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// A file with other comments has usually been turned off on purpose.
var holdsNothing = lazy.Regexp(`^(\s|---|# yaml-language-server:.*)*$`)

// CheckEmpty warns of a file that a pattern matches, and that has nothing in it. A file such as .gitkeep is meant to be.
func CheckEmpty(file, text string, found *finding.List) {
	if holdsNothing().MatchString(text) && !strings.HasPrefix(path.Base(file), ".") {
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

var (
	templateTag = lazy.Regexp(`(?s)\{\{.*?\}\}`)
	// A lone dot or dollar sign hands all parameters to a function, unless that function looks up a named key.
	passesEverything = lazy.Regexp(`[\s({][.$][\s)}|]`)
	looksUpKey       = lazy.Regexp(`\b(index|hasKey|get|dig)\b`)
)

// CheckUnusedParameters warns of each key under apps that no tag of the ApplicationSet mentions.
func CheckUnusedParameters(appSet *fleet.ApplicationSet, found *finding.List) {
	if len(appSet.Apps) == 0 {
		return
	}
	tags := templateTag().FindAllString(string(object.Encode([]any{appSet.Template, appSet.Spec})), -1)
	usesAll := func(tag string) bool { return passesEverything().MatchString(tag) && !looksUpKey().MatchString(tag) }
	if slices.ContainsFunc(tags, usesAll) {
		return
	}
	allTags, reported := strings.Join(tags, " "), map[string]bool{}
	for i, app := range appSet.Apps {
		for _, key := range slices.Sorted(maps.Keys(object.Get[object.Object](app))) {
			if reported[key] || mentionsWord(allTags, key) {
				continue
			}
			reported[key] = true
			hint := "use it in the template, or remove it"
			if key == "select" {
				hint = "select applies to the whole ApplicationSet: give this app an ApplicationSet of its own"
			}
			found.Add(finding.UnusedParameter, appSet.Source.LocateKey("apps", strconv.Itoa(i), key),
				"the template of %s never uses %q", appSet.Name, key).Hint("%s", hint)
		}
	}
}

func mentionsWord(text, word string) bool {
	return strings.Contains(text, word) && regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(word)+`($|\W)`).MatchString(text)
}
