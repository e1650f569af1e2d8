# The source of roster.schema.json and included.schema.json: `make golden` writes them from it.
# Types are strict here. The written schemas also admit null, and any scalar where a string is expected.
# Patterns and ranges are left to the rules, which see values after defaults and placeholders.
roster:
  title: Roster
  description: The clusters that Argo CD deploys to, and the ApplicationSets that select them.
  type: object
  additionalProperties: false
  patternProperties: &extensions
    "^x-": {description: "Roster ignores this key. Use it to define YAML anchors."}
  properties:
    apiVersion: &apiVersion
      description: The format's version. Defaults to roster/v1, and always will.
      type: string
      enum: [roster/v1]
    namespace: &namespace {type: string, default: argocd, description: The namespace where Argo CD runs.}
    purposes:
      description: The purposes that a cluster may have. With [], neither the purpose nor the argocd-active label is written.
      type: array
      items: {type: string}
      default: [platform, prod, stage, dev]
    singleActive:
      description: Purposes that must have exactly one active cluster, when they have any cluster.
      type: array
      items: {$ref: "#/definitions/purpose"}
      default: [platform]
    externalSecretsVersion:
      description: The ExternalSecret API version to emit. External Secrets Operator serves v1 from 0.16, and v1beta1 up to 0.16.
      type: string
      enum: [v1, v1beta1]
      default: v1
    argocdVersion: &argocdVersion
      description: The hub's Argo CD release, such as "3.4" or "3.4.3". Some checks depend on it. Defaults to 3.4.3.
      type: string
    controllerReplicas:
      description: How many replicas Argo CD's application controller has. Each shard must be below it.
      type: integer
    partitions:
      description: How many Applications share this roster through the plugin parameter partition. The warning large-application then judges the largest part.
      type: integer
    defaults:
      description: Cluster fields that every cluster inherits. Maps merge; lists, auth, store and references are replaced whole.
      type: object
      additionalProperties: false
      properties: &inheritable
        purpose: {$ref: "#/definitions/purpose", description: "What the cluster is for: one of purposes. Becomes the label purpose."}
        active:
          description: Becomes the label argocd-active. Defaults to false, or to true for the only cluster of a single-active purpose.
          type: boolean
        server: {$ref: "#/definitions/value", description: "The API server: a URL, an EKS ARN, or a reference."}
        managed:
          description: Set to false for a cluster that another tool registers, such as Terraform. Roster selects it, and emits no registration for it.
          type: boolean
          default: true
        kubeVersion: {type: string, description: "The cluster's Kubernetes version, such as \"1.33\", which charts see."}
        apiVersions: {type: array, items: {type: string}, description: "API versions that the cluster serves in addition to the built-in ones, which charts see."}
        inCluster: {type: boolean, description: "The cluster that Argo CD itself runs in, at https://kubernetes.default.svc."}
        labels: {$ref: "#/definitions/textMap", description: "Labels on the cluster Secret, for selectors and templates."}
        annotations: {$ref: "#/definitions/textMap", description: "Annotations on the cluster Secret, for templates."}
        project: {type: string, description: The Argo CD project that the cluster is scoped to.}
        namespaces: {type: array, items: {type: string}, description: The only namespaces that Argo CD manages on the cluster.}
        clusterResources: {type: boolean, description: "With namespaces, whether Argo CD manages cluster-wide resources too."}
        shard: {type: string, description: "The application controller shard that manages the cluster, from 0."}
        proxyUrl: {$ref: "#/definitions/value", description: "An http, https or socks5 proxy between Argo CD and the cluster."}
        disableCompression: {type: boolean, description: Whether Argo CD asks the API server for uncompressed responses.}
        tls: {$ref: "#/definitions/tls", description: How Argo CD verifies the API server.}
        auth: {$ref: "#/definitions/auth", description: How Argo CD authenticates to the cluster.}
        onePasswordItem:
          description: Short for auth.config with the key ITEM/config, which needs the 1Password SDK provider and not Connect. The store is onepassword, unless store is set next to this field.
          type: string
          minLength: 1
        store: {$ref: "#/definitions/store", description: The secret store that references read from.}
        refreshInterval: {type: string, default: 1h, description: "How often the store is read, such as 1h or 15m."}
        secretName: {type: string, description: "The cluster Secret's name. Defaults to cluster-${name}."}
        externalSecretName: {type: string, description: The ExternalSecret's name. Defaults to the Secret's name.}
        syncOptions: {$ref: "#/definitions/syncOptions", description: "Argo CD sync options for the emitted object, in addition to Delete=false."}
        skipReconcile: {type: boolean, description: Pauses every sync to the cluster. Nothing is deleted.}
        externalSecret:
          description: A JSON merge patch on the emitted object, for settings that have no field in the roster. The result is still validated.
          type: object
    include:
      description: Glob patterns, relative to this file's folder, of files that each hold a cluster or a clusters list.
      type: array
      items: {type: string}
    clusters: &clusters
      description: The clusters to register with Argo CD.
      type: array
      items: {$ref: "#/definitions/cluster"}
    selectors:
      description: Named cluster selectors, for use in select.
      type: object
      additionalProperties:
        description: A cluster selector. A cluster must meet every condition. Use {} to select every cluster.
        type: object
        additionalProperties: false
        properties: &selector
          purpose:
            description: One purpose, or a list of purposes of which one must match.
            type: [string, array]
            items: {$ref: "#/definitions/purpose"}
            minItems: 1
          active: {type: boolean, description: "Only the active clusters, or only the others."}
          labels: {$ref: "#/definitions/textMap", description: Labels that a cluster must have.}
          matchExpressions:
            description: Kubernetes label requirements.
            type: array
            items:
              type: object
              additionalProperties: false
              required: [key, operator]
              properties:
                key: {type: string, description: The label's key.}
                operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist], description: How the label is tested.}
                values: {type: array, items: {type: string}, description: "The values, for In and NotIn."}
          exclude: {type: array, items: {type: string}, description: Names of clusters to leave out.}
    labelRules:
      description: The labels that clusters may have, by key. A key may contain *. With this present, any other key is an error, on a cluster and in a selector.
      type: object
      additionalProperties:
        description: The rule for one label. Use {} to allow any value.
        type: object
        additionalProperties: false
        properties:
          description: {type: string, description: What the label means. The editor shows it.}
          values: {type: array, items: {type: string}, minItems: 1, description: The values that the label may have.}
          pattern: {type: string, description: A regular expression that the whole value must match.}
          required:
            description: "Which clusters must have the label: true for all, a selector's name, or an inline selector."
            type: [string, object]
            additionalProperties: false
            properties: *selector
    applicationSets:
      description: The ApplicationSets to emit.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [name, template]
        properties:
          name: {type: string, description: The ApplicationSet's name.}
          select: {$ref: "#/definitions/select", description: "The clusters: a selector's name, or an inline selector."}
          apps:
            description: Parameters of several Applications per cluster. The ApplicationSet gets a matrix of the clusters and this list.
            type: array
            items: {type: object}
          template: {type: object, description: "Argo CD's own Application template, passed through."}
          spec: {type: object, description: Any other field of the ApplicationSet's spec. It overrides Roster's defaults.}
          labels: {$ref: "#/definitions/textMap", description: Labels on the ApplicationSet itself.}
          annotations: {$ref: "#/definitions/textMap", description: Annotations on the ApplicationSet itself.}
          syncOptions: {$ref: "#/definitions/syncOptions", description: "Argo CD sync options for the ApplicationSet itself, in addition to Delete=false."}
    existingApplicationSets:
      description: Glob patterns, relative to this file's folder, of hand-written ApplicationSets. They are checked and previewed, never emitted.
      type: array
      items: {type: string}
    roots: &roots
      description: What is applied to the hub by hand, by Terraform or by CI. Roster follows every Application and ApplicationSet from there, and emits none of them.
      type: array
      items:
        description: A glob pattern from this file's folder, or an Argo CD source in this repository.
        type: [string, object]
        additionalProperties: false
        required: [path]
        properties:
          path: {type: string, minLength: 1, description: "The folder to render, from the root of the repository, as in an Application."}
          helm: {type: object, description: The helm settings of an Argo CD source.}
          kustomize: {type: object, description: The kustomize settings of an Argo CD source.}
          directory: {type: object, description: The directory settings of an Argo CD source.}
    notDeployed:
      description: Glob patterns, relative to this file's folder, of examples and tests that nothing deploys. A diff passes a change to such a file, if nothing reads it.
      type: array
      items: {type: string, minLength: 1}
    argocdSettings: &argocdSettings
      description: Keys copied from argocd-cm and argocd-cmd-params-cm, such as kustomize.buildOptions. Where the tree holds those ConfigMaps, their keys win. A key that neither has takes Argo CD's default.
      type: object
      additionalProperties: {type: string}
    hubName: {type: string, minLength: 1, default: main, description: "What reports call this roster's own hub, beside otherHubs."}
    otherHubs:
      description: Further Argo CD installations that this repository feeds, by name. They are checked and previewed, never emitted.
      type: object
      additionalProperties:
        description: One more Argo CD installation.
        type: object
        additionalProperties: false
        required: [roots]
        properties:
          roots: *roots
          namespace: *namespace
          argocdVersion: *argocdVersion
          argocdSettings: *argocdSettings
          clusters:
            description: "The clusters that other tools register with this hub. Each has managed: false, and inherits no defaults."
            type: array
            items: {$ref: "#/definitions/cluster"}
    plugins:
      description: What each ConfigManagementPlugin amounts to, by its name. Roster renders its sources that way, and never runs it.
      type: object
      additionalProperties:
        description: One plugin.
        type: object
        additionalProperties: false
        required: [rendersAs]
        properties:
          rendersAs: {type: string, enum: [kustomize, helm, directory], description: The tool that the plugin wraps.}
          buildOptions: {type: string, description: "The flags that it passes to kustomize build, such as --enable-helm."}
    syncDelay:
      description: How long the hub may take to apply a merge, such as 15m, which is the default. A diff does not rely on a safeguard that was merged more recently.
      type: string
    protect:
      description: Changes which kinds fail a diff when they are deleted. Write Kind or group/Kind to add one, and put ! before it to remove one.
      type: array
      items: {type: string}
    fieldRules:
      description: What your operators do when a field of one of their resources is edited. A diff applies these beside Roster's own rules.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [group, kind, rule]
        properties:
          group: {type: string, description: 'The API group, or "" for the core group. It may contain *.'}
          kind: {type: string, minLength: 1, description: The kind. It may contain *.}
          path: {type: string, description: 'The field, such as spec.storage.size or spec.volumes[name].size. Quote a key that has a dot.'}
          rule:
            description: What the operator does. The first two and the last make a diff broken, and the others destructive.
            enum: [immutable, only-grows, removal-deletes, change-replaces, value-deletes, one-per-namespace]
          value: {type: string, description: 'The value that deletes, for value-deletes.'}
          default: {type: string, description: What an absent field means.}
          when: {$ref: "#/definitions/textMap", description: "Paths, each with a regular expression. The rule holds only if the old object matches all."}
          unless: {$ref: "#/definitions/textMap", description: "The same for the new object. The rule does not hold if that matches any."}
          effect: {type: string, description: "What happens, as a clause for the report."}
          source: {type: string, description: Where the operator's docs or code say so.}
    access:
      description: Secrets that give a program other than Argo CD its own credentials for the clusters.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [name, namespace, format]
        properties:
          name: {type: string, description: "The entry's name. It is also the default name of its Secret."}
          namespace: {type: string, description: The hub's namespace where the program runs.}
          select: &select {$ref: "#/definitions/select", description: "The clusters: a selector's name, or an inline selector."}
          format:
            description: With files, one Secret holds CLUSTER_token and CLUSTER_cacert. With kubeconfig, each cluster has a Secret.
            type: string
            enum: [files, kubeconfig]
          auth: {$ref: "#/definitions/auth", description: The program's own credentials. The methods config and kubeconfig are not allowed here.}
          reuseArgoCDCredential: {type: boolean, description: "Gives the program Argo CD's own credentials. Use it instead of auth."}
          allowCredentialPlugins: {type: boolean, description: Confirms that the program's image contains the credential plugin that the auth runs.}
          ca: {$ref: "#/definitions/value", description: "The certificate authority for a cluster that has none in the roster, such as the in-cluster one."}
          store: {$ref: "#/definitions/store", description: The store that auth and ca read from. Defaults to each cluster's store.}
          refreshInterval: {type: string, default: 1h, description: How often the store is read.}
          secretName: {type: string, description: "The Secret's name. Defaults to the entry's name, or to NAME-CLUSTER for the kubeconfig format."}
          syncOptions: {$ref: "#/definitions/syncOptions", description: "Argo CD sync options for the emitted objects, in addition to Delete=false."}
          values:
            description: How to derive Helm values from this selection.
            type: object
            additionalProperties: false
            required: [template]
            properties:
              template: {type: string, examples: [flyte-core, determined], description: "A built-in template's name, or a file relative to the roster's folder."}
              with: {type: object, description: Settings for that template.}
    charts:
      description: Helm charts from this repository, each rendered once for every selected cluster.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [name, path, namespace]
        properties:
          name: {type: string, description: Its name. The Applications are called NAME-CLUSTER.}
          path: {type: string, minLength: 1, description: "The chart's folder or .tgz, relative to the roster's folder."}
          namespace: {type: string, description: The release's namespace.}
          select: *select
          destination:
            description: "Where a release runs: on its cluster, or on the hub on that cluster's behalf."
            type: string
            enum: [cluster, hub]
            default: cluster
          project: {type: string, default: default, description: The Argo CD project of the Applications.}
          releaseName: {type: string, description: "The release's name. Defaults to the entry's name, or to NAME-CLUSTER on the hub."}
          valueFiles: {type: array, items: {type: string}, description: "Values files, relative to the roster's folder. A later file overrides an earlier one."}
          values: {type: object, description: Values that override the values files.}
          valuesFrom: {type: array, items: {type: string}, description: Names of access entries whose derived values are merged in.}
          mounts:
            description: Access Secrets to mount in every container and init container.
            type: array
            items:
              type: object
              additionalProperties: false
              required: [access, path]
              properties:
                access: {type: string, description: The access entry's name.}
                path: {type: string, description: The folder to mount it at.}
                ownCluster: {type: boolean, description: Mounts only the credential of the release's own cluster.}
          namespaceLabels: {$ref: "#/definitions/textMap", description: "Emits the release's Namespace with these labels, such as its pod security level."}
          kubeVersion: {type: string, description: The Kubernetes version that the chart sees. Defaults to that of its destination cluster.}
          apiVersions: {type: array, items: {type: string}, description: API versions that the chart sees in addition to Helm's own list. Defaults to those of its destination cluster.}
          syncPolicy: {type: object, description: "The Applications' sync policy. Defaults to automated sync with CreateNamespace=true and no pruning."}
          syncOptions: {$ref: "#/definitions/syncOptions", description: "Argo CD sync options for the ApplicationSet itself, in addition to Delete=false."}
    repository:
      description: The git repository that contains this file. It decides which git generators can be previewed, and where charts are rendered from.
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {type: string, minLength: 1, description: "The repository's URL, as Argo CD knows it."}
        aliases: {type: array, items: {type: string, minLength: 1}, description: "Other URLs by which sources name this repository, such as a mirror's."}
        revision: {type: string, default: HEAD, description: The branch that Argo CD follows.}
        path: {type: string, description: The roster's folder in the repository. Defaults to the folder where the file is found.}

included:
  title: Roster, included file
  description: One cluster, or a list of clusters.
  if: {required: [clusters]}
  then: {$ref: "#/definitions/clusterList"}
  else: {$ref: "#/definitions/cluster"}

definitions:
  clusterList:
    type: object
    additionalProperties: false
    patternProperties: *extensions
    properties: {apiVersion: *apiVersion, clusters: *clusters}
  cluster:
    type: object
    additionalProperties: false
    patternProperties: *extensions
    required: [name]
    properties:
      <<: *inheritable
      name: {type: string, description: Argo CD's name for the cluster. Always literal.}
      unset: {type: array, items: {type: string}, description: "Defaults that this cluster does not inherit, such as tls.ca or labels.tier."}
  purpose: {type: string}
  select:
    type: [string, object]
    additionalProperties: false
    properties: *selector
  textMap: {type: object, additionalProperties: {type: string}}
  syncOptions: {type: array, items: {type: string, examples: [Prune=false, Prune=confirm]}}
  store:
    type: object
    additionalProperties: false
    required: [name]
    properties:
      name: {type: string, description: The name of the store object.}
      kind: {type: string, enum: [ClusterSecretStore, SecretStore], default: ClusterSecretStore, description: The kind of the store object.}
  reference:
    type: object
    additionalProperties: false
    required: [key]
    properties: &reference
      key: {type: string, minLength: 1, description: The entry's key in the secret store.}
      property: {type: string, description: The field within the entry.}
      version: {type: string, description: "The entry's version, for stores that keep versions."}
      store: {$ref: "#/definitions/store", description: "The store to read, if it is not the cluster's store."}
  value:
    type: [string, object]
    additionalProperties: false
    required: [key]
    properties: *reference
  tls:
    type: object
    additionalProperties: false
    properties:
      ca: {$ref: "#/definitions/value", description: "The certificate authority, as PEM or base64 of PEM."}
      serverName: {$ref: "#/definitions/value", description: "The name to expect in the server's certificate, if it is not the URL's host."}
      insecure: {type: boolean, description: Skips verification of the server's certificate.}
  auth:
    type: object
    additionalProperties: false
    properties:
      config: {$ref: "#/definitions/reference", description: "The whole Argo CD cluster config, as JSON in the store."}
      token: {$ref: "#/definitions/reference", description: "A bearer token, such as a ServiceAccount's."}
      clientCert:
        description: A client certificate, alone or with token.
        type: object
        additionalProperties: false
        required: [cert, key]
        properties:
          cert: {$ref: "#/definitions/value", description: "The certificate, as PEM or base64 of PEM."}
          key: {$ref: "#/definitions/reference", description: "Its private key, as PEM or base64 of PEM."}
      basic:
        description: A username and password. Some gateways require them.
        type: object
        additionalProperties: false
        required: [username, password]
        properties:
          username: {$ref: "#/definitions/value", description: The user.}
          password: {$ref: "#/definitions/reference", description: The password.}
      aws:
        description: Authenticates to EKS with the AWS identity of Argo CD's pods.
        type: object
        additionalProperties: false
        required: [clusterName]
        properties:
          clusterName: {$ref: "#/definitions/value", description: The cluster's name in EKS.}
          roleARN: {$ref: "#/definitions/value", description: A role to assume first.}
          profile: {$ref: "#/definitions/value", description: An AWS profile of Argo CD's pods.}
      gcp:
        description: "Authenticates to GKE with the Google identity of Argo CD's pods. It has no settings: write gcp: {}."
        type: object
        additionalProperties: false
      azure:
        description: Authenticates to AKS with workload identity. Omitted settings come from the environment of Argo CD's pods.
        type: object
        additionalProperties: false
        properties:
          clientId: {$ref: "#/definitions/value", description: The managed identity's client ID.}
          tenantId: {$ref: "#/definitions/value", description: Its tenant ID.}
          environment: {$ref: "#/definitions/value", description: "The Azure cloud, such as AzurePublicCloud."}
          authorityHost: {$ref: "#/definitions/value", description: The authentication endpoint.}
          federatedTokenFile: {$ref: "#/definitions/value", description: Where the pods find their projected token.}
          serverApplicationId: {$ref: "#/definitions/value", description: The application ID of the API server.}
      exec:
        description: A credential plugin that is installed in Argo CD's images.
        type: object
        additionalProperties: false
        required: [command]
        properties:
          command: {$ref: "#/definitions/value", description: The program to run.}
          args: {type: array, items: {$ref: "#/definitions/value"}, description: Its arguments.}
          env: {type: object, additionalProperties: {$ref: "#/definitions/value"}, description: "Its environment, as a map."}
          apiVersion:
            description: The version of ExecCredential that it prints.
            type: string
            enum: [client.authentication.k8s.io/v1beta1, client.authentication.k8s.io/v1]
            default: client.authentication.k8s.io/v1beta1
          installHint: {type: string, description: Shown when the program is missing.}
          provideClusterInfo: {type: boolean, description: "Passes the server and its CA to the plugin. Needs Argo CD 3.5."}
      kubeconfig:
        description: A whole kubeconfig in the store. When combined with another auth method, it supplies only the server and its CA.
        type: object
        additionalProperties: false
        required: [key]
        properties:
          <<: *reference
          context: {type: string, description: The context to use. Defaults to the kubeconfig's current-context.}
