# The tests put a cluster's name in place of NAME.
apiVersion: external-secrets.io/v1beta1
kind: ExternalSecret
metadata:
  name: register-NAME
  namespace: argocd
spec:
  refreshInterval: 2s
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  target:
    name: NAME-credentials
    template:
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          purpose: prod
      data:
        name: NAME
        server: "{{ .host }}"
        config: |
          {
            "bearerToken": "{{ .bearer }}",
            "tlsClientConfig": {"insecure": false, "caData": "{{ .authority | b64enc }}"}
          }
  data:
    - secretKey: host
      remoteRef: {key: clusters/NAME, property: server}
    - secretKey: bearer
      remoteRef: {key: clusters/NAME, property: token}
    - secretKey: authority
      remoteRef: {key: clusters/NAME, property: ca}
