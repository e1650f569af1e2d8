package operator

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/fieldrule"
	"github.com/argocd-roster/roster/internal/kube"
)

func TestEveryBuiltInRuleIsWellFormed(t *testing.T) {
	for _, rule := range BuiltIn() {
		_, hasPath := fieldrule.ParsePath(rule.Path)
		_, isKnown := phrases[rule.Rule]
		isWhole := rule.Rule == fleet.OnePerNamespace || hasPath && isKnown && (rule.Rule == fleet.ValueDeletes) == (rule.Value != "")
		if !isWhole || rule.Effect == "" || !strings.HasPrefix(rule.Source, "https://") {
			t.Errorf("%+v", rule)
		}
		for _, conditions := range []map[string]string{rule.When, rule.Unless} {
			for at, pattern := range conditions {
				_, isPath := fieldrule.ParsePath(at)
				if _, err := fieldrule.Pattern(pattern); err != nil || !isPath {
					t.Errorf("%s: %s: %v", rule.Kind, at, err)
				}
			}
		}
	}
}

func TestWhatOperatorsDo(t *testing.T) {
	const (
		postgres    = "apiVersion: postgresql.cnpg.io/v1, kind: Cluster, "
		pool        = "apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, "
		composition = "apiVersion: apiextensions.crossplane.io/v1, kind: Composition, "
		machines    = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AWSMachineTemplate, "
		ingress     = "apiVersion: networking.k8s.io/v1, kind: Ingress, "

		disks = pool + "spec: {storage: {volumes: [{id: 0, size: 1Gi, deleteClaim: true}, {id: 1, size: 2Gi}]}}"
		parts = "resources: [{name: db, base: {kind: Database}}, {name: logs, base: {kind: Bucket}}]"
		steps = composition + "spec: {pipeline: [{step: a, input: {" + parts + "}}]}"
	)
	for _, c := range []struct{ name, before, old, replacement, want string }{
		{"a volume shrinks", postgres + "spec: {storage: {size: 1Ti}}", "1Ti", "900Gi", "refused spec.storage.size"},
		{"it grows in another unit", postgres + "spec: {storage: {size: 900Gi}}", "900Gi", "1Ti", ""},
		{"its webhook is off", postgres + "metadata: {annotations: {cnpg.io/validation: disabled}}, spec: {storage: {size: 2Gi}}", "2Gi", "1Gi", ""},
		{"a default is written out", postgres + "spec: {a: b}", "a: b", "postgresUID: 26", ""},
		{"and another value", postgres + "spec: {a: b}", "a: b", "postgresUID: 27", "refused spec.postgresUID"},
		{"a role is dropped", postgres + "spec: {managed: {roles: [{name: a}, {name: b}]}}", "name: b", "name: b, ensure: absent", "lost spec.managed.roles[1].ensure"},
		{"a disk goes with its claim", disks, "{id: 0, size: 1Gi, deleteClaim: true}, ", "", "lost spec.storage.volumes"},
		{"a disk goes without it", disks, ", {id: 1, size: 2Gi}", "", ""},
		{"a part leaves a pipeline", steps, "{name: db, base: {kind: Database}}, ", "", "lost spec.pipeline[0].input.resources"},
		{"a part moves to another step", steps, "}}, {name: logs", "}}]}}, {step: b, input: {resources: [{name: logs", ""},
		{"parts move into a pipeline", composition + "spec: {" + parts + "}", parts, "pipeline: [{input: {" + parts + "}}]", ""},
		{"a machine template is edited", machines + "spec: {template: {spec: {type: small}}}", "small", "large", "refused spec.template.spec"},
		{"it is converted", machines + "spec: {template: {spec: {type: small}}}", "v1beta1, kind: AWSMachineTemplate, spec: {template: {spec: {type", "v1beta2, kind: AWSMachineTemplate, spec: {template: {spec: {size", ""},
		{"an Ingress joins a group", ingress + "metadata: {annotations: {a: b}}", "a: b", "alb.ingress.kubernetes.io/group.name: a", "lost metadata.annotations[alb.ingress.kubernetes.io/group.name]"},
		{"of another controller", ingress + "metadata: {annotations: {a: b}}, spec: {ingressClassName: nginx}", "a: b", "alb.ingress.kubernetes.io/group.name: a", ""},
	} {
		if !strings.Contains(c.before, c.old) {
			t.Fatalf("%s: the manifest lacks %q", c.name, c.old)
		}
		old, updated := resourceOf(t, c.before), resourceOf(t, strings.Replace(c.before, c.old, c.replacement, 1))
		var rules Rules
		var got []string
		for _, problem := range rules.Refusals(old, updated) {
			got = append(got, fmt.Sprint("refused ", problem.Field))
		}
		for _, each := range rules.Losses(old, updated) {
			got = append(got, fmt.Sprint("lost ", each.Field))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAListWithoutIdentityIsASet(t *testing.T) {
	const before = "apiVersion: a.test/v1, kind: A, spec: {zones: [a, b], users: [{state: here}, {state: here}]}"
	rules := Rules{Own: []fleet.FieldRule{
		{Group: "a.test", Kind: "A", Path: "spec.zones[]", Rule: fleet.RemovalDeletes},
		{Group: "a.test", Kind: "A", Path: "spec.users[].state", Rule: fleet.ValueDeletes, Value: "gone"},
	}}
	for edit, want := range map[[2]string]int{{"[a, b]", "[b, a, c]"}: 0, {"[a, b]", "[a]"}: 1, {"here}]", "gone}]"}: 1} {
		got := rules.Losses(resourceOf(t, before), resourceOf(t, strings.Replace(before, edit[0], edit[1], 1)))
		if len(got) != want {
			t.Errorf("%v: got %+v, want %d", edit, got, want)
		}
	}
}

func resourceOf(t *testing.T, fields string) *kube.Resource {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("{" + fields + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return kube.NewResource(data, diag.Position{})
}
