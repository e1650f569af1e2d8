# The test puts the testbed's addresses in place of the words in capitals.
defaults:
  store: {name: vault}
  refreshInterval: 2s
  server: {key: "clusters/${name}", property: server}
  auth:
    token: {key: "clusters/${name}", property: token}
  tls:
    ca: {key: "clusters/${name}", property: ca}

clusters:
  - name: hub-east
    purpose: platform
    active: true # east
  - name: hub-west
    purpose: platform
    active: false # west
  - name: prod
    purpose: prod
    labels: {tier: gold}

applicationSets:
  - name: shop
    select: {labels: {tier: gold}}
    template:
      metadata: {name: shop}
      spec: &shop
        project: default
        source: {repoURL: REPOSITORY_URL, targetRevision: main, path: shop}
        destination: {server: "{{ .server }}", namespace: shop}
        syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}

  # The control: it has the finalizer that standby-finalizer warns of.
  - name: scratch
    select: {labels: {tier: gold}}
    spec:
      syncPolicy: {preserveResourcesOnDeletion: false}
    template:
      metadata: {name: scratch}
      spec:
        <<: *shop
        destination: {server: "{{ .server }}", namespace: scratch}

  # The same, but the test follows the runbook and drops its stored-up deletion.
  - name: rescued
    select: {labels: {tier: gold}}
    spec:
      syncPolicy: {preserveResourcesOnDeletion: false}
    template:
      metadata: {name: rescued}
      spec:
        <<: *shop
        destination: {server: "{{ .server }}", namespace: rescued}
