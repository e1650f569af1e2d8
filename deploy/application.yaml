# The Application that syncs the roster. Set repoURL and path, and apply it once; see docs/install.md.
# It has no finalizer, so deleting it leaves the fleet registered.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: roster
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.test/fleet
    targetRevision: HEAD
    path: fleet
    plugin:
      name: roster
      # Where several platform clusters each run an Argo CD, say which this is:
      # parameters: [{name: hub, string: hub-east}]
  destination:
    server: https://kubernetes.default.svc
    namespace: argocd
  syncPolicy:
    automated: {prune: true, selfHeal: true}
  # External Secrets Operator 2.3 to 2.6 fills in this field, and older releases refuse it, so Roster cannot write it.
  # Under ServerSideApply=true, that would show as OutOfSync for ever.
  ignoreDifferences:
    - group: external-secrets.io
      kind: ExternalSecret
      jqPathExpressions:
        - .spec.data[]?.remoteRef.nullBytePolicy
        - .spec.dataFrom[]?.extract.nullBytePolicy
        - .spec.dataFrom[]?.find.nullBytePolicy
