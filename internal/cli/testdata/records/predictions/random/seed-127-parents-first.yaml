# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:fb9e57b2d9d5ce1bf9f04b2930b1a336f05ae9a163e1fa0b1e3af8baa1cdea9d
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
      metadata: {name: "r3", labels: {trial: trial}, annotations: {helm.sh/resource-policy: keep}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
      {{ end }}
    cart/templates/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    cart/templates/Widget-r4.yaml: |
      {{ if .Values.storage }}
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm}}
      apiVersion: example.test/v1
      {{ end }}
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {env: prod, trial: trial}, auth: {exec: {command: login}}}]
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
        generators: [{clusters: {selector: {matchLabels: {trial: trial}, matchExpressions: [{key: env, operator: NotIn, values: [none]}]}}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-cart", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", helm: {ignoreMissingValueFiles: true, valueFiles: ['{{ index .metadata.labels "env" }}.yaml']}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Replace=true], }}}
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
        generators: [{clusters: {selector: {matchLabels: {trial: trial}, matchExpressions: [{key: env, operator: NotIn, values: [none]}]}}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Prune=confirm, Delete=confirm], }}}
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
    root/roster.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-roster, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "fleet", plugin: {name: roster}}, destination: {server: "https://kubernetes.default.svc", namespace: "argocd"}, syncPolicy: {automated: {prune: true, selfHeal: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/ConfigMap-r2.yaml: |
      kind: ConfigMap
      metadata: {name: "r2", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
      apiVersion: v1
    shop/Deployment-r1.yaml: |
      kind: Deployment
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Prune=confirm}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/README.md: |
      This is not a manifest.
    spare/Widget-r4.yaml: |
      kind: Widget
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm}}
      apiVersion: example.test/v1
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {env: dev, trial: trial}, auth: {exec: {command: login}}}]
    right/shop.yaml: ""
  kept:
  - hub Namespace trial
  - hub apps/Deployment trial/r1
  - hub apps/Deployment trial/r3
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r4
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
