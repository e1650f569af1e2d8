# Everything in Argo CD that Roster has heard of. An edit to anything else makes a diff incomplete.
#
#   modelled            Roster follows what it does. "modelled from 3.1" names the first release that has it, where
#                       that is later than 2.12.
#   no effect           It has no effect on what is deleted.
#   unchecked           It can have one that Roster does not follow, so an edit to it is incomplete too.
#   unknown result      What it gives is unknown, and reported as such.
#   as SECTION          Its fields are those of that section.
#
# The items of a list have the rows of the list. A row covers all that is below it. A key may be a glob pattern.
# test/schemagen checks the rows against the CRDs and the documented settings of several releases.

Application:
  spec: as applicationSpec
  operation:
    {info: no effect, initiatedBy: no effect, retry: no effect,
     sync: {prune: modelled, syncOptions: modelled, dryRun: no effect, autoHealAttemptsCount: no effect,
            syncStrategy: {apply: {force: modelled}, hook: {force: modelled}},
            manifests: unchecked, resources: unchecked, revision: unchecked, revisions: unchecked,
            source: unchecked, sources: unchecked}}

applicationSpec:
  project: modelled
  source: as source
  sources: as source
  # The hydrator's sync branch is written later, and often by hand, so git does not show what a new one holds.
  sourceHydrator: {drySource: as drySource, hydrateTo: unchecked, syncSource: unchecked}
  destination: {name: modelled, namespace: modelled, server: modelled}
  ignoreDifferences:
    {group: modelled, kind: modelled, name: modelled, namespace: modelled, jsonPointers: modelled,
     jqPathExpressions: modelled, managedFieldsManagers: no effect}
  info: no effect
  revisionHistoryLimit: no effect
  syncPolicy:
    automated: {prune: modelled, allowEmpty: modelled, enabled: modelled from 3.1, selfHeal: no effect}
    managedNamespaceMetadata: {annotations: modelled, labels: modelled}
    retry: no effect
    syncOptions: modelled

source:
  {repoURL: modelled, path: modelled, chart: modelled, targetRevision: modelled, ref: modelled, name: no effect,
   tagPrefix: modelled from 3.5, directory: as directory, helm: as helm, kustomize: as kustomize, plugin: as plugin}

drySource:
  {repoURL: modelled from 2.14, path: modelled from 2.14, targetRevision: modelled from 2.14,
   directory: as directory, helm: as helm, kustomize: as kustomize, plugin: as plugin}

directory:
  recurse: modelled
  include: modelled
  exclude: modelled
  disableExtensionFilter: modelled from 3.6
  jsonnet:
    libs: modelled
    extVars: {name: modelled, value: modelled, code: modelled}
    tlas: {name: modelled, value: modelled, code: modelled}

helm:
  releaseName: modelled
  namespace: modelled from 2.13
  kubeVersion: modelled from 2.13
  apiVersions: modelled from 2.13
  valueFiles: modelled
  ignoreMissingValueFiles: modelled
  values: modelled
  valuesObject: modelled
  parameters: {name: modelled, value: modelled, forceString: modelled}
  fileParameters: {name: modelled, path: modelled}
  skipCrds: modelled
  skipTests: modelled from 2.14
  skipSchemaValidation: modelled from 2.14
  version: modelled
  passCredentials: no effect

kustomize:
  namePrefix: modelled
  nameSuffix: modelled
  namespace: modelled
  images: modelled
  replicas: {name: modelled, count: modelled}
  commonLabels: modelled
  forceCommonLabels: modelled
  labelWithoutSelector: modelled
  labelIncludeTemplates: modelled from 3.0
  commonAnnotations: modelled
  forceCommonAnnotations: modelled
  commonAnnotationsEnvsubst: modelled
  components: modelled
  ignoreMissingComponents: modelled from 3.0
  kubeVersion: modelled from 2.13
  apiVersions: modelled from 2.13
  version: modelled
  patches:
    {patch: modelled, path: modelled, options: modelled,
     target: {group: modelled, version: modelled, kind: modelled, name: modelled, namespace: modelled,
              labelSelector: modelled, annotationSelector: modelled}}

plugin:
  name: modelled
  env: {name: modelled, value: modelled}
  parameters: {name: modelled, string: modelled, array: modelled, map: modelled}

ApplicationSet:
  spec:
    generators: as generator
    template: as template
    templatePatch: modelled
    goTemplate: modelled
    goTemplateOptions: modelled
    applyNestedSelectors: modelled
    ignoreApplicationDifferences: {name: modelled, jsonPointers: modelled, jqPathExpressions: modelled}
    preservedFields: {annotations: modelled, labels: no effect}
    syncPolicy: {applicationsSync: modelled, preserveResourcesOnDeletion: modelled}
    strategy:
      type: modelled
      deletionOrder: no effect
      rollingSync: {steps: {matchExpressions: as requirement, maxUpdate: no effect}}

template:
  metadata: {name: modelled, namespace: modelled, labels: modelled, annotations: modelled, finalizers: modelled}
  spec: as applicationSpec

generator:
  selector: as selector
  clusters: {selector: as selector, values: modelled, flatList: modelled from 2.14, template: as template}
  list: {elements: modelled, elementsYaml: modelled, template: as template}
  git: as gitGenerator
  oci: as gitGenerator
  matrix: {generators: as generator, template: as template}
  merge: {generators: as generator, mergeKeys: modelled, template: as template}
  # Roster cannot run these. It follows that they give unknown Applications.
  clusterDecisionResource: unknown result
  plugin: unknown result
  pullRequest: unknown result
  scmProvider: unknown result

gitGenerator:
  repoURL: modelled
  revision: modelled
  directories: {path: modelled, exclude: modelled}
  files: {path: modelled, exclude: modelled from 3.1}
  pathParamPrefix: modelled
  values: modelled
  template: as template
  requeueAfterSeconds: no effect

selector: {matchLabels: modelled, matchExpressions: as requirement}
requirement: {key: modelled, operator: modelled, values: modelled}

AppProject:
  spec:
    sourceRepos: modelled
    sourceNamespaces: modelled
    destinations: {name: modelled, namespace: modelled, server: modelled}
    permitOnlyProjectScopedClusters: modelled
    clusterResourceWhitelist: {group: modelled, kind: modelled, name: modelled from 3.3}
    clusterResourceBlacklist: {group: modelled, kind: modelled, name: modelled from 3.3}
    namespaceResourceWhitelist: {group: modelled, kind: modelled}
    namespaceResourceBlacklist: {group: modelled, kind: modelled}
    # Each of these can hold a sync back. Roster never takes that to keep a resource.
    syncWindows: no effect
    signatureKeys: no effect
    sourceIntegrity: no effect
    destinationServiceAccounts: no effect
    description: no effect
    orphanedResources: no effect
    roles: no effect

# Without the prefix argocd.argoproj.io/.
annotations:
  sync-options: modelled
  sync-wave: modelled
  hook: modelled
  hook-delete-policy: modelled
  deletion-approved: modelled from 2.14
  skip-reconcile: modelled
  manifest-generate-paths: modelled
  secret-type: no effect # it counts as a label
  compare-options: no effect # IgnoreExtraneous only delays a prune
  tracking-id: unchecked
  installation-id: unchecked
  ignore-differences: unchecked
  application-set-refresh: no effect
  auto-label-cluster-info: no effect
  client-side-apply-migration-manager: no effect
  hydrate: no effect
  hydrate-timestamp: no effect
  ignore-default-links: no effect
  ignore-healthcheck: no effect
  ignore-resource-updates: no effect
  instance: no effect
  kubernetes-version: no effect
  managed-by-url: no effect
  refresh: no effect
  refresh-timestamp: no effect

syncOptions:
  Prune={true,false}: modelled
  Prune=confirm: modelled from 2.14
  Delete={true,false}: modelled
  Delete=confirm: modelled from 2.14
  PruneLast={true,false}: modelled
  PrunePropagationPolicy={foreground,background,orphan}: modelled
  Replace={true,false}: modelled
  Force={true,false}: modelled
  ServerSideApply={true,false}: modelled
  ApplyOutOfSyncOnly={true,false}: modelled
  CreateNamespace={true,false}: modelled
  RespectIgnoreDifferences={true,false}: modelled
  FailOnSharedResource={true,false}: no effect
  Validate={true,false}: no effect
  SkipDryRunOnMissingResource={true,false}: no effect
  ClientSideApplyMigration={true,false}: no effect
  DisableClientSideApplyMigration={true,false}: no effect

argocd-cm:
  kustomize.buildOptions: modelled
  resource.exclusions: modelled
  resource.inclusions: modelled
  resource.customizations.ignoreDifferences.*: modelled
  cluster.inClusterEnabled: modelled
  globalProjects: modelled
  # A new way of tracking gives every live object to another Application, or to none.
  application.resourceTrackingMethod: unchecked
  application.instanceLabelKey: unchecked
  installationID: unchecked
  application.sync.impersonation.*: unchecked
  "{helm,jsonnet,kustomize}.{enable,enabled}": unchecked
  helm.valuesFileSchemes: unchecked
  kustomize.{buildOptions,path,version}.*: unchecked
  resource.respectRBAC: unchecked
  resource.selectors: unchecked
  "{repositories,repository.credentials,configManagementPlugins}": unchecked
  resource.customizations: no effect
  resource.customizations.{actions,health,ignoreResourceUpdates,knownTypeFields,useOpenLibs}.*: no effect
  resource.{compareoptions,customLabels,links,sensitive.mask.annotations,ignoreResourceUpdatesEnabled}: no effect
  resource.{exclude,include}EventLabelKeys: no effect
  resource.manifest.*: no effect
  application.{allowedNodeLabels,links,sync.requireOverridePrivilegeForRevisionSync}: no effect
  "{accounts,admin,commit,dex,exec,extension,ga,help,oidc,server,sourceHydrator,statusbadge,timeout,ui,users,webhook}.*": no effect
  "{url,additionalUrls,passwordPattern,project.links}": no effect

argocd-cmd-params-cm:
  application.namespaces: modelled
  applicationsetcontroller.namespaces: modelled
  applicationsetcontroller.policy: modelled
  applicationsetcontroller.enable.policy.override: modelled
  applicationsetcontroller.enable.progressive.syncs: modelled
  applicationsetcontroller.enable.new.git.file.globbing: modelled
  applicationsetcontroller.{dryrun,enable.git.submodule,global.preserved.annotations}: unchecked
  reposerver.{allow.oob.symlinks,enable.git.submodule,include.hidden.directories}: unchecked
  reposerver.plugin.{tar.exclusions,use.manifest.generate.paths}: unchecked
  hydrator.enabled: unchecked
  applicationsetcontroller.{allowed,concurrent,global.preserved,grpc,k8s,log,profile,repo,requeue,scm,status,webhook,wq}.*: no effect
  applicationsetcontroller.{debug,enable.github.api.metrics,enable.leader.election,enable.scm.providers,enable.tokenref.strict.mode}: no effect
  controller.{app,cluster.cache,default,diff,grpc,hydration,ignore,k8s,k8sclient,kubectl,log,metrics,operation}.*: no effect
  controller.{profile,repo,resource.health,self.heal,sharding,status,sync}.*: no effect
  reposerver.{client,default,disable,git,grpc,helm,listen,log,max,metrics,oci,parallelism,profile,repo,revision,streamed,tls}.*: no effect
  reposerver.enable.builtin.git.config: no effect
  "{commit,commitserver,dexserver,log,notificationscontroller,otlp,redis,repo,server}.*": no effect
