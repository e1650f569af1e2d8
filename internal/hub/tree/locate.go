package tree

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/kube"
)

// LocateField finds a field of a rendered resource in the file that it comes from. The fallback is for a resource
// from another repository.
func (r *Revision) LocateField(resource *kube.Resource, field kube.Field, fallback diag.Position) diag.Position {
	at := r.locatorOf(resource, fallback).Locate(field.Steps()...)
	if resource.From.File == "" || at != resource.From {
		return at
	}
	// It is a template, or Kustomize has renamed the resource.
	data, _ := source.ReadFile(r.Repository.FS, at.File) // without it, the position is less exact
	lines := strings.Split(source.Decode(data), "\n")
	if line := lineInTemplate(lines, resource.Kind, field.Steps()); line > 0 {
		return diag.Position{File: at.File, Line: line, Column: 1}
	}
	return cmp.Or(at, fallback)
}

// lineInTemplate follows a path through text that is not YAML yet, as far as its keys are written out. It returns 0
// unless the text has one object of the kind.
func lineInTemplate(lines []string, kind string, steps []string) int {
	isKind := func(line string) bool {
		return strings.TrimSpace(line) == "kind: "+kind && !strings.HasPrefix(line, " ")
	}
	at := slices.IndexFunc(lines, isKind)
	if at < 0 || slices.ContainsFunc(lines[at+1:], isKind) {
		return 0
	}
	if at > 0 && slices.Equal(steps, []string{"apiVersion"}) && strings.HasPrefix(lines[at-1], "apiVersion:") {
		return at
	}
	for _, step := range steps {
		var below int
		if index, err := strconv.Atoi(step); err == nil {
			below = lineOfItem(lines[at:], index)
		} else {
			below = lineOfKey(lines[at:], step)
		}
		if below < 0 {
			break
		}
		at += below
	}
	return at + 1
}

// lineOfKey returns -1 if the document does not have the key.
func lineOfKey(lines []string, key string) int {
	written := regexp.MustCompile(`(^|[\s{,"'])` + regexp.QuoteMeta(key) + `["']?:`)
	i := slices.IndexFunc(lines, func(line string) bool { return written.MatchString(line) || line == "---" })
	if i < 0 || lines[i] == "---" {
		return -1
	}
	return i
}

// lineOfItem takes the lines from a list's key on. It returns -1 where a template's action may add or drop an item.
func lineOfItem(lines []string, index int) int {
	if strings.Contains(lines[0], "[") {
		return 0
	}
	dash := ""
	for i, line := range lines[1:] {
		text := strings.TrimLeft(line, " ")
		if dash == "" && strings.HasPrefix(text, "- ") {
			dash = line[:len(line)-len(text)+1]
		}
		switch {
		case strings.HasPrefix(text, "{{") && (dash == "" || len(line)-len(text) < len(dash)):
			return -1
		case dash == "" || !strings.HasPrefix(line, dash):
		case index == 0:
			return i + 1
		default:
			index--
		}
	}
	return -1
}
