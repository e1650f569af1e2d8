apiVersion: v1
kind: Pod
metadata:
  name: probe
  annotations: {helm.sh/hook: test}
spec:
  containers: [{name: probe, image: example.test/shop}]
