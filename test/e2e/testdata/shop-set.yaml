apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: shop, namespace: argocd}
spec:
  generators:
    - clusters:
        selector:
          matchLabels: {purpose: prod}
  template:
    metadata: {name: "shop-{{name}}"}
    spec:
      project: default
      source: {repoURL: WORKLOADS_URL, targetRevision: main, path: shop}
      destination: {server: "{{server}}", namespace: "shop-{{name}}"}
      syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}
