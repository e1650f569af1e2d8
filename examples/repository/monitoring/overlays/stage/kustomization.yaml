resources: [../../base]
images:
  - {name: registry.example.test/agent, newTag: 2.1.0}
