# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:6a6005b1565cad59700bf8df264acb57fdd51ae34e9e8d582c8980477f0493c0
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
    cart/templates/ConfigMap-r4.yaml: |
      {{ if .Values.storage }}
      kind: ConfigMap
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: v1
      {{ end }}
    cart/templates/Namespace-TRIAL.yaml: |
      kind: Namespace
      metadata: {name: "trial", labels: {trial: trial}}
      apiVersion: v1
    cart/templates/PersistentVolumeClaim-r3.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "r3", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    cart/templates/Widget-cart.yaml: |
      kind: Widget
      metadata: {name: "cart", labels: {trial: trial}}
      apiVersion: example.test/v1
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {env: prod, trial: trial}, auth: {exec: {command: login}}}]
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
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-shop, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{clusters: {selector: {matchLabels: {trial: trial}, matchExpressions: [{key: env, operator: NotIn, values: [none]}]}}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
    right/README.md: |
      This is not a manifest.
    root/left.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-left, namespace: argocd, labels: {trial: trial}, finalizers: [resources-finalizer.argocd.argoproj.io]}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "left", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/roster.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-roster, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "fleet", plugin: {name: roster}}, destination: {server: "https://kubernetes.default.svc", namespace: "argocd"}, syncPolicy: {automated: {prune: true, selfHeal: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/Deployment-r1.yaml: |
      kind: Deployment
      metadata: {name: "r1", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=confirm, helm.sh/resource-policy: keep}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    shop/README.md: |
      This is not a manifest.
    shop/Widget-r2.yaml: |
      kind: Widget
      metadata: {name: "r2", labels: {trial: trial}}
      apiVersion: example.test/v1
    shop/Widget-shop.yaml: |
      kind: Widget
      metadata: {name: "shop", labels: {trial: trial}}
      apiVersion: example.test/v1
    spare/ConfigMap-r4.yaml: |
      kind: ConfigMap
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: v1
    spare/README.md: |
      This is not a manifest.
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {envs: prod, trial: trial}, auth: {exec: {command: login}}}]
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-shop, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{clusters: {selector: {matchLabels: {trial: trial}, matchExpressions: [{key: envs, operator: NotIn, values: [none]}]}}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r3
  - hub apps/Deployment trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
- files:
    cart/prod.yaml: |
      storages: true
    cart/templates/ConfigMap-r4.yaml: |
      {{ if .Values.storages }}
      kind: ConfigMap
      metadata: {name: "r4", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
      apiVersion: v1
      {{ end }}
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {envss: prod, trial: trial}, auth: {exec: {command: login}}}]
    left/cart.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-cart, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "cart", helm: {valuesObject: {storages: true}}}, destination: {server: "https://server-1.example.test", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    left/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-shop, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{clusters: {selector: {matchLabels: {trial: trial}, matchExpressions: [{key: envss, operator: NotIn, values: [none]}]}}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/r3
  - hub apps/Deployment trial/r1
  - hub example.test/Widget trial/cart
  - hub example.test/Widget trial/r2
  - hub example.test/Widget trial/shop
  mayBeUnfinished: true
