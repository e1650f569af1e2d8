# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:5c4f96d8f4039452f53c5364edec6d2aaa80fa5650fde1631f06ac6b75d372b0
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
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
      ---
      kind: ConfigMap
      metadata: {name: "hook", labels: {trial: trial}, annotations: {argocd.argoproj.io/hook: PreSync}}
      apiVersion: v1
- files:
    shop/resources.yaml: |
      kind: ConfigMap
      metadata: {name: "hook", labels: {trial: trial}, annotations: {argocd.argoproj.io/hook: PreSync}}
      apiVersion: v1
  kept:
  - hub ConfigMap trial/hook
  - hub Namespace trial
  - hub apps/Deployment trial/web
  verdict: safe
