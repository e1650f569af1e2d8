# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:806b08c442f88ff3039d5e65a708094d772c8dc43573b3b029c302da41eb337c
roster: .
steps:
- files:
    roster.yaml: |
      # One sequence of TestLive. The test replaces the words in capitals.
      repository: {url: https://git.example.test/fleet}
      purposes: []
      argocdSettings: {}
      defaults:
        store: {name: vault}
        refreshInterval: 5s
        auth:
          token: {key: moved, property: token}
        tls:
          ca: {key: moved, property: ca}

      clusters:
        - {name: moved, server: "https://server-1.example.test", labels: {moved: old}}
        - {name: moved-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: moved
          select: {matchExpressions: [{key: moved, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: elsewhere}
              syncPolicy: {automated: {prune: false}, syncOptions: [CreateNamespace=true]}
    shop/job.yaml: |2

      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: shop}
      spec:
        schedule: "@yearly"
        jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: shop, image: "shop:1"}]}}}}
- files:
    roster.yaml: |
      # One sequence of TestLive. The test replaces the words in capitals.
      repository: {url: https://git.example.test/fleet}
      purposes: []
      argocdSettings: {}
      defaults:
        store: {name: vault}
        refreshInterval: 5s
        auth:
          token: {key: moved, property: token}
        tls:
          ca: {key: moved, property: ca}

      clusters:
        - {name: moved, server: "https://server-1.example.test", labels: {moved: old}}
        - {name: moved-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: moved
          select: {matchExpressions: [{key: moved, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: elsewhere}
              syncPolicy: {automated: {prune: true}, syncOptions: [CreateNamespace=true]}
  live:
    applications:
    - metadata:
        finalizers:
        - resources-finalizer.argocd.argoproj.io
        name: moved
        namespace: argocd
        ownerReferences:
        - kind: ApplicationSet
          name: moved
      spec:
        destination:
          namespace: elsewhere
          server: https://server-1.example.test
        project: default
        source:
          path: shop
          repoURL: https://git.example.test/fleet
          targetRevision: main
        syncPolicy:
          automated:
            prune: false
          syncOptions:
          - CreateNamespace=true
      status:
        resources:
        - group: batch
          kind: CronJob
          name: shop
          namespace: elsewhere
        - group: batch
          kind: CronJob
          name: shop
          namespace: moved
          requiresPruning: true
    - metadata:
        name: roster-moved
        namespace: argocd
      spec:
        destination:
          namespace: argocd
          server: https://kubernetes.default.svc
        project: default
        source:
          path: .
          plugin:
            name: roster
          repoURL: https://git.example.test/fleet
          targetRevision: main
        syncPolicy:
          automated:
            prune: true
            selfHeal: true
      status:
        resources:
        - group: argoproj.io
          kind: ApplicationSet
          name: moved
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-moved
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-moved-spare
          namespace: argocd
    applicationsets:
    - metadata:
        annotations:
          argocd.argoproj.io/sync-options: Delete=false
          argocd.argoproj.io/tracking-id: roster-moved:argoproj.io/ApplicationSet:argocd/moved
        name: moved
        namespace: argocd
      spec:
        generators:
        - clusters:
            selector:
              matchExpressions:
              - key: moved
                operator: In
                values:
                - old
              matchLabels:
                argocd.argoproj.io/secret-type: cluster
        goTemplate: true
        goTemplateOptions:
        - missingkey=error
        syncPolicy:
          preserveResourcesOnDeletion: false
        template:
          metadata:
            name: '{{ .name }}'
          spec:
            destination:
              namespace: elsewhere
              server: '{{ .server }}'
            project: default
            source:
              path: shop
              repoURL: https://git.example.test/fleet
              targetRevision: main
            syncPolicy:
              automated:
                prune: false
              syncOptions:
              - CreateNamespace=true
      status:
        resources:
        - group: argoproj.io
          kind: Application
          name: moved
          namespace: argocd
    secrets:
    - data:
        name: bW92ZWQ=
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          moved: old
          reconcile.external-secrets.io/created-by: 38b54cac8b65d435cdef584d561516f8282b26de89ed03451abaf7d3
          reconcile.external-secrets.io/managed: "true"
        name: cluster-moved
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-moved
    - data:
        name: bW92ZWQtc3BhcmU=
        server: aHR0cHM6Ly9zZXJ2ZXItMi5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 1943022d1f0bfa6cfbac51146e7ecb85e11afab7426c3045ae21efb4
          reconcile.external-secrets.io/managed: "true"
        name: cluster-moved-spare
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-moved-spare
  verdict: destructive
