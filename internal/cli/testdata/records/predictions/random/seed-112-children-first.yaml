# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:5043e4586c3f7747e326b8a93e43a9c614d9e443bc2451531df6a3ca221a531a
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
      {{ if .Values.storage }}
      kind: Deployment
      metadata: {name: "r3", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
      {{ end }}
    cart/templates/Deployment-r4.yaml: |
      kind: Deployment
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false, helm.sh/resource-policy: keep}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    cart/templates/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    left/README.md: |
      This is not a manifest.
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", helm: {valuesObject: {storage: true}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Delete=false], }}
    left/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "left", labels: {trial: trial}}
      apiVersion: v1
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, allowEmpty: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    right/README.md: |
      This is not a manifest.
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/ConfigMap-r1.yaml: |
      kind: ConfigMap
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm, helm.sh/resource-policy: keep}}
      apiVersion: v1
    shop/Deployment-r2.yaml: |
      kind: Deployment
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true", helm.sh/resource-policy: keep}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/Deployment-r4.yaml: |
      kind: Deployment
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false, helm.sh/resource-policy: keep}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    spare/README.md: |
      This is not a manifest.
- files:
    shop/ConfigMap-r1.yaml: |
      kind: ConfigMap
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    shop/ConfigMap-r5.yaml: |
      kind: ConfigMap
      metadata: {name: "r5", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false, helm.sh/resource-policy: keep}}
      apiVersion: v1
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm}}
      apiVersion: example.test/v1
  kept:
  - hub Namespace trial
  - hub apps/Deployment trial/r3
  - hub apps/Deployment trial/r4
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/shop
  lost:
  - hub apps/Deployment trial/r2
  mayBeUnfinished: true
