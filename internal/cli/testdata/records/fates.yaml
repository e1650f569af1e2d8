# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:736a24814afc5a56a7ea4114b90fef5c260ba3682703d477bbc24fb3a0e01a00
roster: .
steps:
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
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
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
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
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of archived-east
  - workloads of disowned-east
  - workloads of finalized-east
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of preserved-east
  - workloads of raced-east
  - workloads of retired-east
  - workloads of settled-east
  - workloads of thawed-east
  lost:
  - workloads of plain-east
  verdict: destructive
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            finalized: g
            frozen: h
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of archived-east
  - workloads of disowned-east
  - workloads of finalized-east
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of preserved-east
  - workloads of raced-east
  - workloads of retired-east
  - workloads of settled-east
  - workloads of thawed-east
  verdict: incomplete
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            frozen: h
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of archived-east
  - workloads of disowned-east
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of retired-east
  - workloads of settled-east
  - workloads of thawed-east
  lost:
  - workloads of finalized-east
  verdict: destructive
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of archived-east
  - workloads of disowned-east
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of retired-east
  - workloads of settled-east
  - workloads of thawed-east
  verdict: incomplete
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
        - {name: archived, select: {purpose: stage}, apps: [{app: archived}], template: *template}
        - {name: thawed, select: {purpose: stage}, apps: [{app: thawed}], spec: *frozen, template: *template}
        - {name: disowned, select: {purpose: stage}, apps: [{app: disowned}], spec: *frozen, template: *template}
  kept:
  - workloads of archived-east
  - workloads of disowned-east
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  - workloads of thawed-east
  lost:
  - workloads of retired-east
  verdict: destructive
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
        - {name: thawed, select: {purpose: stage}, apps: [{app: thawed}], spec: *frozen, template: *template}
        - {name: disowned, select: {purpose: stage}, apps: [{app: disowned}], spec: *frozen, template: *template}
  kept:
  - workloads of archived-east
  - workloads of disowned-east
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  - workloads of thawed-east
  verdict: incomplete
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
        - {name: disowned, select: {purpose: stage}, apps: [{app: disowned}], spec: *frozen, template: *template}
  kept:
  - workloads of disowned-east
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  lost:
  - workloads of thawed-east
  verdict: destructive
- files:
    roster.yaml: |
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
        - {name: gone, purpose: dev, server: "https://server-1.example.test", labels: {site: gone, plain: b}}
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of disowned-east
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  verdict: destructive
- files:
    roster.yaml: |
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
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-gone
  - workloads of plain-hub
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  verdict: incomplete
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: old, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-old
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  lost:
  - workloads of plain-hub
  verdict: destructive
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: new, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: former, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  lost:
  - workloads of plain-old
  verdict: destructive
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: new, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: latter, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-former
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  verdict: destructive
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: new, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, secretName: renamed-moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: latter, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  verdict: destructive
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: new, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, secretName: renamed-moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: latter, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, secretName: renamed-lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  verdict: destructive
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: new, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, secretName: renamed-moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: latter, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, secretName: renamed-lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, secretName: renamed-overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: i
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  lost:
  - workloads of plain-overtaken
  verdict: destructive
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: new, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, secretName: renamed-moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: latter, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, secretName: renamed-lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, secretName: renamed-overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: j
            settled: p
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
        - {name: raced, select: {labels: {raced: j}}, apps: [{app: raced}], spec: *destructive, template: *template}
        - {name: settled, select: {labels: {settled: p}}, apps: [{app: settled}], spec: *destructive, template: *template}
        - {name: pinned, select: {labels: {pinned: k}}, apps: [{app: pinned}], syncOptions: [Prune=false], spec: *destructive, template: *template}
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of settled-east
  lost:
  - workloads of raced-east
  verdict: destructive
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: new, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, secretName: renamed-moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: latter, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, secretName: renamed-lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, secretName: renamed-overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: j
            settled: q
            pinned: k

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
        - {name: raced, select: {labels: {raced: j}}, apps: [{app: raced}], spec: *destructive, template: *template}
        - {name: settled, select: {labels: {settled: q}}, apps: [{app: settled}], spec: *destructive, template: *template}
        - {name: pinned, select: {labels: {pinned: k}}, apps: [{app: pinned}], syncOptions: [Prune=false], spec: *destructive, template: *template}
  kept:
  - workloads of frozen-east
  - workloads of pinned-east
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  verdict: destructive
- files:
    roster.yaml: |
      # Each set has a label of its own, so that one edit touches one Application. The test puts the
      # testbed's addresses in place of the words in capitals, with a different one for each ALIAS.
      defaults:
        store: {name: vault}
        auth:
          token: {key: remote, property: token}
        tls:
          ca: {key: remote, property: ca}

      clusters:
        - {name: new, purpose: dev, server: "https://server-2.example.test", labels: {site: renamed, plain: c}}
        - {name: moved, secretName: renamed-moved, purpose: dev, server: "https://server-3.example.test", labels: {site: moved, plain: d}}
        - {name: latter, purpose: dev, server: "https://server-4.example.test", labels: {site: former, plain: l}}
        - {name: lapsed, secretName: renamed-lapsed, purpose: dev, server: "https://server-5.example.test", labels: {site: lapsed, plain: m}}
        - {name: overtaken, secretName: renamed-overtaken, purpose: dev, server: "https://server-6.example.test", labels: {site: overtaken, plain: n}}
        - {name: steady, purpose: dev, server: "https://server-7.example.test", labels: {site: steady, plain: o}}
        - name: east
          purpose: stage
          server: https://server-8.example.test
          labels:
            site: east
            raced: j
            settled: q

      x-template: &template
        metadata: {name: "{{ .app }}-{{ .name }}"}
        spec:
          project: default
          source: {repoURL: https://git.example.test/workloads, targetRevision: main, path: shop}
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
        - {name: raced, select: {labels: {raced: j}}, apps: [{app: raced}], spec: *destructive, template: *template}
        - {name: settled, select: {labels: {settled: q}}, apps: [{app: settled}], spec: *destructive, template: *template}
  kept:
  - workloads of frozen-east
  - workloads of plain-lapsed
  - workloads of plain-moved
  - workloads of plain-overtaken
  - workloads of plain-steady
  - workloads of raced-east
  - workloads of settled-east
  lost:
  - workloads of pinned-east
  verdict: destructive
