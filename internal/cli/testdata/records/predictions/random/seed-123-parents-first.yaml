# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:d638611e7f647054a049fe2de71cd421835e9274bf2fb299f0a33a11dfe8e44e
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
    cart/ConfigMap-r3.yaml: |
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}, annotations: {helm.sh/resource-policy: keep}}
      apiVersion: v1
    cart/ConfigMap-r4.yaml: |
      kind: ConfigMap
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    cart/README.md: |
      This is not a manifest.
    cart/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    left/README.md: |
      This is not a manifest.
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Replace=true, Prune=false], }}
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
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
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
    shop/ConfigMap-r2.yaml: |
      kind: ConfigMap
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=confirm}}
      apiVersion: v1
    shop/PersistentVolumeClaim-r1.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/ConfigMap-r2.yaml: |
      kind: ConfigMap
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=confirm}}
      apiVersion: v1
    spare/ConfigMap-r3.yaml: |
      kind: ConfigMap
      metadata: {name: "r3", labels: {trial: trial}, annotations: {helm.sh/resource-policy: keep}}
      apiVersion: v1
    spare/ConfigMap-r4.yaml: |
      kind: ConfigMap
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    spare/PersistentVolumeClaim-r1.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    spare/README.md: |
      This is not a manifest.
- files:
    shop/ConfigMap-r2.yaml: |
      kind: ConfigMap
      metadata: {name: "r2", labels: {trial: trial}}
      apiVersion: v1
    spare/ConfigMap-r2.yaml: |
      kind: ConfigMap
      metadata: {name: "r2", labels: {trial: trial}}
      apiVersion: v1
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files:
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, enabled: false}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Replace=true, Prune=false], }}
    right/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Delete=confirm], }}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files:
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-cart, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-cart", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, enabled: false}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Replace=true, Prune=false], }}}
    right/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-shop, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Delete=confirm], }}}
    shop/Widget-shop.yaml: ""
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r1
  - hub example.test/Widget trial/cart
  lost:
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
