# yaml-language-server: $schema=../../schemas/roster.schema.json
apiVersion: roster/v1
purposes: [platform, prod, stage]

defaults:
  store: {name: vault}
  auth:
    token: {key: "clusters/${name}", property: token}
  tls:
    ca: {key: "clusters/${name}", property: ca}

clusters:
  - name: hub-east
    purpose: platform
    inCluster: true
  - name: stage-east
    purpose: stage
    server: https://stage-east.example.test
  - name: prod-east
    purpose: prod
    server: https://prod-east.example.test
    labels: {tier: gold}

selectors:
  platform: {purpose: platform, active: true}
  workloads: {purpose: [prod, stage]}

applicationSets:
  - name: workloads
    select: workloads
    apps:
      - {app: shop, namespace: shop}
      - {app: search, namespace: search}
    template:
      metadata:
        name: "{{ .app }}-{{ .name }}"
      spec:
        project: default
        source: {repoURL: https://git.example.test/fleet, targetRevision: HEAD, path: "apps/{{ .app }}"}
        destination: {server: "{{ .server }}", namespace: "{{ .namespace }}"}
  - name: registry
    select: platform
    template:
      metadata:
        name: "registry-{{ .name }}"
      spec:
        project: default
        source: {repoURL: https://git.example.test/fleet, targetRevision: HEAD, path: platform/registry}
        destination: {server: "{{ .server }}", namespace: registry}
