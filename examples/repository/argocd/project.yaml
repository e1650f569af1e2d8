apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata:
  name: shop
  namespace: argocd
spec:
  sourceRepos: [https://git.example.test/fleet]
  destinations:
    - {server: "*", namespace: shop}
  clusterResourceWhitelist:
    - {group: "", kind: Namespace}
