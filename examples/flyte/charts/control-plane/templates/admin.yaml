apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-clusters
data:
  clusters.yaml: {{ dict "clusters" .Values.configmap.clusters | toYaml | quote }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-admin
spec:
  replicas: {{ ternary 1 0 .Values.roster.active }}
  selector:
    matchLabels: {app: admin}
  template:
    metadata:
      labels: {app: admin}
    spec:
      initContainers:
        # It reads the credentials too, and the chart gives it no mount: Roster does.
        - name: prepare-clusters
          image: {{ .Values.flyteadmin.image }}
          volumeMounts:
            - {name: clusters, mountPath: /etc/admin}
      containers:
        - name: admin
          image: {{ .Values.flyteadmin.image }}
          volumeMounts:
            - {name: clusters, mountPath: /etc/admin}
            {{- range .Values.flyteadmin.additionalVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: clusters
          configMap: {name: {{ .Release.Name }}-clusters}
        {{- range .Values.flyteadmin.additionalVolumes }}
        - {{ toJson . }}
        {{- end }}
