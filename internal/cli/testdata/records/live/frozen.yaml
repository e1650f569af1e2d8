# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:6506acb67283a71f3cde50cfbd57a4565637309926a24b94a4c0e9ff3edca8c9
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
          token: {key: frozen, property: token}
        tls:
          ca: {key: frozen, property: ca}

      clusters:
        - {name: frozen, server: "https://server-1.example.test", labels: {frozen: new}}
        - {name: frozen-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: frozen
          select: {matchExpressions: [{key: frozen, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false, applicationsSync: create-update}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: frozen}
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
          token: {key: frozen, property: token}
        tls:
          ca: {key: frozen, property: ca}

      clusters:
        - {name: frozen, server: "https://server-1.example.test", labels: {frozen: new}}
        - {name: frozen-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: frozen
          select: {matchExpressions: [{key: frozen, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: true}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: frozen}
              syncPolicy: {automated: {prune: false}, syncOptions: [CreateNamespace=true]}
  live:
    applications:
    - metadata:
        finalizers:
        - resources-finalizer.argocd.argoproj.io
        name: frozen
        namespace: argocd
        ownerReferences:
        - kind: ApplicationSet
          name: frozen
      spec:
        destination:
          namespace: frozen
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
          namespace: frozen
    - metadata:
        name: roster-frozen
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
          name: frozen
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-frozen
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-frozen-spare
          namespace: argocd
    applicationsets:
    - metadata:
        annotations:
          argocd.argoproj.io/sync-options: Delete=false
          argocd.argoproj.io/tracking-id: roster-frozen:argoproj.io/ApplicationSet:argocd/frozen
        name: frozen
        namespace: argocd
      spec:
        generators:
        - clusters:
            selector:
              matchExpressions:
              - key: frozen
                operator: In
                values:
                - old
              matchLabels:
                argocd.argoproj.io/secret-type: cluster
        goTemplate: true
        goTemplateOptions:
        - missingkey=error
        syncPolicy:
          applicationsSync: create-update
          preserveResourcesOnDeletion: false
        template:
          metadata:
            name: '{{ .name }}'
          spec:
            destination:
              namespace: frozen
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
          name: frozen
          namespace: argocd
    secrets:
    - data:
        name: ZnJvemVu
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          frozen: new
          reconcile.external-secrets.io/created-by: 369294f6bd614be130a155e48d417f1487f1f45972d8cc5d28940309
          reconcile.external-secrets.io/managed: "true"
        name: cluster-frozen
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-frozen
    - data:
        name: ZnJvemVuLXNwYXJl
        server: aHR0cHM6Ly9zZXJ2ZXItMi5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 67fb80e7b052f7e7726784955eab9417f604305d028ee455761e2eb4
          reconcile.external-secrets.io/managed: "true"
        name: cluster-frozen-spare
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-frozen-spare
  verdict: destructive
