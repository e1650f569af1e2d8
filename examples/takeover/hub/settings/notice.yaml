apiVersion: v1
kind: ConfigMap
metadata:
  name: notice
data:
  text: This hub is managed from git.
