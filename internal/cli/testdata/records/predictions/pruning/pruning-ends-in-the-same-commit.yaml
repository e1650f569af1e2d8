# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:b8b224fb9a1917221b45f4aad913d413a40413414f2f76a157b04188043de80f
roster: fleet
steps:
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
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
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    shop/README.md: |
      This is not a manifest.
    shop/resources.yaml: |
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
      ---
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
- files:
    root/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    shop/resources.yaml: |
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  lost:
  - hub apps/Deployment trial/web
  verdict: destructive
