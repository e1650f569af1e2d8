# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:3568a1a6962870b6516bd22bc62ded5c3ed274ed11d9dddcbe0e0564c876ef44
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
          token: {key: shared, property: token}
        tls:
          ca: {key: shared, property: ca}

      clusters:
        - {name: shared, server: "https://server-1.example.test", labels: {shared: old}}
        - {name: shared-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: shared
          select: {matchExpressions: [{key: shared, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: shared}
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
          token: {key: shared, property: token}
        tls:
          ca: {key: shared, property: ca}

      clusters:
        - {name: shared-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: shared
          select: {matchExpressions: [{key: shared, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: shared}
              syncPolicy: {automated: {prune: false}, syncOptions: [CreateNamespace=true]}
  live:
    applications:
    - metadata:
        name: roster-shared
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
          name: shared
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-shared
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-shared-spare
          namespace: argocd
    - metadata:
        finalizers:
        - resources-finalizer.argocd.argoproj.io
        name: shared
        namespace: argocd
        ownerReferences:
        - kind: ApplicationSet
          name: shared
      spec:
        destination:
          namespace: shared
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
          namespace: shared
    applicationsets:
    - metadata:
        annotations:
          argocd.argoproj.io/sync-options: Delete=false
          argocd.argoproj.io/tracking-id: roster-shared:argoproj.io/ApplicationSet:argocd/shared
        name: shared
        namespace: argocd
      spec:
        generators:
        - clusters:
            selector:
              matchExpressions:
              - key: shared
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
              namespace: shared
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
          name: shared
          namespace: argocd
    secrets:
    - data:
        name: c2hhcmVk
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 40ad9c7089c4ea374479303aee72364292f63ff67b8a88f38298f188
          reconcile.external-secrets.io/managed: "true"
          shared: old
        name: cluster-shared
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-shared
    - data:
        name: c2hhcmVkLXNwYXJl
        server: aHR0cHM6Ly9zZXJ2ZXItMi5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: c032f3164c02b7db2a82eaa5a81455cd90ac6b68bbb0c965d7b0a030
          reconcile.external-secrets.io/managed: "true"
        name: cluster-shared-spare
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-shared-spare
    - data:
        name: bGVnYWN5
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
        name: shared-by-hand
        namespace: argocd
  verdict: destructive
