// Package importer writes a roster for registrations that exist already, so that Roster can take them
// over in place. It never copies a credential.
//
// Every input is first converted to an ExternalSecret. People write the same template in many ways, so the template
// is run on probe values to see what it does with each reference. Whatever this does not explain goes into a patch.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/infer"
	"github.com/argocd-roster/roster/internal/hub/tree"
)

// Options lists the inputs, and the settings that the inputs do not contain.
type Options struct {
	Paths   []string // files, folders, charts, or - for Stdin
	Stdin   io.Reader
	Workers *worker.Pool
	Session func(root string) *tree.Session // for the repository that holds the paths

	OutputFile  string            // where the roster will be saved; its patterns start from that folder
	Roots       []string          // those to take where several are alternatives
	ValueFiles  []string          // for charts
	Release     string            // for charts
	Namespace   string            // the namespace to import, and the default for objects without one
	Store       string            // where credentials found in the input are to be put
	PurposeFrom string            // a label; empty for a fleet without purposes
	Names       map[string]string // by the Secret's name, for clusters whose name is in the secret store

	PreviewOnly      bool // take nothing over
	LabelRules       bool
	KeepPluginValues bool // copy the arguments and the environment of a credential plugin that Roster does not know
}

// Result is the imported roster, with the findings and the credentials to store.
type Result struct {
	Roster    []byte // nil when a finding is an error
	Folder    string // that the roster's patterns start from, as the user would type it
	Namespace string
	Deposits  []Deposit
	Findings  []diag.Finding
	Skipped   []infer.Skipped
	Rosters   []string // the paths of the rosters that Applications sync already

	Managed, InTree int // clusters
	Unmanaged       []Unmanaged
	OtherHubs       []string
	// UnlistedClusters is set if the input is only git, and something deploys to clusters that git does not register.
	UnlistedClusters bool
	// Missing has the Applications of the live hub that the tree lacks, out of the Listed.
	Missing []string
	Listed  int

	// These count what the roots lead to, on all hubs.
	Roots, Applications, ApplicationSets int
	BlindSpots                           []hub.Unknown
	NotDeployed                          []string // the patterns that the roster got
}

// Unmanaged is a cluster that the roster only describes.
type Unmanaged struct {
	Name  string
	Owner string // the tool that registers it, or "" under PreviewOnly
}

// Deposit is a credential that the input holds, and that must be put in the store before the takeover.
type Deposit struct {
	Store, Key, Property string
	What                 string
	From                 diag.Position

	wasLiteral bool // the input has the whole value, and reads no part of it from the store
}

// ErrNothing is returned when the input has nothing for a roster.
var ErrNothing = errors.New("found no cluster registration, Application or ApplicationSet; import reads those, " +
	"and Helm charts and kustomizations that render them, argo-cd chart values, and kubeconfigs")

// Import reads the inputs and writes their roster.
func Import(ctx context.Context, options Options) (*Result, error) {
	var found finding.List
	in := &input{Options: options, ctx: ctx, found: &found, seen: map[string]bool{}}
	if err := in.readAll(); err != nil {
		return nil, err
	}
	result := &Result{Folder: "."}
	roots, err := in.readRepository(result)
	if err != nil {
		return nil, err
	}
	result.Skipped = append(result.Skipped, in.skipped...)
	if len(in.registrations) == 0 && len(roots.hubs) == 0 && !diag.HasErrors(found) {
		return result, ErrNothing
	}
	in.registrations = withoutListedTwins(in.registrations)
	settings, registrations := in.chooseSettings(roots.namespace)
	if err := checkNames(options.Names, registrations); err != nil {
		return nil, err
	}
	result.Namespace = settings.namespace
	settings.addTree(roots, registrations)
	settings.templates = newEngine(ctx, options.Workers)
	entries := parallel.Map(registrations, settings.toClusterByShape)
	if settings.templates.err != nil {
		return nil, settings.templates.err
	}
	entries = settings.templates.withoutStopped(entries, &found)
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.name, b.name) })
	found = append(found, lists.FlatMap(entries, func(e *entry) []diag.Finding { return e.found })...)
	if !diag.HasErrors(found) {
		result.Roster = settings.roster(entries, &found)
	}
	result.Findings = found
	if result.Roster == nil {
		return result, nil
	}
	return result, in.count(result, registrations, roots)
}

func checkNames(names map[string]string, registrations []*registration) error {
	for _, secret := range slices.Sorted(maps.Keys(names)) {
		isNamed := func(r *registration) bool { return r.secretName() == secret && r.statedName != "" }
		if !slices.ContainsFunc(registrations, isNamed) {
			return fmt.Errorf("--name %s=… names no Secret whose cluster's name is in the secret store", secret)
		}
	}
	return nil
}
