apiVersion: roster/v1
repository: {url: https://git.example.test/fleet}
roots: [../bootstrap/root.yaml]

defaults:
  store: {name: vault}
  server: "https://${name}.example.test"
  auth:
    token: {key: "clusters/${name}", property: token}

applicationSets:
  - name: shop
    select: {purpose: [prod, stage]}
    template:
      metadata:
        name: "shop-{{ .name }}"
      spec:
        project: shop
        source:
          repoURL: https://git.example.test/fleet
          targetRevision: HEAD
          path: charts/shop
          helm:
            releaseName: shop
            valueFiles: ["/values/{{ .metadata.labels.purpose }}.yaml"]
            ignoreMissingValueFiles: true
        destination:
          server: "{{ .server }}"
          namespace: shop
        syncPolicy:
          automated:
            prune: true
          syncOptions: [CreateNamespace=true]

clusters:
  - {name: hub, purpose: platform, inCluster: true}
  - {name: stage-east, purpose: stage, labels: {monitoring: enabled}}
  - {name: prod-east, purpose: prod, labels: {monitoring: enabled}}
  - {name: prod-north, purpose: prod, labels: {monitoring: enabled}}
  - {name: prod-south, purpose: prod, labels: {monitoring: enabled}}
  - {name: prod-west, purpose: prod, labels: {monitoring: enabled}}
