# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:288c096e759c777d45fbccb71eddf4ccb7f67550c1bcb91c3247243875c23bfe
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
          token: {key: paused, property: token}
        tls:
          ca: {key: paused, property: ca}

      clusters:
        - {name: paused, server: "https://server-1.example.test", skipReconcile: true, labels: {paused: old}}
        - {name: paused-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: paused
          select: {matchExpressions: [{key: paused, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: paused}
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
          token: {key: paused, property: token}
        tls:
          ca: {key: paused, property: ca}

      clusters:
        - {name: paused, server: "https://server-1.example.test", labels: {paused: old}}
        - {name: paused-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: paused
          select: {matchExpressions: [{key: paused, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: paused}
              syncPolicy: {automated: {prune: false}, syncOptions: [CreateNamespace=true]}
  live:
    applications:
    - metadata:
        deletionTimestamp: "1970-01-01T00:00:01Z"
        finalizers:
        - resources-finalizer.argocd.argoproj.io
        name: paused
        namespace: argocd
        ownerReferences:
        - kind: ApplicationSet
          name: paused
      spec:
        destination:
          namespace: paused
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
          namespace: paused
    - metadata:
        name: roster-paused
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
          name: paused
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-paused
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-paused-spare
          namespace: argocd
    applicationsets:
    - metadata:
        annotations:
          argocd.argoproj.io/sync-options: Delete=false
          argocd.argoproj.io/tracking-id: roster-paused:argoproj.io/ApplicationSet:argocd/paused
        name: paused
        namespace: argocd
      spec:
        generators:
        - clusters:
            selector:
              matchExpressions:
              - key: paused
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
              namespace: paused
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
    secrets:
    - data:
        name: cGF1c2Vk
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        annotations:
          argocd.argoproj.io/skip-reconcile: "true"
        labels:
          argocd.argoproj.io/secret-type: cluster
          paused: old
          reconcile.external-secrets.io/created-by: 54f81c2ed765a3ee441d52c31e87ebdd6e876de77477c88423747253
          reconcile.external-secrets.io/managed: "true"
        name: cluster-paused
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-paused
    - data:
        name: cGF1c2VkLXNwYXJl
        server: aHR0cHM6Ly9zZXJ2ZXItMi5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 397b3396a8ef95757af9aede28cdd489535362db0e48adafae93dff0
          reconcile.external-secrets.io/managed: "true"
        name: cluster-paused-spare
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-paused-spare
  verdict: destructive
