# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:bb6248d2da94fec09aeb1f52c02c3081708e1a824a647e3ec1b4168cf82e2e8e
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
      kind: Namespace
      metadata: {name: "trial", labels: {trial: trial}}
      apiVersion: v1
      ---
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
- files:
    cart/resources.yaml: |
      kind: StatefulSet
      metadata: {name: "database", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    root/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  verdict: safe
- files:
    shop/resources.yaml: |
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
  lost:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  - hub apps/StatefulSet trial/database
  verdict: destructive
