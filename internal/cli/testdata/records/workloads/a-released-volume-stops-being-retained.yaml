# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:4e50fc87dd8e62187023ce38d6a9f4c59a2b29d8bd6e3e96f072d81ae9128158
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
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: trial, hostPath: {path: /tmp/roster-testbed-has-no-such-folder/trial}, persistentVolumeReclaimPolicy: Retain}
  kept:
  - hub Namespace trial
  - hub PersistentVolume trial
  lost:
  - hub PersistentVolumeClaim trial/data
  verdict: destructive
- files:
    shop/resources.yaml: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: trial, labels: {trial: trial}}
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], storageClassName: trial, hostPath: {path: /tmp/roster-testbed-has-no-such-folder/trial}, persistentVolumeReclaimPolicy: Delete}
  kept:
  - hub Namespace trial
  lost:
  - hub PersistentVolume trial
  verdict: destructive
