package diff_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/argocd-roster/roster/internal/command/diff"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/repo/download"
	"github.com/argocd-roster/roster/internal/repo/workspace"
	"github.com/argocd-roster/roster/internal/testutil"
)

// repository maps paths to content.
type repository map[string]string

// edit changes a repository.
type edit func(repository)

func put(file, content string) edit { return func(r repository) { r[file] = content } }
func remove(file string) edit       { return func(r repository) { delete(r, file) } }

func replace(file, old, replacement string) edit {
	return func(r repository) {
		if !strings.Contains(r[file], old) {
			panic(fmt.Sprintf("%s lacks %q", file, old))
		}
		r[file] = strings.Replace(r[file], old, replacement, 1)
	}
}

func move(from, to string) edit { return func(r repository) { r[to] = r[from]; delete(r, from) } }

func (r repository) with(edits ...edit) repository {
	changed := maps.Clone(r)
	for _, e := range edits {
		e(changed)
	}
	return changed
}

func (r repository) write(t testing.TB) string {
	dir := t.TempDir()
	for name, content := range r {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func planBetween(t testing.TB, workers *worker.Pool, base, head repository) *plan.Plan {
	t.Helper()
	return planWith(t, workers, download.Options{}, base, head)
}

func planWith(t testing.TB, workers *worker.Pool, downloads download.Options, base, head repository) *plan.Plan {
	t.Helper()
	downloads.Dir = t.TempDir()
	w, err := workspace.Open(head.write(t))
	if err != nil {
		t.Fatal(err)
	}
	session := tree.NewSession("", workers, download.New(downloads))
	result, err := diff.Request{Head: w, Base: base.write(t), Session: session, Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}.Run(t.Context())
	if err != nil || result.Plan == nil || result.Plan.BaseInvalid {
		t.Fatalf("%v %+v", err, result.Findings)
	}
	return result.Plan
}

const (
	podSpec      = "containers: [{name: main, image: one}]"
	workloadSpec = "selector: {matchLabels: {app: one}}, template: {metadata: {labels: {app: one}}, spec: {" + podSpec + "}}"
	claimSpec    = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}"
)

var specs = map[string]string{"Deployment": workloadSpec, "StatefulSet": workloadSpec, "DaemonSet": workloadSpec, "PersistentVolumeClaim": claimSpec}

func manifest(apiVersion, kind, name string) string {
	if spec := specs[kind]; spec != "" {
		kind += ", spec: {" + spec + "}"
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, annotations: {a: b}}}\n", apiVersion, kind, name)
}

func annotate(file, annotation string) edit { return replace(file, "a: b", annotation) }
func syncOptions(file, options string) edit {
	return annotate(file, "argocd.argoproj.io/sync-options: '"+options+"'")
}

const finalizer = ", finalizers: [resources-finalizer.argocd.argoproj.io]"

func application(name, path, cluster, namespace string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, annotations: {a: b}`+finalizer+`}
spec:
  project: default
  source: {repoURL: https://git.test/fleet, path: %s}
  destination: {name: %s, namespace: %s}
  syncPolicy: {automated: {prune: true}}
`, name, path, cluster, namespace)
}

const applicationSet = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: logs, annotations: {a: b}}
spec:
  generators: [{clusters: {selector: {matchLabels: {logs: "on"}}}}]
  template:
    metadata: {name: "logs-{{name}}"}
    spec:
      project: default
      source: {repoURL: https://git.test/fleet, path: apps/logs}
      destination: {server: "{{server}}", namespace: logs}
      syncPolicy: {automated: {prune: true}}
`

const teamProject = `apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: team}
spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}]}
`

const clusterSecret = `apiVersion: v1
kind: Secret
metadata: {name: cluster-north, annotations: {a: b}, labels: {argocd.argoproj.io/secret-type: cluster, logs: "on"}}
stringData: {name: north, server: https://north.test}
`

// The files of the fleet below that the cases edit.
const (
	rosterFile = "roster.yaml"
	rootFile   = "bootstrap/root.yaml"
	shopFile   = "argocd/shop.yaml"
	logsFile   = "argocd/logs.yaml"
	northFile  = "argocd/north.yaml"
	webFile    = "apps/shop/web.yaml"
	dataFile   = "apps/shop/data.yaml"
)

// fleet has a root, which syncs two plain Applications, an ApplicationSet and one cluster's registration.
var fleet = repository{
	rosterFile: `repository: {url: https://git.test/fleet}
purposes: []
roots: [bootstrap/*.yaml]
argocdSettings: {}
clusters:
  - {name: east, server: https://east.test, labels: {logs: "on"}}
  - {name: west, server: https://west.test}
`,
	rootFile:               application("root", "argocd", "in-cluster", "argocd"),
	shopFile:               application("shop", "apps/shop", "east", "shop"),
	"argocd/cart.yaml":     application("cart", "apps/cart", "east", "shop"),
	logsFile:               applicationSet,
	northFile:              clusterSecret,
	webFile:                manifest("apps/v1", "Deployment", "web"),
	dataFile:               manifest("v1", "PersistentVolumeClaim", "data"),
	"apps/cart/cart.yaml":  manifest("apps/v1", "Deployment", "cart"),
	"apps/logs/agent.yaml": manifest("apps/v1", "DaemonSet", "agent"),
}

func release(version string) edit {
	return inRoster("purposes:", "argocdVersion: '"+version+"'\npurposes:")
}

// summary is the verdict, then each Application with a fate, then each deletion that is not of Argo CD's own objects.
func summary(p *plan.Plan) string {
	parts := []string{string(p.Verdict())}
	for _, a := range p.Applications {
		if a.Fate != "" {
			parts = append(parts, fmt.Sprintf("%s %s %s", a.Name, a.Fate, a.Reason))
		}
	}
	for _, r := range p.Resources {
		if r.Change == plan.Delete && r.Group != "argoproj.io" && r.Kind != "Secret" || r.Field != "" {
			parts = append(parts, fmt.Sprintf("%s/%s %s %s", r.Application, r.Name, r.Fate, r.Reason))
		}
	}
	for _, u := range p.Unchecked() {
		parts = append(parts, "?"+string(u.Reason))
	}
	return strings.Join(parts, "; ")
}

func TestTheFateOfResources(t *testing.T) {
	type edits = []edit
	var (
		noPruning     = replace(shopFile, "prune: true", "prune: false")
		noFinalizer   = replace(shopFile, finalizer, "")
		shopOptions   = func(options string) edit { return replace(shopFile, "true}}", "true}, syncOptions: ["+options+"]}") }
		other         = func(apiVersion, kind string) edit { return put("apps/shop/x.yaml", manifest(apiVersion, kind, "x")) }
		removeOther   = remove("apps/shop/x.yaml")
		protect       = func(kinds string) edit { return replace(rosterFile, "purposes:", "protect: ["+kinds+"]\npurposes:") }
		remoteChart   = replace(shopFile, "https://git.test/fleet, path: apps/shop", "https://charts.test, chart: shop, targetRevision: 1.0.0")
		withToken     = "store: {name: vault}, auth: {token: {key: east}}"
		stored        = "server: {key: east}"
		storedServer  = replace(rosterFile, "server: https://east.test", stored+", "+withToken)
		writtenServer = replace(rosterFile, stored, "server: https://east.test")
		rootNoPrune   = replace(rootFile, "prune: true", "prune: false")
		northInFleet  = replace(rosterFile, "clusters:\n", "clusters:\n  - {name: north, server: https://north.test, labels: {logs: \"on\"}}\n")
		logsInRoster  = replace(rosterFile, "purposes:", `applicationSets:
  - name: logs
    select: {labels: {logs: "on"}}
    spec: {goTemplate: false, syncPolicy: {preserveResourcesOnDeletion: false}}
    template:
      metadata: {name: "logs-{{name}}"}
      spec:
        project: default
        source: {repoURL: https://git.test/fleet, path: apps/logs}
        destination: {server: "{{server}}", namespace: logs}
        syncPolicy: {automated: {prune: true}}
purposes:`)
		ownApplication = put("bootstrap/roster.yaml", strings.Replace(application("roster", ".", "in-cluster", "argocd"), "path: .", "path: ., plugin: {name: roster}", 1))
	)
	const shopDestroyed = "destructive; shop destroyed has-finalizer; "
	workers := testutil.Workers(t)
	for name, c := range map[string]struct {
		base, change edits
		want         string
	}{
		"a file that nothing reads": {nil, edits{put("apps/shop/README.md", "x")}, "unchanged"},
		"a comment":                 {nil, edits{replace(webFile, "{api", "# note\n{api")}, "unchanged"},
		"an update":                 {nil, edits{annotate(webFile, "a: c")}, "safe"},
		"a new API version":         {edits{other("example.test/v1", "Widget")}, edits{other("example.test/v2", "Widget")}, "safe"},
		"a new kind":                {nil, edits{replace(webFile, "Deployment", "StatefulSet")}, "destructive; shop/web destroyed pruned"},

		"pruned":                          {nil, edits{remove(dataFile)}, "destructive; shop/data destroyed pruned"},
		"Prune=false":                     {edits{syncOptions(dataFile, "Prune=false")}, edits{remove(dataFile)}, "safe; shop/data kept prune-disabled"},
		"Prune=false on the Application":  {edits{shopOptions("Prune=false"), release("3.4")}, edits{remove(dataFile)}, "safe; shop/data kept prune-disabled"},
		"which Argo CD 3.3 ignores there": {edits{shopOptions("Prune=false"), release("3.3")}, edits{remove(dataFile)}, "destructive; shop/data destroyed pruned"},
		"Delete=false does not stop it":   {edits{syncOptions(dataFile, "Delete=false")}, edits{remove(dataFile)}, "destructive; shop/data destroyed pruned"},
		"no automated pruning":            {edits{noPruning}, edits{remove(dataFile)}, "safe; shop/data kept no-automated-pruning"},
		"automation is off":               {edits{replace(shopFile, "{prune", "{enabled: false, prune"), release("3.1")}, edits{remove(dataFile)}, "safe; shop/data kept no-automated-pruning"},
		"pruning ends in the same change": {nil, edits{noPruning, remove(dataFile)}, "destructive; shop/data at-risk syncs-before-update"},
		"a confirmation holds the sync": {
			edits{other("apps/v1", "StatefulSet"), syncOptions(dataFile, "Prune=confirm")}, edits{remove(dataFile), removeOther},
			"safe; shop/data kept waits-for-confirmation; shop/x kept waits-for-confirmation",
		},
		"a mistyped destination": {nil, edits{replace(shopFile, "name: east", "name: esat")}, "broken"},
		"the last project is deleted while in use": {
			edits{put("argocd/team.yaml", teamProject), replace(shopFile, "project: default", "project: team")}, edits{remove("argocd/team.yaml")},
			"broken",
		},
		"the first project is added beside one from elsewhere": {
			edits{replace(shopFile, "project: default", "project: terraform")}, edits{put("argocd/team.yaml", teamProject)}, "safe",
		},
		"an empty source": {
			edits{put("apps/shop/README.md", "x")}, edits{remove(dataFile), remove(webFile)},
			"broken; shop/web kept empty-source-refused; shop/data kept empty-source-refused",
		},
		"an empty source under allowEmpty": {
			edits{put("apps/shop/README.md", "x"), replace(shopFile, "{prune", "{allowEmpty: true, prune")}, edits{remove(dataFile), remove(webFile)},
			"destructive; shop/web destroyed pruned; shop/data destroyed pruned",
		},
		"a missing path":           {nil, edits{remove(dataFile), remove(webFile)}, "broken"},
		"a silenced missing path":  {edits{replace(shopFile, "apps/shop}", "apps/shop} # roster:ignore source-render")}, edits{remove(dataFile), remove(webFile)}, "incomplete; ?render-failed"},
		"a path that comes back":   {edits{remove(dataFile), remove(webFile)}, edits{other("v1", "ConfigMap")}, "incomplete; ?render-failed"},
		"a path that stays broken": {edits{remove(dataFile), remove(webFile)}, edits{annotate("apps/cart/cart.yaml", "a: c")}, "safe"},
		"a CRD":                    {edits{other("apiextensions.k8s.io/v1", "CustomResourceDefinition")}, edits{removeOther}, "safe; shop/x kept never-tracked"},
		"a hook":                   {edits{annotate(dataFile, "helm.sh/hook: pre-install")}, edits{remove(dataFile)}, "safe; shop/data kept hook-not-pruned"},
		"a new hook":               {nil, edits{annotate(dataFile, "argocd.argoproj.io/hook: PreSync")}, "destructive; shop/data destroyed becomes-hook"},
		"a new delete hook":        {nil, edits{annotate(dataFile, "helm.sh/hook: pre-delete")}, "destructive; shop/data destroyed pruned"},
		"a hook, when another resource changes": {
			edits{annotate(dataFile, "helm.sh/hook: pre-install")}, edits{annotate(webFile, "a: c")}, "destructive; shop/data at-risk hook-recreated",
		},
		"a later wave is pruned before the confirmation": {
			edits{other("apps/v1", "StatefulSet"), annotate("apps/shop/x.yaml", "argocd.argoproj.io/sync-wave: '1'"), syncOptions(dataFile, "Prune=confirm")},
			edits{remove(dataFile), removeOther}, "destructive; shop/x destroyed pruned; shop/data kept waits-for-confirmation",
		},
		"a confirmation that moves to another Application holds no prune": {
			edits{other("apps/v1", "StatefulSet"), syncOptions(dataFile, "Prune=confirm")}, edits{move(dataFile, "apps/cart/data.yaml"), replace("apps/cart/data.yaml", "name: data", "name: data, namespace: shop"), removeOther},
			"destructive; shop/x destroyed pruned",
		},
		"nor a deletion": {
			edits{syncOptions(dataFile, "Delete=confirm")}, edits{move(dataFile, "apps/cart/data.yaml"), replace("apps/cart/data.yaml", "name: data", "name: data, namespace: shop"), remove(shopFile)},
			shopDestroyed + "shop/web destroyed application-deleted; shop/data at-risk syncs-before-update",
		},
		"a confirmation on a spared resource holds nothing": {
			edits{annotate(dataFile, "helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: Delete=confirm")}, edits{remove(shopFile)},
			shopDestroyed + "shop/web destroyed application-deleted; shop/data kept helm-keeps",
		},
		"Force and Replace end in the same change": {
			edits{syncOptions(dataFile, "Force=true"), shopOptions("Replace=true")}, edits{replace(shopFile, "Replace=true", ""), annotate(webFile, "a: c")},
			"destructive; shop/data at-risk force-replaced",
		},
		"an adoption under Force and Replace": {
			edits{noFinalizer, syncOptions(dataFile, "Force=true,Replace=true")}, edits{replace(shopFile, "name: shop,", "name: store,")},
			"destructive; shop kept no-finalizer; store/data destroyed force-replaced",
		},
		"an ApplicationSet is copied into the roster first, and removed later": {
			edits{remove(northFile), logsInRoster}, edits{remove(logsFile)},
			"destructive; logs-east at-risk moves-to-other-parent; logs-east/agent at-risk application-may-be-deleted",
		},
		"Force counts only on the resource": {edits{shopOptions("Force=true, Replace=true")}, edits{annotate(dataFile, "a: c")}, "safe"},
		"Force and Replace are removed": {
			edits{syncOptions(dataFile, "Force=true,Replace=true")}, edits{replace(dataFile, "Force=true,Replace=true", "")},
			"destructive; shop/data destroyed force-replaced",
		},
		"Force and Replace": {nil, edits{syncOptions(dataFile, "Force=true,Replace=true")}, "destructive; shop/data destroyed force-replaced"},
		"Force and Replace, when another resource changes": {
			edits{syncOptions(dataFile, "Force=true,Replace=true")}, edits{annotate(webFile, "a: c")}, "destructive; shop/data at-risk force-replaced",
		},

		"a ConfigMap":                {edits{other("v1", "ConfigMap")}, edits{removeOther}, "safe; shop/x destroyed pruned"},
		"a ServiceMonitor":           {edits{other("monitoring.coreos.com/v1", "ServiceMonitor")}, edits{removeOther}, "safe; shop/x destroyed pruned"},
		"another custom resource":    {edits{other("example.test/v1", "Database")}, edits{removeOther}, "destructive; shop/x destroyed pruned"},
		"a Service":                  {edits{other("v1", "Service")}, edits{removeOther}, "safe; shop/x destroyed pruned"},
		"a LoadBalancer":             {edits{other("v1", "Service, spec: {type: LoadBalancer}")}, edits{removeOther}, "destructive; shop/x destroyed pruned"},
		"a kind that is protected":   {edits{other("v1", "ConfigMap"), protect("ConfigMap")}, edits{removeOther}, "destructive; shop/x destroyed pruned"},
		"a kind that is unprotected": {edits{protect(`"!PersistentVolumeClaim"`)}, edits{remove(dataFile)}, "safe; shop/data destroyed pruned"},
		"but not by the same change": {nil, edits{protect(`"!PersistentVolumeClaim"`), remove(dataFile)}, "destructive; shop/data destroyed pruned"},

		"a cascade": {nil, edits{remove(shopFile)}, shopDestroyed + "shop/web destroyed application-deleted; shop/data destroyed application-deleted"},
		"Prune=false does not stop it, and Helm's policy does": {
			edits{syncOptions(webFile, "Prune=false"), annotate(dataFile, "helm.sh/resource-policy: keep")}, edits{remove(shopFile)},
			shopDestroyed + "shop/web destroyed application-deleted; shop/data kept helm-keeps",
		},
		"everything is spared": {
			edits{shopOptions("Delete=false"), release("3.4")}, edits{remove(shopFile)},
			"safe; shop kept resources-spared; shop/web kept delete-disabled; shop/data kept delete-disabled",
		},
		"no finalizer": {edits{noFinalizer}, edits{remove(shopFile)}, "safe; shop kept no-finalizer; shop/web kept orphaned; shop/data kept orphaned"},
		"no finalizer, and a delete hook": {
			edits{noFinalizer, annotate(dataFile, "argocd.argoproj.io/hook: PostDelete")}, edits{remove(shopFile)},
			"destructive; shop at-risk delete-hook-runs; shop/web kept orphaned",
		},
		"a rename without the finalizer adopts the resources": {edits{noFinalizer}, edits{replace(shopFile, "name: shop,", "name: store,")}, "safe; shop kept no-finalizer"},
		"a parent that does not prune":                        {edits{rootNoPrune}, edits{remove(shopFile)}, "safe; shop kept application-not-pruned"},
		"the child that it leaves still syncs": {
			edits{rootNoPrune}, edits{remove(shopFile), remove(dataFile)}, "destructive; shop kept application-not-pruned; shop/data destroyed pruned",
		},
		"a parent that no longer renders": {nil, edits{replace(rootFile, "path: argocd", "path: gone")}, "broken; " +
			"cart kept parent-not-rendered; logs-east kept applicationset-not-pruned; logs-north kept applicationset-not-pruned; shop kept parent-not-rendered"},
		"a cascade through the parent": {
			edits{noFinalizer, remove("argocd/cart.yaml"), remove(northFile), put("bootstrap/a.yaml", manifest("v1", "ConfigMap", "a"))}, edits{remove(rootFile)},
			"destructive; logs-east destroyed has-finalizer; root destroyed has-finalizer; shop kept no-finalizer; " +
				"logs-east/agent destroyed application-deleted; shop/web kept orphaned; shop/data kept orphaned",
		},
		"an Application that manages itself": {edits{put("argocd/root.yaml", application("root", "argocd", "in-cluster", "argocd"))}, edits{remove(dataFile)}, "destructive; shop/data destroyed pruned"},

		"another namespace": {nil, edits{replace(shopFile, "namespace: shop", "namespace: store")}, "destructive; shop/web destroyed pruned; shop/data destroyed pruned"},
		"another cluster":   {nil, edits{replace(shopFile, "name: east", "name: west")}, "safe; shop/web kept left-on-old-cluster; shop/data kept left-on-old-cluster"},
		"a stored server is written out": {
			edits{storedServer}, edits{writtenServer, remove(dataFile)}, "destructive; shop/data at-risk server-may-be-the-same",
		},
		"a stored server is written out, and nothing else changes": {edits{storedServer}, edits{writtenServer}, "safe"},
		"a folder is renamed": {
			nil, edits{move(webFile, "apps/new/web.yaml"), move(dataFile, "apps/new/data.yaml"), replace(shopFile, "apps/shop", "apps/new")}, "safe",
		},
		"a file leaves the old folder early": {
			nil, edits{put("apps/new/web.yaml", fleet[webFile]), move(dataFile, "apps/new/data.yaml"), replace(shopFile, "apps/shop", "apps/new")},
			"destructive; shop/data at-risk syncs-before-update",
		},
		"a file moves to another Application": {nil, edits{move(dataFile, "apps/cart/data.yaml")}, "destructive; shop/data at-risk held-by-other-application"},
		"after Prune=false": {
			edits{syncOptions(dataFile, "Prune=false")}, edits{move(dataFile, "apps/cart/data.yaml")}, "safe",
		},
		"a resource that two Applications hold": {
			edits{put("apps/cart/data.yaml", fleet[dataFile])}, edits{remove("argocd/cart.yaml")},
			"destructive; cart destroyed has-finalizer; cart/cart destroyed application-deleted; cart/data destroyed application-deleted; " +
				"shop/data destroyed deleted-by-other-application",
		},
		"a Namespace": {
			edits{put("apps/cart/namespace.yaml", manifest("v1", "Namespace", "shop")), syncOptions(dataFile, "Prune=false,Delete=false")},
			edits{remove("apps/cart/namespace.yaml")},
			"destructive; cart/cart destroyed namespace-deleted; cart/shop destroyed pruned; shop/web destroyed namespace-deleted; shop/data destroyed namespace-deleted",
		},

		"a label in the tree": {
			nil, edits{replace(northFile, `"on"`, `"off"`)}, "destructive; logs-north destroyed has-finalizer; logs-north/agent destroyed application-deleted",
		},
		"a registration leaves the tree": {nil, edits{remove(northFile)}, "safe; logs-north kept cluster-unregistered; logs-north/agent kept cluster-unregistered"},
		"a registration moves into the roster": {
			nil, edits{remove(northFile), northInFleet}, "destructive; logs-north at-risk cluster-secret-replaced; logs-north/agent at-risk application-may-be-deleted",
		},
		"a registration moves after Prune=false": {edits{syncOptions(northFile, "Prune=false")}, edits{remove(northFile), northInFleet}, "safe"},
		"the roster registers it differently": {
			nil, edits{northInFleet, replace(rosterFile, `"on"`, `"off"`)},
			"destructive; logs-north at-risk registrations-differ; logs-north/agent at-risk application-may-be-deleted",
		},
		"a cluster becomes unmanaged": {
			nil, edits{replace(rosterFile, "name: east,", "name: east, managed: false,")},
			"destructive; logs-east at-risk cluster-secret-replaced; logs-east/agent at-risk application-may-be-deleted",
		},
		"a cluster becomes unmanaged after Prune=false": {
			edits{replace(rosterFile, "name: east,", "name: east, syncOptions: [Prune=false],")},
			edits{replace(rosterFile, "syncOptions: [Prune=false],", "managed: false,")}, "safe",
		},
		"an ApplicationSet moves into the roster": {
			edits{remove(northFile)}, edits{remove(logsFile), logsInRoster},
			"destructive; logs-east at-risk moves-to-other-parent; logs-east/agent at-risk application-may-be-deleted",
		},
		"an ApplicationSet moves after Prune=false": {edits{syncOptions(logsFile, "Prune=false")}, edits{remove(logsFile), logsInRoster}, "safe"},
		"an ApplicationSet leaves the roster, whose Application prunes": {
			edits{remove(northFile), remove(logsFile), logsInRoster, ownApplication}, edits{replace(rosterFile, "applicationSets:", "x-gone:")},
			"destructive; logs-east destroyed has-finalizer; logs-east/agent destroyed application-deleted",
		},
		"an ApplicationSet leaves the roster, whose Application does not": {
			edits{remove(northFile), remove(logsFile), logsInRoster, ownApplication, replace("bootstrap/roster.yaml", "prune: true", "prune: false")},
			edits{replace(rosterFile, "applicationSets:", "x-gone:")}, "safe; logs-east kept applicationset-not-pruned",
		},
		"a rendered ApplicationSet gets an error": {
			edits{remove(northFile)}, edits{replace(logsFile, `clusters: {selector: {matchLabels: {logs: "on"}}}`, "matrix: {generators: []}")}, "broken; logs-east kept applicationset-fails",
		},

		"an unknown source that is not touched": {edits{remoteChart}, edits{annotate("apps/cart/cart.yaml", "a: c")}, "safe"},
		"an unknown source that is":             {edits{remoteChart}, edits{replace(shopFile, "1.0.0", "2.0.0")}, "incomplete; ?not-downloaded"},
		"an unknown source that is deleted":     {edits{remoteChart}, edits{remove(shopFile)}, shopDestroyed + "?not-downloaded"},
		"Jsonnet that fails":                    {edits{put("apps/shop/a.jsonnet", "{}")}, edits{remove(dataFile)}, "incomplete; ?render-failed"},
	} {
		t.Run(name, func(t *testing.T) {
			base := fleet.with(c.base...)
			if got := summary(planBetween(t, workers, base, base.with(c.change...))); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestAcknowledgements(t *testing.T) {
	base := fleet.with(put("apps/cart/namespace.yaml", manifest("v1", "Namespace", "shop")))
	head, workers := base.with(remove("apps/cart/namespace.yaml")), testutil.Workers(t)
	for patterns, fails := range map[string]bool{
		"cart":      true, // the damage to shop needs its own
		"cart shop": false,
		"cart/Namespace/shop cart/Deployment/cart shop/*/*": false,
		"cart shop/Deployment/web":                          true,
	} {
		p := planBetween(t, workers, base, head)
		for pattern := range strings.FieldsSeq(patterns) {
			if !p.Allow(plan.AllowDestroy, pattern) {
				t.Errorf("%s matches nothing", pattern)
			}
		}
		if p.Fails(plan.FailOnAtRisk) != fails || p.Verdict() != plan.Destructive {
			t.Errorf("%s: the verdict is %s, and it fails: %t", patterns, p.Verdict(), !fails)
		}
	}
}
