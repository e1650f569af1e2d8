# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:5c90e4f80b365d63e6523b6f9b595882f9d8b5754e34cac965c6656963b7a9b0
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
    cart/Chart.yaml: |
      {apiVersion: v2, name: cart, version: 1.0.0}
    cart/README.md: |
      This is not a manifest.
    cart/prod.yaml: |
      storage: true
    cart/templates/ConfigMap-r3.yaml: |
      {{ if .Values.storage }}
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: v1
      {{ end }}
    cart/templates/Namespace-TRIAL.yaml: |
      kind: Namespace
      metadata: {name: "trial", labels: {trial: trial}}
      apiVersion: v1
    cart/templates/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    cart/templates/Widget-r4.yaml: |
      {{ if .Values.storage }}
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm, helm.sh/resource-policy: keep}}
      apiVersion: example.test/v1
      {{ end }}
    left/README.md: |
      This is not a manifest.
    left/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "left", labels: {trial: trial}}
      apiVersion: v1
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    right/README.md: |
      This is not a manifest.
    right/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", helm: {valuesObject: {storage: true}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    right/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "right", labels: {trial: trial}}
      apiVersion: v1
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/right.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-right, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "right", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/PersistentVolumeClaim-r1.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r1", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    shop/PersistentVolumeClaim-r2.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r2", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/ConfigMap-r3.yaml: |
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: v1
    spare/PersistentVolumeClaim-r1.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r1", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    spare/README.md: |
      This is not a manifest.
- files:
    cart/prod.yaml: |
      storages: true
    cart/templates/ConfigMap-r3.yaml: |
      {{ if .Values.storages }}
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: v1
      {{ end }}
    cart/templates/Widget-cart.yaml: ""
    cart/templates/Widget-r4.yaml: |
      {{ if .Values.storages }}
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm, helm.sh/resource-policy: keep}}
      apiVersion: example.test/v1
      {{ end }}
    right/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", helm: {valuesObject: {storages: true}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/PersistentVolumeClaim-r2.yaml: ""
    spare/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r1
  - hub PersistentVolumeClaim trial/r2
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
