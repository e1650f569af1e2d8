package diff_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/internal/report"
	"github.com/argocd-roster/roster/internal/testutil"
)

func inHelm(settings string) func(string) edit {
	return func(secret string) edit {
		return replace(shopFile, "path: apps/shop", "path: apps/shop, helm: "+fmt.Sprintf(settings, secret))
	}
}

func inResource(kind, fields string) func(string) edit {
	return func(secret string) edit {
		return put("apps/cart/x.yaml", "{apiVersion: v1, kind: "+kind+", metadata: {name: x}, "+fmt.Sprintf(fields, secret)+"}")
	}
}

// secretPlaces plant a secret in the fleet.
var secretPlaces = map[string]func(secret string) edit{
	"a repository's password": func(s string) edit { return replace(shopFile, "https://git.test", "https://bot:"+s+"@other.test") },
	"a repository's token":    func(s string) edit { return replace(logsFile, "https://git.test", "https://"+s+"@other.test") },
	"a destination":           func(s string) edit { return replace(shopFile, "name: east", "server: 'https://a:"+s+"@x.test'") },
	"a generator": func(s string) edit {
		return replace(logsFile, "generators: [", "generators: [{git: {repoURL: 'https://a:"+s+"@x.test/r', revision: HEAD, files: [{path: a}]}}, ")
	},
	"a cluster's annotation":   func(s string) edit { return annotate(northFile, "apiToken: "+s) },
	"a Helm value":             inHelm(`{valuesObject: {auth: {password: %s}}}`),
	"a list of Helm values":    inHelm(`{valuesObject: {passwords: [%s]}}`),
	"Helm values as text":      inHelm(`{values: "db:\n  adminPassword: %s\n"}`),
	"a block in such text":     inHelm(`{values: "apiKey: |\n  a\n\n  %s\nb: c\n"}`),
	"a Secret in such text":    inHelm(`{values: "extra:\n- kind: Secret\n  data:\n    a: %s\n"}`),
	"a variable in it":         inHelm(`{values: "env:\n- name: DB_PASSWORD\n  value: %s\n"}`),
	"a value on the next line": inHelm(`{values: "password:\n  %s\n"}`),
	"a map under the key":      inHelm(`{values: "password:\n  value: %s\n"}`),
	"a list under the key":     inHelm(`{values: "passwords:\n- %s\n"}`),
	"a value before its name":  inHelm(`{values: "env:\n- value: %s\n  name: SECRET_KEY_BASE\n"}`),
	"a key in camel case":      inHelm(`{valuesObject: {dbPass: %s}}`),
	"a JSON patch":             inResource("ConfigMap", `data: {patch: "- op: add\n  path: /stringData/a\n  value: %s\n"}`),
	"a Secret as JSON":         inResource("ConfigMap", `data: {a: '{"kind": "Secret", "stringData": {"a": "%s"}}'}`),
	"XML":                      inResource("ConfigMap", `data: {a: "<password>%s</password>"}`),
	"a MySQL address":          inResource("ConfigMap", `data: {a: "app:%s@tcp(db:3306)/shop"}`),
	"curl's login":             inResource("ConfigMap", `data: {a: "curl -u admin:%s https://x.test"}`),
	"a registry's token":       inResource("ConfigMap", `data: {a: "oci://%s@x.test/a"}`),
	"a Helm parameter":         inHelm(`{parameters: [{name: auth.token, value: %s}]}`),
	"a Secret in the values":   inHelm(`{valuesObject: {extra: [{kind: Secret, stringData: {a: %s}}]}}`),
	"a Secret":                 inResource("Secret", `stringData: {a: %s}`),
	"a Secret in a List":       inResource("List", `items: [{apiVersion: v1, kind: Secret, metadata: {name: z}, data: {a: %s}}]`),
	"a Secret in a template":   inResource("Template", `objects: [{kind: Secret, data: {a: %s}}]`),
	"a variable":               inResource("Pod", `spec: {containers: [{env: [{name: CLIENT_SECRET, value: %s}]}]}`),
	"a flag":                   inResource("Pod", `spec: {containers: [{args: [--password=%s]}]}`),
	"a flag in two words":      inResource("Pod", `spec: {containers: [{args: [--token, %s]}]}`),
	"a script":                 inResource("Pod", `spec: {containers: [{args: ["login --password %s"]}]}`),
	"a database URL":           inResource("ConfigMap", `data: {db: "postgres://app:a/b@%s@db/shop"}`),
	"a query":                  inResource("ConfigMap", `data: {hook: "https://x.test/?access_token=%s"}`),
	"JSON in a ConfigMap":      inResource("ConfigMap", `data: {a: '{"existingSecret": "a", "password": "%s"}'}`),
	"a private key":            inResource("ConfigMap", `data: {a: "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----"}`),
}

func TestNoReportHoldsASecret(t *testing.T) {
	workers := testutil.Workers(t)
	secrets := rapid.StringMatching(`[a-z][A-Za-z0-9_+.]{11,24}Z`)
	for name, plant := range secretPlaces {
		seed := len(name)
		old, updated := secrets.Example(seed), secrets.Example(seed+1000)
		for change, sides := range map[string][2]repository{
			"added":   {fleet, fleet.with(plant(old))},
			"removed": {fleet.with(plant(old)), fleet},
			"rotated": {fleet.with(plant(old)), fleet.with(plant(updated))},
		} {
			p := planBetween(t, workers, sides[0], sides[1])
			var out bytes.Buffer
			v := report.View{Plan: p, Full: change == "removed"}
			for _, err := range []error{report.PlanJSON(&out, v), report.PlanMarkdown(&out, v), report.PlanHTML(&out, v), report.PlanText(&out, v, report.Style{})} {
				if err != nil {
					t.Fatal(err)
				}
			}
			text := strings.ReplaceAll(out.String(), `\`, "")
			if strings.Contains(text, old) || strings.Contains(text, updated) {
				t.Errorf("%s, %s: the report holds it:\n%s", name, change, out.String()[:min(out.Len(), 2500)])
			}
			if change == "rotated" && !strings.Contains(text, "(hidden, changed)") {
				t.Errorf("%s: the report does not show that it changed", name)
			}
		}
	}
}

func TestASchemaErrorHidesThePassword(t *testing.T) {
	chart := fleet.with(
		put("apps/shop/Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0}"),
		put("apps/shop/values.schema.json", `{"properties": {"password": {"pattern": "^.{20,}$"}}}`),
	)
	p := planBetween(t, testutil.Workers(t), chart, chart.with(put("apps/shop/values.yaml", "password: hunter2")))
	if len(p.Broken) != 1 || !strings.Contains(p.Broken[0].Finding.Message, "'/password': (hidden) does not match") {
		t.Errorf("got %+v", p.Broken)
	}
}
