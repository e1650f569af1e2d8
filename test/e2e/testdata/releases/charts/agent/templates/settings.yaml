apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  greeting: {{ .Values.greeting }}
  purpose: {{ .Values.roster.purpose }}
  clusters: {{ len .Values.roster.clusters | quote }}
