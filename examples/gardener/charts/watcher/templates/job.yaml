apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ .Release.Name }}
spec:
  schedule: "*/10 * * * *"
  suspend: {{ not .Values.roster.hub.active }} # a standby hub runs this release too
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: watcher
              image: images.example.test/watcher:1
              args: [--kubeconfig=/var/run/seed/kubeconfig]
