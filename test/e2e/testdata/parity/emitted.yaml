defaults:
  auth: {}
clusters:
  - {name: hub, purpose: platform, inCluster: true}
  - {name: prod-east, purpose: prod, server: https://prod-east.example.test/, labels: {tier: gold, version: 1.10}}
  - {name: prod-west, purpose: prod, server: https://prod-west.example.test, annotations: {note: "{{ .name }}"}}
  - {name: stage, purpose: stage, server: https://stage.example.test, skipReconcile: true}

selectors:
  workloads: {purpose: [prod, stage]}

x-spec: &spec
  project: default
  source: {repoURL: https://git.example.test/fleet, targetRevision: 1.10, path: app}
  destination: {server: "{{ .server }}", namespace: app}
x-parameters: &parameters {parameters: "{{ toJson . }}"}

applicationSets:
  - name: own-all
    select: {}
    template: {metadata: {name: "own-all-{{ .name }}", annotations: *parameters}, spec: *spec}
  - name: own-active
    select: {purpose: platform, active: true}
    spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
    template: {metadata: {name: "own-active-{{ .name }}"}, spec: *spec}
  - name: own-exclude
    select: {purpose: prod, exclude: [prod-west]}
    template: {metadata: {name: "own-exclude-{{ .name }}"}, spec: *spec}
  - name: own-apps
    select: workloads
    apps:
      - {app: shop, replicas: 3, public: true, version: 1.10, big: 12345678}
      - {app: search, replicas: 0, public: false, version: "2", big: 1}
    spec:
      templatePatch: |
        {{- if .public }}
        spec: {syncPolicy: {automated: {prune: true}}}
        {{- else }}
        metadata: {labels: {internal: "true"}}
        {{- end }}
    template:
      metadata: {name: "own-{{ .app }}-{{ .name }}", annotations: *parameters}
      spec:
        <<: *spec
        source:
          repoURL: https://git.example.test/fleet
          path: "charts/{{ .app }}"
          helm:
            valuesObject: {replicas: "{{ .replicas }}", big: "{{ .big }}", fixed: 3, nested: {list: [1, "{{ .version }}"]}}
  # With the in-cluster address registered, the implicit local cluster is not added.
  - name: own-generators
    spec: {generators: [{clusters: {}}]}
    template: {metadata: {name: "own-generators-{{ .name }}", annotations: *parameters}, spec: *spec}
  - name: own-fast
    select: workloads
    spec: {goTemplate: false}
    template:
      metadata: {name: "own-fast-{{name}}", labels: {purpose: "{{ metadata.labels.purpose }}"}}
      spec: {<<: *spec, destination: {name: "{{name}}"}}
