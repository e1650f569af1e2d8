package seeded

import (
	"fmt"
	"strings"
	"unicode"

	"pgregory.net/rapid"
)

// Name draws any string that is a valid cluster name.
func Name() *rapid.Generator[string] {
	return rapid.Map(Text(), func(text string) string {
		return "n" + strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return -1
			}
			return r
		}, text) + "n"
	})
}

var authFields = []string{
	``,
	`onePasswordItem: "${name}"`,
	`auth: {config: {key: "c/${name}", version: "2"}}`,
	`auth: {token: {key: "c/${name}", property: token}}, tls: {ca: {key: "c/${name}", property: ca}}`,
	`auth: {token: {key: shared, store: {name: other, kind: SecretStore}}}, tls: {serverName: inner.test}, disableCompression: true`,
	`auth: {clientCert: {cert: {key: c, property: cert}, key: {key: c, property: key}}, token: {key: t}}`,
	`auth: {basic: {username: admin, password: {key: p}}}, proxyUrl: {key: proxy}`,
	`auth: {aws: {clusterName: "${name}", roleARN: {key: role}}}`,
	`auth: {gcp: {}}`,
	`auth: {azure: {clientId: {key: id}}}`,
	`auth: {exec: {command: login, args: [a, {key: arg}], env: {A: b, API_TOKEN: {key: t}}}}`,
	`auth: {kubeconfig: {key: "k/${name}", context: admin}}`,
	`auth: {kubeconfig: {key: "k/${name}"}, gcp: {}}, tls: {insecure: true}`,
}

var extras = []string{
	``, `project: team`, `namespaces: [a, b], clusterResources: true`, `shard: 1`, `refreshInterval: 15m`, `skipReconcile: true`,
	`syncOptions: [Prune=false]`, `secretName: "s-${name}"`, `externalSecretName: "e-${name}"`, `labels: {tier: gold, version: 1.10}`, `active: true`,
}

// Clusters draws the entries of a valid list, with every auth method.
func Clusters() *rapid.Generator[[]string] {
	return rapid.Custom(func(t *rapid.T) (entries []string) {
		for i := range rapid.IntRange(1, 6).Draw(t, "count") {
			fields := []string{
				fmt.Sprintf("name: c%d", i),
				"purpose: " + rapid.SampledFrom([]string{"prod", "stage"}).Draw(t, "purpose"),
				"server: " + rapid.SampledFrom([]string{
					`"https://${name}.test"`, `{key: "c/${name}", property: server}`,
				}).Draw(t, "server"),
				fmt.Sprintf("annotations: {note: %+q}", strings.ReplaceAll(Text().Draw(t, "note"), "${", "$${")),
			}
			for _, pool := range [][]string{authFields, extras} {
				if field := rapid.SampledFrom(pool).Draw(t, "field"); field != "" {
					fields = append(fields, field)
				}
			}
			entries = append(entries, "  - {"+strings.Join(fields, ", ")+"}\n")
		}
		return entries
	})
}

// Roster puts clusters in a file with an ApplicationSet and an access entry that select among them.
func Roster(clusters []string) string {
	return `defaults: {store: {name: vault}}
access: [{name: a, namespace: a, select: {}, format: kubeconfig, auth: {token: {key: "a/${name}"}}}]
applicationSets:
  - name: s
    select: {purpose: prod}
    apps: [{app: a}, {app: b}]
    spec: {syncPolicy: {preserveResourcesOnDeletion: false}}
    template: {metadata: {name: "{{ .app }}-{{ .name }}"}, spec: {project: p, destination: {server: "{{ .server }}"}}}
clusters:
` + strings.Join(clusters, "")
}
