{{- range .Values.clusters }}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: cluster-{{ .name }}
  namespace: argocd
spec:
  refreshInterval: 1h
  secretStoreRef:
    kind: ClusterSecretStore
    name: onepassword
  target:
    name: cluster-{{ .name }}
    template:
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          purpose: {{ .purpose }}
          argocd-active: {{ .active | default false | quote }}
      data:
        name: {{ .name }}
        server: {{ .server }}
        config: '{{ "{{ .config }}" }}'
  data:
    - secretKey: config
      remoteRef:
        key: {{ .onePasswordItem }}/config
{{- end }}
