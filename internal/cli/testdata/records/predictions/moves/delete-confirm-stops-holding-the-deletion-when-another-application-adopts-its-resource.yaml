# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:b9b735d8fd23edf881617dccb206ecc65d40baac1def289e69779a9160eaf3de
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
    cart/resources.yaml: |
      kind: ConfigMap
      metadata: {name: "other", labels: {trial: trial}}
      apiVersion: v1
    root/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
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
      metadata: {name: "held", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm}}
      apiVersion: example.test/v1
- files:
    cart/resources.yaml: |
      kind: ConfigMap
      metadata: {name: "other", labels: {trial: trial}}
      apiVersion: v1
      ---
      kind: Widget
      metadata: {name: "held", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm}}
      apiVersion: example.test/v1
    root/shop.yaml: ""
  kept:
  - hub ConfigMap trial/other
  - hub Namespace trial
  - hub example.test/Widget trial/held
  lost:
  - hub apps/Deployment trial/web
  verdict: destructive
