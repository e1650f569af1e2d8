# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:49f858ed0ffa78806dd7580e821bcfb0b1a97fd22e8c8b27163e0857beb6b3a8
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
      metadata: {name: "db", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data, labels: {trial: trial}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}], replicas: 3, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
- files:
    shop/README.md: |+
      This is not a manifest.

  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/data-db-0
  - hub PersistentVolumeClaim trial/data-db-1
  - hub PersistentVolumeClaim trial/data-db-2
  - hub apps/StatefulSet trial/db
  verdict: unchanged
- files:
    shop/resources.yaml: |
      kind: StatefulSet
      metadata: {name: "db", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data, labels: {trial: trial}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}], persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, replicas: 1, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/data-db-0
  - hub apps/StatefulSet trial/db
  lost:
  - hub PersistentVolumeClaim trial/data-db-1
  - hub PersistentVolumeClaim trial/data-db-2
  verdict: destructive
