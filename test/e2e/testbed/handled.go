package testbed

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// AwaitHandled waits until each controller has handled the newest commit of the Applications, in the order in which
// a change passes through them. Whatever that commit deletes on the hub is then gone, or has a deletionTimestamp.
func (h *Hub) AwaitHandled(t testing.TB, applications ...Ref) {
	t.Helper()
	for _, app := range applications {
		Refresh(t, app) // the controller starts an automated sync before it ends the refresh
		Await(t, app, hasNoOperation)
	}
	h.ArgoCD.AwaitConsequences(t, "")
}

// AwaitConsequences waits for what follows a sync: the garbage collector, ESO and the ApplicationSet controller.
// It looks only at the objects whose names contain the text, for tests that share a hub.
func (a *ArgoCD) AwaitConsequences(t testing.TB, text string) {
	t.Helper()
	Eventually(t, func() error { return errors.Join(a.hasNoGarbage(text), a.externalSecretsAreHandled(text)) })
	// The first reconciliation can start before a changed Secret has reached the controller's cache.
	a.reconcileApplicationSets(t, text)
	a.reconcileApplicationSets(t, text)
}

func hasNoOperation(app Application) error {
	if app.Operation != nil {
		return fmt.Errorf("a sync has not finished: %s", app.Status.OperationState.Message)
	}
	return nil
}

// hasNoGarbage fails while the garbage collector has yet to delete an object whose owner is gone or being deleted.
func (a *ArgoCD) hasNoGarbage(text string) error {
	var objects []metav1.PartialObjectMetadata
	// Dependents are read before their owners, so that a new pair does not look like an orphan.
	for _, resource := range []Resource{Secrets, Applications, ExternalSecrets, ApplicationSets} {
		listed, err := List[metav1.PartialObjectMetadata](a.cluster, resource, Namespace)
		if err != nil {
			return err
		}
		objects = append(objects, listed...)
	}
	isAlive := map[types.UID]bool{}
	for _, object := range objects {
		isAlive[object.UID] = object.DeletionTimestamp == nil
	}
	isGone := func(owner metav1.OwnerReference) bool { return !isAlive[owner.UID] }
	for _, object := range objects {
		if strings.Contains(object.Name, text) && isAlive[object.UID] && slices.ContainsFunc(object.OwnerReferences, isGone) {
			return fmt.Errorf("the %s %s has outlived its owner", object.Kind, object.Name)
		}
	}
	return nil
}

// ExternalSecret is what shows how far ESO has got with an ExternalSecret.
type ExternalSecret struct {
	metav1.ObjectMeta `json:"metadata"`
	Status            struct {
		Conditions            []Condition `json:"conditions"`
		RefreshTime           string      `json:"refreshTime"`
		SyncedResourceVersion string      `json:"syncedResourceVersion"` // the generation, a dash and a hash
	} `json:"status"`
}

// externalSecretsAreHandled fails while an ExternalSecret has neither synced its newest spec nor failed.
func (a *ArgoCD) externalSecretsAreHandled(text string) error {
	externalSecrets, err := List[ExternalSecret](a.cluster, ExternalSecrets, Namespace)
	for _, external := range externalSecrets {
		isSynced := strings.HasPrefix(external.Status.SyncedResourceVersion, fmt.Sprint(external.Generation, "-"))
		hasFailed := hasCondition(external.Status.Conditions, "Ready", "False")
		if strings.Contains(external.Name, text) && !isSynced && !hasFailed {
			return fmt.Errorf("ESO has not handled %s", external.Name)
		}
	}
	return err
}

// AwaitESORefresh waits until ESO has read the store and written the ExternalSecret's Secret once more.
func AwaitESORefresh(t testing.TB, external Ref) {
	t.Helper()
	before := Await[ExternalSecret](t, external).Status.RefreshTime
	Eventually(t, func() error {
		now, err := Get[ExternalSecret](external)
		if err == nil && now.Status.RefreshTime == before {
			// The time has whole seconds, so the request is repeated until that has changed.
			request := fmt.Sprintf(`{"metadata":{"annotations":{"force-sync":%q}}}`, now.ResourceVersion)
			return errors.Join(external.patch(request), errors.New("ESO has not refreshed "+now.Name))
		}
		return err
	})
}

func (a *ArgoCD) reconcileApplicationSets(t testing.TB, text string) {
	t.Helper()
	applicationSets, err := List[Conditioned](a.cluster, ApplicationSets, Namespace)
	must(t, err)
	earlier := map[string]int{}
	for _, applicationSet := range applicationSets {
		if name := applicationSet.Name; strings.Contains(name, text) {
			earlier[name] = a.reconciliations(t, name)
			// Any new annotation starts one. With Argo CD's own for that, the controller would also rewrite the spec.
			request(t, a.cluster.Ref(ApplicationSets, Namespace, name), "testbed/reconcile", applicationSet.ResourceVersion)
		}
	}
	for name, count := range earlier {
		Eventually(t, func() error {
			if a.reconciliations(t, name) > count {
				return nil
			}
			return a.stopsEarly(name)
		})
	}
}

// reconciliations counts how often the controller has got through an ApplicationSet, its deletions included.
func (a *ArgoCD) reconciliations(t testing.TB, name string) int {
	t.Helper()
	log, err := os.ReadFile(a.process(t, ApplicationSetController).logPath())
	must(t, err)
	return bytes.Count(log, fmt.Appendf(nil, `"Name":%q},"level":"info","msg":"end reconcile`, name))
}

// stopsEarly passes for an ApplicationSet that is gone, is being deleted or fails: no reconciliation of it ends.
func (a *ArgoCD) stopsEarly(name string) error {
	applicationSet, err := Get[Conditioned](a.cluster.Ref(ApplicationSets, Namespace, name))
	failure := applicationSet.Condition("ErrorOccurred")
	hasFailed := failure.Status == "True" && failure.Reason != "ApplicationValidationError" // it goes on after that one
	if apierrors.IsNotFound(err) || hasFailed || applicationSet.DeletionTimestamp != nil {
		return nil
	}
	return errors.Join(err, fmt.Errorf("the ApplicationSet %s has not been reconciled: %+v", name, applicationSet.Status))
}

func hasCondition(conditions []Condition, conditionType, status string) bool {
	return slices.ContainsFunc(conditions, func(c Condition) bool { return c.Type == conditionType && c.Status == status })
}
