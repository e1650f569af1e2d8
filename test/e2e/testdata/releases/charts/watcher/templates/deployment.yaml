apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  # The testbed runs no pods. Paused, this counts as Suspended and not as Progressing.
  paused: true
  selector:
    matchLabels: {app: {{ .Release.Name | quote }} }
  template:
    metadata:
      labels: {app: {{ .Release.Name | quote }} }
    spec:
      initContainers:
        - {name: migrate, image: example.test/watcher}
      containers:
        - {name: watch, image: example.test/watcher}
