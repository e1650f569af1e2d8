# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:1d5121c5b2d0e5a1986714f23c35a4f852d188d3c4940bc86bd9f47fa608dc3d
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
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {trial: trial}, auth: {exec: {command: login}}}]
      applicationSets: [{name: trial-shop, select: {labels: {trial: trial}}, template: {metadata: {name: "trial-shop-{{ .name }}", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "{{ .server }}", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}}]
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
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {trial: trial}, auth: {exec: {command: login}}}]
      applicationSets: [{name: trial-shop, select: {labels: {trial: trial}}, spec: {syncPolicy: {preserveResourcesOnDeletion: false}}, template: {metadata: {name: "trial-shop-{{ .name }}", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "{{ .server }}", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}}]
  kept:
  - remote Namespace trial
  - remote apps/Deployment trial/web
  verdict: safe
- files:
    fleet/roster.yaml: |
      repository: {url: "https://git.example.test/fleet", revision: main}
      roots: [../root/*.yaml]
      argocdVersion: "3.4.3"
      purposes: [prod]
      clusters: [{name: trial, purpose: prod, server: "https://server-1.example.test", labels: {}, auth: {exec: {command: login}}}]
      applicationSets: [{name: trial-shop, select: {labels: {trial: trial}}, spec: {syncPolicy: {preserveResourcesOnDeletion: false}}, template: {metadata: {name: "trial-shop-{{ .name }}", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "{{ .server }}", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}}]
  kept:
  - remote Namespace trial
  lost:
  - remote apps/Deployment trial/web
  verdict: destructive
