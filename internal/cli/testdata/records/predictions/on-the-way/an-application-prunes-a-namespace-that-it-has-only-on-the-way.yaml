# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:526801082b020318437947967bdeff467de358614a9c603e5449be12e6a14d38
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
    apps/templates/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop/{{ .Values.env }}", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    apps/values.yaml: |
      env: dev
    root/apps.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-apps, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "apps", helm: {valuesObject: {env: prod}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/dev/all.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      kind: Namespace
      metadata: {name: "trial", labels: {trial: trial}}
      apiVersion: v1
    shop/prod/all.yaml: |
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
      ---
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- files:
    apps/templates/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop/{{ .Values.stage }}", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    apps/values.yaml: |
      stage: dev
    root/apps.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-apps, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "apps", helm: {valuesObject: {stage: prod}}}, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
  lost:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/data
  - hub apps/Deployment trial/web
  verdict: destructive
