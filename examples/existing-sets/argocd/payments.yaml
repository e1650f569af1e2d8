apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: payments
spec:
  generators:
    - clusters:
        selector:
          matchLabels: {purpose: prod}
  template:
    metadata:
      name: "payments-{{name}}"
    spec:
      project: default
      source: {repoURL: https://git.example.test/fleet, targetRevision: HEAD, path: apps/payments}
      destination: {server: "{{server}}", namespace: payments}
