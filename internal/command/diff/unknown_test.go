package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/testutil"
)

const addonsFile = "argocd/addons.yaml"

const remoteGenerator = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: addons}
spec:
  generators:
    - matrix:
        generators:
          - clusters: {selector: {matchLabels: {addons: "on"}}}
          - git: {repoURL: https://git.test/other, revision: HEAD, directories: [{path: addons/*}]}
  template:
    metadata: {name: "{{path.basename}}-{{metadata.labels.site}}"}
    spec:
      project: default
      source: {repoURL: https://git.test/fleet, path: "addons/{{path.basename}}"}
      destination: {server: "{{server}}", namespace: addons}
`

const storedAnnotations = `apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: south, namespace: argocd}
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  dataFrom: [{extract: {key: south}}]
  target:
    template:
      templateFrom: [{target: Annotations, literal: "{{ .metadata }}"}]
      metadata: {labels: {argocd.argoproj.io/secret-type: cluster, addons: stored}}
      data: {name: south, server: https://south.test}
`

const storedFolder = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: addons}
spec:
  generators: [{clusters: {selector: {matchLabels: {addons: stored}}}}]
  template:
    metadata: {name: "addons-{{name}}"}
    spec:
      project: default
      source: SOURCE
      destination: {server: "{{server}}", namespace: addons}
`

func TestTouchingAnUnknown(t *testing.T) {
	type edits = []edit
	var (
		opaque         = edits{put(addonsFile, remoteGenerator), replace(rosterFile, "west.test}", `west.test, labels: {addons: "on", site: w, team: a}}`)}
		createUpdate   = replace(logsFile, "  template:", "  syncPolicy: {applicationsSync: create-update}\n  template:")
		noSettings     = replace(rosterFile, "argocdSettings: {}\n", "")
		logsOff        = replace(rosterFile, `logs: "on"`, `logs: "off"`)
		example        = put("examples/base/app.yaml", application("x", "x", "east", "x"))
		withBase       = edits{put("addons/a/kustomization.yaml", "resources: [../../base]"), put("base/kustomization.yaml", "resources: [a.yaml]")}
		removeFromBase = put("base/kustomization.yaml", "resources: []")
		plugin         = put("argocd/vault.yaml", application("vault", "addons/a, plugin: {name: vault}", "east", "vault"))
		remoteParent   = func(source string) edit {
			return put("argocd/sets.yaml", strings.Replace(application("sets", "x", "in-cluster", "argocd"), "git.test/fleet, path: x", source, 1))
		}
		storedSource = func(source string) edits {
			set := strings.Replace(storedFolder, "SOURCE", source, 1)
			return edits{put(addonsFile, set), put("bootstrap/stored.yaml", storedAnnotations), put("addons/a/x.yaml", manifest("v1", "ConfigMap", "x"))}
		}
		goldOnWest = replace(rosterFile, "west.test}", "west.test, labels: {tier: gold}}")
		emptyShop  = edits{put("apps/shop/README.md", "x"), remove(dataFile), remove(webFile)}
		overlay    = edits{
			example, put("examples/base/kustomization.yaml", "resources: [app.yaml]"),
			put("examples/prod/kustomization.yaml", "resources: [../base]\npatches: [{path: p.yaml}]"), put("examples/prod/p.yaml", "[]"),
		}
	)
	const mayBeRenamed = "destructive; (unknown-applications-of-addons-on-west) at-risk names-may-change; ?other-repository"
	workers := testutil.Workers(t)
	for name, c := range map[string]struct {
		base, change edits
		want         string
	}{
		"an unknown that is not touched":    {opaque, edits{annotate(webFile, "a: c")}, "safe"},
		"a new name template":               {opaque, edits{replace(addonsFile, `name: "{{path`, `name: "x-{{path`)}, mayBeRenamed},
		"another pattern":                   {opaque, edits{replace(addonsFile, "addons/*", "core/*")}, mayBeRenamed},
		"an exclusion":                      {opaque, edits{replace(addonsFile, "addons/*}", "addons/*}, {path: addons/a, exclude: true}")}, mayBeRenamed},
		"a label in the names":              {opaque, edits{replace(rosterFile, "site: w", "site: x")}, mayBeRenamed},
		"one more pattern":                  {opaque, edits{replace(addonsFile, "addons/*}", "addons/*}, {path: core/*}")}, "incomplete; ?other-repository"},
		"another field":                     {opaque, edits{replace(addonsFile, "project: default", "project: b")}, "incomplete; ?other-repository"},
		"another label":                     {opaque, edits{replace(rosterFile, "team: a", "team: b")}, "incomplete; ?other-repository"},
		"a file that it may deploy":         {opaque, edits{put("addons/a/x.yaml", manifest("v1", "ConfigMap", "x"))}, "incomplete; ?other-repository"},
		"a cluster that it does not select": {opaque, edits{replace(rosterFile, `logs: "on"`, `logs: "on", a: b`)}, "safe"},
		"a README":                          {opaque, edits{put("addons/README.md", "x")}, "unchanged"},
		"the base of its overlays":          {slices.Concat(opaque, withBase), edits{removeFromBase}, "incomplete; ?other-repository"},
		"a folder that a stored value may pick": {
			storedSource(`{repoURL: https://git.test/fleet, path: "addons/{{metadata.annotations.a}}"}`),
			edits{remove("addons/a/x.yaml")}, "incomplete; ?stored-value",
		},
		"a folder that no stored value can pick": {
			storedSource(`{repoURL: https://git.test/fleet, path: "core/{{metadata.annotations.a}}"}`),
			edits{annotate(webFile, "a: c")}, "safe",
		},
		"a folder that a stored value may pick through a variable": {
			append(
				storedSource(`{repoURL: https://git.test/fleet, path: "addons/{{ $a := .metadata.annotations }}{{ $a.a }}"}`),
				replace(addonsFile, "  generators:", "  goTemplate: true\n  generators:"),
				replace(addonsFile, "{{name}}", "{{.name}}"),
				replace(addonsFile, "{{server}}", "{{.server}}"),
			),
			edits{remove("addons/a/x.yaml")}, "incomplete; ?stored-value",
		},
		"a folder of a stored repository": {
			storedSource(`{repoURL: "{{metadata.annotations.a}}", path: addons/a}`),
			edits{remove("addons/a/x.yaml")}, "incomplete; ?stored-value",
		},
		"a folder at a stored revision": {
			storedSource(`{repoURL: https://git.test/fleet, targetRevision: "{{metadata.annotations.a}}", path: addons/a}`),
			edits{remove("addons/a/x.yaml")}, "incomplete; ?stored-value",
		},
		"a values file that a stored value may pick": {
			storedSource(`{repoURL: https://git.test/fleet, path: core, helm: {valueFiles: ["/values/{{metadata.annotations.a}}.yaml"]}}`),
			edits{put("values/a.yaml", "a: b")}, "incomplete; ?stored-value",
		},
		"a stored folder of another repository": {
			storedSource(`{repoURL: https://git.test/other, path: "core/{{metadata.annotations.a}}"}`),
			edits{annotate(webFile, "a: c")}, "safe",
		},
		"its values file": {
			slices.Concat(opaque, edits{replace(addonsFile, `basename}}"}
      dest`, `basename}}", helm: {valueFiles: [../../values/a.yaml]}}
      dest`)}),
			edits{put("values/a.yaml", "a: b")}, "incomplete; ?other-repository",
		},
		"the base below a plugin": {append(edits{plugin}, withBase...), edits{removeFromBase}, "incomplete; ?unsupported-source"},
		"a repository with another URL": {
			edits{replace(rosterFile, "git.test/fleet", "mirror.test/fleet"), replace(rosterFile, "bootstrap/*.yaml", shopFile)},
			edits{remove(dataFile)}, "incomplete; ?may-be-this-repository",
		},

		"a label, below a parent in another repository": {edits{remoteParent("git.test/other, path: sets")}, edits{goldOnWest}, "incomplete; ?not-downloaded"},
		"a label, beside Argo CD's chart":               {edits{remoteParent("charts.test, chart: argo-cd, targetRevision: 1.0.0")}, edits{goldOnWest}, "safe"},
		"a label that an unreached ApplicationSet selects by": {
			edits{put("old/a.yaml", strings.ReplaceAll(applicationSet, "logs", "tier"))}, edits{goldOnWest}, "incomplete; ?not-reached",
		},
		"a label that it does not":            {edits{put("old/a.yaml", applicationSet)}, edits{goldOnWest}, "safe"},
		"an ApplicationSet in Terraform":      {nil, edits{put("a.tf", `{ apiVersion = "argoproj.io/v1alpha1", kind = "ApplicationSet" }`)}, "incomplete; ?not-reached"},
		"an Application that nothing reaches": {edits{example}, edits{remove("examples/base/app.yaml")}, "incomplete; ?not-reached"},
		"a registration":                      {nil, edits{put("terraform/north.yaml", clusterSecret)}, "incomplete; ?not-reached"},
		"a patch over it":                     {overlay, edits{put("examples/prod/p.yaml", "[{op: remove, path: /spec}]")}, "incomplete; ?not-reached"},
		"a file beside it":                    {overlay, edits{put("examples/prod/notes.yaml", "a: b")}, "unchanged"},
		"the values of its chart": {
			edits{put("chart/Chart.yaml", "name: c"), put("chart/templates/a.yaml", "{{- if .Values.on }}\n"+applicationSet)},
			edits{put("chart/values.yaml", "on: false")}, "incomplete; ?not-reached",
		},
		"a kustomization that a root's pattern matches": {
			edits{put("bootstrap/kustomization.yaml", "kind: Kustomization\nresources: [root.yaml]")},
			edits{replace("bootstrap/kustomization.yaml", "[root.yaml]", "[]")}, "incomplete; ?not-reached",
		},

		"pruning is turned on":        {edits{replace(shopFile, "prune: true", "prune: false")}, edits{replace(shopFile, "prune: false", "prune: true")}, "incomplete; ?pruning-starts"},
		"applicationsSync is dropped": {edits{createUpdate}, edits{replace(logsFile, "create-update", "sync")}, "incomplete; ?deletions-start"},
		"allowEmpty is turned on":     {emptyShop, edits{replace(shopFile, "{prune", "{allowEmpty: true, prune")}, "incomplete; ?empty-source-ends"},
		"an empty source gets a file": {emptyShop, edits{put("apps/shop/a.yaml", manifest("v1", "ConfigMap", "a"))}, "incomplete; ?empty-source-ends"},
		"a pause ends": {
			edits{annotate(northFile, `argocd.argoproj.io/skip-reconcile: "true"`)}, edits{put(northFile, clusterSecret)},
			"incomplete; ?reconciliation-resumes",
		},

		"a policy that the hub honours": {edits{createUpdate}, edits{logsOff}, "safe; logs-east kept policy-forbids-deletion"},
		"one that it may ignore":        {edits{createUpdate, noSettings}, edits{logsOff}, "incomplete; logs-east kept policy-forbids-deletion; ?policy-unstated"},
		"one that nothing rests on":     {edits{createUpdate, noSettings}, edits{annotate(webFile, "a: c")}, "safe"},

		"a label is added and used at once": {
			edits{remove(northFile), replace(logsFile, "spec:\n  generators", "spec:\n  goTemplate: true\n  goTemplateOptions: [missingkey=error]\n  generators"),
				replace(logsFile, "{{name}}", "{{.name}}"), replace(logsFile, "{{server}}", "{{.server}}")},
			edits{replace(rosterFile, `logs: "on"`, `logs: "on", team: a`), replace(logsFile, "project: default", `project: "{{.metadata.labels.team}}"`)},
			"safe",
		},
		"an old error hides nothing": {
			edits{put("bootstrap/old.yaml", "kind: ApplicationSet\nspec: [")}, edits{logsOff},
			"destructive; logs-east destroyed has-finalizer; logs-east/agent destroyed application-deleted; ?file-has-error",
		},
	} {
		base := fleet.with(c.base...)
		p := planBetween(t, workers, base, base.with(c.change...))
		if got := summary(p); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
		if p.Verdict() != plan.Incomplete {
			continue
		}
		if p.Fails(plan.FailOnAtRisk) || !p.Fails(plan.FailOnUnknown) {
			t.Errorf("%s: --fail-on unknown should fail, and at-risk pass", name)
		}
		if !p.Fails(plan.FailOnDelete) || !p.Fails(plan.FailOnChange) {
			t.Errorf("%s: a stricter --fail-on passes", name)
		}
		for _, suggestion := range p.Suggestions(plan.FailOnUnknown) {
			p.Allow(plan.AllowUnknown, suggestion.Pattern)
		}
		if p.Fails(plan.FailOnUnknown) {
			t.Errorf("%s: --allow-unknown does not acknowledge it", name)
		}
	}
}

func TestASafeguardSaysToWait(t *testing.T) {
	workers := testutil.Workers(t)
	for name, c := range map[string]struct {
		change edit
		waits  bool
	}{
		"preserving":       {replace(logsFile, "  template:", "  syncPolicy: {preserveResourcesOnDeletion: true}\n  template:"), true},
		"a policy":         {replace(logsFile, "  template:", "  syncPolicy: {applicationsSync: create-update}\n  template:"), true},
		"a wider selector": {replace(logsFile, `matchLabels: {logs: "on"}`, `matchExpressions: [{key: logs, operator: In, values: ["on", b]}]`), true},
		"no pruning":       {replace(shopFile, "prune: true", "prune: false"), true},
		"Prune=false":      {syncOptions(dataFile, "Prune=false"), true},
		"any other edit":   {annotate(dataFile, "a: c"), false},
	} {
		p := planBetween(t, workers, fleet, fleet.with(c.change))
		if waits := slices.Contains(p.Notes, plan.Note{Kind: plan.WaitForHub}); waits != c.waits {
			t.Errorf("%s: says to wait: %t", name, waits)
		}
	}
}
