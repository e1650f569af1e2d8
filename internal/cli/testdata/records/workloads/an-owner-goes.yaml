# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:2656495738e08ed82a34e49d10c25624c0924dc6b9c7a17992c718fc3d2e1afb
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
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
      ---
      kind: ConfigMap
      metadata: {name: "other", labels: {trial: trial}}
      apiVersion: v1
- files:
    shop/resources.yaml: |
      kind: PersistentVolumeClaim
      metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: settings, uid: owner}], name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
      ---
      kind: ConfigMap
      metadata: {name: "other", labels: {trial: trial}}
      apiVersion: v1
  kept:
  - hub ConfigMap trial/other
  - hub ConfigMap trial/settings
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/data
  verdict: destructive
- files:
    shop/resources.yaml: |
      kind: PersistentVolumeClaim
      metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: settings, uid: owner}], name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      kind: ConfigMap
      metadata: {name: "other", labels: {trial: trial}}
      apiVersion: v1
  kept:
  - hub ConfigMap trial/other
  - hub Namespace trial
  lost:
  - hub ConfigMap trial/settings
  - hub PersistentVolumeClaim trial/data
  verdict: destructive
