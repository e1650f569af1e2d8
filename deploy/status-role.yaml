# The least that `roster status --wait` and `roster diff --live` need. Listing Secrets reveals every one in the
# namespace to the holder, so bind this as sparingly as access to Argo CD's own.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: roster-status
  namespace: argocd
rules:
  - apiGroups: [""]
    resources: [secrets, events]
    verbs: [list]
  - apiGroups: [external-secrets.io]
    resources: [externalsecrets]
    verbs: [list]
  - apiGroups: [argoproj.io]
    resources: [applications, applicationsets]
    verbs: [list]
