# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:9b79309fefbbd992bb2ab838da6ebcc67fe334fec92d90884374990cb3fb3dc9
roster: fleet
steps:
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: []
    root/project.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: AppProject
      metadata: {name: default, namespace: argocd}
      spec:
        sourceRepos: ["*"]
        destinations: [{server: "*", namespace: "*"}]
        clusterResourceWhitelist: [{group: "*", kind: "*"}]
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {trial: trial}, store: {name: store}, auth: {token: {key: token}}}]
    old/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
    old/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-shop, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{clusters: {selector: {matchLabels: {trial: trial}}}}]
        syncPolicy: {preserveResourcesOnDeletion: false}
        template: {metadata: {name: "trial-shop-{{ .name }}", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "{{ .server }}", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
    root/old.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-old, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "old", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true, selfHeal: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/roster.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-roster, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "fleet", plugin: {name: roster}}, destination: {server: "https://kubernetes.default.svc", namespace: "argocd"}, syncPolicy: {automated: {prune: true, selfHeal: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/resources.yaml: |
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {trial: trial}, store: {name: store}, auth: {token: {key: token}}, externalSecret: {spec: {target: {creationPolicy: Orphan}}}}]
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  - remote Namespace trial
  - remote apps/Deployment trial/web
  verdict: safe
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {trial: trial}, managed: false}]
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  - remote Namespace trial
  - remote apps/Deployment trial/web
  verdict: safe
