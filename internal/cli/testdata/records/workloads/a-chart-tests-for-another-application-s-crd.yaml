# Recorded from Argo CD 3.4.3 by `make e2e`. Do not edit. sha256:d79620e911580cf783a7d84a6471a33521b1ae276b90b3a15c2d02cf2f3b5bdf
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
    operator/crd.yaml: |
      kind: CustomResourceDefinition
      metadata: {name: "gadgets.trial.test", labels: {trial: trial}}
      apiVersion: apiextensions.k8s.io/v1
      spec:
        group: trial.test
        scope: Namespaced
        names: {kind: Gadget, plural: gadgets}
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    root/operator.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-operator, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "operator", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    root/shop.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: trial-shop, namespace: argocd, labels: {trial: trial}}
      spec: {project: default, source: {repoURL: "https://git.example.test/fleet", targetRevision: main, path: "shop", }, destination: {server: "https://kubernetes.default.svc", namespace: "trial"}, syncPolicy: {automated: {prune: true}, retry: {limit: 1}, syncOptions: [CreateNamespace=true], }}
    shop/Chart.yaml: '{apiVersion: v2, name: shop, version: 1.0.0}'
    shop/templates/claim.yaml: |-
      {{ if and .Values.data (.Capabilities.APIVersions.Has "trial.test/v1") }}
      kind: PersistentVolumeClaim
      metadata: {name: "data", labels: {trial: trial}}
      apiVersion: v1
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      {{ end }}
    shop/templates/settings.yaml: |
      kind: ConfigMap
      metadata: {name: "settings", labels: {trial: trial}}
      apiVersion: v1
    shop/values.yaml: 'data: false'
- files:
    shop/values.yaml: 'data: true'
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  - hub apiextensions.k8s.io/CustomResourceDefinition gadgets.trial.test
  verdict: safe
- files:
    shop/values.yaml: 'data: false'
  kept:
  - hub ConfigMap trial/settings
  - hub Namespace trial
  - hub apiextensions.k8s.io/CustomResourceDefinition gadgets.trial.test
  lost:
  - hub PersistentVolumeClaim trial/data
  verdict: destructive
