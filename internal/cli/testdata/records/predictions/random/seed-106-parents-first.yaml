# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:61d676a3ddbb73ac1fcb36724378d71e2ffa1071469e2da845498ebbd06d87bb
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
    cart/README.md: |
      This is not a manifest.
    cart/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    cart/Widget-r3.yaml: |
      kind: Widget
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/hook: Skip}}
      apiVersion: example.test/v1
    cart/Widget-r4.yaml: |
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false, helm.sh/resource-policy: keep}}
      apiVersion: example.test/v1
    left/README.md: |
      This is not a manifest.
    left/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "left", labels: {trial: trial}}
      apiVersion: v1
    right/README.md: |
      This is not a manifest.
    right/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-cart, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-cart", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
    right/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "right", labels: {trial: trial}}
      apiVersion: v1
    right/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-shop, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Delete=confirm, Delete=false], }}}
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/right.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-right, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "right", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/Deployment-r1.yaml: |
      kind: Deployment
      metadata: {name: "r1", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false, helm.sh/resource-policy: keep, argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookFailed}}
      apiVersion: example.test/v1
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/README.md: |
      This is not a manifest.
    spare/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false, helm.sh/resource-policy: keep, argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/hook-delete-policy: HookFailed}}
      apiVersion: example.test/v1
    spare/Widget-r3.yaml: |
      kind: Widget
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/hook: Skip}}
      apiVersion: example.test/v1
    spare/Widget-r4.yaml: |
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false, helm.sh/resource-policy: keep}}
      apiVersion: example.test/v1
- files:
    cart/Widget-r4.yaml: |
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: example.test/v1
    spare/Widget-r4.yaml: |
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: example.test/v1
  kept:
  - hub Namespace trial
  - hub apps/Deployment trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files:
    cart/Widget-cart.yaml: ""
    shop/Widget-r2.yaml: ""
  kept:
  - hub Namespace trial
  - hub apps/Deployment trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
