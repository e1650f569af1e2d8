{{- $managers := dict }}
{{- range .Values.additional_resource_managers }}{{ $_ := set $managers .resource_manager.cluster_name .resource_manager }}{{ end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-master
spec:
  replicas: {{ ternary 1 0 .Values.roster.active }}
  selector:
    matchLabels: {app: master}
  template:
    metadata:
      labels: {app: master}
    spec:
      containers:
        - name: master
          image: {{ .Values.image }}
          args:
            {{- range $name, $manager := $managers }}
            - --cluster={{ $name }},slots={{ $manager.max_slots_per_pod }},kubeconfig=/clusters/{{ $name }}/{{ $manager.kubeconfig_secret_value }}
            {{- end }}
          volumeMounts:
            {{- range $name, $manager := $managers }}
            - {name: {{ $name }}, mountPath: /clusters/{{ $name }}, readOnly: true}
            {{- end }}
      volumes:
        {{- range $name, $manager := $managers }}
        - name: {{ $name }}
          secret: {secretName: {{ $manager.kubeconfig_secret_name }}}
        {{- end }}
