# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:7dda4508767db42a4c66437fea9b1d9946b83d1cb6008f2cf3311bb485b430ac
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
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {volumes: [{name: before, persistentVolumeClaim: {claimName: data}}], containers: [{name: main, image: shop, volumeMounts: [{name: before, mountPath: /data}]}]}}}
- files:
    shop/README.md: |+
      This is not a manifest.

  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/data
  - hub apps/Deployment trial/web
  verdict: unchanged
- files:
    shop/resources.yaml: |
      kind: PersistentVolumeClaim
      metadata: {name: "new", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {volumes: [{name: after, persistentVolumeClaim: {claimName: new}}], containers: [{name: main, image: shop, volumeMounts: [{name: after, mountPath: /data}]}]}}}
      ---
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  kept:
  - hub Namespace trial
  - hub PersistentVolumeClaim trial/data
  - hub apps/Deployment trial/web
  verdict: destructive
