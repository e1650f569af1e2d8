# One sequence of TestLive. The test replaces the words in capitals.
repository: {url: REPOSITORY_URL}
purposes: []
argocdSettings: {}
defaults:
  store: {name: vault}
  refreshInterval: 5s
  auth:
    token: {key: NAME, property: token}
  tls:
    ca: {key: NAME, property: ca}

clusters:
  - {name: NAME, server: "SERVER", labels: {NAME: old}}
  - {name: NAME-spare, server: "SPARE"}

applicationSets:
  - name: NAME
    select: {matchExpressions: [{key: NAME, operator: In, values: [old]}]}
    spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
    template:
      metadata: {name: "{{ .name }}"}
      spec:
        project: default
        source: {repoURL: REPOSITORY_URL, targetRevision: main, path: shop}
        destination: {server: "{{ .server }}", namespace: NAME}
        syncPolicy: {automated: {prune: false}, syncOptions: [CreateNamespace=true]}
