# The clusters of sets.yaml. None is in-cluster, so Argo CD's implicit local cluster exists.
singleActive: []
defaults:
  auth: {}
clusters:
  - name: prod-east
    purpose: prod
    server: https://prod-east.example.test
    labels: {region: east, tier: gold, example.test/team: shop, version: 1.10}
    annotations: {note: 'say "hi" \ <b> & é', braces: "{{ name }}", lines: "one\ntwo"}
  - name: prod-west
    purpose: prod
    server: https://prod-west.example.test:6443/k8s
    project: default
    labels: {region: west, tier: ""}
  - name: Stage_East.1
    secretName: cluster-stage
    purpose: stage
    server: https://stage-east.example.test
    labels: {region: east}
