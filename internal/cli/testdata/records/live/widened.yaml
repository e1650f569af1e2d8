# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:3b3fb7985cae872681259da9d812d4e2f70c1a641a0f2b29f4530a8f852c89d6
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
          token: {key: widened, property: token}
        tls:
          ca: {key: widened, property: ca}

      clusters:
        - {name: widened, server: "https://server-1.example.test", labels: {widened: new}}
        - {name: widened-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: widened
          select: {matchExpressions: [{key: widened, operator: In, values: [old, new]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: widened}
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
          token: {key: widened, property: token}
        tls:
          ca: {key: widened, property: ca}

      clusters:
        - {name: widened, server: "https://server-1.example.test", labels: {widened: new}}
        - {name: widened-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: widened
          select: {matchExpressions: [{key: widened, operator: In, values: [new]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: widened}
              syncPolicy: {automated: {prune: false}, syncOptions: [CreateNamespace=true]}
  live:
    applications:
    - metadata:
        name: roster-widened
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
          name: widened
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-widened
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-widened-spare
          namespace: argocd
    - metadata:
        finalizers:
        - resources-finalizer.argocd.argoproj.io
        name: widened
        namespace: argocd
        ownerReferences:
        - kind: ApplicationSet
          name: widened
      spec:
        destination:
          namespace: widened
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
          namespace: widened
    applicationsets:
    - metadata:
        annotations:
          argocd.argoproj.io/sync-options: Delete=false
          argocd.argoproj.io/tracking-id: roster-widened:argoproj.io/ApplicationSet:argocd/widened
        name: widened
        namespace: argocd
      spec:
        generators:
        - clusters:
            selector:
              matchExpressions:
              - key: widened
                operator: In
                values:
                - old
                - new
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
              namespace: widened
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
          name: widened
          namespace: argocd
    secrets:
    - data:
        name: d2lkZW5lZA==
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 69caab6a546becc612deb6ff39cfc48db7aeef0dc95b9181e0638839
          reconcile.external-secrets.io/managed: "true"
          widened: old
        name: cluster-widened
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-widened
    - data:
        name: d2lkZW5lZC1zcGFyZQ==
        server: aHR0cHM6Ly9zZXJ2ZXItMi5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 5d588cb9304c20d8738668b5c6f3462f8a990ad3f53f1faf3737f9fa
          reconcile.external-secrets.io/managed: "true"
        name: cluster-widened-spare
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-widened-spare
  verdict: destructive
