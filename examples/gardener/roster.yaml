# yaml-language-server: $schema=../../schemas/roster.schema.json
# As Gardener does with extensions: one chart, released for each cluster with standard values mixed in.
# Try: roster generate --chart extension --cluster seed-east
apiVersion: roster/v1
repository: {url: https://git.example.test/fleet, revision: main}

defaults:
  store: {name: vault}
  server: "https://${name}.example.test"
  auth:
    token: {key: "clusters/${name}", property: token}
  tls:
    ca: {key: "clusters/${name}", property: ca}

clusters:
  - {name: garden, purpose: platform, inCluster: true}
  - {name: seed-east, purpose: prod, labels: {region: east}}
  - {name: seed-west, purpose: prod, labels: {region: west}}

selectors:
  seeds: {purpose: prod}

access:
  - name: watcher
    namespace: "watch-${name}"
    select: seeds
    format: kubeconfig
    auth:
      token: {key: "watcher/${name}", property: token}

charts:
  # Runs on each seed.
  - name: extension
    path: charts/extension
    namespace: extension
    select: seeds
    valueFiles: ["clusters/${name}.yaml"]
    namespaceLabels: {pod-security.kubernetes.io/enforce: baseline}
  # Runs on the hub, once for each seed, and sees that seed's credential alone.
  - name: watcher
    path: charts/watcher
    namespace: "watch-${name}"
    select: seeds
    destination: hub
    mounts:
      - {access: watcher, path: /var/run/seed, ownCluster: true}
