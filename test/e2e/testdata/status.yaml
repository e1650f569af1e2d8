# The test puts the testbed's addresses in place of the words in capitals.
defaults:
  store: {name: vault}
  refreshInterval: 2s

applicationSets:
  - name: settings
    select: {purpose: [prod, stage]}
    template:
      metadata: {name: "settings-{{ .name }}"}
      spec:
        project: default
        source: {repoURL: REPOSITORY_URL, targetRevision: main, path: settings}
        destination: {server: "{{ .server }}", namespace: "settings-{{ .name }}"}
        syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}

# Last, so that the test can append to it.
clusters:
  - name: hub
    purpose: platform
    inCluster: true
  - name: east
    purpose: prod
    server: {key: clusters/east, property: server}
    auth:
      token: {key: clusters/east, property: token}
    tls:
      ca: {key: clusters/east, property: ca}
    labels: {tier: gold}
  - name: west
    purpose: stage
    server: WEST_SERVER
    auth:
      config: {key: clusters/west, property: config}
