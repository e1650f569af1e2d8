configmap:
  clusters: {}
flyteadmin:
  image: images.example.test/admin:1
  additionalVolumes: []
  additionalVolumeMounts: []
