# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:60bd592d6b5e62ef93921d22e100e59eb653432e2718756e15d63373e77f7b59
roster: .
steps:
- files:
    roster.yaml: |+
      # One sequence of TestLive. The test replaces the words in capitals.
      repository: {url: https://git.example.test/fleet}
      purposes: []
      argocdSettings: {}
      defaults:
        store: {name: vault}
        refreshInterval: 5s
        auth:
          token: {key: pinned, property: token}
        tls:
          ca: {key: pinned, property: ca}

      clusters:
        - {name: pinned, server: "https://server-1.example.test", labels: {pinned: old}}
        - {name: pinned-spare, server: "https://server-2.example.test"}

    shop/job.yaml: |2

      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: shop}
      spec:
        schedule: "@yearly"
        jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: shop, image: "shop:1"}]}}}}
- files:
    roster.yaml: |+
      # One sequence of TestLive. The test replaces the words in capitals.
      repository: {url: https://git.example.test/fleet}
      purposes: []
      argocdSettings: {}
      defaults:
        store: {name: vault}
        refreshInterval: 5s
        auth:
          token: {key: pinned, property: token}
        tls:
          ca: {key: pinned, property: ca}

      clusters:
        - {name: pinned, server: "https://server-1.example.test", labels: {pinned: new}}
        - {name: pinned-spare, server: "https://server-2.example.test"}

  live:
    applications:
    - metadata:
        finalizers:
        - resources-finalizer.argocd.argoproj.io
        name: pinned
        namespace: argocd
        ownerReferences:
        - kind: ApplicationSet
          name: pinned
      spec:
        destination:
          namespace: pinned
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
          namespace: pinned
    - metadata:
        name: roster-pinned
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
          name: pinned
          namespace: argocd
          requiresPruning: true
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-pinned
          namespace: argocd
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-pinned-spare
          namespace: argocd
    applicationsets:
    - metadata:
        annotations:
          argocd.argoproj.io/sync-options: Delete=false,Prune=false
          argocd.argoproj.io/tracking-id: roster-pinned:argoproj.io/ApplicationSet:argocd/pinned
        name: pinned
        namespace: argocd
      spec:
        generators:
        - clusters:
            selector:
              matchExpressions:
              - key: pinned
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
              namespace: pinned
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
          name: pinned
          namespace: argocd
    secrets:
    - data:
        name: cGlubmVk
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          pinned: old
          reconcile.external-secrets.io/created-by: f62cfca6612d73397b1596496742c0a41fb75f074355d980c4ebeae1
          reconcile.external-secrets.io/managed: "true"
        name: cluster-pinned
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-pinned
    - data:
        name: cGlubmVkLXNwYXJl
        server: aHR0cHM6Ly9zZXJ2ZXItMi5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 76e77006c3dfaa60cbdeff97718fec0adbc03d12797a55efbd76d618
          reconcile.external-secrets.io/managed: "true"
        name: cluster-pinned-spare
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-pinned-spare
  verdict: destructive
