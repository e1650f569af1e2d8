# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:724bde432ebc82239180292dbd14744a9a28e997a4f999df91546be468af54f4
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
          token: {key: preserved, property: token}
        tls:
          ca: {key: preserved, property: ca}

      clusters:
        - {name: preserved, server: "https://server-1.example.test", labels: {preserved: old}}
        - {name: preserved-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: preserved
          select: {matchExpressions: [{key: preserved, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: true}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: preserved}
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
          token: {key: preserved, property: token}
        tls:
          ca: {key: preserved, property: ca}

      clusters:
        - {name: preserved, server: "https://server-1.example.test", labels: {preserved: new}}
        - {name: preserved-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: preserved
          select: {matchExpressions: [{key: preserved, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: true}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: preserved}
              syncPolicy: {automated: {prune: false}, syncOptions: [CreateNamespace=true]}
  live:
    applications:
    - metadata:
        finalizers:
        - resources-finalizer.argocd.argoproj.io
        name: preserved
        namespace: argocd
        ownerReferences:
        - kind: ApplicationSet
          name: preserved
      spec:
        destination:
          namespace: preserved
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
          namespace: preserved
    - metadata:
        name: roster-preserved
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
          name: preserved
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-preserved
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-preserved-spare
          namespace: argocd
    applicationsets:
    - metadata:
        annotations:
          argocd.argoproj.io/sync-options: Delete=false
          argocd.argoproj.io/tracking-id: roster-preserved:argoproj.io/ApplicationSet:argocd/preserved
        name: preserved
        namespace: argocd
      spec:
        generators:
        - clusters:
            selector:
              matchExpressions:
              - key: preserved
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
              namespace: preserved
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
          name: preserved
          namespace: argocd
    secrets:
    - data:
        name: cHJlc2VydmVk
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          preserved: old
          reconcile.external-secrets.io/created-by: 8e10379c920f8a5a0cda8f153342947f959c3521d7e9764d8c098c4a
          reconcile.external-secrets.io/managed: "true"
        name: cluster-preserved
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-preserved
    - data:
        name: cHJlc2VydmVkLXNwYXJl
        server: aHR0cHM6Ly9zZXJ2ZXItMi5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 6ff551f3519063a2ef0f35bfd70f66814d5faf2f31ad23bec5693da5
          reconcile.external-secrets.io/managed: "true"
        name: cluster-preserved-spare
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-preserved-spare
  verdict: destructive
