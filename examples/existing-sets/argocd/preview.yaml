apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: preview
spec:
  generators:
    - clusters:
        selector:
          matchLabels: {purpose: stage}
  template:
    metadata:
      name: "preview-{{name}}"
    spec:
      project: default
      source: {repoURL: https://git.example.test/fleet, targetRevision: HEAD, path: apps/preview}
      destination: {server: "{{server}}", namespace: preview}
