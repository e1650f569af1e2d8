apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "common.name" . }}
data:
  values: {{ toJson .Values | quote }}
