apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: platform
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - list:
        elements:
          - app: clusters
          - app: settings
  template:
    metadata:
      name: "platform-{{ .app }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.test/fleet
        targetRevision: HEAD
        path: "hub/{{ .app }}"
        directory: {recurse: true}
      destination: {server: https://kubernetes.default.svc, namespace: argocd}
      syncPolicy:
        automated: {prune: true}
