# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:406971b788b6998628a7b11137e63aff85ccd8a1085fc3751bb24a06642c09d8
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
          token: {key: refused, property: token}
        tls:
          ca: {key: refused, property: ca}

      clusters:
        - {name: refused, server: "https://server-1.example.test", labels: {refused: old}}
        - {name: refused-spare, server: "http://server-2.example.test"}

      applicationSets:
        - name: refused
          select: {matchExpressions: [{key: refused, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: true}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: refused}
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
          token: {key: refused, property: token}
        tls:
          ca: {key: refused, property: ca}

      clusters:
        - {name: refused, server: "https://server-1.example.test", labels: {refused: new}}
        - {name: refused-spare, server: "https://server-2.example.test"}

      applicationSets:
        - name: refused
          select: {matchExpressions: [{key: refused, operator: In, values: [old]}]}
          spec: {syncPolicy: {preserveResourcesOnDeletion: true}}
          template:
            metadata: {name: "{{ .name }}"}
            spec:
              project: default
              source: {repoURL: https://git.example.test/fleet, targetRevision: main, path: shop}
              destination: {server: "{{ .server }}", namespace: refused}
              syncPolicy: {automated: {prune: false}, syncOptions: [CreateNamespace=true]}
  live:
    applications:
    - metadata:
        finalizers:
        - resources-finalizer.argocd.argoproj.io
        name: refused
        namespace: argocd
        ownerReferences:
        - kind: ApplicationSet
          name: refused
      spec:
        destination:
          namespace: refused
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
          namespace: refused
    - metadata:
        name: roster-refused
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
            parameters:
            - name: strict
              string: "true"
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
          name: refused
          namespace: argocd
          requiresPruning: true
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-refused
          namespace: argocd
          requiresPruning: true
        - group: external-secrets.io
          kind: ExternalSecret
          name: cluster-refused-spare
          namespace: argocd
          requiresPruning: true
    applicationsets:
    - metadata:
        annotations:
          argocd.argoproj.io/sync-options: Delete=false
          argocd.argoproj.io/tracking-id: roster-refused:argoproj.io/ApplicationSet:argocd/refused
        name: refused
        namespace: argocd
      spec:
        generators:
        - clusters:
            selector:
              matchExpressions:
              - key: refused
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
              namespace: refused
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
          name: refused
          namespace: argocd
    secrets:
    - data:
        name: cmVmdXNlZA==
        server: aHR0cHM6Ly9zZXJ2ZXItMS5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 9f0bbbeef6e736a217324b9852430917030d9ceb229d326e47e98307
          reconcile.external-secrets.io/managed: "true"
          refused: old
        name: cluster-refused
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-refused
    - data:
        name: cmVmdXNlZC1zcGFyZQ==
        server: aHR0cHM6Ly9zZXJ2ZXItMi5leGFtcGxlLnRlc3Q=
      metadata:
        labels:
          argocd.argoproj.io/secret-type: cluster
          reconcile.external-secrets.io/created-by: 84afbea149008504461f7cdddb952a44508280712cfaaaa20ad9fac8
          reconcile.external-secrets.io/managed: "true"
        name: cluster-refused-spare
        namespace: argocd
        ownerReferences:
        - kind: ExternalSecret
          name: cluster-refused-spare
  verdict: destructive
