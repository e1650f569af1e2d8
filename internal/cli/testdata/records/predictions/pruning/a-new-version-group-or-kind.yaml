# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:a666ca6b2206edc410cf0710b02bd226720d6fb9049c9a391ecc07e3cb36d0cc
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
      kind: Widget
      metadata: {name: "version", labels: {trial: trial}}
      apiVersion: example.test/v1
      ---
      kind: Widget
      metadata: {name: "group", labels: {trial: trial}}
      apiVersion: example.test/v1
- files:
    shop/resources.yaml: |
      kind: StatefulSet
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
      ---
      kind: Widget
      metadata: {name: "version", labels: {trial: trial}}
      apiVersion: example.test/v2
      ---
      kind: Widget
      metadata: {name: "group", labels: {trial: trial}}
      apiVersion: other.test/v1
  kept:
  - hub Namespace trial
  - hub example.test/Widget trial/version
  lost:
  - hub apps/Deployment trial/web
  - hub example.test/Widget trial/group
  verdict: destructive
