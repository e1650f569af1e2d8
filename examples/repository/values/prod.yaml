replicas: 3
database:
  enabled: true
  size: 100Gi
