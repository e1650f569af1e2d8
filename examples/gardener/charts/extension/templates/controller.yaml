apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: extension}
  template:
    metadata:
      labels: {app: extension}
    spec:
      containers:
        - name: controller
          image: {{ .Values.image }}
          args: [--seed={{ .Values.roster.name }}, --region={{ .Values.roster.labels.region }}]
