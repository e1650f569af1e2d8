resources: [../../base]
images:
  - {name: registry.example.test/agent, newTag: 2.0.0}
