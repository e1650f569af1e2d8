package diff_test

import (
	"slices"
	"strings"
	"testing"
)

const (
	crdFile    = "apps/cart/crd.yaml"
	widgetFile = "apps/shop/widget.yaml"
	otherFile  = "apps/shop/other.yaml"

	widgetCRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.test}
spec:
  group: example.test
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [zone]
              properties:
                size: {type: integer, maximum: 9}
                zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
`
	newVersion = "    - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}\n"
)

var (
	widget     = manifest("example.test/v1", "Widget, spec: {size: 1, zone: a}", "main")
	serverSide = inShopPolicy("syncOptions: [ServerSideApply=true]")
)

func inPod(fields string) edit { return replace(webFile, "containers:", fields+", containers:") }
func inContainer(fields string) edit {
	return replace(webFile, "image: one", "image: one, "+fields)
}
func kubeVersion(version string) edit {
	return inRoster("name: east,", "name: east, kubeVersion: '"+version+"',")
}

func TestWhatAClusterAccepts(t *testing.T) {
	type edits = []edit
	const refused, notServed = "broken; !invalid-resource", "broken; !api-not-served"
	var (
		widgets  = edits{put(crdFile, widgetCRD), put(widgetFile, widget)}
		with     = func(more ...edit) edits { return append(widgets[:2:2], more...) }
		number   = inContainer("env: [{name: PORT, value: 80}]")
		typo     = inPod("nodeSelecter: {a: b}")
		oldAPI   = put(otherFile, manifest("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", "x"))
		large    = put(otherFile, manifest("v1", "ConfigMap, data: {a: "+strings.Repeat("x", 270_000)+"}", "large"))
		webhook  = put("apps/cart/hook.yaml", manifest("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration, webhooks: [{rules: [{apiGroups: [example.test], resources: [widgets]}]}]", "x"))
		partial  = put(otherFile, manifest("apps/v1", "Deployment, spec: {replicas: 2}", "dns"))
		twoAPIs  = put(crdFile, widgetCRD+newVersion)
		badAgent = replace("apps/logs/agent.yaml", "name: main", "name: Main")
	)
	checkFates(t, map[string]fateCase{
		"a number for a string":                     {nil, edits{number}, refused},
		"which the base has too":                    {edits{number}, edits{annotate(webFile, "a: c")}, "safe"},
		"under Force":                               {edits{syncOptions(webFile, "Force=true")}, edits{number}, "destructive; shop/web destroyed force-refused; !invalid-resource"},
		"in an ignored field":                       {edits{inShopSpec("ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/template]}]")}, edits{number}, "safe; shop/web difference-ignored"},
		"a new cluster gets an old problem":         {edits{badAgent}, edits{put("argocd/west.yaml", strings.ReplaceAll(clusterSecret, "north", "west"))}, "safe"},
		"a value that a plugin fills in":            {nil, edits{put(otherFile, manifest("v1", "Secret, data: {a: '<path:x#a>'}", "x"))}, "safe"},
		"a new object lacks its selector":           {nil, edits{partial}, refused + "; !invalid-resource"},
		"and may patch one that is there":           {edits{serverSide}, edits{partial}, "safe"},
		"a claim is only resized":                   {nil, edits{put(otherFile, manifest("v1", "PersistentVolumeClaim, spec: {resources: {requests: {storage: 9Gi}}}", "data-db-0"))}, "safe"},
		"a patch is edited":                         {edits{serverSide, partial}, edits{replace(otherFile, "replicas: 2", "template: {spec: {containers: [{name: a}]}}")}, "safe"},
		"a whole object becomes one":                {edits{serverSide, put(otherFile, manifest("apps/v1", "Deployment", "dns"))}, edits{partial}, refused + "; !invalid-resource; !immutable-field"},
		"an unknown field":                          {nil, edits{typo}, "safe"},
		"under server-side apply":                   {edits{serverSide}, edits{typo}, refused},
		"which the change turns on":                 {edits{typo}, edits{serverSide}, refused},
		"a large object":                            {nil, edits{large}, refused},
		"that is applied server-side":               {edits{serverSide}, edits{large}, "safe"},
		"or replaced":                               {nil, edits{large, syncOptions(otherFile, "Replace=true")}, "safe"},
		"a mistyped kind":                           {nil, edits{put(otherFile, manifest("v1", "Configmap", "x"))}, notServed},
		"on a cluster newer than Roster":            {edits{kubeVersion("1.99")}, edits{put(otherFile, manifest("v1", "Hologram", "x"))}, "safe"},
		"an API that was removed long ago":          {nil, edits{put(otherFile, manifest("policy/v1beta1", "PodSecurityPolicy", "x"))}, notServed},
		"an upgrade removes an API":                 {edits{kubeVersion("1.31"), oldAPI}, edits{inRoster("1.31", "1.32")}, notServed},
		"an upgrade keeps it":                       {edits{kubeVersion("1.30"), oldAPI}, edits{inRoster("1.30", "1.31")}, "unchanged"},
		"an API that is not there yet":              {edits{kubeVersion("1.20")}, edits{put(otherFile, manifest("policy/v1", "PodDisruptionBudget", "x"))}, notServed},
		"a child Application's type":                {nil, edits{replace(shopFile, "prune: true", "prune: 'true'")}, refused},
		"a custom resource breaks its CRD":          {widgets, edits{replace(widgetFile, "size: 1", "size: 10")}, refused},
		"which the same change widens":              {widgets, edits{replace(widgetFile, "size: 1", "size: 10"), replace(crdFile, "maximum: 9", "maximum: 10")}, "safe"},
		"a CRD narrows around an old object":        {widgets, edits{replace(crdFile, "maximum: 9", "maximum: 0"), annotate(widgetFile, "a: c")}, "safe"},
		"a CEL rule on the old object":              {widgets, edits{replace(widgetFile, "zone: a", "zone: b")}, refused},
		"which Force gets past":                     {with(syncOptions(widgetFile, "Force=true")), edits{replace(widgetFile, "zone: a", "zone: b")}, "destructive; shop/main destroyed force-refused"},
		"a required field":                          {widgets[:1], edits{put(widgetFile, strings.Replace(widget, ", zone: a", "", 1))}, refused},
		"which a webhook may fill in":               {edits{widgets[0], webhook}, edits{put(widgetFile, strings.Replace(widget, ", zone: a", "", 1))}, "safe"},
		"a webhook lifts no rule on the old object": {with(webhook, replace(crdFile, "required: [zone]", "x-kubernetes-validations: [{rule: self.size >= oldSelf.size}]")), edits{replace(widgetFile, "size: 1", "size: 0")}, refused},
		"a field becomes required":                  {with(serverSide), edits{replace(crdFile, "[zone]", "[zone, size]"), replace(widgetFile, "size: 1, ", "")}, refused},
		"an object that an earlier CRD let through": {with(replace(crdFile, "maximum: 9", "maximum: 0")), edits{replace(widgetFile, "size: 1", "size: 2")}, refused},
		"keeps its other fields from 1.30":          {with(kubeVersion("1.29"), replace(crdFile, "maximum: 9", "maximum: 0")), edits{annotate(widgetFile, "a: c")}, refused},
		"Force deletes for an old problem too":      {edits{number, syncOptions(webFile, "Force=true")}, edits{replace(webFile, "image: one", "image: two")}, "destructive; shop/web destroyed force-refused"},
		"a load balancer gets a class": {
			edits{put(otherFile, manifest("v1", "Service, spec: {type: LoadBalancer, ports: [{port: 80}]}", "front"))},
			edits{replace(otherFile, "ports:", "loadBalancerClass: lb.test/a, ports:")}, "broken; !immutable-field",
		},
		"a forced claim grows":          {edits{syncOptions(dataFile, "Force=true")}, edits{replace(dataFile, "1Gi", "2Gi")}, "destructive; shop/data at-risk force-refused"},
		"a CRD on another cluster":      {edits{put("argocd/crd.yaml", widgetCRD)}, edits{put(widgetFile, strings.Replace(widget, "size: 1", "size: 10", 1))}, "safe"},
		"a CRD that has left git stays": {widgets, edits{remove(crdFile), replace(widgetFile, "size: 1", "size: 10")}, "broken; cart/widgets.example.test kept never-tracked; !invalid-resource"},
		"a version is no longer served": {with(twoAPIs), edits{replace(crdFile, "served: true", "served: false")}, notServed},
		"a stored version is dropped":   {widgets, edits{replace(crdFile, "name: v1", "name: v2")}, refused + "; !api-not-served"},
		"a malformed CRD is one finding": {
			nil, edits{put(crdFile, strings.NewReplacer("type: integer", "type: whole", "self == oldSelf", "self +").Replace(widgetCRD)), put(widgetFile, widget)}, refused,
		},
		"and so is a huge one": {
			nil, edits{put(crdFile, strings.Replace(widgetCRD, "maximum: 9", "description: "+strings.Repeat("x", 4<<20), 1)), put(widgetFile, widget)}, refused,
		},
		"a CEL rule runs out of its budget": {
			edits{put(crdFile, strings.Replace(widgetCRD, "size: {type: integer, maximum: 9}",
				"size: {type: array, items: {type: integer}, x-kubernetes-validations: [{rule: 'self.all(a, self.all(b, self.all(c, a + b + c > 0)))'}]}", 1))},
			edits{put(widgetFile, strings.Replace(widget, "size: 1", "size: ["+strings.Repeat("1,", 999)+"1]", 1))}, refused,
		},
	})
}

func TestChartsSeeTheTreesCRDs(t *testing.T) {
	type edits = []edit
	chart := func(condition string) edits {
		return edits{
			remove(webFile), remove(dataFile), put("apps/shop/Chart.yaml", emptyChart), put("apps/shop/values.yaml", "db: true"),
			put("apps/shop/templates/web.yaml", fleet[webFile]), put("apps/shop/templates/db.yaml", "{{ if "+condition+" }}"+widget+"{{ end }}"),
		}
	}
	const has, pruned = `.Capabilities.APIVersions.Has "example.test/v1/Widget"`, "destructive; shop/main destroyed pruned"
	crd, off := put(crdFile, widgetCRD), edits{put("apps/shop/values.yaml", "db: false")}
	checkFates(t, map[string]fateCase{
		"a gated resource is turned off":  {append(chart("and .Values.db ("+has+")"), crd), off, pruned},
		"without the CRD":                 {chart("and .Values.db (" + has + ")"), off, "unchanged"},
		"a chart that reads the list":     {append(chart(`and .Values.db (has "example.test/v1" .Capabilities.APIVersions)`), crd), off, pruned},
		"and one that copies its context": {append(chart(`and .Values.db ((deepCopy .).Capabilities.APIVersions.Has "example.test/v1")`), crd), off, pruned},
		"and one that fails without it":   {append(chart(`and (or (`+has+`) (fail "no CRD")) .Values.db`), crd), off, pruned},
		"a new CRD flips the chart":       {chart("not (" + has + ")"), edits{crd}, pruned},
		"a CRD stops serving the version": {append(chart(has), put(crdFile, widgetCRD+newVersion)), edits{replace(crdFile, "served: true", "served: false")}, pruned},
		"a CRD that leaves git stays":     {append(chart(has), crd), edits{remove(crdFile)}, "safe; cart/widgets.example.test kept never-tracked"},
	})
}

func TestWhatIsStillNeeded(t *testing.T) {
	type edits = []edit
	const keyFile, serviceFile = "apps/cart/key.yaml", "apps/shop/service.yaml"
	const needed, waits = "; !still-needed", "broken; !waits-for-later"
	var (
		secret   = put(keyFile, manifest("v1", "Secret, stringData: {one: a, two: b}", "key, namespace: shop"))
		bare     = replace(keyFile, ", annotations: {a: b}", "")
		readsKey = inContainer("env: [{name: A, valueFrom: {secretKeyRef: {name: key, key: one}}}]")
		external = func(target string) edit {
			return put(keyFile, manifest("external-secrets.io/v1", "ExternalSecret, spec: {target: {"+target+"}, data: [{secretKey: one}]}", "key, namespace: shop"))
		}
		account = edits{put(otherFile, manifest("v1", "ServiceAccount", "web")), inPod("serviceAccountName: web")}
		service = put(serviceFile, manifest("v1", "Service, spec: {selector: {app: one}, ports: [{port: 80}]}", "web"))
		route   = put(otherFile, manifest("gateway.networking.k8s.io/v1", "HTTPRoute, spec: {rules: [{backendRefs: [{name: web, port: 80}]}]}", "web"))
		job     = func(annotation string) edit {
			spec := "Job, spec: {template: {spec: {restartPolicy: Never, serviceAccountName: web, " + podSpec + "}}}"
			return put("apps/shop/job.yaml", strings.Replace(manifest("batch/v1", spec, "migrate"), "a: b", annotation, 1))
		}
		preSync = job("helm.sh/hook: pre-upgrade")
	)
	checkFates(t, map[string]fateCase{
		"another Application's Secret goes":  {edits{secret, readsKey}, edits{remove(keyFile)}, "broken" + needed},
		"and is not pruned":                  {edits{secret, readsKey, syncOptions(keyFile, "Prune=false")}, edits{remove(keyFile)}, "safe"},
		"and is optional":                    {edits{secret, readsKey, replace(webFile, "key: one", "key: one, optional: true")}, edits{remove(keyFile)}, "safe"},
		"and no pod runs":                    {edits{secret, readsKey, replace(webFile, "selector:", "replicas: 0, selector:")}, edits{remove(keyFile)}, "safe"},
		"its key goes":                       {edits{secret, readsKey}, edits{replace(keyFile, "one: a, ", "")}, "broken" + needed},
		"another key goes":                   {edits{secret, readsKey}, edits{replace(keyFile, ", two: b", "")}, "safe"},
		"a new reference names no key":       {edits{secret, bare}, edits{readsKey, replace(webFile, "key: one", "key: uno")}, "broken" + needed},
		"which a controller may add":         {edits{secret}, edits{readsKey, replace(webFile, "key: one", "key: uno")}, "safe"},
		"a Secret that git never had":        {nil, edits{readsKey}, "safe"},
		"an ExternalSecret takes it over":    {edits{secret, readsKey}, edits{external("")}, "safe"},
		"or an operator that is not known":   {edits{secret, readsKey}, edits{put(keyFile, manifest("vault.test/v1", "Copy, spec: {to: key}", "x, namespace: shop"))}, "safe"},
		"but not one that only configures":   {edits{secret, readsKey}, edits{put(keyFile, manifest("monitoring.coreos.com/v1", "PodMonitor", "key, namespace: shop"))}, "broken" + needed},
		"nor its user's annotation":          {edits{secret, readsKey}, edits{remove(keyFile), annotate(webFile, "reload: key")}, "broken" + needed},
		"it becomes a hook that is deleted":  {edits{secret, readsKey}, edits{annotate(keyFile, "helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded")}, "broken" + needed},
		"a finished Job loses its account":   {edits{account[0], job("a: b")}, edits{remove(otherFile)}, "safe; shop/web destroyed pruned"},
		"an ExternalSecret gets a new name":  {edits{external(""), readsKey}, edits{external("name: other")}, "broken" + needed},
		"and leaves its old Secret":          {edits{external("creationPolicy: Orphan"), readsKey}, edits{external("creationPolicy: Orphan, name: other")}, "safe"},
		"a ServiceAccount goes":              {account, edits{remove(otherFile)}, "broken; shop/web destroyed pruned" + needed},
		"with the field that lingers":        {account, edits{remove(otherFile), put(webFile, fleet[webFile])}, "broken; shop/web destroyed pruned" + needed},
		"and default takes its place":        {account, edits{remove(otherFile), replace(webFile, "Name: web", "Name: default")}, "safe; shop/web destroyed pruned"},
		"a route's port goes":                {edits{service, route}, edits{replace(serviceFile, "port: 80", "port: 81")}, "broken" + needed},
		"a selector stops matching":          {edits{service}, edits{replace(serviceFile, "app: one", "app: uno")}, "broken; !selects-nothing"},
		"or moves to an operator's pods":     {edits{service}, edits{replace(serviceFile, "app: one", "db.test/cluster: one")}, "safe"},
		"a hook needs what comes later":      {nil, edits{account[0], preSync}, waits},
		"which an earlier sync has created":  {account[:1], edits{preSync}, "safe"},
		"which is a hook of the same weight": {nil, edits{account[0], annotate(otherFile, "helm.sh/hook: pre-upgrade"), preSync}, "safe"},
		"a wave needs what comes later":      {nil, edits{account[0], job("argocd.argoproj.io/sync-wave: '-1'")}, waits},
		"a resource comes before its CRD":    {nil, edits{put(otherFile, widgetCRD), put(widgetFile, widget), annotate(widgetFile, "argocd.argoproj.io/sync-wave: '-1'")}, waits},
	})
}

func TestWhatAClusterDeletesNext(t *testing.T) {
	type edits = []edit
	const keyTemplate, webTemplate = "apps/shop/templates/key.yaml", "apps/shop/templates/web.yaml"
	const dbFile, diskFile = "apps/shop/db.yaml", "apps/cart/disk.yaml"
	var (
		database = func(fields string) edit {
			return put(dbFile, manifest("apps/v1", "StatefulSet, spec: {"+fields+", "+workloadSpec+", volumeClaimTemplates: [{metadata: {name: data}, spec: {"+claimSpec+"}}]}", "db"))
		}
		scaled = func(fields string) edit {
			return database(fields + ", persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}")
		}
		disk = func(policy string) edit {
			const spec = "capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}, storageClassName: manual"
			return put(diskFile, manifest("v1", "PersistentVolume, spec: {"+spec+", persistentVolumeReclaimPolicy: "+policy+"}", "disk"))
		}
		bound   = replace(dataFile, "accessModes", "volumeName: disk, accessModes")
		mounted = edits{inPod("volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"), inContainer("volumeMounts: [{name: v, mountPath: /data}]")}
		moved   = replace(webFile, "claimName: data", "claimName: new")
		owned   = replace(dataFile, "name: data", "name: data, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: x, uid: u}]")
		owner   = put(otherFile, manifest("v1", "ConfigMap", "x"))
		front   = put(otherFile, manifest("v1", "Service, spec: {type: LoadBalancer, ports: [{port: 80}]}", "front"))
		chart   = edits{
			remove(dataFile), move(webFile, webTemplate), put("apps/shop/Chart.yaml", emptyChart), put("apps/shop/values.yaml", "word: fixed"),
			put(keyTemplate, manifest("v1", "Secret, stringData: {word: x{{ .Values.word | default (randAlpha 9) }} }", "key")),
		}
		autoscaler = put(otherFile, manifest("autoscaling/v2", "HorizontalPodAutoscaler, spec: {maxReplicas: 3, scaleTargetRef: {kind: StatefulSet, name: db}}", "db"))
		ownRule    = inRoster("roots:", "fieldRules: [{group: example.test, kind: '*', path: spec.zone, rule: change-replaces}]\nroots:")
	)
	const mountMoves = "destructive; shop/web at-risk mount-moves"
	checkFates(t, map[string]fateCase{
		"a scale-down":                       {edits{scaled("replicas: 2")}, edits{scaled("replicas: 1")}, "destructive; shop/data-db-1 destroyed scaled-down"},
		"with the policy in the same change": {edits{database("replicas: 2")}, edits{scaled("replicas: 1")}, "destructive; shop/data-db-1 destroyed scaled-down"},
		"or without it":                      {edits{scaled("replicas: 2")}, edits{database("replicas: 1")}, "safe"},
		"a scale-up":                         {edits{scaled("replicas: 1")}, edits{scaled("replicas: 2")}, "safe"},
		"an autoscaler's maximum falls":      {edits{scaled("replicas: 1"), autoscaler}, edits{replace(otherFile, "maxReplicas: 3", "maxReplicas: 2")}, "destructive; shop/data-db-2 at-risk scaled-down"},
		"and the claims are retained":        {edits{database("replicas: 1"), autoscaler}, edits{replace(otherFile, "maxReplicas: 3", "maxReplicas: 2")}, "safe"},
		"or it rises":                        {edits{scaled("replicas: 1"), autoscaler}, edits{replace(otherFile, "maxReplicas: 3", "maxReplicas: 4")}, "safe"},
		"other ordinals":                     {edits{scaled("replicas: 2")}, edits{scaled("replicas: 2, ordinals: {start: 1}")}, "destructive; shop/data-db-0 destroyed scaled-down"},
		"ignored replicas": {
			edits{scaled("replicas: 2"), inShopSpec("ignoreDifferences: [{group: apps, kind: StatefulSet, jsonPointers: [/spec/replicas]}]"), inShopPolicy("syncOptions: [RespectIgnoreDifferences=true]")},
			edits{scaled("replicas: 1"), annotate(dbFile, "a: c")}, "safe",
		},
		"a StatefulSet takes its claims": {
			edits{database("persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}")}, edits{remove(dbFile)},
			"destructive; shop/data-db-0 destroyed statefulset-deleted; shop/db destroyed pruned",
		},
		"a claim takes its volume":      {edits{disk("Delete"), bound}, edits{remove(dataFile)}, "destructive; cart/disk destroyed claim-deleted; shop/data destroyed pruned"},
		"which the same change retains": {edits{disk("Delete"), bound}, edits{remove(dataFile), disk("Retain")}, "destructive; shop/data destroyed pruned; cart/disk at-risk claim-deleted"},
		"a released volume is erased":   {edits{disk("Retain")}, edits{disk("Delete")}, "destructive; cart/disk at-risk volume-released"},
		"a bound one is not":            {edits{disk("Retain"), bound}, edits{disk("Delete")}, "safe"},
		"a mount becomes an emptyDir":   {mounted, edits{replace(webFile, "persistentVolumeClaim: {claimName: data}", "emptyDir: {}")}, mountMoves},
		"or is dropped":                 {mounted, edits{replace(webFile, "volumeMounts: [{name: v, mountPath: /data}]", "volumeMounts: []")}, mountMoves},
		"also beside a sidecar that reads it": {
			append(slices.Clone(mounted), replace(webFile, "mountPath: /data}]", "mountPath: /data}]}, {name: backup, image: two, volumeMounts: [{name: v, mountPath: /in, readOnly: true}]")),
			edits{replace(webFile, "volumeMounts: [{name: v, mountPath: /data}]", "volumeMounts: []")}, mountMoves,
		},
		"or only gets another path":         {mounted, edits{replace(webFile, "mountPath: /data", "mountPath: /srv")}, "safe"},
		"or gains a subPath":                {mounted, edits{replace(webFile, "mountPath: /data", "mountPath: /data/, subPath: a")}, mountMoves},
		"or moves to a new claim":           {mounted, edits{moved, put(otherFile, manifest("v1", "PersistentVolumeClaim", "new"))}, mountMoves},
		"which is restored from a snapshot": {mounted, edits{moved, put(otherFile, manifest("v1", "PersistentVolumeClaim", "new")), replace(otherFile, "accessModes", "dataSource: {kind: VolumeSnapshot, name: a}, accessModes")}, "safe"},
		"or was made outside git":           {mounted, edits{moved}, "safe"},
		"a claim gains an owner":            {nil, edits{owned}, "destructive; shop/data at-risk owner-may-be-missing"},
		"its owner goes":                    {edits{owned, owner}, edits{remove(otherFile)}, "destructive; shop/data destroyed owner-deleted; shop/x destroyed pruned"},
		"a load balancer is released":       {edits{front}, edits{replace(otherFile, "type: LoadBalancer, ", "")}, "destructive; shop/front destroyed load-balancer-released"},
		"of a kind that is not protected":   {edits{front, inRoster("roots:", "protect: ['!Service']\nroots:")}, edits{replace(otherFile, "type: LoadBalancer, ", "")}, "safe; shop/front destroyed load-balancer-released"},
		"a password becomes random":         {chart, edits{put("apps/shop/values.yaml", "")}, "destructive; shop/key destroyed password-random"},
		"or gets another fixed value":       {chart, edits{put("apps/shop/values.yaml", "word: other")}, "safe"},
		"or loses what kept it": {
			slices.Concat(chart, edits{put("apps/shop/values.yaml", ""), inShopSpec("ignoreDifferences: [{kind: Secret, jsonPointers: [/stringData]}]"), inShopPolicy("syncOptions: [RespectIgnoreDifferences=true]")}),
			edits{replace(shopFile, "RespectIgnoreDifferences=true", "")}, "destructive; shop/key destroyed password-random",
		},
		"or replaces an existing Secret": {
			slices.Concat(chart, edits{remove(keyTemplate), replace(webTemplate, "image: one", "image: one, env: [{name: A, valueFrom: {secretKeyRef: {name: own, key: word}}}]")}),
			edits{chart[len(chart)-1], put("apps/shop/values.yaml", ""), replace(webTemplate, "name: own", "name: key")}, "destructive; shop/key destroyed password-random",
		},
		"an Ingress takes its load balancer": {
			edits{put(otherFile, manifest("networking.k8s.io/v1", "Ingress, spec: {ingressClassName: alb}", "front"))}, edits{remove(otherFile)}, "destructive; shop/front destroyed pruned",
		},
		"a rule of the roster":              {edits{put(widgetFile, widget), ownRule}, edits{replace(widgetFile, "zone: a", "zone: b")}, "destructive; shop/main destroyed operator-deletes"},
		"which the same change cannot drop": {edits{put(widgetFile, widget), ownRule}, edits{replace(widgetFile, "zone: a", "zone: b"), put(rosterFile, fleet[rosterFile])}, "destructive; shop/main destroyed operator-deletes"},
		"a new manifest drops a database":   {nil, edits{put(otherFile, manifest("postgresql.cnpg.io/v1", "Database, spec: {ensure: absent}", "orders"))}, "destructive; shop/orders destroyed operator-deletes"},
		"a second of a kind in a namespace": {edits{put(otherFile, manifest("operators.coreos.com/v1", "OperatorGroup", "a"))}, edits{put("apps/cart/b.yaml", manifest("operators.coreos.com/v1", "OperatorGroup", "b, namespace: shop"))}, "broken; !operator-refuses"},
	})
}
