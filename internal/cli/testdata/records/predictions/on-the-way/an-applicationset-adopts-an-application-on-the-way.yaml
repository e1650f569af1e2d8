# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:4825b4dbdb8ed0e7aa5bf499f452e1b1b063dcb285e06f12814bce32728ce59c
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
    apps/Chart.yaml: |
      {apiVersion: v2, name: apps, version: 1.0.0}
    apps/templates/set.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-set, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-{{ .Values.app }}", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "{{ .Values.app }}", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
    apps/values.yaml: |
      app: shop
    front/all.yaml: |
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
    root/apps.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-apps, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "apps", helm: {valuesObject: {app: front}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/all.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- files:
    apps/templates/set.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-set, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: one}]}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-{{ .Values.name }}", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "{{ .Values.name }}", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
    apps/values.yaml: |
      name: shop
    root/apps.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-apps, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "apps", helm: {valuesObject: {name: front}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
  kept:
  - hub Namespace trial
  lost:
  - hub PersistentVolumeClaim trial/data
  - hub apps/Deployment trial/web
  verdict: destructive
