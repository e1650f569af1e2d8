# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:574bb0ad89815f3e35572c9ea7d29df06f457db5eb84f7d86833bad112af5bc9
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
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true", argocd.argoproj.io/hook: PreSync}}
      apiVersion: example.test/v1
    left/README.md: |
      This is not a manifest.
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    left/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "left", labels: {trial: trial}}
      apiVersion: v1
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    right/README.md: |
      This is not a manifest.
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/ConfigMap-r1.yaml: |
      kind: ConfigMap
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    shop/PersistentVolumeClaim-r2.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/PersistentVolumeClaim-r2.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    spare/README.md: |
      This is not a manifest.
- files:
    left/shop.yaml: ""
    shop/PersistentVolumeClaim-r2.yaml: ""
    spare/PersistentVolumeClaim-r2.yaml: ""
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r2
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r3
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
