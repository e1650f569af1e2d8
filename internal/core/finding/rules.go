package finding

// This file is the table of all rules. It feeds docs/reference.md and SARIF. Users write a rule's name in
// "# roster:ignore" comments and in scripts, so a name never changes.

// Files.
var (
	files = &Group{Title: "Files"}

	Syntax = files.error("syntax",
		"A file is not valid YAML or JSON, uses a tag, or a roster has a second document.")
	DuplicateKey      = files.error("duplicate-key", "A map contains the same key twice.")
	Limit             = files.error("limit", "The input exceeds a [limit](limits.md).")
	NoMatch           = files.error("no-match", "A pattern is malformed or matches no file.")
	OutsideRepository = files.error("outside-repository", "A path or symlink leaves the repository.")
	UnknownAPIVersion = files.error("unknown-api-version", "`apiVersion` is not one that this release reads.")
	UnknownKey        = files.error("unknown-key", "The schema has no such key.")
	MissingField      = files.error("missing-field", "A required field is missing.")
	Schema            = files.error("schema", "A value has the wrong type, or is not one of the allowed values.")
	Credential        = files.error("credential",
		"A token, password or private key is written in a file. Roster never prints it.")
	UnknownPlaceholder = files.error("unknown-placeholder",
		"A `${…}` placeholder is unknown, unclosed, circular, or has no value for a cluster.")
	UnknownDefault    = files.error("unknown-default", "`unset` names something that is not a default.")
	ConflictingFields = files.error("conflicting-fields", "Two fields cannot be used together.")
	InvalidVersion    = files.error("invalid-version", "`argocdVersion` or `kubeVersion` is not a release number.")
)

// The fleet.
var (
	wholeFleet = &Group{Title: "The fleet"}

	NoClusters = wholeFleet.error("no-clusters",
		"The roster has no cluster, which would prune every registration.")
	NothingToGenerate = wholeFleet.error("nothing-to-generate",
		"`generate` or the sidecar is run on a roster that only describes a hub, with `roots` or unmanaged clusters.")
	UnknownPurpose = wholeFleet.error("unknown-purpose",
		"A cluster, a selector or `singleActive` names a purpose that is not declared.")
	MissingPurpose = wholeFleet.error("missing-purpose", "A cluster has no purpose, although the roster declares purposes.")
	SingleActive   = wholeFleet.error("single-active",
		"A purpose in `singleActive` has no active cluster, or more than one.")
	LargeApplication = wholeFleet.warning("large-application",
		"The Application that syncs these objects is close to [etcd's size limit](performance.md#large-fleets).")
	DuplicateName = wholeFleet.error("duplicate-name",
		"Two clusters, access entries, charts or releases have the same name.")
	DuplicateSecretName = wholeFleet.error("duplicate-secret-name",
		"Two clusters or access entries have the same Secret or ExternalSecret name.")
	DuplicateServer = wholeFleet.error("duplicate-server",
		"Two clusters have the same server URL or reference. Letter case, a default port and a trailing slash are ignored.")
)

// A cluster.
var (
	cluster = &Group{Title: "A cluster"}

	InvalidName  = cluster.error("invalid-name", "Kubernetes would refuse a name, or Argo CD would misread it.")
	ReservedName = cluster.error("reserved-name",
		"A Secret has the same name as one of Argo CD's Secrets, or a remote cluster is called `in-cluster`.")
	InvalidLabel      = cluster.error("invalid-label", "Kubernetes would refuse a label's key or value.")
	InvalidAnnotation = cluster.error("invalid-annotation",
		"Kubernetes would refuse an annotation's key, or the total size of the annotations.")
	ReservedKey = cluster.error("reserved-key",
		"A label, annotation or patched field belongs to Roster, Argo CD or ESO.")
	TrackingLabel = cluster.warning("tracking-label",
		"Argo CD can use this label to track which Application owns a resource.")
	InvalidURL = cluster.error("invalid-url",
		"A server or proxy is not a URL that Argo CD would use as written.")
	PlainHTTP       = cluster.warning("plain-http", "A server is reached without TLS.")
	InvalidDuration = cluster.error("invalid-duration",
		"`refreshInterval` is not a duration, or is 0, which would also freeze the Secret's labels.")
	InvalidShard = cluster.error("invalid-shard",
		"`shard` is not an integer of 0 or more, or is not less than `controllerReplicas`.")
	UnknownSyncOption = cluster.error("unknown-sync-option",
		"Argo CD does not know a sync option, and would ignore it. In an Application, a template or a resource, it is a warning.")
	MissingStore     = cluster.error("missing-store", "A reference has no store.")
	ConflictingAuth  = cluster.error("conflicting-auth", "Argo CD would ignore part of the auth or TLS settings.")
	NeedsNewerArgoCD = cluster.error("needs-newer-argocd",
		"The release in `argocdVersion` would ignore a setting, or does not support standby hubs.")
	InvalidCertificate = cluster.error("invalid-certificate",
		"A literal certificate is neither PEM nor base64 of PEM.")
	CAWithInsecure = cluster.error("ca-with-insecure",
		"`tls.ca` is combined with `tls.insecure`, which Argo CD's client rejects.")
	InsecureTLS = cluster.warning("insecure-tls", "The server's certificate is not verified.")
)

// Selectors and ApplicationSets.
var (
	selectors = &Group{Title: "Selectors and ApplicationSets"}

	UnknownSelector = selectors.error("unknown-selector", "`select` names a selector that does not exist.")
	UnknownCluster  = selectors.error("unknown-cluster", "No cluster in the roster has this name.")
	InvalidSelector = selectors.error("invalid-selector",
		"An operator has the wrong number of values, or `argocd-active` is compared with a value other than `true` or `false`.")
	EmptySelector = selectors.warning("empty-selector", "A selector matches no cluster.")
	OpenSelector  = selectors.warning("open-selector",
		"`purpose` or `active` has no value, and so selects every cluster.")
	DuplicateSetName  = selectors.error("duplicate-set-name", "Two ApplicationSets have the same name.")
	ShadowedParameter = selectors.error("shadowed-parameter",
		"A key under `apps` would be overridden by the cluster's own parameter.")
	ResourcesFinalizer = selectors.warning("resources-finalizer",
		"A template has the resources finalizer, so a cluster that stops matching loses its workloads.")
)

// Applications.
var (
	applications = &Group{
		Title: "Applications",
		Intro: "`validate`, `apps` and `diff` run these rules on generated and hand-written ApplicationSets. " +
			"The sidecar does not, so that an error in one ApplicationSet never blocks a registration. " +
			"`unknown-purpose`, `invalid-name`, `invalid-label`, `empty-selector`, `duplicate-set-name` " +
			"and the schema rules apply here too.",
	}

	TemplateError = applications.error("template-error",
		"A template fails for some cluster, which stops the whole ApplicationSet.")
	InvalidGenerator     = applications.error("invalid-generator", "The controller would refuse a generator.")
	DuplicateApplication = applications.error("duplicate-application",
		"Two Applications have the same name, in one ApplicationSet or in two.")
	UnknownDestination = applications.error("unknown-destination",
		"A destination is not a registered cluster. The in-cluster address always counts as registered.")
	UnrenderedTag   = applications.warning("unrendered-tag", "A template tag or `<no value>` is left in an Application.")
	LongReleaseName = applications.warning("long-release-name",
		"A Helm release name has more than 53 characters.")
	NameWillCollide = applications.warning("name-will-collide",
		"An Application's name does not depend on the cluster, so it will collide when a second cluster matches.")
	MatchesStandby = applications.warning("matches-standby",
		"A selector matches a single-active purpose without checking `argocd-active`, so it also selects standbys.")
	LoginInURL = applications.warning("login-in-url",
		"A URL in an Application or an ApplicationSet holds a password or a token.")
	RegistrationsDiffer = applications.warning("registrations-differ",
		"The roster and the [tree](repositories.md) both register a cluster, with different labels, annotations or servers.")
	NewerField = applications.warning("newer-field",
		"`argocdVersion` is newer than Roster knows, and an ApplicationSet has a key that Roster does not know.")
	Unknown = applications.warning("unknown",
		"Roster cannot [determine offline](repositories.md#applicationsets) which Applications an ApplicationSet generates.")
)

// Label rules.
var (
	labelRules = &Group{
		Title: "Label rules",
		Intro: "These apply only to a roster that has [`labelRules`](format.md#label-rules).",
	}

	UndeclaredLabel  = labelRules.error("undeclared-label", "A cluster or a selector has a label key that `labelRules` does not declare.")
	LabelValue       = labelRules.error("label-value", "A cluster or a selector has a value that the label's rule does not allow.")
	MissingLabel     = labelRules.error("missing-label", "A cluster lacks a label that is required of it.")
	InvalidLabelRule = labelRules.error("invalid-label-rule",
		"A rule's `pattern` is not a regular expression, or a key with `*` is required.")
)

// It will not sync.
var (
	syncing = &Group{
		Title: "It will not sync",
		Intro: "`validate` warns of these. In `diff`, one that the change introduces makes the verdict `broken`. " +
			"[Checks](checks.md#what-breaks) has the details.",
	}

	SourceRender = syncing.warning("source-render",
		"An Application's source does not render: a path or a values file is missing, a template fails, or the source is invalid.")
	EmptySource        = syncing.warning("empty-source", "An Application's source renders nothing, and `allowEmpty` is not set.")
	RevisionConflict   = syncing.warning("revision-conflict", "A source takes a values file from another revision of its own repository.")
	MissingProject     = syncing.warning("missing-project", "The tree declares AppProjects, but not the one that an Application names.")
	MissingDestination = syncing.warning("missing-destination", "A plain Application deploys to a cluster that is not registered.")
	ProjectRefuses     = syncing.warning("project-refuses", "The AppProject does not permit a repository, a destination, a namespace or a kind.")
	ClusterNamespaces  = syncing.warning("cluster-namespaces",
		"A resource is outside its cluster's `namespaces`, or is cluster-scoped without `clusterResources`.")
	NoRolloutStep      = syncing.warning("no-rollout-step", "An Application is in no RollingSync step, so it is never synced.")
	EmptyRolloutStep   = syncing.warning("empty-rollout-step", "A RollingSync step matches no Application.")
	UnwatchedNamespace = syncing.warning("unwatched-namespace",
		"An Application or an ApplicationSet is in a namespace that Argo CD does not watch.")
	LongApplicationName = syncing.warning("long-application-name",
		"An Application's name has more than 63 characters, and the hub tracks resources by label.")
	ApplicationNameTaken = syncing.warning("application-name-taken", "A plain Application has the name of a generated one.")
	SharedResource       = syncing.warning("shared-resource", "Two Applications sync the same resource.")
	RepeatedResource     = syncing.warning("repeated-resource", "One source has two different copies of a resource.")
	ClaimedRoot          = syncing.warning("claimed-root",
		"The hub tracks by label, and an object under `roots` has the label of an Application whose source lacks it.")
	LockedOut = syncing.warning("locked-out",
		"A change takes away `argocd-cm`, `argocd-secret`, the credentials of a repository in use, or the in-cluster address. Only `diff` reports it.")
	UndecodableConfig = syncing.warning("undecodable-config", "Argo CD cannot decode a cluster's `config`, whatever a template fills in.")
	EKSWithoutCA      = syncing.warning("eks-without-ca", "An EKS cluster has no CA, so its certificate cannot be verified.")
	HubParameter      = syncing.warning("hub-parameter",
		"Roster's own Application names no `hub` although there are several, names one that is no hub, or names it under `plugin.env`. "+
			"Or it deploys in-cluster, although its parent has the Applications of several hubs.")
	PluginParameter = syncing.warning("plugin-parameter", "Roster's own Application has a plugin parameter that the sidecar refuses.")
	PartitionGap    = syncing.warning("partition-gap",
		"The Applications that share the roster do not cover its [partitions](performance.md#partitions) from 1 to N.")
)

// The cluster.
var (
	onCluster = &Group{
		Title: "The cluster will not take it",
		Intro: "`validate` warns of these. In `diff`, one that the change introduces makes the verdict `broken`. " +
			"[Checks](checks.md#what-breaks) has the details.",
	}

	InvalidResource = onCluster.warning("invalid-resource", "The API server refuses a resource, by its built-in type or by its CRD.")
	APINotServed    = onCluster.warning("api-not-served", "The cluster does not serve a resource's kind in that API version.")
	ImmutableField  = onCluster.warning("immutable-field",
		"A change edits a field that the API server does not let anyone change. Only `diff` reports it.")
	OperatorRefuses  = onCluster.warning("operator-refuses", "An operator refuses an edit, or a second resource of a kind in one namespace.")
	StillNeeded      = onCluster.warning("still-needed", "A resource needs an object that the change deletes, or a key or a port that an object lacks.")
	SelectsNothing   = onCluster.warning("selects-nothing", "A Service's selector stops matching any pod. Only `diff` reports it.")
	WaitsForLater    = onCluster.warning("waits-for-later", "A hook or an early wave needs a new object that the same sync creates only later.")
	InvalidFieldRule = onCluster.error("invalid-field-rule", "An entry of `fieldRules` has an invalid group, path or condition, or lacks its value.")
	RandomValue      = onCluster.warning("random-value",
		"A chart gives a Secret a random value, or a resource a random name, so each sync replaces it. Only `validate` reports it.")
)

// It will not match.
var (
	matching = &Group{
		Title: "It will not match",
		Intro: "`validate` and `diff` report these, and the sidecar does not. [The roster file](format.md#label-rules) has the details.",
	}

	LabelNearMiss = matching.warning("label-near-miss",
		"A label's key or value is close to one that a selector uses, and nothing selects it.")
	IneffectiveExclusion = matching.warning("ineffective-exclusion", "`NotIn` tests a key that no cluster has, so it excludes nothing.")
	HiddenParameter      = matching.warning("hidden-parameter",
		"A post selector tests a label, an annotation or a value that it cannot see before Argo CD 3.4.")
	EmptyGitGenerator = matching.warning("empty-git-generator", "A git generator matches no file or folder.")
	ChangedValue      = matching.warning("changed-value",
		"YAML reads an unquoted Helm value, or a value in a git generator's file, as something else than was typed.")
	PrintedMap      = matching.warning("printed-map", "A template prints a whole map, as `map[…]`, into an Application.")
	EmptyField      = matching.warning("empty-field", "A template leaves a source's `targetRevision` or `path` empty.")
	UnusedParameter = matching.warning("unused-parameter", "The template never uses a key under `apps`.")
	UnreadValue     = matching.warning("unread-value", "A change adds a Helm value that no template reads, or a new chart stops reading one. Only `diff` reports it.")
	UnknownKind     = matching.error("unknown-kind", "An entry of `protect` is a near miss of a known kind, or gives it the wrong API group.")
	IgnoredFile     = matching.warning("ignored-file", "A file that a pattern matches is empty, or has a mistyped `kind`.")
)

// Hubs.
var (
	hubs = &Group{Title: "Hubs", Intro: "[Add a standby](tasks.md#add-a-standby) explains these."}

	InvalidHub = hubs.error("invalid-hub",
		"`hub` is not a cluster of a single-active purpose, or another cluster has the in-cluster address.")
	NoHub = hubs.warning("no-hub",
		"There are several platform clusters, but no `hub` was chosen to generate for.")
	HubWithoutRoster = hubs.warning("hub-without-roster",
		"Git has an Application for Roster, but none whose parameter `hub` names this hub.")
	StandbyFinalizer = hubs.warning("standby-finalizer",
		"With several hubs, an ApplicationSet gives its Applications the resources finalizer.")
	RunsOnEveryHub = hubs.warning("runs-on-every-hub",
		"With several hubs, an ApplicationSet deploys to the literal in-cluster address.")
)

// Import.
var (
	importing = &Group{Title: "Import"}

	ImportDifference = importing.warning("import-difference",
		"The roster will generate something different from the imported object, or an input was skipped.")
)

// Access and charts.
var (
	charts = &Group{Title: "Access and charts"}

	InvalidAccess = charts.error("invalid-access",
		"A cluster does not fit the entry's format. For example, it has no token, no credentials, or lacks a required CA.")
	CredentialPlugin = charts.error("credential-plugin",
		"The auth runs a credential plugin, but `allowCredentialPlugins` is not set.")
	AccessTooLarge = charts.error("access-too-large", "The selection does not fit in one Secret.")
	StoreElsewhere = charts.warning("store-elsewhere",
		"A cluster's namespaced `SecretStore` is read from another namespace.")
	UnknownAccess = charts.error("unknown-access", "A chart names an access entry that does not exist.")
	InvalidMount  = charts.error("invalid-mount",
		"A mount's Secret is not in the release's cluster and namespace, or its path is invalid or used twice.")
	NoRepository = charts.warning("no-repository",
		"There are charts and no `repository`, so no ApplicationSet deploys them.")
	DeterminedValues = charts.warning("determined-values",
		"The values for Determined lack the master's host or port, or have one pool name twice.")
	ChartRender = charts.error("chart-render",
		"A chart, a values file or a values template cannot be loaded or does not render.")
	MountWithoutVolume = charts.error("mount-without-volume",
		"A container of a release mounts a volume that its pod lacks.")
	StoredLabel = charts.warning("stored-label",
		"`access` or `charts` selects by a label whose value an `externalSecret` patch takes from the secret store. Roster cannot read it, so it equals no value.")
	UnstableChart = charts.warning("unstable-chart",
		"Two renders of a release differ, which keeps Argo CD OutOfSync.")
)

// Groups lists every rule, in the order of docs/reference.md.
var Groups = []*Group{files, wholeFleet, cluster, selectors, labelRules, applications, syncing, onCluster, matching, hubs, importing, charts}
