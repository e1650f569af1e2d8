# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:8752c5fd9180cb4a969ae937473f39ecb6de301628961e07f1a90076db53d376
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
    cart/templates/Deployment-r3.yaml: |
      kind: Deployment
      metadata: {name: "r3", labels: {trial: trial}, annotations: {helm.sh/resource-policy: keep}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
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
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true"}}
      apiVersion: example.test/v1
      {{ end }}
    left/README.md: |
      This is not a manifest.
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", helm: {valuesObject: {storage: true}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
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
      kind: ApplicationSet
      metadata: {name: trial-shop, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/right.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-right, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "right", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/ConfigMap-r2.yaml: |
      kind: ConfigMap
      metadata: {name: "r2", labels: {trial: trial}}
      apiVersion: v1
    shop/README.md: |
      This is not a manifest.
    shop/Widget-r1.yaml: |
      kind: Widget
      metadata: {name: "r1", labels: {trial: trial}}
      apiVersion: example.test/v1
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/README.md: |
      This is not a manifest.
    spare/Widget-r4.yaml: |
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true"}}
      apiVersion: example.test/v1
- files:
    cart/templates/Deployment-r3.yaml: |
      kind: Deployment
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    left/cart-renamed.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart-renamed, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", helm: {valuesObject: {storage: true}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    left/cart.yaml: ""
    right/shop-renamed.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-shop-renamed, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop-renamed", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
    right/shop.yaml: ""
  kept:
  - hub Namespace trial
  - hub apps/Deployment trial/r3
  - hub example.test/Widget trial/cart
  lost:
  - hub example.test/Widget trial/r1
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
