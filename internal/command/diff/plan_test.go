package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/internal/engine/directory"
	"github.com/argocd-roster/roster/internal/engine/gotmpl"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/ignore"
	"github.com/argocd-roster/roster/internal/engine/kustomize"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/kube/admit"
	"github.com/argocd-roster/roster/internal/plan"
	"github.com/argocd-roster/roster/internal/report"
	"github.com/argocd-roster/roster/internal/testutil"
	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild(gotmpl.Task, ignore.Task, admit.Task, killable(directory.Task), killable(helm.Task), killable(kustomize.Task))
	m.Run()
}

func planOf(t testing.TB, base, head string) *plan.Plan {
	t.Helper()
	return planBetween(t, testutil.Workers(t), repository{rosterFile: base}, repository{rosterFile: head})
}

const (
	a      = "  - {name: a, purpose: prod, server: https://a.test, onePasswordItem: a}\n"
	set    = `  - {name: s, select: {purpose: prod}, spec: {syncPolicy: {preserveResourcesOnDeletion: false}}, template: {metadata: {name: "s-{{ .name }}"}, spec: {project: p, destination: {server: "{{ .server }}", namespace: one}}}}` + "\n"
	roster = "defaults: {store: {name: vault}}\nclusters:\n" + a + "  - {name: z, purpose: dev, server: https://z.test}\napplicationSets:\n" + set
)

func TestFates(t *testing.T) {
	type edits = []string // old, new, old, new, ...
	var (
		relabel   = edits{"a, purpose: prod", "a, purpose: stage"}
		remove    = edits{a, ""}
		rename    = edits{"name: a,", "name: b,"}
		preserve  = edits{"Deletion: false", "Deletion: true"}
		noDelete  = edits{"syncPolicy: {", "syncPolicy: {applicationsSync: create-update, "}
		inCluster = edits{"server: https://a.test, onePasswordItem: a", "inCluster: true"}
		byName    = edits{`server: "{{ .server }}"`, `name: "{{ .name }}"`}
		stored    = edits{"server: https://a.test", `server: {key: "${name}"}`}
		dropSet   = edits{"applicationSets:", "x-gone:"}
		pruning   = edits{"project: p,", "project: p, source: {repoURL: https://other.test, path: p}, syncPolicy: {automated: {prune: true}},"}
		opaque    = edits{"select: {purpose: prod}, spec: {", "spec: {generators: [{matrix: {generators: [{clusters: {selector: {matchLabels: {purpose: prod}}}}, {plugin: {configMapRef: {name: x}}}]}}], "}
	)
	join := func(all ...edits) (out edits) {
		for _, e := range all {
			out = append(out, e...)
		}
		return out
	}
	apply := func(text string, e edits) string {
		for i := 0; i < len(e); i += 2 {
			if !strings.Contains(text, e[i]) {
				t.Fatalf("%q is not in %s", e[i], text)
			}
			text = strings.Replace(text, e[i], e[i+1], 1)
		}
		return text
	}
	removeAny := func(base string) edits { return edits{strings.SplitAfter(base, "\n")[2], ""} }
	for name, c := range map[string]struct {
		base, change edits
		want         string
	}{
		"a label":                            {nil, relabel, "s-a delete destroyed has-finalizer"},
		"a label, preserved":                 {preserve, relabel, "s-a delete kept no-finalizer"},
		"preserving comes too late":          {nil, join(preserve, relabel), "s-a delete destroyed has-finalizer"},
		"a finalizer may come in time":       {preserve, join(edits{preserve[1], preserve[0]}, relabel, edits{"z, purpose: dev", "z, purpose: prod"}), "s-a delete at-risk finalizer-may-arrive-first; s-z create"},
		"a label, without deletion":          {noDelete, relabel, "s-a delete kept policy-forbids-deletion"},
		"the policy may come too late":       {nil, join(noDelete, relabel), "s-a delete at-risk deleted-in-between"},
		"the set, even without deletion":     {noDelete, dropSet, "s-a delete at-risk policy-ends-with-applicationset"},
		"the set, never pruned":              {edits{"name: s,", "name: s, syncOptions: [Prune=false],"}, dropSet, "s-a delete kept applicationset-not-pruned"},
		"never pruned, and relabelled":       {edits{"name: s,", "name: s, syncOptions: [Prune=false],"}, join(dropSet, relabel), "s-a delete destroyed has-finalizer"},
		"a label and its selector":           {nil, join(relabel, edits{"select: {purpose: prod}", "select: {purpose: stage}"}), "s-a update at-risk deleted-in-between"},
		"a label, selected by both":          {edits{"select: {purpose: prod}", "select: {purpose: [prod, stage]}"}, join(relabel, edits{"[prod, stage]", "[prod, stage, platform]"}), ""},
		"the set and the cluster":            {nil, join(dropSet, remove), "s-a delete at-risk deletion-may-arrive-first"},
		"the set renamed":                    {nil, edits{"name: s,", "name: t,"}, "s-a update at-risk moves-to-other-parent"},
		"the Application renamed":            {nil, edits{`"s-{{`, `"t-{{`}, "s-a delete destroyed has-finalizer; t-a create"},
		"the cluster":                        {nil, remove, "s-a delete kept cluster-unregistered"},
		"the cluster, and a set's detail":    {nil, join(remove, edits{"project: p", "project: q"}), "s-a delete kept cluster-unregistered"},
		"the cluster, and the selector":      {nil, join(remove, edits{"select: {purpose: prod}", "select: {purpose: stage}"}), "s-a delete at-risk deletion-may-arrive-first"},
		"the in-cluster entry":               {inCluster, removeAny(apply(roster, inCluster)), "s-a delete destroyed has-finalizer"},
		"the in-cluster entry, by name":      {join(inCluster, byName), removeAny(apply(roster, inCluster)), "s-a delete kept cluster-unregistered"},
		"a rename":                           {nil, rename, "s-a delete at-risk cluster-renamed; s-b create"},
		"a rename, by name":                  {byName, rename, "s-a delete at-risk cluster-renamed; s-b create"},
		"a rename, server stored":            {stored, rename, "s-a delete at-risk cluster-may-be-renamed; s-b create"},
		"a rename, preserved":                {preserve, rename, "s-a delete kept no-finalizer; s-b create"},
		"a label, server stored":             {stored, relabel, "s-a delete destroyed has-finalizer"},
		"another server":                     {nil, edits{"https://a.test", "https://b.test"}, "s-a update"},
		"another Secret":                     {nil, edits{"name: a,", "name: a, secretName: x,"}, "s-a update at-risk cluster-secret-replaced"},
		"another ExternalSecret":             {nil, edits{"name: a,", "name: a, externalSecretName: x,"}, "s-a update at-risk cluster-secret-replaced"},
		"another kind":                       {nil, edits{", onePasswordItem: a", ""}, "s-a update at-risk cluster-secret-replaced"},
		"another kind, handed over":          {edits{", onePasswordItem: a", ", syncOptions: [Prune=false]"}, edits{"name: a,", "name: a, onePasswordItem: a,"}, ""},
		"another namespace for Argo CD":      {nil, edits{"defaults:", "namespace: other\ndefaults:"}, "s-a delete destroyed has-finalizer; s-a create"},
		"another namespace, pruning":         {pruning, edits{"namespace: one", "namespace: two"}, "s-a update at-risk moves-to-other-namespace"},
		"another login":                      {nil, edits{"Item: a", "Item: b"}, ""},
		"a label, beside a plugin generator": {opaque, relabel, "s-a delete destroyed has-finalizer"},
	} {
		base := apply(roster, c.base)
		var got []string
		for _, change := range planOf(t, base, apply(base, c.change)).Applications {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", change.Name, change.Change, change.Fate, change.Reason)))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func largeFleet(clusters int, each func(i int) string) string {
	var text strings.Builder
	text.WriteString("clusters:\n")
	for i := range clusters {
		fmt.Fprintf(&text, "  - {name: cluster-number-%d, server: https://c%d.test, %s}\n", i, i, each(i))
	}
	return text.String() + "applicationSets:\n" + strings.NewReplacer(`"s-`, `"{{ .app }}-`, "name: s,", "name: s, apps: [{app: x}, {app: y}, {app: z}],").Replace(set)
}

func TestMarkdownIsShortAndKeepsTheHarm(t *testing.T) {
	prod := func(int) string { return "purpose: prod" }
	for name, c := range map[string]struct {
		clusters     int
		head         func(i int) string
		open, folded []string
	}{
		"like changes are one row": {
			1000, func(int) string { return "purpose: stage" },
			[]string{"3000 Applications", "| `x-<cluster>`, `y-<cluster>`, `z-<cluster>` | all 1000 prod clusters |", "`<cluster>: purpose prod → stage`"}, nil,
		},
		"each cause has its row": {
			100, func(i int) string {
				return map[bool]string{true: "purpose: prod", false: "purpose: " + []string{"stage", "dev"}[i%2]}[i == 7]
			},
			[]string{"50 of 100 prod clusters", "49 of 100 prod clusters"}, nil,
		},
		"the harmless gives way": {
			1500, func(i int) string {
				return map[bool]string{true: "purpose: stage", false: fmt.Sprintf("purpose: prod, labels: {n: v%d}", i*7)}[i == 999]
			},
			[]string{"`z-cluster-number-999`"}, []string{"did not fit"},
		},
		"causes give way before names": {
			1500, func(i int) string { return fmt.Sprintf("purpose: stage, labels: {n: v%d}", i*7) },
			[]string{"4500 Applications", " `z-<cluster>` | all 1500 prod clusters |"}, nil,
		},
		"too many causes to list": {
			600, func(i int) string {
				return map[bool]string{true: fmt.Sprintf("purpose: stage, labels: {n: v%d}", i*7), false: "purpose: prod"}[i%2 == 1]
			},
			[]string{"900 Applications", "and 296 more"}, []string{"`cluster-number-599`"},
		},
	} {
		var out strings.Builder
		p := planOf(t, largeFleet(c.clusters, prod), largeFleet(c.clusters, c.head))
		if err := report.PlanMarkdown(&out, report.View{Plan: p, Suggestions: p.Suggestions(plan.FailOnUnknown)}); err != nil {
			t.Fatal(err)
		}
		if out.Len() > 65_000 || strings.Count(out.String(), "<details>") != strings.Count(out.String(), "</details>") {
			t.Errorf("%s: %d bytes, or a fold left open", name, out.Len())
		}
		open, folded, _ := strings.Cut(out.String(), "<details>")
		if lines := strings.Count(open, "\n"); lines > 40 {
			t.Errorf("%s: %d lines are not folded", name, lines)
		}
		for text, wanted := range map[string][]string{open: c.open, folded: c.folded} {
			for _, want := range wanted {
				if !strings.Contains(text, want) {
					t.Errorf("%s: lacks %s in\n%.2000s", name, want, text)
				}
			}
		}
	}
}

func TestADiffOfARosterWithItselfIsEmpty(t *testing.T) {
	seeded.Check(t, func(r *rapid.T) {
		clusters := seeded.Clusters().Draw(r, "clusters")
		if p := planOf(t, seeded.Roster(clusters), seeded.Roster(rapid.Permutation(clusters).Draw(r, "shuffled"))); !p.Empty() || p.Fails("change") {
			r.Fatalf("%+v", p)
		}
	})
}

func TestAStoredServerIsNamedByItsPlace(t *testing.T) {
	stored := func(key string) string {
		return strings.Replace(roster, "server: https://a.test", "server: {key: "+key+", property: url}", 1)
	}
	for _, c := range []struct{ base, head, want string }{
		{roster, stored("one"), "https://a.test -> stored in vault at one url"},
		{stored("one"), stored("two"), "stored in vault at one url -> stored in vault at two url"},
		{stored("one"), stored("one"), ""},
	} {
		var got string
		for _, change := range planOf(t, c.base, c.head).Clusters {
			got += *change.Details[0].From + " -> " + *change.Details[0].To
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
