package tree

import (
	"cmp"
	"regexp"
	"slices"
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
	for _, step := range steps {
		if step == "0" {
			continue
		}
		key := regexp.MustCompile(`(^|[\s{,"'])` + regexp.QuoteMeta(step) + `["']?:`)
		below := slices.IndexFunc(lines[at:], func(line string) bool { return key.MatchString(line) || line == "---" })
		if below < 0 || lines[at+below] == "---" {
			break
		}
		at += below
	}
	return at + 1
}
