apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: prod-east
  namespace: argocd
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  target:
    template:
      metadata:
        labels: {argocd.argoproj.io/secret-type: cluster, purpose: prod}
      data:
        name: prod-east
        server: https://prod-east.example.test
        config: '{"bearerToken": "{{ .token }}"}'
  data:
    - secretKey: token
      remoteRef: {key: clusters/prod-east, property: token}
