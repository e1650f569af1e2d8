package e2e

import (
	"errors"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// order is one way in which an at-risk change can reach the hub, with what it does there.
type order struct {
	// force calls push, and stops and starts controllers around it so that no other order is possible.
	force func(t *testing.T, push func())

	deletesApplication bool
	deletesWorkload    bool
}

// strayLabel is in no template, so the ApplicationSet controller removes it from an Application that it reconciles.
const strayLabel = "stray"

// garbageCollectorFirst deletes an ApplicationSet's Application before its controller can disown it.
func (f *fates) garbageCollectorFirst(application string) order {
	force := func(t *testing.T, push func()) {
		applicationSets := f.stop(t, testbed.ApplicationSetController)
		push()
		testbed.Eventually(t, f.hub.ArgoCD.Application(application).Gone)
		applicationSets.Start(t)
	}
	return order{force: force, deletesApplication: true, deletesWorkload: true}
}

// disownedFirst lets the ApplicationSet controller disown the Application before the garbage collector looks.
func (f *fates) disownedFirst(applicationSet, application string) order {
	force := func(t *testing.T, push func()) {
		collector := f.hub.Cluster.GarbageCollector()
		collector.Stop()
		push()
		testbed.Await(t, f.hub.ArgoCD.Application(application), func(app testbed.Application) error {
			if len(app.OwnerReferences) > 0 {
				return errors.New("it still has an owner")
			}
			return nil
		})
		collector.Start(t)
		testbed.Eventually(t, f.hub.Ref(testbed.ApplicationSets, applicationSet).Gone)
	}
	return order{force: force}
}

// newNameFirst registers a renamed cluster before its old Application is deleted, so the deletion reaches the server.
// Without the repo server, the new Application cannot take the workload over in the meantime.
func (f *fates) newNameFirst(oldName, newName string) order {
	force := func(t *testing.T, push func()) {
		applicationSets := f.stop(t, testbed.ApplicationSetController)
		push()
		f.awaitSyncFinished(t)
		testbed.Eventually(t, f.secret(oldName).Gone)
		testbed.Await[corev1.Secret](t, f.secret(newName))
		repoServer := f.stop(t, testbed.RepoServer)
		applicationSets.Start(t)
		testbed.Eventually(t, f.hub.ArgoCD.Application("plain-"+oldName).Gone)
		repoServer.Start(t)
		testbed.RequestRefresh(t, f.hub.ArgoCD.Application("plain-"+newName))
	}
	return order{force: force, deletesApplication: true, deletesWorkload: true}
}

// unregisteredFirst has the Application deleted while its server has no Secret. Argo CD then drops the finalizer.
func (f *fates) unregisteredFirst(application string) order {
	return order{force: f.deleteWhileESOIsStopped(application), deletesApplication: true}
}

// selectorFirst changes the selector while the cluster's Secret still has the old label.
func (f *fates) selectorFirst(application string) order {
	return order{force: f.deleteWhileESOIsStopped(application), deletesApplication: true, deletesWorkload: true}
}

func (f *fates) deleteWhileESOIsStopped(application string) func(*testing.T, func()) {
	return func(t *testing.T, push func()) {
		f.hub.ESO.Stop()
		push()
		testbed.Eventually(t, f.hub.ArgoCD.Application(application).Gone)
		f.hub.ESO.Start(t)
	}
}

// allAtOnce shows the ApplicationSet controller nothing until the whole change is on the hub, with the named Secret.
func (f *fates) allAtOnce(application, secret string) order {
	force := func(t *testing.T, push func()) {
		applicationSets := f.stop(t, testbed.ApplicationSetController)
		app := f.addStrayLabel(t, application)
		push()
		f.awaitSyncFinished(t)
		f.awaitRegistrations(t)
		testbed.Await[corev1.Secret](t, f.hub.Ref(testbed.Secrets, secret))
		applicationSets.Start(t)
		testbed.Await(t, app, func(app testbed.Application) error {
			if _, found := app.Labels[strayLabel]; found {
				return errors.New("its ApplicationSet has not been reconciled")
			}
			return nil
		})
	}
	return order{force: force}
}

// secretDuringReconcile creates a cluster's new Secret in the middle of one reconciliation. The ApplicationSet
// controller has listed the clusters without it, so it deletes the Application. By then the server is registered
// again, so the finalizer stays. Between those two steps it updates the other Applications, and is held there.
func (f *fates) secretDuringReconcile(cluster, secret string) order {
	force := func(t *testing.T, push func()) {
		applicationSets := f.stop(t, testbed.ApplicationSetController)
		f.hub.ESO.Stop()
		f.addStrayLabel(t, "plain-steady")
		hold := f.hub.Cluster.HoldLabelRemoval(t, strayLabel)
		push()
		testbed.Eventually(t, f.secret(cluster).Gone)
		testbed.Await[testbed.Conditioned](t, f.hub.Ref(testbed.ExternalSecrets, secret))
		applicationSets.Start(t)
		testbed.Eventually(t, hold.Reached)
		f.hub.ESO.Start(t)
		testbed.Await[corev1.Secret](t, f.hub.Ref(testbed.Secrets, secret))
		time.Sleep(time.Second) // for the Secret to reach the controller's cache, which cannot be observed
		hold.Release()
	}
	return order{force: force, deletesApplication: true, deletesWorkload: true}
}

func (f *fates) stop(t *testing.T, component testbed.Component) testbed.Controller {
	t.Helper()
	controller := f.hub.ArgoCD.Controller(t, component)
	controller.Stop()
	return controller
}

func (f *fates) addStrayLabel(t *testing.T, application string) testbed.Ref {
	t.Helper()
	app := f.hub.ArgoCD.Application(application)
	app.Patch(t, fmt.Sprintf(`{"metadata":{"labels":{%q:"true"}}}`, strayLabel))
	return app
}
