package diff_test

import (
	"strings"
	"testing"
)

func TestARegistrationOnTheWay(t *testing.T) {
	type edits = []edit
	external := put(northFile, `apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: north, annotations: {a: b}}
spec:
  secretStoreRef: {name: vault}
  target:
    name: cluster-north
    template:
      metadata: {labels: {argocd.argoproj.io/secret-type: cluster, logs: "on"}}
      data: {name: north, server: https://north.test}
`)
	inChart := func(key string) edits {
		return edits{
			remove(northFile), put("clusters/Chart.yaml", emptyChart), put("clusters/values.yaml", key+": 'off'"),
			put("clusters/templates/north.yaml", strings.Replace(clusterSecret, `"on"`, "{{ quote .Values."+key+" }}", 1)),
			put("argocd/clusters.yaml", application("clusters", "clusters, helm: {valuesObject: {"+key+": 'on'}}", "in-cluster", "argocd")),
		}
	}
	const agentAtRisk = "; logs-north/agent at-risk application-may-be-deleted"
	checkFates(t, map[string]fateCase{
		"an ExternalSecret writes another Secret": {edits{external}, edits{replace(northFile, "name: cluster-north", "name: north")}, "destructive; logs-north at-risk cluster-secret-replaced" + agentAtRisk},
		"a Secret loses its type":                 {nil, edits{replace(northFile, "secret-type: cluster", "secret-type: repository")}, "safe; logs-north kept cluster-unregistered; logs-north/agent kept cluster-unregistered"},
		"a label is missing only on the way":      {inChart("logs"), inChart("logging"), "destructive; logs-north at-risk deleted-in-between" + agentAtRisk},
		"a registration is not pruned":            {edits{syncOptions(northFile, "Prune=false")}, edits{remove(northFile)}, "safe; logs-north kept registration-not-pruned"},
	})
}

func TestAnApplicationThatEndsAsItBegan(t *testing.T) {
	type edits = []edit
	appOfApps := func(key string) edits {
		child := application("shop", "apps/{{ .Values."+key+" }}", "east", "shop")
		return edits{
			remove(shopFile), put("apps-chart/Chart.yaml", emptyChart), put("apps-chart/values.yaml", key+": full"), put("apps-chart/templates/shop.yaml", child),
			put("apps/full/web.yaml", fleet[webFile]), put("apps/full/data.yaml", fleet[dataFile]), put("apps/full/n.yaml", manifest("v1", "Namespace", "shop")),
			put("bootstrap/apps.yaml", application("apps", "apps-chart, helm: {valuesObject: {"+key+": shop}}", "in-cluster", "argocd")),
		}
	}
	copyOf := func(key string) edits {
		child := "{{ if eq .Values." + key + ` "full" }}` + application("copy", "apps/full", "east", "shop") + "{{ end }}\n---\n" + manifest("v1", "ConfigMap", "a")
		return append(appOfApps(key), put(shopFile, fleet[shopFile]), put("apps-chart/templates/shop.yaml", child))
	}
	const withNamespace = "destructive; cart/cart at-risk namespace-deleted; shop/web at-risk namespace-deleted; " +
		"shop/shop at-risk syncs-before-update; shop/data at-risk namespace-deleted"
	narrowed := replace(logsFile, `"on"}`, `"on"}, matchExpressions: [{key: own, operator: DoesNotExist}]`)
	plain := put("argocd/west.yaml", application("logs-west", "apps/logs", "west", "logs"))
	checkFates(t, map[string]fateCase{
		"it prunes a Namespace that it has only on the way": {appOfApps("env"), appOfApps("stage"), withNamespace},
		"a copy that exists only on the way takes one along": {
			copyOf("env"), copyOf("stage"), "destructive; cart/cart at-risk namespace-deleted; copy/shop at-risk application-may-be-deleted; " +
				"shop/web at-risk namespace-deleted; shop/data at-risk deleted-by-other-application",
		},
		"an ApplicationSet adopts it on the way": {
			edits{plain}, edits{inRoster("https://west.test", `https://west.test, labels: {logs: "on", own: "yes"}`), narrowed},
			"destructive; logs-west at-risk deleted-in-between; logs-west/agent at-risk application-may-be-deleted",
		},
	})
}

func TestWhatHoldsAControllerBack(t *testing.T) {
	type edits = []edit
	const confirmedFile = "apps/shop/x.yaml"
	confirmed := func(options string) edits {
		return edits{put(confirmedFile, manifest("v1", "ConfigMap", "x")), syncOptions(confirmedFile, options)}
	}
	paused := annotate(shopFile, "argocd.argoproj.io/skip-reconcile: 'true'")
	respects := func(file, kind, pointer string) edits {
		return edits{
			replace(file, "  project:", "  ignoreDifferences: [{group: '*', kind: "+kind+", jsonPointers: ["+pointer+"]}]\n  project:"),
			replace(file, "true}}", "true}, syncOptions: [RespectIgnoreDifferences=true]}"),
		}
	}
	selector := func(value string) edit {
		return put(webFile, strings.Replace(fleet[webFile], "matchLabels", "matchExpressions: [{key: "+value+", operator: DoesNotExist}], matchLabels", 1))
	}
	approval := replace(logsFile, `{name: "logs-{{name}}"}`, `{name: "logs-{{name}}", annotations: {argocd.argoproj.io/deletion-approved: "2099-01-01T00:00:00Z"}}`)
	keepsApproval := inLogsSpec("preservedFields: {annotations: [argocd.argoproj.io/deletion-approved]}")
	checkFates(t, map[string]fateCase{
		"a confirmation in the last wave": {confirmed("Prune=confirm,PruneLast=true"), edits{remove(confirmedFile), remove(dataFile)}, "destructive; shop/data destroyed pruned; shop/x kept waits-for-confirmation"},
		"a pause only delays":             {edits{paused}, edits{remove(dataFile)}, "destructive; shop/data destroyed pruned"},
		"a pause ends":                    {edits{paused}, edits{put(shopFile, fleet[shopFile])}, "incomplete; ?reconciliation-resumes"},
		"an excluded kind is not finalized": {
			edits{withSettings("resource.exclusions: '[{kinds: [PersistentVolumeClaim]}]'")}, edits{remove(shopFile)},
			"destructive; shop destroyed has-finalizer; shop/web destroyed application-deleted; shop/data kept kind-excluded",
		},
		"a sync respects an ignored field": {append(respects(shopFile, "Deployment", "/spec/selector"), selector("b")), edits{selector("c"), annotate(dataFile, "a: c")}, "safe; shop/web difference-ignored"},
		"also in a child":                  {respects(rootFile, "Application", "/spec/source"), edits{replace(shopFile, "apps/shop", "apps/logs"), annotate(shopFile, "a: c")}, "safe"},
		"a policy forbids the update": {
			edits{remove(northFile), withSettings("applicationsetcontroller.policy: create-only")}, edits{replace(logsFile, "apps/logs", "apps/shop")}, "safe",
		},
		"an annotation is preserved": {edits{remove(northFile), keepsApproval}, edits{approval}, "safe"},
		"and is not":                 {edits{remove(northFile)}, edits{approval}, "incomplete; ?deletion-approved"},
		"a label says that an Application owns its Namespace": {
			edits{release("2.14"), inShopPolicy("syncOptions: [CreateNamespace=true], managedNamespaceMetadata: {labels: {app.kubernetes.io/instance: shop}}")},
			edits{put(shopFile, fleet[shopFile])},
			"destructive; cart/cart destroyed namespace-deleted; shop/web destroyed namespace-deleted; shop/shop destroyed pruned; shop/data destroyed namespace-deleted",
		},
	})
}
