package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// TestTerraformRecipe runs the recipe in docs/migration.md, with OpenTofu as terraform.
func TestTerraformRecipe(t *testing.T) {
	block := func(language string) string {
		return testbed.Blocks(t, "migration.md", "Add clusters from Terraform output", language)[0]
	}
	repo := testbed.NewRepository(t)
	repo.Commit(t, testbed.Files{
		"fleet/roster.yaml": "include: [clusters/*]\n", "fleet/clusters/.gitkeep": "\n",
		"main.tf": block("hcl") + `module "eks" {
  source   = "./eks"
  for_each = toset(["east", "west"])
  name     = each.key
}`,
		"eks/main.tf": `variable "name" {}
output "cluster_name" { value = var.name }
output "cluster_endpoint" { value = "https://${var.name}.eks.amazonaws.com" }
output "cluster_certificate_authority_data" { value = filebase64("ca.pem") }`,
		"ca.pem": selfSignedCertificate(t),
	})
	bin := t.TempDir()
	for name, program := range map[string]string{"terraform": testbed.Tool(t, "opentofu", "tofu"), "roster": testbed.Roster(t)} {
		if err := os.Symlink(program, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	script := "PATH=" + bin + ":$PATH\nterraform init\nterraform apply -auto-approve\n" + block("sh")
	requireStatus(t, testbed.Try(t, repo.Command("sh", "-ec", script)), 0)
	requireText(t, repo.Roster(t, "generate", "fleet", "--strict").Stdout, "name: cluster-east", "https://west.eks.amazonaws.com", "caData")
}

func selfSignedCertificate(t *testing.T) string {
	t.Helper()
	certificate, _, err := cert.GenerateSelfSignedCertKey("eks", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(certificate)
}

// recipeScenarios follow the recipes for renaming and for decommissioning a cluster.
func recipeScenarios() []scenario {
	fleet := merged(syncedRoster, rosterWith(pluginCluster, shopEntry), shopBecomes(web))
	renamed := strings.Replace(pluginCluster, "name: TRIAL", "name: TRIAL-new, secretName: cluster-TRIAL", 1)
	unlabelled := strings.Replace(pluginCluster, "labels: {trial: TRIAL}", "labels: {retired: TRIAL}", 1)
	return []scenario{
		{"a cluster is renamed by the recipe", fleet, []step{
			{files: rosterWith(pluginCluster, preservingShopEntry), verdict: "safe", keepsOnHub: true, then: finalizerIsGone},
			{files: rosterWith(renamed, preservingShopEntry), verdict: "safe", then: allSynced},
		}},
		{"a cluster is decommissioned", fleet, []step{
			{
				files: rosterWith(unlabelled, shopEntry), verdict: "destructive",
				fates: map[string]string{"Deployment web": "destroyed application-deleted"},
			},
			{files: rosterWith("", shopEntry), verdict: "safe", then: func(t *testing.T, tr *trial, _ prediction) {
				testbed.Eventually(t, tr.hub.Ref(testbed.Secrets, testbed.Namespace, "cluster-"+tr.id).Gone)
			}},
		}},
	}
}
