# The test puts the testbed's addresses in place of the words in capitals.
repository: {url: REPOSITORY_URL, revision: main}

defaults:
  store: {name: vault}
  refreshInterval: 2s

selectors:
  workloads: {purpose: [prod, stage]}

access:
  - name: tokens
    namespace: programs
    select: workloads
    format: files
    refreshInterval: 2s
    auth:
      token: {key: programs/scheduler, property: token}
  - name: login
    namespace: programs
    select: workloads
    format: kubeconfig
    refreshInterval: 2s
    auth:
      token: {key: programs/trainer, property: token}

charts:
  - name: agent
    path: charts/agent
    namespace: "agent-${name}"
    select: workloads
    values: {greeting: "hello ${name}"}
    namespaceLabels: {pod-security.kubernetes.io/enforce: baseline}
  - name: watcher
    path: charts/watcher
    namespace: programs
    select: {purpose: prod}
    destination: hub
    mounts:
      - {access: tokens, path: /var/run/tokens}
      - {access: login, path: /var/run/logins}
      - {access: login, path: /var/run/own, ownCluster: true}

# Last, so that the test can append to it.
clusters:
  - name: hub
    purpose: platform
    inCluster: true
  - name: east
    purpose: prod
    server: {key: clusters/east, property: server}
    auth:
      token: {key: clusters/east, property: token}
    tls:
      ca: {key: clusters/east, property: ca}
  - name: west
    purpose: stage
    server: WEST_SERVER
    auth:
      config: {key: clusters/west, property: config}
