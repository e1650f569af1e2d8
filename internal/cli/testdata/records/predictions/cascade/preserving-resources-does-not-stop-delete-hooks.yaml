# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:b88d6839c4a05c5375d819aef99074e190721ba66ff25a070f50d08d5828ddf0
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
    post/resources.yaml: |
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
      ---
      kind: Job
      metadata: {name: "post", labels: {trial: trial}, annotations: {helm.sh/hook: post-delete}}
      apiVersion: batch/v1
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: shop}]}}}
    pre/resources.yaml: |
      kind: Deployment
      metadata: {name: "web", labels: {trial: trial}}
      apiVersion: apps/v1
      spec: {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: main, image: shop}]}}}
      ---
      kind: Job
      metadata: {name: "pre", labels: {trial: trial}, annotations: {helm.sh/hook: pre-delete}}
      apiVersion: batch/v1
      spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: shop}]}}}
    root/set.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: ApplicationSet
      metadata: {name: trial-set, namespace: argocd}
      spec:
        goTemplate: true
        generators: [{list: {elements: [{app: pre}, {app: post}]}}]
        syncPolicy: {preserveResourcesOnDeletion: true}
        template: {metadata: {name: "trial-{{ .app }}", labels: {trial: trial}}, spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "{{ .app }}", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}}
- files:
    root/set.yaml: ""
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  - hub apps/Deployment trial/web
  verdict: destructive
