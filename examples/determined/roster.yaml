# yaml-language-server: $schema=../../schemas/roster.schema.json
# Determined's master runs on the hub, with a resource manager and a kubeconfig for each GPU cluster.
# Try: roster values --access scheduler, and roster generate --chart determined --cluster hub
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
  - {name: gpu-east, purpose: prod, labels: {slots: 8}}
  - {name: gpu-west, purpose: prod, labels: {slots: 4}}

access:
  - name: scheduler
    namespace: determined
    select: {purpose: prod}
    format: kubeconfig
    auth:
      token: {key: "determined/${name}", property: token}
    values:
      template: determined
      with:
        resource_manager:
          max_slots_per_pod: ${labels.slots}
          determined_master_host: determined.example.test
          determined_master_port: 8080

charts:
  - name: determined
    path: charts/master # a stand-in that takes the same values as Determined's chart
    namespace: determined
    select: {purpose: platform}
    valuesFrom: [scheduler] # the chart mounts each kubeconfig itself
