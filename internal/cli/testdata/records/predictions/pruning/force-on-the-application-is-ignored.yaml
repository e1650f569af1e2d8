# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:698dc8d076c683fb1383dcca8838f7801ba07e53403b533bd3166af4464c6790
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
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, Force=true, Replace=true], }}
    shop/README.md: |
      This is not a manifest.
    shop/resources.yaml: |
      kind: Widget
      metadata: {name: "one", labels: {trial: trial}}
      apiVersion: example.test/v1
- files:
    shop/resources.yaml: |
      kind: Widget
      metadata: {name: "one", labels: {trial: trial}, annotations: {example.test/edited: once}}
      apiVersion: example.test/v1
  kept:
  - hub Namespace trial
  - hub example.test/Widget trial/one
  verdict: safe
