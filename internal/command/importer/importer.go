// Package importer writes a roster for registrations that exist already, so that Roster can take them
// over in place. It never copies a credential.
//
// Every input is first put as an ExternalSecret. Its template is then run on probe values to see what it
// does with each reference, since no two people write one alike. What that does not explain goes into a patch.
package importer

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/parallel"
)

// Options say what to read, and what the inputs leave open.
type Options struct {
	Paths       []string // files, folders, charts, or - for Stdin
	Stdin       io.Reader
	ValueFiles  []string // for charts
	Release     string   // for charts
	Namespace   string   // the one to import, and that of objects which name none
	Store       string   // where credentials found in the input are to be put
	PurposeFrom string   // a label; empty for a fleet without purposes
}

// Result is a roster, and what its user must know.
type Result struct {
	Roster   []byte // nil when a finding is an error
	Clusters int
	Deposits []Deposit
	Findings []diag.Finding
}

// Deposit is a credential that the input holds, and that must be put in the store before the takeover.
type Deposit struct {
	Store, Key, Property string
	What                 string
	From                 diag.Position
}

// ErrNothing is returned when the input registers no cluster.
var ErrNothing = errors.New("found no cluster registration; import reads ExternalSecrets and Secrets labelled " +
	"argocd.argoproj.io/secret-type: cluster, Helm charts that render them, argo-cd chart values, and kubeconfigs")

// Import reads the inputs and writes their roster.
func Import(options Options) (*Result, error) {
	var found finding.List
	in := &input{Options: options, found: &found}
	if err := in.readAll(); err != nil {
		return nil, err
	}
	if len(in.registrations) == 0 && !diag.HasErrors(found) {
		return nil, ErrNothing
	}
	if in.runaway {
		return &Result{Findings: found}, nil
	}
	result := &Result{}
	settings, registrations := in.settle()
	for _, r := range registrations {
		result.Deposits = append(result.Deposits, r.scrub(&settings.templates, settings.store)...)
	}
	entries := parallel.Map(registrations, settings.entry)
	if runaway := settings.templates.runaway.Load(); runaway != nil { // what the entries say would be its echo
		return &Result{Findings: append(found, *runaway...)}, nil
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.name, b.name) })
	for _, e := range entries {
		found = append(found, e.found...)
	}
	if !diag.HasErrors(found) {
		result.Roster, result.Clusters = settings.roster(entries, &found), len(entries)
	}
	if result.Findings = found; diag.HasErrors(found) {
		result.Roster, result.Deposits = nil, nil
	}
	return result, nil
}
