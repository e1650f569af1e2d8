# Hand-written ApplicationSets, for the clusters of fleet.yaml. In a case:
#   want      what Argo CD makes of it: applications (the default), none, error, panic, or undeployable
#             (it writes Applications that can never sync, and Roster refuses them); want2 is for 2.12
#   fast      the dialect without Go templates
#   each      what follows the case's name in an Application's name
#   show      the Application's annotations; by default all the parameters, as JSON
#   template  a merge patch on a minimal template
#   spec      the rest of the set's spec

# The repository that git generators read.
files:
  apps/shop/app.yaml: ""
  apps/Search_V2/app.yaml: ""
  apps/legacy/deep/app.yaml: ""
  apps/.hidden/app.yaml: ""
  apps/README.md: ""
  config/east/config.json: '{"region": "east", "replicas": 3, "big": 12345678, "ratio": 0.5, "on": true, "db": {"host": "e", "ports": [1, 2]}}'
  config/west/config.json: '{"region": "west", "replicas": 0, "big": 1, "ratio": 1.0, "on": false, "db": {"host": "w", "ports": []}}'
  config/west/Extra_Zone/config.json: '{"region": "zone", "db": {}}'
  lists/teams.yaml: "- {team: red, flag: yes, octal: 010, version: 1.10, nothing: null}\n- {team: blue, path: mine}\n"
  lists/nested.yaml: "components: [{id: a, size: 1}, {id: b, size: 2}]\n"
  clusters/prod-east.yaml: "chart: one\n"
  clusters/prod-west.yaml: "chart: two\n"
  odd/empty.yaml: ""
  odd/broken.yaml: "a: [\n"
  odd/scalar.yaml: "text\n"
  odd/documents.yaml: "id: first\n---\nid: second\n"
  top.json: '{"id": "top"}'

anchors:
  - &all {clusters: {selector: {matchLabels: {argocd.argoproj.io/secret-type: cluster}}}}
  - &prod {clusters: {selector: {matchLabels: {purpose: prod}}}}
  - &one {list: {elements: [{id: a}]}}
  - &two {list: {elements: [{id: a}, {id: b}]}}
  - &regions {list: {elements: [{region: east}, {region: west}]}}
  - &git {repoURL: "REPOSITORY_URL", revision: HEAD}

cases:
  # Clusters
  - {name: clusters, each: "{{ .nameNormalized }}", template: {spec: {destination: {server: "{{ .server }}"}}}, spec: {generators: [{clusters: {}}]}}
  - name: clusters-fast
    fast: true
    each: "{{nameNormalized}}"
    show: {a: "{{ name }} {{server}} {{project}}", b: "{{metadata.labels.example.test/team}} {{metadata.labels.tier}}", c: "{{metadata.annotations.note}}{{metadata.annotations.lines}}", d: "{{metadata.annotations.braces}}"}
    template: {spec: {destination: {server: null, name: "{{name}}"}}}
    spec: {generators: [{clusters: {}}]}
  - name: clusters-expressions
    each: "{{ .nameNormalized }}"
    spec: {generators: [{clusters: {selector: {matchExpressions: [{key: tier, operator: NotIn, values: [gold]}, {key: zone, operator: DoesNotExist}]}}}]}
  - {name: clusters-empty-selector, each: "{{ .nameNormalized }}", spec: {generators: [{clusters: {selector: {matchLabels: {}}}}]}}
  - {name: clusters-none, want: none, spec: {generators: [{clusters: {selector: {matchLabels: {region: north}}}}]}}
  - {name: clusters-bad-operator, want: error, spec: {generators: [{clusters: {selector: {matchExpressions: [{key: tier, operator: Like, values: [a]}]}}}]}}
  - name: clusters-values
    each: "{{ .nameNormalized }}"
    spec: {generators: [{clusters: {values: {plain: x, own: "{{ .name }}", label: '{{ dig "metadata" "none" "-" . | kindOf }}', other: "{{ .values }}"}}}]}
  - name: clusters-values-fast
    fast: true
    each: "{{nameNormalized}}"
    show: {a: "{{values.own}}", b: "{{values.other}}", c: "{{values.note}}"}
    spec: {generators: [{clusters: {values: {own: "{{name}}/{{metadata.labels.region}}", other: "{{values.own}}", note: "{{metadata.annotations.note}}"}}}]}
  - name: clusters-project
    want2: error
    each: "{{ .nameNormalized }}"
    show: {project: "{{ .project }}"}
    spec: {goTemplateOptions: [missingkey=error], generators: [*all]}
  - name: flat-list
    want2: error
    show: {names: '{{ $n := list }}{{ range .clusters }}{{ $n = append $n (toJson .) }}{{ end }}{{ sortAlpha $n | join "," }}', keys: "{{ keys . }}"}
    spec: {generators: [{clusters: {flatList: true, values: {own: "{{ .name }}"}}}]}
  - {name: flat-list-none, want2: error, spec: {generators: [{clusters: {flatList: true, selector: {matchLabels: {region: north}}}}]}}
  - name: local-has-no-metadata
    want: error
    each: "{{ .nameNormalized }}"
    show: {purpose: "{{ .metadata.labels.purpose }}"}
    spec: {goTemplateOptions: [missingkey=error], generators: [{clusters: {}}]}
  - name: missing-key
    each: "{{ .nameNormalized }}"
    show: {a: "{{ .nope }}", b: "{{ .metadata.labels.tier }}", c: '{{ index .metadata.labels "nope" }}', d: '{{ .nope | default "x" }}'}
    spec: {generators: [*all]}
  - {name: missing-key-zero, each: "{{ .name }}", show: {a: "{{ .nope }}", b: "{{ .metadata.labels.nope }}"}, spec: {goTemplateOptions: [missingkey=zero], generators: [*prod]}}
  - {name: dig-labels, want: error, each: "{{ .name }}", show: {a: '{{ dig "tier" "none" .metadata.labels }}'}, spec: {generators: [*prod]}}
  - {name: label-types, each: "{{ .name }}", show: {a: "{{ typeOf .metadata.labels }} {{ typeOf .metadata }} {{ typeOf .values }}"}, spec: {generators: [{clusters: {selector: {matchLabels: {purpose: prod}}, values: {a: b}}}]}}

  # Lists
  - name: list-types
    each: "{{ .id }}"
    show: {all: "{{ toJson . }}", text: "{{ .count }} {{ .big }} {{ .ratio }} {{ .flag }} {{ .items }} {{ typeOf .count }}"}
    spec: {generators: [{list: {elements: [{id: a, count: 3, big: 12345678, ratio: 0.5, flag: true, items: [1, x], deep: {k: {v: 1}}}]}}]}
  - name: list-fast
    fast: true
    each: "{{id}}"
    show: {a: "{{values.k}} {{ unknown }} {{}} {{ .id }}", "key-{{id}}": "{{quote}}"}
    spec: {generators: [{list: {elements: [{id: a, quote: "\"\\\n\té", values: {k: v}}]}}]}
  - {name: list-fast-number, fast: true, want: error, spec: {generators: [{list: {elements: [{id: 1}]}}]}}
  - {name: list-fast-values-number, fast: true, want: error, spec: {generators: [{list: {elements: [{values: {a: 1}}]}}]}}
  - {name: list-fast-unclosed, fast: true, show: {a: "{{id"}, spec: {generators: [*one]}}
  - {name: list-fast-half-closed, fast: true, want: error, show: {a: "{{id}} {{id"}, spec: {generators: [*one]}}
  - {name: list-yaml, each: "{{ .id }}", spec: {generators: [{list: {elements: [{id: a}], elementsYaml: "- {id: b, count: 2, flag: yes, deep: {k: v}}"}}]}}
  - {name: list-yaml-fast, fast: true, each: "{{id}}", show: {a: "{{count}} {{deep.k}}"}, spec: {generators: [{list: {elements: [], elementsYaml: "- {id: b, count: 2, deep: {k: v}}"}}]}}
  - {name: list-yaml-broken, want: error, spec: {generators: [{list: {elements: [], elementsYaml: "a: b"}}]}}
  - {name: list-empty, want: none, spec: {generators: [{list: {elements: []}}]}}
  - {name: list-empty-element, show: {a: "{{ .left }}"}, spec: {generators: [{list: {elements: [{}]}}]}}
  - {name: several-generators, each: "{{ .id | default .name }}", spec: {generators: [*two, *prod]}}

  # Matrix
  - {name: matrix, each: "{{ .id }}-{{ .name }}", spec: {generators: [{matrix: {generators: [*prod, *two]}}]}}
  - {name: matrix-fast, fast: true, each: "{{id}}-{{name}}", spec: {generators: [{matrix: {generators: [*two, *prod]}}]}}
  - name: matrix-conflict
    spec:
      generators:
        - matrix:
            generators:
              - list: {elements: [{k: first, empty: "", zero: 0, "off": false, none: [], items: [1], deep: {a: 1, b: ""}, mixed: text, map: {a: 1}}]}
              - list: {elements: [{k: second, empty: x, zero: 1, "off": true, none: [1], items: [2, 3], deep: {b: 2, c: 3}, mixed: {a: 1}, map: text}]}
  - {name: matrix-conflict-fast, fast: true, want: error, spec: {generators: [{matrix: {generators: [*one, {list: {elements: [{id: b}]}}]}}]}}
  - {name: matrix-agreement-fast, fast: true, each: "{{id}}", spec: {generators: [{matrix: {generators: [*one, *one]}}]}}
  - name: matrix-stringifies-fast
    fast: true
    show: {a: "{{count}} {{flag}}"}
    spec: {generators: [{matrix: {generators: [{list: {elements: [], elementsYaml: "[{count: 2, flag: true}]"}}, *one]}}]}
  - name: matrix-selector-interpolated
    each: "{{ .nameNormalized }}"
    spec: {generators: [{matrix: {generators: [*regions, {clusters: {selector: {matchLabels: {region: "{{ .region }}"}}}}]}}]}
  - name: matrix-selector-interpolated-fast
    fast: true
    each: "{{region}}-{{nameNormalized}}"
    spec: {generators: [{matrix: {generators: [*regions, {clusters: {selector: {matchLabels: {region: "{{region}}"}}}}]}}]}
  - name: matrix-list-interpolated
    each: "{{ .name }}"
    spec: {generators: [{matrix: {generators: [*prod, {list: {elements: [{host: "{{ .name }}.example.test", "{{ .name }}": key, deep: {items: ["{{ .server }}", 1]}}]}}]}}]}
  - name: matrix-elements-yaml
    each: "{{ .id }}"
    spec: {generators: [{matrix: {generators: [{git: {<<: *git, files: [{path: lists/nested.yaml}]}}, {list: {elements: [], elementsYaml: "{{ .components | toJson }}"}}]}}]}
  - name: matrix-second-values
    each: "{{ .name }}"
    spec: {generators: [{matrix: {generators: [*one, {clusters: {selector: {matchLabels: {purpose: prod}}, values: {first: "{{ .id }}", own: "{{ .name }}", escaped: "{{ `{{ .name }}` }}"}}}]}}]}
  - name: matrix-second-values-strict
    want2: error
    each: "{{ .name }}"
    spec:
      goTemplateOptions: [missingkey=error]
      generators: [{matrix: {generators: [*one, {clusters: {selector: {matchLabels: {purpose: prod}}, values: {own: "{{ .name }}"}}}]}}]
  - name: matrix-second-values-fast
    fast: true
    each: "{{name}}"
    show: {a: "{{values.first}} {{values.own}}"}
    spec: {generators: [{matrix: {generators: [*one, {clusters: {selector: {matchLabels: {purpose: prod}}, values: {first: "{{id}}", own: "{{name}}"}}}]}}]}
  - name: matrix-git-values
    each: "{{ .name }}"
    spec: {generators: [{matrix: {generators: [*prod, {git: {<<: *git, files: [{path: "clusters/{{ .name }}.yaml"}], values: {first: "{{ .name }}", own: "{{ .chart }}"}}}]}}]}
  - name: matrix-both-values
    each: "{{ .name }}"
    spec:
      generators:
        - matrix: {generators: [{clusters: {selector: {matchLabels: {purpose: prod}}, values: {a: one, b: one}}}, {list: {elements: [{values: {b: two, c: two}, metadata: {labels: {extra: x}}}]}}]}
  - {name: matrix-empty-child, want: none, spec: {generators: [{matrix: {generators: [*prod, {list: {elements: []}}]}}]}}
  - {name: matrix-one-child, want: error, spec: {generators: [{matrix: {generators: [*one]}}]}}
  - {name: matrix-three-children, want: error, spec: {generators: [{matrix: {generators: [*one, *one, *one]}}]}}
  - {name: matrix-child-of-two-kinds, want: error, spec: {generators: [{matrix: {generators: [{<<: [*one, *prod]}, *one]}}]}}

  # Merge
  - name: merge
    each: "{{ .nameNormalized }}"
    spec:
      generators:
        - merge:
            mergeKeys: [server]
            generators:
              - clusters: {values: {size: small, kept: "yes"}}
              - clusters: {selector: {matchLabels: {tier: gold}}, values: {size: large}}
              - list: {elements: [{server: "https://stage-east.example.test", size: tiny}, {server: unmatched}]}
  - name: merge-list-over-values
    want: panic
    each: "{{ .nameNormalized }}"
    spec: {generators: [{merge: {mergeKeys: [name], generators: [{clusters: {values: {size: small}}}, {list: {elements: [{name: prod-east, values: {size: large}}]}}]}}]}
  - name: merge-fast
    fast: true
    each: "{{nameNormalized}}"
    show: {size: "{{values.size}}"}
    spec:
      generators:
        - merge: {mergeKeys: [metadata.labels.region, name], generators: [{clusters: {values: {size: small}}}, {list: {elements: [{name: prod-west, metadata.labels.region: west, values: {size: large}}]}}]}
  - name: merge-zero-values
    spec:
      generators:
        - merge:
            mergeKeys: [id]
            generators:
              - list: {elements: [{id: 1, text: x, count: 1, flag: true, items: [1, 2], deep: {a: 1, b: 2}, map: {a: 1}}]}
              - list: {elements: [{id: 1, text: "", count: 0, flag: false, items: [], deep: {b: 0}, map: {}}, {id: "1", text: other}]}
  - {name: merge-repeated-key, want: error, spec: {generators: [{merge: {mergeKeys: [id], generators: [*one, {list: {elements: [{id: a}, {id: a}]}}]}}]}}
  - {name: merge-dotted-key, want: error, each: "{{ .name }}", spec: {generators: [{merge: {mergeKeys: [metadata.labels.region], generators: [*prod, *one]}}]}}
  - {name: merge-one-child, want: error, spec: {generators: [{merge: {mergeKeys: [id], generators: [*one]}}]}}
  - {name: merge-no-keys, want: error, spec: {generators: [{merge: {mergeKeys: [], generators: [*one, *one]}}]}}

  # Nesting
  - name: merge-in-matrix
    each: "{{ .id }}-{{ .name }}"
    spec: {generators: [{matrix: {generators: [*prod, {merge: {mergeKeys: [id], generators: [*two, {list: {elements: [{id: b, host: "{{ .name }}"}]}}]}}]}}]}
  - name: matrix-in-merge
    each: "{{ .id }}-{{ .name }}"
    spec: {generators: [{merge: {mergeKeys: [id, name], generators: [{matrix: {generators: [*prod, *two]}}, {list: {elements: [{id: a, name: prod-west, extra: x}]}}]}}]}
  - name: nested-values
    each: "{{ .name }}"
    spec: {generators: [{matrix: {generators: [*one, {matrix: {generators: [{clusters: {selector: {matchLabels: {purpose: prod}}, values: {first: "{{ .id }}", own: "{{ .name }}"}}}, *one]}}]}}]}
  - name: nested-selectors
    each: "{{ .id }}-{{ .region }}"
    spec:
      generators: &nested [{matrix: {generators: [{matrix: {generators: [{<<: *two, selector: {matchLabels: {id: a}}}, *regions]}}, {list: {elements: [{k: v}]}}]}}]
  - {name: nested-selectors-applied, each: "{{ .id }}-{{ .region }}", spec: {applyNestedSelectors: true, generators: *nested}}
  - {name: nested-too-deep, want: error, spec: {generators: [{matrix: {generators: [*one, {matrix: {generators: [*one, {matrix: {generators: [*one, *one]}}]}}]}}]}}

  # Git
  - {name: directories, each: "{{ .path.basenameNormalized }}", spec: {generators: [{git: {<<: *git, directories: [{path: apps/*}]}}]}}
  - {name: directories-top, each: "{{ .path.basenameNormalized }}", spec: {generators: [{git: {repoURL: "REPOSITORY_URL", revision: main, directories: [{path: "*"}]}}]}}
  - name: directories-excluded
    each: "{{ .dir.path.basenameNormalized }}"
    spec: {generators: [{git: {<<: *git, pathParamPrefix: dir, values: {own: "{{ .dir.path.path }}"}, directories: [{path: apps/legacy, exclude: true}, {path: apps/*}, {path: apps/*/*}]}}]}
  - {name: directories-double-star, each: "{{ .path.basenameNormalized }}", spec: {generators: [{git: {<<: *git, directories: [{path: "apps/**"}]}}]}}
  - name: directories-fast
    fast: true
    each: "{{path.basenameNormalized}}"
    show: {a: "{{path}} {{path.basename}} {{path[0]}} {{path[1]}} {{path[2]}} {{values.own}}"}
    spec: {generators: [{git: {<<: *git, values: {own: "{{path[1]}}"}, directories: [{path: apps/*}]}}]}
  - {name: directories-none, want: none, spec: {generators: [{git: {<<: *git, directories: [{path: nowhere/*}]}}]}}
  - {name: files, each: "{{ .region }}", spec: {generators: [{git: {<<: *git, files: [{path: "config/**/config.json"}]}}]}}
  - {name: files-star-crosses-folders, each: "{{ .region }}", spec: {generators: [{git: {<<: *git, files: [{path: "config/*.json"}]}}]}}
  - {name: files-by-folder, each: "{{ .chart }}", spec: {generators: [{git: {<<: *git, files: [{path: clusters}]}}]}}
  - {name: files-excluded, want2: error, each: "{{ .region }}", spec: {generators: [{git: {<<: *git, files: [{path: "config/*/config.json"}, {path: "config/west/*", exclude: true}]}}]}}
  - name: files-fast
    fast: true
    each: "{{region}}"
    show: {a: "{{replicas}} {{big}} {{ratio}} {{on}} {{db.host}} {{db.ports.1}} {{db.ports}} {{db}}", b: "{{f.path}} {{f.path.filename}} {{f.path.filenameNormalized}} {{f.path.basenameNormalized}} {{f.path[1]}}"}
    spec: {generators: [{git: {<<: *git, pathParamPrefix: f, files: [{path: "config/*/config.json"}]}}]}
  - {name: files-list, each: "{{ .team }}", spec: {generators: [{git: {<<: *git, files: [{path: lists/teams.yaml}, {path: "lists/t*.yaml"}]}}]}}
  - {name: files-list-fast, fast: true, each: "{{team}}", show: {a: "{{flag}} {{octal}} {{version}} {{nothing}} {{path}}"}, spec: {generators: [{git: {<<: *git, files: [{path: lists/teams.yaml}]}}]}}
  - {name: files-top, spec: {generators: [{git: {<<: *git, files: [{path: top.json}]}}]}}
  - {name: files-empty, spec: {generators: [{git: {<<: *git, files: [{path: odd/empty.yaml}]}}]}}
  - {name: files-documents, spec: {generators: [{git: {<<: *git, files: [{path: odd/documents.yaml}]}}]}}
  - {name: files-broken, want: error, spec: {generators: [{git: {<<: *git, files: [{path: odd/broken.yaml}]}}]}}
  - {name: files-scalar, want: error, spec: {generators: [{git: {<<: *git, files: [{path: odd/scalar.yaml}]}}]}}
  - {name: git-without-paths, want: error, spec: {generators: [{git: *git}]}}

  # Post selectors
  - {name: post, each: "{{ .nameNormalized }}", spec: {generators: [{clusters: {}, selector: {matchExpressions: [{key: server, operator: NotIn, values: ["https://kubernetes.default.svc"]}]}}]}}
  - {name: post-labels, want2: none, each: "{{ .nameNormalized }}", spec: {generators: [{clusters: {}, selector: {matchLabels: {metadata.labels.region: east}}}]}}
  - {name: post-labels-fast, fast: true, each: "{{nameNormalized}}", spec: {generators: [{clusters: {}, selector: {matchLabels: {metadata.labels.region: east}}}]}}
  - {name: post-values, want2: none, each: "{{ .nameNormalized }}", spec: {generators: [{clusters: {values: {k: v}}, selector: {matchExpressions: [{key: values.k, operator: Exists}]}}]}}
  - name: post-types
    each: "{{ .id }}"
    spec: {generators: [{list: {elements: [{id: a, deep: {count: 1}, flag: true, items: [x]}, {id: b, deep: {count: 2}}]}, selector: {matchLabels: {deep.count: "1", flag: "true", items.0: x}}}]}
  - {name: post-on-matrix, each: "{{ .id }}-{{ .name }}", spec: {generators: [{matrix: {generators: [*prod, *two]}, selector: {matchLabels: {id: b}}}]}}
  - {name: post-not-interpolated, want: none, spec: {generators: [{matrix: {generators: [*one, {<<: *two, selector: {matchLabels: {id: "{{ .id }}"}}}]}}]}}
  - {name: post-bad-operator, want: error, spec: {generators: [{<<: *one, selector: {matchExpressions: [{key: id, operator: Like, values: [a]}]}}]}}
  - {name: post-without-values, want: error, spec: {generators: [{<<: *one, selector: {matchExpressions: [{key: id, operator: In}]}}]}}

  # Templates
  - name: generator-template
    each: "{{ .id }}"
    template:
      metadata: {labels: {a: base, b: base, c: base}, finalizers: [example.test/base]}
      spec: {revisionHistoryLimit: 5, syncPolicy: {automated: {prune: true}, syncOptions: [A=1, B=2]}, source: {helm: {valueFiles: [base.yaml], valuesObject: {a: 1, b: 1}}}}
    spec:
      generators:
        - list:
            elements: [{id: a}]
            template:
              metadata: {labels: {a: own, b: ""}}
              spec:
                project: ""
                revisionHistoryLimit: 0
                destination: {namespace: own}
                source: {repoURL: "", path: "own/{{ .id }}", helm: {valuesObject: {a: 2}}}
                syncPolicy: {automated: {prune: false, selfHeal: true}, syncOptions: [C=3]}
        - list: {elements: [{id: b}]}
  - name: child-template-ignored
    spec:
      generators:
        - matrix:
            template: {metadata: {labels: {from: matrix}}, spec: {project: "", destination: {}}}
            generators: [*one, {list: {elements: [{k: v}], template: {metadata: {labels: {child: x}}, spec: {project: "", destination: {}}}}}]
  - name: zero-values
    template:
      metadata: {namespace: elsewhere, labels: {}, finalizers: []}
      spec:
        revisionHistoryLimit: 0
        info: []
        ignoreDifferences: []
        destination: {namespace: "{{ .empty }}"}
        source: {targetRevision: "", helm: {releaseName: "", valueFiles: [], skipCrds: false, parameters: [{name: a, value: "", forceString: false}]}}
        syncPolicy: {automated: {prune: false, selfHeal: false}, syncOptions: [], retry: {limit: 0, backoff: {factor: 0}}}
    spec: {generators: [{list: {elements: [{empty: ""}]}}]}
  - name: empty-blocks
    template: {spec: {syncPolicy: {}, source: {helm: {}, kustomize: {}, directory: {}, plugin: {}}}}
    spec: {generators: [*one]}
  - {name: empty-sync-options, template: {spec: {syncPolicy: {syncOptions: []}, source: {directory: {recurse: true}}}}, spec: {generators: [*one]}}
  - {name: directory-not-recursive, template: {spec: {source: {directory: {recurse: false}, kustomize: {images: []}}}}, spec: {generators: [*one]}}
  - name: sources
    template:
      spec:
        source: null
        info: [{name: id, value: ""}]
        ignoreDifferences: [{group: "", kind: Service, jsonPointers: ["/{{ .id }}"]}]
        syncPolicy: {managedNamespaceMetadata: {labels: {"{{ .id }}": "{{ .id }}"}}}
        sources:
          - {repoURL: "https://git.example.test/values", ref: values, helm: {}}
          - repoURL: https://charts.example.test
            chart: "{{ .id }}"
            helm:
              values: "id: {{ .id }}\n"
              valuesObject: {"{{ .id }}": {text: "{{ .id | quote }}", count: 12345678, ratio: 0.5, "off": false, empty: "", none: {}, items: [{k: "{{ .id }}"}]}}
          - {repoURL: "https://git.example.test/k", path: k, kustomize: {images: ["app:{{ .id }}"], replicas: [{name: app, count: "{{ len .id }}"}, {name: b, count: 2}]}}
          - {repoURL: "https://git.example.test/p", path: p, plugin: {name: p, env: [{name: A, value: ""}], parameters: [{name: s, string: "{{ .id }}"}, {name: e, string: ""}, {name: a, array: ["{{ .id }}"]}, {name: m, map: {k: "{{ .id }}"}}]}}
    spec: {generators: [*one]}
  - name: values-object-fast
    fast: true
    template: {spec: {source: {helm: {values: "note: {{note}}\n", valuesObject: {note: "{{note}}", deep: {id: "{{ id }}"}}}}}}
    spec: {generators: [{list: {elements: [{id: a, note: "a \"b\"\n\\"}]}}]}
  - name: sprig
    show:
      text: '{{ .id | upper | repeat 3 | trunc 2 }} {{ "a-b" | replace "-" "_" | camelcase }} {{ "FooBar" | kebabcase }} {{ sha256sum .id | substr 0 8 }} {{ b64enc .id }}'
      logic: '{{ ternary "x" "y" (eq .id "a") }} {{ coalesce .nope "" "z" }} {{ semverCompare ">=1.9" "1.10.0" }} {{ regexReplaceAll "[aeiou]" "roster" "_" }}'
      data: '{{ dict "b" 1 "a" (list 1 2) | toJson }} {{ splitList "," "a,b" | last }} {{ add 1 2 | mul 3 }} {{ hasKey . "id" }} {{ range $i := until 2 }}{{ $i }}{{ end }}'
    spec: {generators: [*one]}
  - name: argo-functions
    show:
      normalize: '{{ normalize "-Feature/ÄB_c.d." }}'
      slug: '{{ slugify "Feature/Add the Thing & more_2" }} {{ slugify "Crème brûlée @ Köln ß" }}'
      slugCut: '{{ slugify 12 "one two three four" }} {{ slugify 12 false "one two three four" }} {{ slugify 3 "abcdefgh ij" }} {{ repeat 9 "abcdef " | slugify }}'
      yaml: '{{ toYaml (dict "b" (list 1 "2") "a" (dict "c" "yes")) }}'
      parsed: '{{ (fromYaml "a: {b: 12345678}").a.b }} {{ fromYamlArray "[a, 1, no]" | toJson }}'
    spec: {generators: [*one]}
  - {name: from-yaml-broken, want: error, show: {a: '{{ fromYaml "[" }}'}, spec: {generators: [*one]}}
  - {name: no-env, want: error, show: {a: '{{ env "HOME" }}'}, spec: {generators: [*one]}}
  - {name: no-required, want: error, show: {a: '{{ required "x" .id }}'}, spec: {generators: [*one]}}
  - {name: flow-across-fields, want: error, show: {a: "{{ if .id }}", b: "{{ end }}"}, spec: {generators: [*one]}}
  - {name: template-fails, want: error, each: "{{ .id }}", show: {a: '{{ if eq .id "b" }}{{ fail "no" }}{{ end }}'}, spec: {generators: [*two]}}
  - {name: repeated-name, want: error, spec: {generators: [*two]}}
  - {name: invalid-name, want: error, each: "{{ .name }}", spec: {generators: [*all]}}
  - {name: invalid-label, want: error, template: {metadata: {labels: {a: "{{ .id }} b"}}}, spec: {generators: [*one]}}
  - {name: unknown-server, want: error, want2: undeployable, template: {spec: {destination: {server: "https://nowhere.example.test"}}}, spec: {generators: [*one]}}
  - {name: unknown-name, want: error, template: {spec: {destination: {server: null, name: nowhere}}}, spec: {generators: [*one]}}
  - {name: name-and-server, want: error, template: {spec: {destination: {name: in-cluster}}}, spec: {generators: [*one]}}
  - {name: no-destination, want: error, want2: undeployable, template: {spec: {destination: {server: null}}}, spec: {generators: [*one]}}

  # Finalizers and patches
  - {name: preserved, spec: {syncPolicy: {preserveResourcesOnDeletion: true}, generators: [*one]}}
  - name: preserved-with-finalizer
    template: {metadata: {finalizers: [resources-finalizer.argocd.argoproj.io/background]}}
    spec: {syncPolicy: {preserveResourcesOnDeletion: true}, generators: [*one]}
  - name: patch
    each: "{{ .id }}"
    template: {metadata: {labels: {kept: x, dropped: x}}, spec: {syncPolicy: {syncOptions: [A=1]}, source: {helm: {valuesObject: {a: 1, deep: {b: 1}}}}}}
    spec:
      generators: [{list: {elements: [{id: a, auto: true, files: [one, two]}, {id: b, auto: false, files: []}]}}]
      templatePatch: |
        metadata: {labels: {dropped: null, id: {{ .id }}}}
        spec:
          project: other
          source:
            helm:
              valuesObject: {a: 2, other: {c: 2}}
              valueFiles:
              {{- range .files }}
                - {{ . }}.yaml
              {{- end }}
          {{- if .auto }}
          syncPolicy: {automated: {prune: true}, syncOptions: [B=2]}
          {{- end }}
  - name: patch-nested-values
    want: error
    template: {spec: {source: {helm: {valuesObject: {deep: {a: 1}}}}}}
    spec: {generators: [*one], templatePatch: "spec: {source: {helm: {valuesObject: {deep: {b: 2}}}}}"}
  - name: patch-values-list
    want: error
    template: {spec: {source: {helm: {valuesObject: {items: [1]}}}}}
    spec: {generators: [*one], templatePatch: "spec: {source: {helm: {valuesObject: {items: [2]}}}}"}
  - name: patch-sources
    template: {spec: {source: null, sources: [{repoURL: "https://git.example.test/a", path: a}, {repoURL: "https://git.example.test/b", path: b}]}}
    spec: {generators: [*one], templatePatch: '{"spec": {"sources": [{"repoURL": "https://git.example.test/c", "path": "{{ .id }}"}]}}'}
  - {name: patch-adds-finalizer, spec: {generators: [*one], templatePatch: "metadata: {finalizers: [example.test/extra]}"}}
  - {name: patch-empty-finalizers, spec: {generators: [*one], templatePatch: "metadata: {finalizers: []}"}}
  - {name: patch-null-finalizers, spec: {generators: [*one], templatePatch: "metadata: {finalizers: null}"}}
  - {name: patch-deletes-finalizer, spec: {generators: [*one], templatePatch: "metadata: {$deleteFromPrimitiveList/finalizers: [resources-finalizer.argocd.argoproj.io]}"}}
  - name: patch-undoes-preserved
    spec: {syncPolicy: {preserveResourcesOnDeletion: true}, generators: [*one], templatePatch: "metadata: {finalizers: [resources-finalizer.argocd.argoproj.io]}"}
  - {name: patch-renames, spec: {generators: [*one], templatePatch: "metadata: {name: patch-renames-{{ .id }}, namespace: elsewhere}"}}
  - {name: patch-replaces, template: {spec: {source: {targetRevision: main}}}, spec: {generators: [*one], templatePatch: "spec: {source: {$patch: replace, repoURL: other, path: other}}"}}
  - {name: patch-fast, fast: true, spec: {generators: [*one], templatePatch: "metadata: {labels: {id: '{{id}}'}}"}}
  - {name: patch-renders-nothing, spec: {generators: [*one], templatePatch: "{{ if .nope }}spec: {}{{ end }}"}}
  - {name: patch-unknown-field, spec: {generators: [*one], templatePatch: "spec: {nope: 1, source: {nope: x}, info: [{name: a, value: b, nope: c}]}"}}
  - {name: patch-broken, want: error, spec: {generators: [*one], templatePatch: "spec: ["}}
  - {name: patch-wrong-type, want: error, spec: {generators: [*one], templatePatch: "spec: {source: {targetRevision: 1.10}}"}}
