# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:a53f4d5c65a3630a5f6dd5cedb18ab5d55a7b0da966b5103c8592762572341ce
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
    cart/PersistentVolumeClaim-r4.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false, helm.sh/resource-policy: keep}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    cart/README.md: |
      This is not a manifest.
    cart/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    cart/Widget-r3.yaml: |
      kind: Widget
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/hook: PreSync}}
      apiVersion: example.test/v1
    left/README.md: |
      This is not a manifest.
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    left/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "left", labels: {trial: trial}}
      apiVersion: v1
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    right/README.md: |
      This is not a manifest.
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    shop/ConfigMap-r2.yaml: |
      kind: ConfigMap
      metadata: {name: "r2", labels: {trial: trial}, annotations: {helm.sh/resource-policy: keep}}
      apiVersion: v1
    shop/README.md: |
      This is not a manifest.
    shop/Widget-r1.yaml: |
      kind: Widget
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm, helm.sh/resource-policy: keep, helm.sh/hook: pre-install}}
      apiVersion: example.test/v1
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/ConfigMap-r2.yaml: |
      kind: ConfigMap
      metadata: {name: "r2", labels: {trial: trial}, annotations: {helm.sh/resource-policy: keep}}
      apiVersion: v1
    spare/README.md: |
      This is not a manifest.
- files:
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r4
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r1
  - hub example.test/Widget trial/r3
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files:
    cart/PersistentVolumeClaim-r4.yaml: ""
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io], annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    spare/ConfigMap-r2.yaml: ""
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r4
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r1
  - hub example.test/Widget trial/r3
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
