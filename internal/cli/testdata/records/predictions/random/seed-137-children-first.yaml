# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:ddace0882e7adf648e91a2b34d1ef8aa2491c7f165f77d0d8736cfed4cc6faab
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
    cart/ConfigMap-r4.yaml: |
      kind: ConfigMap
      metadata: {name: "r4", labels: {trial: trial}}
      apiVersion: v1
    cart/README.md: |
      This is not a manifest.
    cart/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    cart/Widget-r3.yaml: |
      kind: Widget
      metadata: {name: "r3", labels: {trial: trial}}
      apiVersion: example.test/v1
    left/README.md: |
      This is not a manifest.
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-cart, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-cart", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Prune=confirm], }}}
    left/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "left", labels: {trial: trial}}
      apiVersion: v1
    right/README.md: |
      This is not a manifest.
    right/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "right", labels: {trial: trial}}
      apiVersion: v1
    right/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/right.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-right, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "right", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-r1.yaml: |
      kind: Widget
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false, helm.sh/resource-policy: keep, argocd.argoproj.io/hook: PreSync}}
      apiVersion: example.test/v1
    shop/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false, argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookFailed}}
      apiVersion: example.test/v1
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/ConfigMap-r4.yaml: |
      kind: ConfigMap
      metadata: {name: "r4", labels: {trial: trial}}
      apiVersion: v1
    spare/README.md: |
      This is not a manifest.
    spare/Widget-r1.yaml: |
      kind: Widget
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false, helm.sh/resource-policy: keep, argocd.argoproj.io/hook: PreSync}}
      apiVersion: example.test/v1
    spare/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false, argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookFailed}}
      apiVersion: example.test/v1
- files:
    right/shop-renamed.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop-renamed, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    right/shop.yaml: ""
  kept:
  - hub Namespace trial
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r3
  - hub example.test/Widget trial/shop
  lost:
  - hub example.test/Widget trial/r1
  mayBeUnfinished: true
