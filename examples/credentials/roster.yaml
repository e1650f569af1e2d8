# yaml-language-server: $schema=../../schemas/roster.schema.json
# Every way to log in, one cluster each.
apiVersion: roster/v1
defaults:
  purpose: prod
  store: {name: vault}
  server: "https://${name}.example.test"
  tls:
    ca: {key: "clusters/${name}", property: ca}

clusters:
  - name: whole-config
    auth:
      config: {key: "clusters/${name}", property: config}
  - name: token
    auth:
      token: {key: "clusters/${name}", property: token}
  - name: client-cert
    auth:
      clientCert:
        cert: {key: "clusters/${name}", property: cert}
        key: {key: "clusters/${name}", property: key}
  - name: gateway
    auth:
      basic:
        username: argocd
        password: {key: "clusters/${name}", property: password}
  - name: eks
    server: {key: "clusters/${name}", property: endpoint}
    auth:
      aws:
        clusterName: "${name}"
        roleARN: {key: "clusters/${name}", property: role}
  - name: gke
    auth:
      gcp: {}
  - name: aks
    auth:
      azure: {clientId: 00000000-0000-0000-0000-000000000001, tenantId: 00000000-0000-0000-0000-000000000002}
  - name: plugin
    auth:
      exec:
        command: fleet-login
        args: [get-token, --cluster, "${name}"]
        env:
          CLIENT_SECRET: {key: "clusters/${name}", property: clientSecret}
  - name: cluster-api
    unset: [server, tls] # the kubeconfig supplies both
    store: {name: management-cluster}
    auth:
      kubeconfig: {key: "${name}-kubeconfig", property: value}
  - name: cluster-api-eks
    unset: [server, tls]
    store: {name: management-cluster}
    auth:
      kubeconfig: {key: "${name}-kubeconfig", property: value}
      aws: {clusterName: "${name}"}
