database:
  enabled: true
