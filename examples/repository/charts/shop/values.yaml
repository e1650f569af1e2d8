replicas: 1
database:
  enabled: false
  size: 1Gi
