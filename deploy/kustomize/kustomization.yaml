# Adds the Roster sidecar to Argo CD's upstream install; see docs/install.md.
# The one setting, in your own kustomization: kustomize edit set image registry.example.test/roster=IMAGE
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: repo-server.yaml
