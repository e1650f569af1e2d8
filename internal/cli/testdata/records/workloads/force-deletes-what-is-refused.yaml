# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:0b587b674222da4882a6b832fdad8b53e662f9879728b4c17c0adec0cf9d0ed9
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
    root/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/README.md: |
      This is not a manifest.
    shop/resources.yaml: |
      kind: StatefulSet
      metadata: {name: "db", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Force=true}}
      apiVersion: apps/v1
      spec: {podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data, labels: {trial: trial}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}], replicas: 1, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
- files:
    shop/README.md: |+
      This is not a manifest.

  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/data-db-0
  - hub apps/StatefulSet trial/db
  verdict: unchanged
- files:
    shop/resources.yaml: |
      kind: StatefulSet
      metadata: {name: "db", labels: {trial: trial}, annotations: {argocd.argoproj.io/sync-options: Force=true}}
      apiVersion: apps/v1
      spec: {podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data, labels: {trial: trial}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}], replicas: 1, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]}}}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/data-db-0
  lost:
  - hub apps/StatefulSet trial/db
  verdict: destructive
