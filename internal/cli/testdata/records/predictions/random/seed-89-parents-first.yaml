# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:0206bf19e4b1cd2e12dccc9efb72a4dbb37f4255f167cfca6d06e7a8ba18c2ba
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
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=confirm}}
      apiVersion: v1
    cart/Namespace-TRIAL.yaml: |
      kind: Namespace
      metadata: {name: "trial", labels: {trial: trial}}
      apiVersion: v1
    cart/README.md: |
      This is not a manifest.
    cart/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    cart/Widget-r3.yaml: |
      kind: Widget
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm, helm.sh/resource-policy: keep}}
      apiVersion: example.test/v1
    left/README.md: |
      This is not a manifest.
    left/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "left", labels: {trial: trial}}
      apiVersion: v1
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Replace=true], }}
    right/README.md: |
      This is not a manifest.
    right/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Prune=confirm], }}
    right/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "right", labels: {trial: trial}}
      apiVersion: v1
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/right.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-right, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "right", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/ConfigMap-r1.yaml: |
      kind: ConfigMap
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    shop/README.md: |
      This is not a manifest.
    shop/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: example.test/v1
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/ConfigMap-r1.yaml: |
      kind: ConfigMap
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    spare/ConfigMap-r4.yaml: |
      kind: ConfigMap
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=confirm}}
      apiVersion: v1
    spare/README.md: |
      This is not a manifest.
    spare/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: example.test/v1
    spare/Widget-r3.yaml: |
      kind: Widget
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm, helm.sh/resource-policy: keep}}
      apiVersion: example.test/v1
- files:
    right/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io], annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Prune=confirm], }}
    shop/Widget-r5.yaml: |
      kind: Widget
      metadata: {name: "r5", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm, helm.sh/resource-policy: keep}}
      apiVersion: example.test/v1
  kept:
  - hub Namespace trial
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r3
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files:
    cart/Widget-cart.yaml: ""
  kept:
  - hub Namespace trial
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r3
  - hub example.test/Widget trial/r5
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
