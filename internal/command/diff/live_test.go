package diff_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/command/status"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/workspace"
	"github.com/argocd-roster/roster/internal/report"
	"github.com/argocd-roster/roster/internal/testutil"
)

const (
	eastEntry = "  - {name: east, server: https://east.test, labels: {logs: old}}\n"
	logsEntry = `applicationSets:
  - name: logs
    select: {matchExpressions: [{key: logs, operator: In, values: [old]}]}
    spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
    template:
      metadata: {name: "logs-{{ .name }}"}
      spec:
        project: default
        source: {repoURL: https://git.test/fleet, path: apps/logs}
        destination: {server: "{{ .server }}", namespace: logs}
        syncPolicy: {automated: {prune: false}}
`
)

// liveFleet has one Application with the resources finalizer, logs-east.
var liveFleet = repository{
	rosterFile: "repository: {url: https://git.test/fleet}\npurposes: []\nargocdSettings: {}\nclusters:\n" +
		"  - {name: west, server: https://west.test}\n" + eastEntry + logsEntry,
	"apps/logs/agent.yaml": manifest("apps/v1", "DaemonSet", "agent"),
}

func inRoster(old, replacement string) edit { return replace(rosterFile, old, replacement) }

var (
	preserve   = inRoster("OnDeletion: false", "OnDeletion: true")
	relabel    = inRoster("logs: old", "logs: new")
	freeze     = inRoster("OnDeletion: false", "OnDeletion: false, applicationsSync: create-update")
	pause      = inRoster("name: east,", "name: east, skipReconcile: true,")
	removeLogs = inRoster(logsEntry, "")
	newName    = inRoster("namespace: logs}", "namespace: audit}")
	prune      = inRoster("prune: false", "prune: true")
	widen      = inRoster("[old]", "[old, new]")
	narrow     = inRoster("[old]", "[new]")
)

func evaluated(t *testing.T, workers *worker.Pool, files repository) *tree.Revision {
	t.Helper()
	w, err := workspace.Open(files.write(t))
	if err != nil {
		t.Fatal(err)
	}
	session := tree.NewSession("", workers, download.New(download.Options{Dir: t.TempDir()}))
	r, err := tree.Generate(repo.OnDisk(t.Context(), w), w.File, generator.Options{}, session)
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Evaluate(t.Context(), tree.Options{}); err != nil || !r.Valid() {
		t.Fatal(err, r.Findings)
	}
	return r
}

// applied returns a hub that has fully applied a repository.
func applied(t *testing.T, workers *worker.Pool, files repository) *live.State {
	t.Helper()
	r, state := evaluated(t, workers, files), &live.State{HasApplicationSets: true}
	toLive := func(obj object.Object) *live.Object {
		var o live.Object
		if err := object.Into(obj, &o); err != nil {
			t.Fatal(err)
		}
		o.Namespace = "argocd"
		return &o
	}
	for _, c := range r.Registry.Clusters {
		secret := liveSecret(c.SecretName, c.Name.Text, c.Server.Text, c.Labels.Texts())
		secret.Annotations = c.Annotations.Texts()
		state.Secrets = append(state.Secrets, secret)
	}
	for _, set := range r.ApplicationSets {
		state.ApplicationSets = append(state.ApplicationSets, toLive(set.Object))
	}
	for _, a := range r.Applications {
		o := toLive(a.Object)
		if a.ApplicationSet != nil {
			o.OwnerReferences = []metav1.OwnerReference{{Kind: argocd.KindApplicationSet, Name: a.ApplicationSet.Name}}
		}
		render, err := r.Render(t.Context(), a)
		if err != nil {
			t.Fatal(err)
		}
		for _, placed := range kube.Place(render.Resources, a.Destination.Namespace.Text) {
			o.Status.Resources = append(o.Status.Resources, live.Resource{ResourceKey: placed.Key})
		}
		state.Applications = append(state.Applications, o)
	}
	return state
}

func liveSecret(secretName, name, server string, labels map[string]string) *live.Secret {
	secret := &live.Secret{ObjectMeta: metav1.ObjectMeta{Name: secretName, Namespace: "argocd", Labels: labels}}
	secret.Data.Name, secret.Data.Server = []byte(name), []byte(server)
	return secret
}

func livePlan(t *testing.T, workers *worker.Pool, base, head repository, state *live.State) (*plan.Plan, error) {
	t.Helper()
	w, err := workspace.Open(head.write(t))
	if err != nil {
		t.Fatal(err)
	}
	result, err := diff.Request{
		Head: w, Base: base.write(t), Session: tree.NewSession("", workers, download.New(download.Options{Dir: t.TempDir()})),
		ReadHub: func(context.Context, string) (*live.State, error) { return state, nil },
	}.Run(t.Context())
	return result.Plan, err
}

func TestWhatOnlyTheLiveHubShows(t *testing.T) {
	type edits = []edit
	workers := testutil.Workers(t)
	original := func() *live.State { return applied(t, workers, liveFleet) }
	leftoverApplication := func(s *live.State) { s.Applications = original().Applications }
	leftoverSet := func(s *live.State) {
		s.Applications, s.ApplicationSets = original().Applications, original().ApplicationSets
	}
	oldCopy := func(s *live.State) {
		old := original().Applications[0].Status.Resources[0]
		old.RequiresPruning = true
		s.Applications[0].Status.Resources = append(s.Applications[0].Status.Resources, old)
	}
	terminating := func(s *live.State) { s.Applications[0].DeletionTimestamp = &metav1.Time{} }
	secretByHand := func(server, logs string) *live.Secret {
		return liveSecret("by-hand", "legacy", server, map[string]string{"argocd.argoproj.io/secret-type": "cluster", "logs": logs})
	}
	sameServer := func(s *live.State) { s.Secrets = append(s.Secrets, secretByHand("https://east.test", "none")) }
	selected := func(s *live.State) {
		entry := "  - {name: legacy, server: https://legacy.test, labels: {logs: new}}\n"
		s.Applications = applied(t, workers, liveFleet.with(widen, inRoster(eastEntry, eastEntry+entry))).Applications
		s.Secrets = append(s.Secrets, secretByHand("https://legacy.test", "new"))
	}
	const destroyed = "destructive; logs-east destroyed has-finalizer; logs-east/agent destroyed application-deleted"
	const inBetween = "destructive; logs-east at-risk deleted-in-between; logs-east/agent at-risk application-may-be-deleted"

	for _, c := range []struct {
		name            string
		hub, base, head edits // each from liveFleet
		leave           func(*live.State)
		want            string
	}{
		{"preserving has not arrived, and a label changes", nil, edits{preserve}, edits{preserve, relabel}, nil, destroyed},
		{"preserving has not arrived, and the ApplicationSet is removed", nil, edits{preserve}, edits{removeLogs}, nil, destroyed},
		{"preserving has arrived", edits{preserve}, edits{preserve}, edits{preserve, relabel}, nil,
			"safe; logs-east kept no-finalizer; logs-east/agent kept orphaned"},
		{"the wider selector has not arrived", nil, edits{widen}, edits{widen, relabel}, nil, inBetween},
		{"the label has not arrived", edits{widen}, edits{widen, relabel}, edits{narrow, relabel}, nil, inBetween},
		{"the label has arrived", edits{widen, relabel}, edits{widen, relabel}, edits{narrow, relabel}, nil, "safe"},
		{"the hub refused the commit that froze the ApplicationSet", nil, edits{freeze}, edits{freeze, relabel}, nil,
			"destructive; logs-east at-risk deleted-in-between; logs-east/agent at-risk application-may-be-deleted"},
		{"applicationsSync is dropped", edits{freeze, relabel}, edits{freeze, relabel}, edits{preserve, relabel}, leftoverApplication, destroyed},
		{"applicationsSync stays", edits{freeze, relabel}, edits{freeze, relabel}, edits{freeze, relabel}, leftoverApplication, "unchanged"},
		{"a leftover ApplicationSet deletes", edits{removeLogs}, edits{removeLogs}, edits{removeLogs, relabel}, leftoverSet, destroyed},
		{"a leftover ApplicationSet is left alone", edits{removeLogs}, edits{removeLogs}, edits{removeLogs}, leftoverSet, "unchanged"},
		{"a leftover ApplicationSet returns to git", edits{removeLogs}, edits{removeLogs}, nil, leftoverSet, "safe"},
		{"pruning is turned on", edits{newName}, edits{newName}, edits{newName, prune}, oldCopy,
			"destructive; logs-east/agent destroyed leftover-pruned"},
		{"pruning is turned on with nothing left over", edits{newName}, edits{newName}, edits{newName, prune}, nil, "safe"},
		{"a leftover survives pruning today", edits{newName, prune}, edits{newName, prune}, edits{newName, prune}, oldCopy, "unchanged"},
		{"a cluster is resumed", edits{pause}, edits{pause}, nil, terminating,
			"destructive; logs-east destroyed deletion-resumes; logs-east/agent destroyed application-deleted"},
		{"a cluster stays paused", edits{pause}, edits{pause}, edits{pause}, terminating, "unchanged"},
		{"a cluster is resumed with nothing Terminating", edits{pause}, edits{pause}, nil, nil, "safe"},
		{"another Secret has the removed entry's server", nil, nil, edits{inRoster(eastEntry, "")}, sameServer, destroyed},
		{"a selector drops a Secret that git does not know", edits{widen}, edits{widen}, nil, selected,
			strings.ReplaceAll(destroyed, "east", "legacy")},
		{"a Secret that git does not know is left alone", edits{widen}, edits{widen}, edits{widen}, selected, "unchanged"},
	} {
		t.Run(c.name, func(t *testing.T) {
			base, head := liveFleet.with(c.base...), liveFleet.with(c.head...)
			if offline := planBetween(t, workers, base, head); offline.Verdict() == plan.Destructive {
				t.Errorf("git alone shows it: %s", summary(offline))
			}
			state := applied(t, workers, liveFleet.with(c.hub...))
			if c.leave != nil {
				c.leave(state)
			}
			p, err := livePlan(t, workers, base, head, state)
			if err != nil {
				t.Fatal(err)
			}
			if got := summary(p); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAHubAtTheBaseGivesTheOfflinePlan(t *testing.T) {
	workers := testutil.Workers(t)
	for i, change := range []edit{
		func(repository) {}, remove(webFile), remove(shopFile), remove(logsFile), remove(northFile),
		replace(northFile, `logs: "on"`, `logs: "off"`), move(webFile, "apps/cart/web.yaml"),
	} {
		head := fleet.with(change)
		p, err := livePlan(t, workers, fleet, head, applied(t, workers, fleet))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := summary(p), summary(planBetween(t, workers, fleet, head)); got != want || len(p.Notes) > 0 {
			t.Errorf("change %d: got %s with the notes %v, want %s", i, got, p.Notes, want)
		}
	}
}

func TestALeftoverChildIsPrunedWhenItsParentStartsToPrune(t *testing.T) {
	workers := testutil.Workers(t)
	noPruning := replace(rootFile, "prune: true", "prune: false")
	base, state := fleet.with(noPruning, remove(shopFile)), applied(t, workers, fleet.with(noPruning))
	for want, head := range map[string]repository{"unchanged": base, "destructive; shop destroyed has-finalizer": fleet.with(remove(shopFile))} {
		p, err := livePlan(t, workers, base, head, state)
		if err != nil || !strings.HasPrefix(summary(p), want) {
			t.Errorf("got %s and %v, want %s", summary(p), err, want)
		}
	}
}

func TestAChangeIsNotBlamedForWhatHappensAnyway(t *testing.T) {
	workers := testutil.Workers(t)
	state := applied(t, workers, fleet.with(put("argocd/other.yaml", application("other", "apps/cart", "west", "other"))))
	for _, a := range state.Applications {
		if a.Name == "other" {
			a.DeletionTimestamp = &metav1.Time{}
		}
	}
	p, err := livePlan(t, workers, fleet, fleet.with(annotate(webFile, "a: c")), state)
	if err != nil || summary(p) != "safe" {
		t.Errorf("got %s and %v", summary(p), err)
	}
}

func TestAnotherHubIsRefused(t *testing.T) {
	_, err := livePlan(t, testutil.Workers(t), liveFleet, liveFleet, &live.State{})
	if !strings.Contains(fmt.Sprint(err), "check --context") {
		t.Errorf("got %v", err)
	}
}

func TestNoCredentialOfALiveSecretIsReported(t *testing.T) {
	workers := testutil.Workers(t)
	base := liveFleet.with(inRoster("name: \"logs-{{ .name }}\"", `name: "logs-{{ .name }}", annotations: {all: "{{ .metadata | toJson }}"}`))
	state := applied(t, workers, base)
	state.Secrets = append(state.Secrets, liveSecret("by-hand", "legacy", "https://me:CANARY@legacy.test",
		map[string]string{"argocd.argoproj.io/secret-type": "cluster", "logs": "old"}))
	for _, secret := range state.Secrets {
		secret.Annotations = map[string]string{"kubectl.kubernetes.io/last-applied-configuration": `{"config":"CANARY"}`}
	}
	head := base.with(inRoster("{all:", "{moved:"), inRoster(`server: "{{ .server }}"`, `name: "{{ .name }}"`))
	p, err := livePlan(t, workers, base, head, state)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := report.PlanJSON(&out, report.View{Plan: p}); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); strings.Contains(text, "CANARY") || !strings.Contains(text, "https://legacy.test") {
		t.Errorf("want the server without a credential, got %s", text)
	}
}

func TestWhatTheHubHasYetToApply(t *testing.T) {
	workers := testutil.Workers(t)
	setArrived := func(change edit) *live.State {
		state := applied(t, workers, liveFleet.with(change))
		state.Applications = applied(t, workers, liveFleet).Applications
		return state
	}
	guarded := fleet.with(syncOptions(dataFile, "Prune=false"))
	outOfSync := func(files repository) *live.State {
		state := applied(t, workers, files)
		for _, a := range state.Applications {
			for i := range a.Status.Resources {
				a.Status.Resources[i].Status = "OutOfSync"
			}
		}
		return state
	}
	selectWest := inRoster("https://west.test", "https://west.test, labels: {logs: old}")
	for _, c := range []struct {
		revision repository
		hub      *live.State
		want     []string
	}{
		{fleet, applied(t, workers, fleet), nil},
		{liveFleet.with(widen), applied(t, workers, liveFleet), []string{"logs spec-differs"}},
		{liveFleet.with(preserve), setArrived(preserve), []string{"logs-east finalizer-present"}},
		{liveFleet, &live.State{
			HasApplicationSets: true, Secrets: applied(t, workers, liveFleet).Secrets, ApplicationSets: applied(t, workers, liveFleet).ApplicationSets,
			Applications: applied(t, workers, liveFleet.with(prune)).Applications,
		}, []string{"logs-east spec-differs"}},
		{fleet.with(replace(shopFile, "prune: true", "prune: false")), applied(t, workers, fleet), []string{"shop spec-differs"}},
		{fleet.with(syncOptions(shopFile, "Prune=false")), applied(t, workers, fleet), []string{"shop spec-differs"}},
		{guarded, outOfSync(guarded), []string{"shop not-synced"}},
		{fleet, outOfSync(fleet), nil},
		{liveFleet.with(relabel), setArrived(relabel), []string{"logs-east not-deleted"}},
		{liveFleet.with(selectWest), setArrived(selectWest), []string{"logs-west missing"}},
		{fleet.with(remove(shopFile)), applied(t, workers, fleet), []string{"shop not-deleted"}},
		{fleet, applied(t, workers, fleet.with(replace(shopFile, finalizer, ""))), []string{"shop finalizer-missing"}},
		{fleet, applied(t, workers, fleet.with(remove(logsFile))), []string{"logs missing", "logs-east missing", "logs-north missing"}},
		{fleet.with(replace(northFile, "logs:", "tier: a, logs:")), applied(t, workers, fleet), []string{"cluster-north labels-differ"}},
	} {
		pending, err := status.Pending(t.Context(), evaluated(t, workers, c.revision), c.hub)
		var got []string
		for _, difference := range pending {
			got = append(got, difference.Name+" "+string(difference.Reason))
		}
		if err != nil || !slices.Equal(got, c.want) {
			t.Errorf("got %v and %v, want %v", got, err, c.want)
		}
	}
}
