# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:7c3d8a43f6b4e5ee1a9f0f5aa22970be397421258412ff71317b317b0773f9db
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
    cart/ConfigMap-r3.yaml: |
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    cart/README.md: |
      This is not a manifest.
    cart/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    cart/Widget-r4.yaml: |
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=confirm}}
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
        syncPolicy: {preserveResourcesOnDeletion: true}
        template: {metadata: {name: "trial-cart", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Prune=false]}}}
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
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    root/right.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-right, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "right", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
    shop/PersistentVolumeClaim-r1.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: example.test/v1
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/ConfigMap-r3.yaml: |
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    spare/README.md: |
      This is not a manifest.
    spare/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: example.test/v1
    spare/Widget-r4.yaml: |
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=confirm}}
      apiVersion: example.test/v1
- files:
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-cart, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: true}
        template: {metadata: {name: "trial-cart", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Delete=false, Prune=confirm]}}}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files: {}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files:
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true]}}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files:
    cart/ConfigMap-r3.yaml: |
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}}
      apiVersion: v1
    cart/Widget-cart.yaml: ""
    spare/ConfigMap-r3.yaml: |
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}}
      apiVersion: v1
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
