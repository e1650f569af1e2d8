# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:4c9dfc3c9b27ea29c60282b2c1d2f1dacf28b7d0aa114eb79825ffaa286f1181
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
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: trial, labels: {trial: trial}}
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: trial, hostPath: {path: /tmp/roster-testbed-has-no-such-folder/trial}, persistentVolumeReclaimPolicy: Retain}
      ---
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {storageClassName: trial, volumeName: trial, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
- files:
    shop/README.md: |+
      This is not a manifest.

  kept:
  - hub Namespace trial
  - hub PersistentVolume trial
  - hub PersistentVolumeClaim trial/data
  verdict: unchanged
- files:
    shop/resources.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: trial, labels: {trial: trial}}
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: trial, hostPath: {path: /tmp/roster-testbed-has-no-such-folder/trial}, persistentVolumeReclaimPolicy: Delete}
      ---
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {storageClassName: trial, volumeName: trial, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  kept:
  - hub Namespace trial
  - hub PersistentVolume trial
  - hub PersistentVolumeClaim trial/data
  verdict: safe
