apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: monitoring
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - clusters:
        selector:
          matchLabels:
            monitoring: enabled
  template:
    metadata:
      name: "monitoring-{{ .name }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.test/fleet
        targetRevision: HEAD
        path: "monitoring/overlays/{{ .metadata.labels.purpose }}"
      destination:
        server: "{{ .server }}"
        namespace: monitoring
      syncPolicy:
        automated:
          prune: true
        syncOptions: [CreateNamespace=true]
