# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:aacece4ac95990353f5e25ada71bc781d2d0ab9ada9b768901c9191e0f4e544c
roster: fleet
steps:
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: []
    root/project.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: {name: default, namespace: argocd}
      spec:
        sourceRepos: ["*"]
        destinations: [{server: "*", namespace: "*"}]
        clusterResourceWhitelist: [{group: "*", kind: "*"}]
- files:
    root/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/README.md: |
      This is not a manifest.
    shop/resources.yaml: |
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
      ---
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      kind: Widget
      metadata: {name: "custom", labels: {trial: trial}}
      apiVersion: example.test/v1
      ---
      kind: Namespace
      metadata: {name: "trial-other", labels: {trial: trial}}
      apiVersion: v1
      ---
      kind: Widget
      metadata: {name: "prune-false", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: example.test/v1
      ---
      kind: Widget
      metadata: {name: "delete-false", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: example.test/v1
      ---
      kind: Widget
      metadata: {name: "helm-keep", labels: {trial: trial}, annotations: {helm.sh/resource-policy: keep}}
      apiVersion: example.test/v1
      ---
      kind: CustomResourceDefinition
      metadata: {name: "gadgets.trial.test", labels: {trial: trial}}
      apiVersion: apiextensions.k8s.io/v1
      spec:
        group: trial.test
        scope: Namespaced
        names: {kind: Gadget, plural: gadgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      ---
      kind: Widget
      metadata: {name: "pre-sync", labels: {trial: trial}, annotations: {argocd.argoproj.io/hook: PreSync}}
      apiVersion: example.test/v1
      ---
      kind: Widget
      metadata: {name: "pre-install", labels: {trial: trial}, annotations: {helm.sh/hook: pre-install}}
      apiVersion: example.test/v1
      ---
      kind: Widget
      metadata: {name: "extraneous", labels: {trial: trial}, annotations: {argocd.argoproj.io/compare-options: IgnoreExtraneous}}
      apiVersion: example.test/v1
      ---
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
- files:
    shop/resources.yaml: |
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  - hub apiextensions.k8s.io/CustomResourceDefinition gadgets.trial.test
  - hub example.test/Widget trial/pre-install
  - hub example.test/Widget trial/pre-sync
  - hub example.test/Widget trial/prune-false
  lost:
  - hub Namespace trial-other
  - hub PersistentVolumeClaim trial/data
  - hub apps/Deployment trial/web
  - hub example.test/Widget trial/custom
  - hub example.test/Widget trial/delete-false
  - hub example.test/Widget trial/extraneous
  - hub example.test/Widget trial/helm-keep
  verdict: destructive
