package testbed

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const refreshAnnotation = "argocd.argoproj.io/refresh"

// Application is the part of an Argo CD Application that tests look at.
type Application struct {
	metav1.ObjectMeta `json:"metadata"`
	Operation         *struct{} `json:"operation"` // set while a sync is requested or running
	Status            struct {
		Conditions []Condition `json:"conditions"`
		Sync       struct {
			Status   string `json:"status"`
			Revision string `json:"revision"`
		} `json:"sync"`
		Health struct {
			Status string `json:"status"`
		} `json:"health"`
		OperationState struct {
			Phase      string `json:"phase"`
			Message    string `json:"message"`
			StartedAt  string `json:"startedAt"`
			SyncResult struct {
				Revision string `json:"revision"`
			} `json:"syncResult"`
		} `json:"operationState"`
		Resources []struct {
			Version string `json:"version"`
			Kind    string `json:"kind"`
			Name    string `json:"name"`
			Status  string `json:"status"`
		} `json:"resources"`
	} `json:"status"`
}

// SyncedTo returns a check that an Application is Synced to a commit, with no error or warning.
func SyncedTo(commit string) func(Application) error {
	return func(app Application) error {
		if app.DeletionTimestamp != nil { // it keeps its last status
			return errors.New("being deleted")
		}
		status := app.Status
		if status.Sync.Status != "Synced" || status.Sync.Revision != commit ||
			len(status.Conditions) > 0 || status.OperationState.Phase == "Running" {
			return fmt.Errorf("not Synced to %s: %+v", commit, status)
		}
		return nil
	}
}

// Healthy is a check for Await.
func Healthy(app Application) error {
	if app.Status.Health.Status != "Healthy" {
		return fmt.Errorf("not Healthy: %+v", app.Status)
	}
	return nil
}

// Parameter is a string parameter for the plugin.
type Parameter struct {
	Name   string `json:"name"`
	String string `json:"string"`
}

// Application names an Application, which need not exist.
func (a *ArgoCD) Application(name string) Ref {
	return a.cluster.Ref(Applications, Namespace, name)
}

// ApplyRoster creates or updates an Application that syncs the top folder of
// the repository through the plugin. It prunes and heals itself, so that any
// mistake in Roster's output has its full effect.
func (a *ArgoCD) ApplyRoster(t testing.TB, name string, repo *Repository, parameters ...Parameter) Ref {
	t.Helper()
	plugin, err := json.Marshal(struct {
		Name       string      `json:"name"`
		Parameters []Parameter `json:"parameters,omitempty"`
	}{"roster", parameters})
	must(t, err)
	return a.apply(t, name, repo, "plugin: "+string(plugin))
}

// ApplyDirectory is ApplyRoster for a repository of plain manifests.
func (a *ArgoCD) ApplyDirectory(t testing.TB, name string, repo *Repository) Ref {
	t.Helper()
	return a.apply(t, name, repo, "directory: {recurse: true}")
}

func (a *ArgoCD) apply(t testing.TB, name string, repo *Repository, sourceType string) Ref {
	t.Helper()
	a.cluster.Apply(t, fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd}
spec:
  project: default
  source: {repoURL: %q, targetRevision: main, path: ., %s}
  destination: {server: "https://kubernetes.default.svc", namespace: argocd}
  syncPolicy: {automated: {prune: true, selfHeal: true}}
`, name, repo.URL, sourceType))
	return a.Application(name)
}

// RequestRefresh is Refresh without the wait, for an Application that Argo CD may be ignoring or deleting.
func RequestRefresh(t testing.TB, app Ref) {
	t.Helper()
	request(t, app, refreshAnnotation, "hard")
}

// request sets an annotation that makes a controller act. The object may be gone.
func request(t testing.TB, object Ref, annotation, value string) {
	t.Helper()
	// A request may be left over from a pause, and writing the same value again would be no event.
	for _, value := range []string{"null", strconv.Quote(value)} {
		if err := object.patch(fmt.Sprintf(`{"metadata":{"annotations":{%q:%s}}}`, annotation, value)); !apierrors.IsNotFound(err) {
			must(t, err)
		}
	}
}

// Reminder returns a function that requests a pending refresh again, at most every 15 seconds. The controller can
// miss a request that arrives while it ends an earlier refresh, and then waits for its next poll.
func Reminder(t testing.TB) func(app Ref) {
	last := time.Now()
	return func(app Ref) {
		if time.Since(last) > 15*time.Second {
			last = time.Now()
			RequestRefresh(t, app)
		}
	}
}

// Refresh has Argo CD read git and run the plugin again now, and returns the Application once it has.
func Refresh(t testing.TB, app Ref) Application {
	t.Helper()
	app.Patch(t, fmt.Sprintf(`{"metadata":{"annotations":{%q:"hard"}}}`, refreshAnnotation))
	remind := Reminder(t)
	return Await(t, app, func(current Application) error {
		if _, pending := current.Annotations[refreshAnnotation]; pending {
			remind(app)
			return errors.New("the refresh is pending")
		}
		return nil
	})
}
