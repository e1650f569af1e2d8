# yaml-language-server: $schema=../../schemas/roster.schema.json
# The ApplicationSets are written by hand. Roster checks and previews them, and never emits them.
apiVersion: roster/v1
existingApplicationSets: ["argocd/*.yaml"]

defaults:
  store: {name: vault}
  server: "https://${name}.example.test"
  auth:
    token: {key: "clusters/${name}", property: token}

clusters:
  - name: stage-east
    purpose: stage
  - name: stage-west
    purpose: stage
  - name: prod-east
    purpose: prod
