package plan

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/object"
)

func TestOnlyNoiseIsFolded(t *testing.T) {
	decode := func(text string) (obj object.Object) {
		if err := yaml.Unmarshal([]byte(text), &obj); err != nil {
			t.Fatal(err)
		}
		return obj
	}
	const crd = "{kind: CustomResourceDefinition, spec: {versions: [{name: v1, schema: {properties: {%s}}}]}}"
	inCRD := func(properties string) string { return strings.Replace(crd, "%s", properties, 1) }
	for name, c := range map[string]struct {
		text    string // in which X becomes 1, and then 2
		want    Noise
		isShown bool
	}{
		"a chart's label":            {"metadata: {labels: {helm.sh/chart: a-X}}", Noise{VersionLabels: 1}, false},
		"in a template":              {"spec: {template: {metadata: {labels: {app.kubernetes.io/version: vX}}}}", Noise{VersionLabels: 1}, false},
		"a label that routes":        {"metadata: {labels: {version: vX}}", Noise{}, true},
		"in a selector":              {"spec: {selector: {matchLabels: {helm.sh/chart: a-X}}}", Noise{}, true},
		"a label that comes":         {"metadata: {labels: {chartX: a, chart: a}}", Noise{}, true},
		"a checksum":                 {"metadata: {annotations: {checksum/config: X0123456789abcdefa}}", Noise{Checksums: 1}, false},
		"a setting with such a name": {"metadata: {annotations: {upstream-hash-by: $uriX}}", Noise{}, true},
		"a hidden setting":           {"metadata: {annotations: {vault.hashicorp.com/secret-X: (hidden)}}", Noise{}, true},
		"a fingerprint":              {"metadata: {annotations: {tls-sha256-fingerprint: X0123456789abcdefa}}", Noise{}, true},
		"a description":              {inCRD("a: {description: textX}"), Noise{Descriptions: 1}, false},
		"a field of that name":       {inCRD("description: {maxLength: X}"), Noise{}, true},
		"a default":                  {inCRD("a: {default: {description: textX}}"), Noise{}, true},
		"outside a CRD":              {"spec: {description: textX}", Noise{}, true},
	} {
		d := differenceOf(decode(strings.ReplaceAll(c.text, "X", "1")), decode(strings.ReplaceAll(c.text, "X", "2")))
		if d.Noise != c.want || (d.FoldedDiff != "") != c.isShown || d.Diff == "" {
			t.Errorf("%s: got %+v\n%s", name, d.Noise, d.FoldedDiff)
		}
	}
}
