# Each set has a label of its own, so that one edit touches one Application. The test puts the
# testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
defaults:
  store: {name: vault}
  auth:
    token: {key: remote, property: token}
  tls:
    ca: {key: remote, property: ca}

clusters:
  - {name: hub, purpose: platform, inCluster: true, labels: {site: hub, plain: a}}
  - {name: gone, purpose: dev, server: "ALIAS", labels: {site: gone, plain: b}}
  - {name: old, purpose: dev, server: "ALIAS", labels: {site: renamed, plain: c}}
  - {name: moved, purpose: dev, server: "ALIAS", labels: {site: moved, plain: d}}
  - {name: former, purpose: dev, server: "ALIAS", labels: {site: former, plain: l}}
  - {name: lapsed, purpose: dev, server: "ALIAS", labels: {site: lapsed, plain: m}}
  - {name: overtaken, purpose: dev, server: "ALIAS", labels: {site: overtaken, plain: n}}
  - {name: steady, purpose: dev, server: "ALIAS", labels: {site: steady, plain: o}}
  - name: east
    purpose: stage
    server: EAST_SERVER
    labels:
      site: east
      plain: e
      preserved: f
      finalized: g
      frozen: h
      raced: i
      settled: p
      pinned: k

x-template: &template
  metadata: {name: "{{ .app }}-{{ .name }}"}
  spec:
    project: default
    source: {repoURL: WORKLOADS_URL, targetRevision: main, path: shop}
    destination: {server: "{{ .server }}", namespace: "{{ .app }}-{{ .metadata.labels.site }}"}
    syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}
x-destructive: &destructive {syncPolicy: {preserveResourcesOnDeletion: false}}
x-frozen: &frozen {syncPolicy: {preserveResourcesOnDeletion: false, applicationsSync: create-update}}

applicationSets:
  - name: plain
    select: {matchExpressions: [{key: plain, operator: Exists}]}
    apps: [{app: plain}]
    spec: *destructive
    template: *template
  - name: preserved
    select: {labels: {preserved: f}}
    apps: [{app: preserved}]
    template: *template
  - name: finalized
    select: {labels: {finalized: g}}
    apps: [{app: finalized}]
    template:
      <<: *template
      metadata: {name: "{{ .app }}-{{ .name }}", finalizers: [resources-finalizer.argocd.argoproj.io]}
  - name: frozen
    select: {labels: {frozen: h}}
    apps: [{app: frozen}]
    spec: *frozen
    template: *template
  - {name: raced, select: {labels: {raced: i}}, apps: [{app: raced}], spec: *destructive, template: *template}
  - {name: settled, select: {labels: {settled: p}}, apps: [{app: settled}], spec: *destructive, template: *template}
  - {name: pinned, select: {labels: {pinned: k}}, apps: [{app: pinned}], syncOptions: [Prune=false], spec: *destructive, template: *template}
  - {name: retired, select: {purpose: stage}, apps: [{app: retired}], spec: *destructive, template: *template}
  - {name: archived, select: {purpose: stage}, apps: [{app: archived}], template: *template}
  - {name: thawed, select: {purpose: stage}, apps: [{app: thawed}], spec: *frozen, template: *template}
  - {name: disowned, select: {purpose: stage}, apps: [{app: disowned}], spec: *frozen, template: *template}
