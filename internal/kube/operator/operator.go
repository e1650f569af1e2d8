// Package operator says what an operator does when one of its resources is edited, from a table of field rules.
package operator

import (
	"cmp"
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/fieldrule"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/kube/loss"
)

//go:embed rules.yaml
var table []byte

// BuiltIn returns the rules that Roster ships.
var BuiltIn = sync.OnceValue(func() (rules []fleet.FieldRule) {
	if err := yaml.UnmarshalStrict(table, &rules); err != nil {
		panic(fmt.Errorf("the embedded field rules: %w", err)) // a test reads them
	}
	return rules
})

// Rules are the built-in rules and a valid roster's own. They are safe for concurrent use.
type Rules struct {
	Own []fleet.FieldRule

	byKind parallel.Memo[kube.GroupKind, []fleet.FieldRule]
}

func (r *Rules) of(kind kube.GroupKind) []fleet.FieldRule {
	return r.byKind.Get(kind, func() []fleet.FieldRule {
		return lists.Filter(slices.Concat(BuiltIn(), r.Own), func(rule fleet.FieldRule) bool {
			isFor, _ := path.Match(rule.Group+"/"+rule.Kind, kind.Group+"/"+kind.Kind)
			return isFor
		})
	})
}

// Refusals returns the edits that an operator does not take.
func (r *Rules) Refusals(old, updated *kube.Resource) []kube.Problem {
	return lists.Map(r.apply(old, updated, fleet.Immutable, fleet.OnlyGrows), func(h hit) kube.Problem {
		return kube.Problem{
			Rule: finding.OperatorRefuses, Field: h.field, Detail: h.clause(),
			Hint: "keep the old value, or create a new resource beside this one",
		}
	})
}

// Losses returns the edits for which an operator deletes something. The old resource is nil for a new one.
func (r *Rules) Losses(old, updated *kube.Resource) []loss.Loss {
	return lists.Map(r.apply(old, updated, fleet.RemovalDeletes, fleet.ChangeReplaces, fleet.ValueDeletes), func(h hit) loss.Loss {
		return loss.Loss{Cause: loss.OperatorDeletes, Field: h.field, Subject: h.clause()}
	})
}

// Singleton returns the problem that a second resource of a kind in one namespace has, or nil if there may be several.
func (r *Rules) Singleton(kind kube.GroupKind) *kube.Problem {
	rule := lists.Find(r.of(kind), func(rule fleet.FieldRule) bool { return rule.Rule == fleet.OnePerNamespace })
	if rule.Rule == "" {
		return nil
	}
	return &kube.Problem{
		Rule: finding.OperatorRefuses, Field: "metadata.name", Hint: "keep one, or give each a namespace of its own",
		Detail: "its namespace has another " + kind.Kind + ", and " + cmp.Or(rule.Effect, "may have only one"),
	}
}

// hit is one field of an edit that a rule applies to.
type hit struct {
	rule  fleet.FieldRule
	field kube.Field
	item  string // the list item that it is in, such as "name db"
}

var phrases = map[fleet.FieldRuleKind]struct{ edit, effect string }{
	fleet.Immutable:      {"changes", "its operator refuses that"},
	fleet.OnlyGrows:      {"gets smaller", "its operator refuses that"},
	fleet.RemovalDeletes: {"is removed", "its operator deletes what that stood for"},
	fleet.ChangeReplaces: {"changes", "its operator replaces what it has made"},
	fleet.ValueDeletes:   {"becomes ", "its operator deletes what it has made"},
}

func (h hit) clause() string {
	subject, phrase := h.rule.Path, phrases[h.rule.Rule]
	if h.item != "" {
		subject += " (" + h.item + ")"
	}
	if h.rule.Rule == fleet.ValueDeletes {
		phrase.edit += h.rule.Value
	}
	return subject + " " + phrase.edit + ", and " + cmp.Or(h.rule.Effect, phrase.effect)
}

func (r *Rules) apply(old, updated *kube.Resource, kinds ...fleet.FieldRuleKind) (hits []hit) {
	rules := lists.Filter(r.of(updated.GroupKind), func(rule fleet.FieldRule) bool { return slices.Contains(kinds, rule.Rule) })
	if len(rules) == 0 {
		return nil
	}
	e := edit{before: old.Object(), after: updated.Object(), keepsVersion: old != nil && old.Version == updated.Version}
	return lists.FlatMap(rules, e.hitsOf)
}

type edit struct {
	before, after object.Object
	keepsVersion  bool // another version may write the same settings differently
}

func (e edit) hitsOf(rule fleet.FieldRule) (hits []hit) {
	at, _ := fieldrule.ParsePath(rule.Path)
	idOf := func(m fieldrule.Match) string { return m.ID }
	olds, news := lists.KeyBy(at.In(e.before), idOf), lists.KeyBy(at.In(e.after), idOf)
	for _, id := range lists.KeysOfBoth(olds, news) {
		old, wasThere := olds[id]
		updated, isThere := news[id]
		from, to := cmp.Or(fieldrule.Text(old.Value), rule.Default), cmp.Or(fieldrule.Text(updated.Value), rule.Default)
		isEdited := e.before != nil && (wasThere && isThere || at.EndsInItems()) && from != to
		var applies bool
		switch rule.Rule {
		case fleet.Immutable:
			applies = isEdited && from != "" && to != "" && e.keepsVersion
		case fleet.OnlyGrows:
			applies = isEdited && isLess(to, from)
		case fleet.RemovalDeletes:
			applies = old.Value != nil && updated.Value == nil
		case fleet.ChangeReplaces:
			applies = isEdited
		case fleet.ValueDeletes:
			applies = isThere && to == rule.Value && from != to
		}
		if applies && e.meetsConditions(rule, id) {
			item := strings.ReplaceAll(strings.TrimSpace(id), "\n", ", ")
			if at.IsSet() {
				item = "" // it ends in a value, which may be secret
			}
			hits = append(hits, hit{rule, fieldToFix(updated, old), item})
		}
	}
	return hits
}

// fieldToFix is the list itself where an item has left it.
func fieldToFix(updated, old fieldrule.Match) kube.Field {
	if updated.Field != "" {
		return kube.Field(updated.Field)
	}
	return kube.Field(old.Field[:strings.LastIndex(old.Field, "[")])
}

func isLess(a, b string) bool {
	one, oneErr := resource.ParseQuantity(a)
	other, otherErr := resource.ParseQuantity(b)
	return oneErr == nil && otherErr == nil && one.Cmp(other) < 0
}

// meetsConditions tests a path through the rule's own list in the same item.
func (e edit) meetsConditions(rule fleet.FieldRule, id string) bool {
	matches := func(obj object.Object, text, pattern string) bool {
		at, _ := fieldrule.ParsePath(text)
		wanted, _ := fieldrule.Pattern(pattern)
		inItem := lists.Filter(at.In(obj), func(m fieldrule.Match) bool { return id == "" || at.IsSet() || strings.HasPrefix(id, m.ID) })
		return slices.ContainsFunc(inItem, func(m fieldrule.Match) bool { return wanted.MatchString(fieldrule.Text(m.Value)) })
	}
	for at, pattern := range rule.When {
		if !matches(e.before, at, pattern) {
			return false
		}
	}
	for at, pattern := range rule.Unless {
		if matches(e.after, at, pattern) {
			return false
		}
	}
	return true
}
