# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:b2bc57f73cbfdf21cff9374b6c1324afc09ef11977c2a4bfd8ae357a28cf26bd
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
      kind: Widget
      metadata: {name: "hook", labels: {trial: trial}, annotations: {argocd.argoproj.io/hook: PreSync}}
      apiVersion: example.test/v1
      ---
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
- files:
    shop/resources.yaml: |
      kind: Widget
      metadata: {name: "hook", labels: {trial: trial}, annotations: {argocd.argoproj.io/hook: PreSync}}
      apiVersion: example.test/v1
      ---
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}, annotations: {example.test/edited: once}}
      apiVersion: v1
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  lost:
  - hub example.test/Widget trial/hook
  verdict: destructive
