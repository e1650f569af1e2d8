# yaml-language-server: $schema=../../schemas/roster.schema.json
# Each platform cluster runs its own Argo CD on this file, and names itself in the plugin parameter hub.
# Try: roster generate --hub hub-west, and roster failover --to hub-west --dry-run
apiVersion: roster/v1
argocdVersion: "3.4.3" # a standby needs 3.4 or later

defaults:
  store: {name: vault}
  server: "https://${name}.example.test"
  auth:
    token: {key: "clusters/${name}", property: token}

clusters:
  - name: hub-east
    purpose: platform
    active: true
  - name: hub-west # roster:ignore no-hub
    purpose: platform
  - name: prod-east
    purpose: prod

applicationSets:
  - name: shop
    select: {purpose: prod}
    template:
      metadata:
        name: "shop-{{ .name }}"
      spec:
        project: default
        source: {repoURL: https://git.example.test/fleet, targetRevision: HEAD, path: apps/shop}
        destination: {server: "{{ .server }}", namespace: shop}
        syncPolicy:
          automated: {prune: true}
