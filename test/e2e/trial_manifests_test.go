package e2e

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// The manifests of a trial. Words in capitals are replaced when a file is written.
const (
	rosterFile   = "fleet/roster.yaml"
	rosterHeader = `repository: {url: "REPO_URL", revision: main}
roots: [../root/*.yaml]
argocdVersion: "` + testbed.ArgoCD3 + `"
`
	defaultProject = `apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default, namespace: argocd}
spec:
  sourceRepos: ["*"]
  destinations: [{server: "*", namespace: "*"}]
  clusterResourceWhitelist: [{group: "*", kind: "*"}]
`
	// readme keeps a folder in git when it has no manifest.
	readme = "This is not a manifest.\n"
)

// Annotations, as entries of a YAML map.
const (
	pruneFalse       = "argocd.argoproj.io/sync-options: Prune=false"
	pruneConfirm     = "argocd.argoproj.io/sync-options: Prune=confirm"
	deleteFalse      = "argocd.argoproj.io/sync-options: Delete=false"
	deleteConfirm    = "argocd.argoproj.io/sync-options: Delete=confirm"
	forceReplace     = `argocd.argoproj.io/sync-options: "Force=true,Replace=true"`
	helmKeep         = "helm.sh/resource-policy: keep"
	preSyncHook      = "argocd.argoproj.io/hook: PreSync"
	preInstallHook   = "helm.sh/hook: pre-install"
	skipHook         = "argocd.argoproj.io/hook: Skip"
	deletedOnFailure = "argocd.argoproj.io/hook-delete-policy: HookFailed"
	ignoreExtraneous = "argocd.argoproj.io/compare-options: IgnoreExtraneous"
	edited           = "example.test/edited: once"
)

// Values of syncPolicy.automated.
const (
	prunes         = "{prune: true}"
	prunesAndHeals = "{prune: true, selfHeal: true}"
	prunesToEmpty  = "{prune: true, allowEmpty: true}"
	neverPrunes    = "{}"
	disabled       = "{prune: true, enabled: false}"
)

const (
	podSpec      = "containers: [{name: main, image: shop}]"
	workloadSpec = "spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {" + podSpec + "}}}\n"
)

var resourceBodies = map[string]string{
	"ConfigMap":   "apiVersion: v1\n",
	"Namespace":   "apiVersion: v1\n",
	"Widget":      "apiVersion: example.test/v1\n",
	"Deployment":  "apiVersion: apps/v1\n" + workloadSpec,
	"StatefulSet": "apiVersion: apps/v1\n" + workloadSpec,
	"Job":         "apiVersion: batch/v1\nspec: {template: {spec: {restartPolicy: Never, " + podSpec + "}}}\n",

	"PersistentVolumeClaim": "apiVersion: v1\nspec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n",
	"CustomResourceDefinition": `apiVersion: apiextensions.k8s.io/v1
spec:
  group: TRIAL.test
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`,
}

// manifest writes a resource that is given as "Kind name".
func manifest(resource string, annotations ...string) string {
	kind, name, _ := strings.Cut(resource, " ")
	return fmt.Sprintf("kind: %s\nmetadata: {name: %q, labels: {trial: TRIAL}%s}\n%s",
		kind, name, annotationsField(annotations), resourceBodies[kind])
}

func annotationsField(annotations []string) string {
	if len(annotations) == 0 {
		return ""
	}
	return ", annotations: {" + strings.Join(annotations, ", ") + "}"
}

// application describes an Application. By default it prunes, and syncs the folder of its name to the trial's
// namespace on the hub.
type application struct {
	name, path, source string // source has further fields
	server, namespace  string
	project            string
	automated          string
	policy             string // further fields of syncPolicy
	syncOptions        []string
	annotations        []string
	finalizer          bool
}

func (a application) spec() string {
	return fmt.Sprintf(`{project: %s, source: {repoURL: "REPO_URL", targetRevision: main, path: %q, %s}, `+
		`destination: {server: %q, namespace: %q}, syncPolicy: {automated: %s, retry: {limit: 1}, syncOptions: [%s], %s}}`,
		cmp.Or(a.project, "default"), cmp.Or(a.path, a.name), a.source,
		cmp.Or(a.server, "https://kubernetes.default.svc"), cmp.Or(a.namespace, "TRIAL"),
		cmp.Or(a.automated, prunes), strings.Join(append([]string{"CreateNamespace=true"}, a.syncOptions...), ", "), a.policy)
}

func (a application) yaml() string {
	finalizers := ""
	if a.finalizer {
		finalizers = ", finalizers: [resources-finalizer.argocd.argoproj.io]"
	}
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: TRIAL-%s, namespace: argocd, labels: {trial: TRIAL}%s%s}
spec: %s
`, a.name, finalizers, annotationsField(a.annotations), a.spec())
}

// template is the Application as an ApplicationSet's template.
func (a application) template() string {
	return fmt.Sprintf(`{metadata: {name: "TRIAL-%s", labels: {trial: TRIAL}}, spec: %s}`, a.name, a.spec())
}

// generatedBy writes an ApplicationSet with the Application as its template. It preserves resources unless the
// Application has the finalizer.
func (a application) generatedBy(name, generator string) string {
	return fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: TRIAL-%s, namespace: argocd%s}
spec:
  goTemplate: true
  generators: [%s]
  syncPolicy: {preserveResourcesOnDeletion: %t}
  template: %s
`, name, annotationsField(a.annotations), generator, !a.finalizer, a.template())
}

// listOf is a list generator whose elements set the parameter "app".
func listOf(apps ...string) string {
	return "{list: {elements: [{app: " + strings.Join(apps, "}, {app: ") + "}]}}"
}
