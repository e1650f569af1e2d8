package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// refusalScenarios make an Application fail to sync. The verdict must be broken, and the hub must give the same cause.
func refusalScenarios() []scenario {
	return slices.Concat(projectScenarios(), scopeScenarios(), immutableScenarios())
}

// refuses is a step's check that diff names the rule, and that the trial's Application shop reports the text.
func refuses(rule, text string) func(*testing.T, *trial, prediction) {
	return func(t *testing.T, tr *trial, p prediction) {
		if len(p.Broken) == 0 || p.Broken[0].Rule != rule {
			t.Errorf("diff gives %+v, want the rule %s", p.Broken, rule)
		}
		shop, remind := tr.argoCD.Application(tr.id+"-shop"), testbed.Reminder(t)
		testbed.Await(t, shop, func(app testbed.Application) error {
			if status := fmt.Sprintf("%+v", app.Status); !strings.Contains(status, text) {
				remind(shop)
				return fmt.Errorf("%q is missing from %s", text, status)
			}
			return nil
		})
	}
}

func projectScenarios() []scenario {
	project := func(edits ...string) testbed.Files {
		edits = append(edits, "name: default", "name: TRIAL")
		return testbed.Files{"root/own-project.yaml": strings.NewReplacer(edits...).Replace(defaultProject)}
	}
	shop := application{project: "TRIAL"}
	base := merged(project(), shopWith(shop, web))
	refusal := func(files testbed.Files, text string) []step {
		return []step{{files: files, verdict: "broken", then: refuses("project-refuses", text)}}
	}
	const anyKind = `clusterResourceWhitelist: [{group: "*", kind: "*"}]`
	return []scenario{
		{"a project refuses the repository", base, refusal(project(`sourceRepos: ["*"]`, `sourceRepos: ["*", "!REPO_URL"]`), "is not permitted")},
		{"a project refuses the namespace", base, refusal(project(`namespace: "*"`, `namespace: "team-*"`), "do not match any of the allowed")},
		{"a project refuses a kind", base, refusal(
			merged(project(anyKind, anyKind+"\n  namespaceResourceBlacklist: [{group: '', kind: ConfigMap}]"), shopBecomes(web, settings)),
			"not valid",
		)},
		{"a project does not exist", base, []step{{
			files: shopWith(application{project: "TRIAL-typo"}, web), verdict: "broken", then: refuses("missing-project", "does not exist"),
		}}},
	}
}

func scopeScenarios() []scenario {
	shop := application{server: "REMOTE_SERVER"}
	limited := merged(syncedRoster, rosterWith(pluginCluster+", namespaces: [TRIAL], clusterResources: true"), shopWith(shop, web))
	elsewhere := strings.Replace(settings, "metadata: {", "metadata: {namespace: default, ", 1)
	return []scenario{{"a resource is outside the cluster's namespaces", limited, []step{{
		files: shopBecomes(web, elsewhere), verdict: "broken", then: refuses("cluster-namespaces", "is not managed"),
	}}}}
}

func immutableScenarios() []scenario {
	reselected := func(annotations ...string) testbed.Files {
		return shopBecomes(strings.ReplaceAll(manifest("Deployment web", annotations...), "app: shop", "app: store"))
	}
	base := shopWith(application{}, web)
	serverSide := application{syncOptions: []string{"ServerSideApply=true"}}
	binding := func(role string) string {
		return "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: shop}, subjects: [{kind: Group, name: shop}], " +
			"roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: " + role + "}}\n"
	}
	bindsTo := func(role string) func(*testing.T, *trial, prediction) {
		return func(t *testing.T, tr *trial, _ prediction) {
			if got := tr.hub.Kubectl(t, "get", "rolebinding", "shop", "--namespace="+tr.id, "--output=jsonpath={.roleRef.name}"); got != role {
				t.Errorf("it binds to %s", got)
			}
		}
	}
	refused := refuses("immutable-field", "field is immutable")
	return []scenario{
		{"a selector is edited", base, []step{{files: reselected(), verdict: "broken", then: refused}}},
		{"Replace alone does not get past the API server", base, []step{{
			files: reselected("argocd.argoproj.io/sync-options: Replace=true"), verdict: "broken", then: refused,
		}}},
		{"a binding gets another role", shopWith(application{}, binding("view")), []step{{
			files: shopBecomes(binding("edit")), verdict: "safe", then: bindsTo("edit"),
		}}},
		{"and does under server-side apply", shopWith(serverSide, binding("view")), []step{{
			files: shopBecomes(binding("edit")), verdict: "safe", then: bindsTo("edit"),
		}}},
		{"Force creates the resource again", base, []step{{
			files: reselected("argocd.argoproj.io/sync-options: Force=true"), verdict: "destructive",
			fates: map[string]string{"Deployment web": "destroyed force-recreated"},
		}}},
	}
}
