# yaml-language-server: $schema=../../schemas/roster.schema.json
# A folder for each cluster, so that CODEOWNERS can tell them apart. This hub's ESO is older than 0.16.
apiVersion: roster/v1
externalSecretsVersion: v1beta1
include: ["clusters/*/cluster.yaml"]

defaults:
  store: {name: secrets-manager}
  refreshInterval: 15m
  server: {key: "fleet/${labels.region}/${name}", property: endpoint}
  auth:
    token: {key: "fleet/${labels.region}/${name}", property: token}
  tls:
    ca: {key: "fleet/${labels.region}/${name}", property: ca}
  annotations: {revision: main}

applicationSets:
  - name: ingress
    select:
      matchExpressions: [{key: region, operator: Exists}]
      exclude: [prod-west]
    template:
      metadata:
        name: "ingress-{{ .name }}"
      spec:
        project: default
        source:
          repoURL: https://git.example.test/fleet
          targetRevision: "{{ .metadata.annotations.revision }}"
          path: addons/ingress
        destination: {name: "{{ .name }}", namespace: ingress}
