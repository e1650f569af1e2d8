# The values file of a one-template Helm chart is a roster as it stands.
# Each item in 1Password has a field "config" that holds Argo CD's cluster config as JSON.
clusters:
  - name: stage-east
    purpose: stage
    server: https://stage-east.example.test
    onePasswordItem: k3m9x2
  - name: prod-east
    purpose: prod
    server: https://prod-east.example.test
    onePasswordItem: p7q4w8
