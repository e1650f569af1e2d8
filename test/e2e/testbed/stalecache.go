package testbed

import (
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// staleCachePeriod is how often the hub is checked. A cache that is merely behind catches up in that time.
const staleCachePeriod = 10 * time.Second

var applicationNotFound = regexp.MustCompile(`applications\.argoproj\.io "([^"]+)" not found`)

// applicationSet is what an ApplicationSet's status shows of the controller's cache.
type applicationSet struct {
	Status struct {
		Conditions []Condition `json:"conditions"`
		Resources  []struct {
			Name string `json:"name"`
		} `json:"resources"`
	} `json:"status"`
}

// cachedApplications names the Applications that the controller lists for the set, or has failed to update.
func (s applicationSet) cachedApplications() (names []string) {
	for _, resource := range s.Status.Resources {
		names = append(names, resource.Name)
	}
	for _, condition := range s.Status.Conditions {
		if match := applicationNotFound.FindStringSubmatch(condition.Message); match != nil {
			names = append(names, match[1])
		}
	}
	return names
}

// restartOnStaleCache does what an operator must do for a bug in Argo CD 3.4.3. The ApplicationSet controller writes
// to its own cache, so it can put an Application back after the event of its deletion. Until it restarts, it does not
// create that Application again, and may fail the whole ApplicationSet.
func (a *ArgoCD) restartOnStaleCache(t testing.TB, controller *process) {
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait)
	watching.Go(func() {
		timesSeen := map[string]int{}
		for {
			select {
			case <-t.Context().Done():
				return
			case <-time.After(staleCachePeriod):
			}
			earlier := timesSeen
			timesSeen = map[string]int{}
			names := a.cachedButDeleted()
			for _, name := range names {
				timesSeen[name] = earlier[name] + 1
			}
			// It restarts once for each, since the status of an ApplicationSet whose generator fails stays as it is.
			if slices.ContainsFunc(names, func(name string) bool { return timesSeen[name] == 2 }) {
				t.Logf("restarting %s, which has kept the deleted Applications %v", controller.name, names)
				if err := controller.restart(); err != nil {
					t.Error(err)
				}
			}
		}
	})
}

// cachedButDeleted returns nothing while the cluster is stopped.
func (a *ArgoCD) cachedButDeleted() []string {
	sets, err := Select[applicationSet](a.cluster, ApplicationSets, Namespace, "")
	if err != nil || len(sets) == 0 {
		return nil
	}
	apps, err := Select[metav1.PartialObjectMetadata](a.cluster, Applications, Namespace, "")
	if err != nil {
		return nil
	}
	var cached []string
	for _, set := range sets {
		cached = append(cached, set.cachedApplications()...)
	}
	return slices.DeleteFunc(cached, func(name string) bool {
		return slices.ContainsFunc(apps, func(app metav1.PartialObjectMetadata) bool { return app.Name == name })
	})
}
