apiVersion: roster/v1
# argocdVersion: "MAJOR.MINOR" # your hub's release, as `argocd version` prints it
purposes: [platform, prod, stage, dev]

# Every cluster inherits these. Credentials stay in the secret store; the roster only points at them.
defaults:
  store: {name: vault} # a ClusterSecretStore of External Secrets Operator
  auth:
    token: {key: "clusters/${name}", property: token}
  tls:
    ca: {key: "clusters/${name}", property: ca}

clusters:
  - name: hub
    purpose: platform
    inCluster: true # where Argo CD runs
  - name: stage-east
    purpose: stage
    server: https://stage-east.example.test

selectors:
  workloads: {purpose: [prod, stage, dev]}

applicationSets:
  - name: shop
    select: workloads
    template:
      metadata:
        name: "shop-{{ .nameNormalized }}"
      spec:
        project: default
        source: {repoURL: https://git.example.test/fleet, targetRevision: HEAD, path: apps/shop}
        destination: {server: "{{ .server }}", namespace: shop}
        syncPolicy:
          automated: {prune: true}
          syncOptions: [CreateNamespace=true]
