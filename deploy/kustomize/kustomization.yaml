# Adds the Roster sidecar to Argo CD's upstream install; see docs/install.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: repo-server.yaml
