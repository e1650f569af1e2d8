# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:ea795d0b34be994b12ba8f131ceec6758593d3a7093ab534096f88b8fb066043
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
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true, ServerSideApply=true], }}
    shop/README.md: |
      This is not a manifest.
    shop/resources.yaml: |
      {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: shop}, subjects: [{kind: Group, name: shop}], roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}
- files:
    shop/resources.yaml: |
      {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: shop}, subjects: [{kind: Group, name: shop}], roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}}
  kept:
  - hub Namespace trial
  verdict: safe
