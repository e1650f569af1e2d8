# yaml-language-server: $schema=../../schemas/roster.schema.json
# Flyte's control plane runs on the hub, and reaches each data plane with a token of its own.
# Try: roster values --access cluster-credentials, and roster generate --chart flyte --cluster hub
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
  - {name: hub, purpose: platform, inCluster: true}
  - {name: gpu-east, purpose: prod}
  - {name: gpu-west, purpose: prod}
  - {name: sandbox, purpose: dev}

access:
  - name: cluster-credentials
    namespace: flyte
    select: {purpose: [prod, dev]}
    format: files
    auth:
      token: {key: "flyte/${name}", property: token}
    values: {template: flyte-core}

charts:
  - name: flyte
    path: charts/control-plane # a stand-in that takes the same values as flyte-core
    namespace: flyte
    select: {purpose: platform} # every hub; the chart scales by roster.active
    valuesFrom: [cluster-credentials]
    mounts:
      - {access: cluster-credentials, path: /var/run/credentials}
