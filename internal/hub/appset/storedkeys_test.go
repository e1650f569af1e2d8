package appset_test

import "testing"

const storedLabels = `apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata: {name: c}
spec:
  secretStoreRef: {kind: ClusterSecretStore, name: vault}
  dataFrom: [{extract: {key: c}}]
  target:
    template:
      templateFrom: [{target: Labels, literal: "{{ .labels }}"}]
      metadata: {labels: {argocd.argoproj.io/secret-type: cluster, purpose: dev, stated: git}}
      data: {name: c, server: https://c.test}
`

func TestALabelThatTheStoreMayAdd(t *testing.T) {
	const (
		dev   = `{clusters: {selector: {matchLabels: {purpose: dev}}}`
		field = " ?metadata.annotations.x"

		named     = "c=(unknown-label-tier-of-c)" + field
		whole     = "c=(unknown-labels-of-c)" + field
		undecided = "(unknown-applications-of-s-on-c) ?whether the post selector matches"
	)
	template := func(text string) string { return `goTemplate: true, generators: [` + dev + `}]` + probe("c", text) }
	selected := func(selector string) string {
		return `goTemplate: true, generators: [` + dev + `, selector: {` + selector + `}}]` + probe("c", "")
	}
	for name, c := range map[string]struct{ spec, want string }{
		"as a field":         {template(`{{ .metadata.labels.tier }}`), named},
		"as a plain tag":     {`generators: [` + dev + `}]` + probe("c", `{{ metadata.labels.tier }}`), named},
		"through a variable": {template(`{{ $l := .metadata.labels }}{{ $l.tier }}`), named},
		"inside with":        {template(`{{ with .metadata.labels }}{{ .tier }}{{ end }}`), named},
		"with index":         {template("{{ index . `metadata` `labels` `tier` }}"), named},
		"with a default":     {template("{{ .metadata.labels.tier | default `none` }}"), named},
		"in the generator's values": {
			`goTemplate: true, generators: [{clusters: {selector: {matchLabels: {purpose: dev}}, values: {v: "{{ .metadata.labels.tier }}"}}}]` +
				probe("c", `{{ .values.v }}`),
			named,
		},
		"in a condition":       {template(`{{ $l := .metadata.labels }}{{ if $l.tier }}yes{{ else }}no{{ end }}`), named},
		"by a computed key":    {template(`{{ index .metadata.labels .name }}`), whole},
		"through a dict":       {template(`{{ $d := dict "l" .metadata.labels }}{{ $d.l.tier }}`), whole},
		"by a test of its key": {template(`{{ range $k, $_ := .metadata.labels }}{{ if hasPrefix "enable" $k }}on{{ end }}{{ end }}`), whole},
		"by their number":      {template(`{{ len .metadata.labels }}`), whole},
		"in a flat list": {
			`goTemplate: true, generators: [{clusters: {flatList: true, selector: {matchLabels: {purpose: dev}}}}]` +
				probe("c", `{{ range .clusters }}{{ $l := .metadata.labels }}{{ $l.tier }}{{ end }}`),
			named,
		},

		"in a post selector's matchLabels": {selected(`matchLabels: {metadata.labels.tier: gold}`), undecided},
		"in a post selector's Exists":      {selected(`matchExpressions: [{key: metadata.labels.tier, operator: Exists}]`), undecided},
		"and its DoesNotExist":             {selected(`matchExpressions: [{key: metadata.labels.tier, operator: DoesNotExist}]`), undecided},

		"a label in git is known":         {template(`{{ $l := .metadata.labels }}{{ upper $l.stated }}`), "c=GIT"},
		"to a post selector too":          {selected(`matchLabels: {metadata.labels.stated: git}`), "c"},
		"and so are all the annotations":  {template(`{{ index .metadata.annotations .name }}none`), "c=none"},
		"text that only looks like a key": {template(`{{ len .name }} metadata.labels.tier`), "c=1 metadata.labels.tier"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := summary(evaluate(t, "roots: [stored-labels.yaml]\n", c.spec)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
