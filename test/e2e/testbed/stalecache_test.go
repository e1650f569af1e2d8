package testbed

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// The controller removes the last finalizer of each Terminating Application, and then writes the answer to its cache.
// With this many Applications, the news of a deletion overtakes that write for some.
func TestDeletedApplicationsAreCreatedAgain(t *testing.T) {
	const count = 30
	const registration = `
apiVersion: v1
kind: Secret
metadata: {name: east, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster, tier: TIER}}
stringData: {name: east, server: "SERVER"}
`
	cluster := StartCluster(t, "hub")
	argo := StartArgoCD(t, cluster, ArgoCDOptions{Components: []Component{ApplicationSetController}})
	register := func(tier string) {
		cluster.Apply(t, strings.NewReplacer("TIER", tier, "SERVER", cluster.URL).Replace(registration))
	}
	awaitApplications := func(wantLive, wantTerminating int) {
		t.Helper()
		Eventually(t, func() error {
			apps, err := List[Application](cluster, Applications, Namespace)
			terminating := 0
			for _, app := range apps {
				if app.DeletionTimestamp != nil {
					terminating++
				}
			}
			if live := len(apps) - terminating; err == nil && (live != wantLive || terminating != wantTerminating) {
				return fmt.Errorf("%d Applications are live, and %d Terminating", live, terminating)
			}
			return err
		})
	}

	register("gold")
	var elements []string
	for i := range count {
		elements = append(elements, fmt.Sprintf("{app: shop-%d}", i))
	}
	cluster.Apply(t, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: shop, namespace: argocd}
spec:
  generators:
    - matrix: {generators: [{clusters: {selector: {matchLabels: {tier: gold}}}}, {list: {elements: [%s]}}]}
  template:
    metadata: {name: "{{app}}"}
    spec:
      project: default
      source: {repoURL: "file:///unread", path: .}
      destination: {server: "{{server}}"}
`, strings.Join(elements, ", ")))
	awaitApplications(count, 0)

	register("tin")
	awaitApplications(0, count)
	cluster.Kubectl(t, "delete", "secret", "east", "--namespace="+Namespace)
	// The ApplicationSet controller overlooks a Terminating Application until something updates it.
	// On a hub the application controller does that, and here the test does.
	for i := range count {
		app := argo.Application(fmt.Sprint("shop-", i))
		Eventually(t, func() error {
			if err := app.patch(fmt.Sprintf(`{"metadata":{"labels":{"written":%q}}}`, rand.Text())); apierrors.IsNotFound(err) {
				return nil
			}
			return fmt.Errorf("%s is still there", app)
		})
	}
	register("gold")
	awaitApplications(count, 0)
}
