# The tests put the testbed's addresses in place of the words in capitals.
defaults:
  store: {name: vault}
  refreshInterval: 2s

clusters:
  - name: hub
    purpose: platform
    inCluster: true
  - name: east
    purpose: stage
    server: {key: "clusters/${name}", property: server}
    auth:
      token: {key: "clusters/${name}", property: token}
    tls:
      ca: {key: "clusters/${name}", property: ca}
    labels: {version: 1.10}
    annotations: {note: "{{ .token }}"}
  - name: west
    purpose: dev
    server: WEST_SERVER
    auth:
      config: {key: clusters/west, property: config}

applicationSets:
  - name: shop
    select: {purpose: [stage, dev]}
    template:
      metadata: {name: "shop-{{ .name }}"}
      spec: &shop
        project: default
        source: {repoURL: WORKLOADS_URL, targetRevision: main, path: shop}
        destination: {server: "{{ .server }}", namespace: "shop-{{ .name }}"}
        syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}

  # The control: without Roster's default, leaving the set does destroy a workload.
  - name: scratch
    select: {purpose: stage}
    spec:
      syncPolicy: {preserveResourcesOnDeletion: false}
    template:
      metadata: {name: "scratch-{{ .name }}"}
      spec:
        <<: *shop
        destination: {server: "{{ .server }}", namespace: "scratch-{{ .name }}"}
