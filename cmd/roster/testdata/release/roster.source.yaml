# The source of roster.schema.json and included.schema.json: `make golden` writes them from it.
# Types are strict here. The written schemas also admit null, and any scalar where text is meant.
# Patterns and ranges are left to the rules, which see values after defaults and placeholders.
roster:
  title: Roster
  description: The clusters that Argo CD deploys to, and the ApplicationSets that select them.
  type: object
  additionalProperties: false
  patternProperties: &extensions
    "^x-": {description: "Ignored by Roster; a home for YAML anchors."}
  properties:
    apiVersion: &apiVersion
      description: The format's version. Absent means roster/v1, for ever.
      type: string
      enum: [roster/v1]
    namespace: {type: string, default: argocd, description: The namespace where Argo CD runs.}
    purposes:
      description: The closed list of purposes. With [], neither the purpose nor the argocd-active label is written.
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
    argocdVersion:
      description: The hub's Argo CD release, such as "3.4" or "3.4.3", for where releases differ. Default the newest tested.
      type: string
    controllerReplicas:
      description: How many replicas Argo CD's application controller has. Each shard must be below it.
      type: integer
    defaults:
      description: Cluster fields that every cluster inherits. Maps merge; lists, auth, store and references are replaced whole.
      type: object
      additionalProperties: false
      properties: &inheritable
        purpose: {$ref: "#/definitions/purpose", description: "What the cluster is for: one of purposes. Becomes the label purpose."}
        active:
          description: Becomes the label argocd-active. False unless stated, but for the only cluster of a single-active purpose.
          type: boolean
        server: {$ref: "#/definitions/value", description: "The API server: a URL, an EKS ARN, or a reference."}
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
        auth: {$ref: "#/definitions/auth", description: How Argo CD logs in to the cluster.}
        onePasswordItem:
          description: Short for auth.config with the key ITEM/config, from the store onepassword unless store is given beside it.
          type: string
          minLength: 1
        store: {$ref: "#/definitions/store", description: The secret store that references read from.}
        refreshInterval: {type: string, default: 1h, description: "How often the store is read, such as 1h or 15m."}
        secretName: {type: string, description: "The cluster Secret's name. Default cluster-${name}."}
        externalSecretName: {type: string, description: The ExternalSecret's name. Default the Secret's name.}
        syncOptions: {$ref: "#/definitions/syncOptions", description: "Argo CD sync options for the emitted object, beside Delete=false."}
        skipReconcile: {type: boolean, description: Pauses every sync to the cluster. Nothing is deleted.}
        externalSecret:
          description: A JSON merge patch on the emitted object, for what the format lacks. The result is still validated.
          type: object
    include:
      description: Glob patterns, from this file's folder, of files that each hold a cluster or a clusters list.
      type: array
      items: {type: string}
    clusters: &clusters
      description: The clusters to register with Argo CD.
      type: array
      items: {$ref: "#/definitions/cluster"}
    selectors:
      description: Named sets of clusters, for select.
      type: object
      additionalProperties:
        description: A set of clusters. Every part must hold; {} is the whole fleet.
        type: object
        additionalProperties: false
        properties: &selector
          purpose:
            description: One purpose, or a list of which any will do.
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
    applicationSets:
      description: The ApplicationSets to emit.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [name, template]
        properties:
          name: {type: string, description: The ApplicationSet's name.}
          select: {$ref: "#/definitions/select", description: "The clusters: a selector's name, or a selector written in place."}
          apps:
            description: Parameters of several Applications per cluster. The set becomes a matrix of the clusters and this list.
            type: array
            items: {type: object}
          template: {type: object, description: "Argo CD's own Application template, passed through."}
          spec: {type: object, description: Any other field of the ApplicationSet's spec. It wins over Roster's defaults.}
          labels: {$ref: "#/definitions/textMap", description: Labels on the ApplicationSet itself.}
          annotations: {$ref: "#/definitions/textMap", description: Annotations on the ApplicationSet itself.}
          syncOptions: {$ref: "#/definitions/syncOptions", description: "Argo CD sync options for the ApplicationSet itself, beside Delete=false."}
    existingApplicationSets:
      description: Glob patterns, from this file's folder, of hand-written ApplicationSets. They are checked and previewed, never emitted.
      type: array
      items: {type: string}
    access:
      description: Secrets that hand clusters to a program other than Argo CD, under its own identity.
      type: array
      items:
        type: object
        additionalProperties: false
        required: [name, namespace, format]
        properties:
          name: {type: string, description: "Its name, and by default its Secret's."}
          namespace: {type: string, description: The hub's namespace where the program runs.}
          select: &select {$ref: "#/definitions/select", description: "The clusters: a selector's name, or a selector written in place."}
          format:
            description: With files, one Secret holds CLUSTER_token and CLUSTER_cacert. With kubeconfig, each cluster has a Secret.
            type: string
            enum: [files, kubeconfig]
          auth: {$ref: "#/definitions/auth", description: The program's own login. Not config or kubeconfig.}
          reuseArgoCDCredential: {type: boolean, description: "Hands the program Argo CD's own login, in place of auth."}
          allowCredentialPlugins: {type: boolean, description: Says that the program's image holds the plugin that a login runs.}
          ca: {$ref: "#/definitions/value", description: "The certificate authority for a cluster that has none in the roster, such as the in-cluster one."}
          store: {$ref: "#/definitions/store", description: The store that auth and ca read from. Default each cluster's.}
          refreshInterval: {type: string, default: 1h, description: How often the store is read.}
          secretName: {type: string, description: "The Secret's name. Default the name, and for kubeconfig NAME-CLUSTER."}
          syncOptions: {$ref: "#/definitions/syncOptions", description: "Argo CD sync options for the emitted objects, beside Delete=false."}
          values:
            description: How to derive Helm values from this selection.
            type: object
            additionalProperties: false
            required: [template]
            properties:
              template: {type: string, examples: [flyte-core, determined], description: "A built-in template's name, or a file from the roster's folder."}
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
          path: {type: string, minLength: 1, description: "The chart's folder or .tgz, from the roster's folder."}
          namespace: {type: string, description: The release's namespace.}
          select: *select
          destination:
            description: "Where a release runs: on its cluster, or on the hub on that cluster's behalf."
            type: string
            enum: [cluster, hub]
            default: cluster
          project: {type: string, default: default, description: The Argo CD project of the Applications.}
          releaseName: {type: string, description: "The release's name. Default the name, and on the hub NAME-CLUSTER."}
          valueFiles: {type: array, items: {type: string}, description: "Values files, from the roster's folder. A later one wins."}
          values: {type: object, description: Values that win over the files.}
          valuesFrom: {type: array, items: {type: string}, description: Names of access entries whose derived values are mixed in.}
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
          kubeVersion: {type: string, description: The Kubernetes version that the chart sees.}
          apiVersions: {type: array, items: {type: string}, description: API versions that the chart sees beside the built-in ones.}
          syncPolicy: {type: object, description: "The Applications' sync policy. Default automated, without pruning, creating the namespace."}
          syncOptions: {$ref: "#/definitions/syncOptions", description: "Argo CD sync options for the ApplicationSet itself, beside Delete=false."}
    repository:
      description: Where this file lives. It tells which git generators can be previewed, and where charts are rendered from.
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: {type: string, minLength: 1, description: "The repository's URL, as Argo CD knows it."}
        revision: {type: string, default: HEAD, description: The branch that Argo CD follows.}
        path: {type: string, description: The roster's folder in the repository. Default where it is found.}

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
      unset: {type: array, items: {type: string}, description: "Defaults that this cluster does not take, such as tls.ca or labels.tier."}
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
      store: {$ref: "#/definitions/store", description: "The store to read, where it is not the cluster's."}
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
      serverName: {$ref: "#/definitions/value", description: "The name to expect in the server's certificate, where it is not the URL's host."}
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
        description: A user and password, as some gateways take.
        type: object
        additionalProperties: false
        required: [username, password]
        properties:
          username: {$ref: "#/definitions/value", description: The user.}
          password: {$ref: "#/definitions/reference", description: The password.}
      aws:
        description: A login to EKS with the AWS identity of Argo CD's pods.
        type: object
        additionalProperties: false
        required: [clusterName]
        properties:
          clusterName: {$ref: "#/definitions/value", description: The cluster's name in EKS.}
          roleARN: {$ref: "#/definitions/value", description: A role to assume first.}
          profile: {$ref: "#/definitions/value", description: An AWS profile of Argo CD's pods.}
      gcp:
        description: "A login to GKE with the Google identity of Argo CD's pods. It has no settings: write gcp: {}."
        type: object
        additionalProperties: false
      azure:
        description: A login to AKS by workload identity. What is left out comes from the environment of Argo CD's pods.
        type: object
        additionalProperties: false
        properties:
          clientId: {$ref: "#/definitions/value", description: The managed identity's client ID.}
          tenantId: {$ref: "#/definitions/value", description: Its tenant ID.}
          environment: {$ref: "#/definitions/value", description: "The Azure cloud, such as AzurePublicCloud."}
          authorityHost: {$ref: "#/definitions/value", description: The login endpoint.}
          federatedTokenFile: {$ref: "#/definitions/value", description: Where the pods find their projected token.}
          serverApplicationId: {$ref: "#/definitions/value", description: The application ID of the API server.}
      exec:
        description: A credential plugin that Argo CD's images hold.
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
      kubeconfig:
        description: A whole kubeconfig in the store. Beside another login, it supplies only the server and its CA.
        type: object
        additionalProperties: false
        required: [key]
        properties:
          <<: *reference
          context: {type: string, description: The context to use. Default the kubeconfig's current-context.}
