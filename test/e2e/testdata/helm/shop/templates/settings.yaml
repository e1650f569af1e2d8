apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "common.name" . }}
  namespace: {{ .Release.Namespace }}
data:
  release: {{ toJson (pick .Release "Name" "Namespace" "Service" "Revision" "IsInstall" "IsUpgrade") | quote }}
  chart: {{ .Chart.Name }}-{{ .Chart.Version }}-{{ .Chart.AppVersion }}
  template: {{ .Template.Name }}
  kubernetes: {{ .Capabilities.KubeVersion.Version }} {{ .Capabilities.KubeVersion.Minor }}
  {{- range list "apps/v1" "example.test/v1" "example.test/v1/Cart" "absent.test/v1" }}
  has-{{ replace "/" "-" . }}: {{ $.Capabilities.APIVersions.Has . | quote }}
  {{- end }}
  banner: {{ tpl .Values.banner . }}
  large: {{ .Values.large | quote }}
  largeAsInteger: {{ .Values.large | int64 | quote }}
  replicasKind: {{ kindOf .Values.replicas }}
  limits: {{ toJson .Values.limits | quote }}
  ports: {{ toYaml .Values.ports | quote }}
  imported: {{ toJson .Values.imported | quote }}
  found: {{ lookup "v1" "Namespace" "" "default" | toJson | quote }}
  ignored: {{ .Files.Get "files/shop.bak" | quote }}
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
---
# A document with nothing in it.
---
apiVersion: example.test/v1
kind: Cart
metadata:
  name: numbers
spec:
  beyondFloat: 9007199254740993
  fraction: 0.5
  mode: 0644
  word: yes
  nothing: null
  replicas: {{ .Values.replicas }}
