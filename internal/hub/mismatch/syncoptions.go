package mismatch

import (
	"slices"
	"strconv"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/labelrule"
	"github.com/argocd-roster/roster/internal/core/object"
)

// SyncOptions collects the sync options that Argo CD would ignore. Many Applications may have one from the same line.
type SyncOptions struct {
	found    finding.List
	reported map[writtenOption]bool
}

type writtenOption struct {
	option string
	at     diag.Position
}

// CheckPolicy takes an Application, or an ApplicationSet's template.
func (s *SyncOptions) CheckPolicy(application object.Object, where diag.Locator, isKnown func(option string) bool) {
	for i, option := range object.Strings(application, "spec", "syncPolicy", "syncOptions") {
		if isIgnoredOption(option) && isKnown(option) {
			s.report(option, where.Locate("spec", "syncPolicy", "syncOptions", strconv.Itoa(i)))
		}
	}
}

// CheckAnnotation takes the options in an object's sync-options annotation.
func (s *SyncOptions) CheckAnnotation(options []string, locate func() diag.Position) {
	for _, option := range options {
		if isIgnoredOption(option) {
			s.report(option, locate())
		}
	}
}

// Findings are warnings, since the sync goes on without the option.
func (s *SyncOptions) Findings() finding.List { return s.found.AsWarnings() }

// isIgnoredOption leaves out an option that a template has yet to fill in, or has left empty.
func isIgnoredOption(option string) bool {
	return option != "" && !labelrule.IsTemplated(option) && !slices.Contains(argocd.KnownSyncOptions, option)
}

func (s *SyncOptions) report(option string, at diag.Position) {
	if s.reported == nil {
		s.reported = map[writtenOption]bool{}
	}
	if s.reported[writtenOption{option, at}] {
		return
	}
	s.reported[writtenOption{option, at}] = true
	draft := s.found.Add(finding.UnknownSyncOption, at, "Argo CD ignores the unknown sync option %q", option)
	if meant := finding.Nearest(option, argocd.KnownSyncOptions); meant != "" {
		draft.Hint("did you mean %q?", meant).Fix(option, meant)
	} else {
		draft.Hint("remove it, or move it to the setting that it belongs to")
	}
}
