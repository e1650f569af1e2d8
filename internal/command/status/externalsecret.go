package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// ExternalSecret has the fields of a live ExternalSecret that are compared.
type ExternalSecret struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              object.Object `json:"spec"`
	Status            struct {
		Conditions []struct{ Type, Status, Message string } `json:"conditions"`
		Synced     string                                   `json:"syncedResourceVersion"`
	} `json:"status"`
}

type externalSecrets struct {
	byName map[string]*ExternalSecret
	causes map[types.UID]corev1.Event // the latest of each
}

func newExternalSecrets(s *Snapshot) externalSecrets {
	nameOf := func(live *ExternalSecret) string { return live.Namespace + "/" + live.Name }
	e := externalSecrets{byName: lists.KeyBy(s.ExternalSecrets, nameOf), causes: map[types.UID]corev1.Event{}}
	for _, event := range s.Events {
		about := event.InvolvedObject.UID
		if !event.LastTimestamp.Time.Before(e.causes[about].LastTimestamp.Time) {
			e.causes[about] = event
		}
	}
	return e
}

// check returns an ExternalSecret's state. The Ready condition is not enough, because it may describe an earlier spec.
func (e externalSecrets) check(wanted generator.Manifest, h *Health) string {
	live := e.byName[wanted.Namespace+"/"+wanted.Name]
	if live == nil {
		h.problem("ExternalSecret %s is not on the hub; has Roster's Application synced?", wanted.Name)
		return "missing"
	}
	if path := firstDifference("spec", wanted.Object()["spec"], live.Spec); path != "" {
		h.problem("ExternalSecret %s differs from the roster at %s", wanted.Name, path)
		return "outdated"
	}
	for _, condition := range live.Status.Conditions {
		if condition.Type == "Ready" && condition.Status != "True" {
			h.problem("ExternalSecret %s fails: %s", wanted.Name,
				cause(cmp.Or(e.causes[live.UID].Message, condition.Message)))
			return "failing"
		}
		if condition.Type == "Ready" && strings.HasPrefix(live.Status.Synced, fmt.Sprint(live.Generation, "-")) {
			return "ready"
		}
	}
	h.problem("External Secrets Operator has not yet reconciled the current spec of %s", wanted.Name)
	return "pending"
}

var failingKey = lazy.Regexp(`at key ([\w.-]+_(?:token|cacert)):`)

// cause extracts the message of Roster's own template check from an ESO event.
func cause(message string) string {
	if credential.In(message) != "" {
		return "its event may hold a credential, and is not shown"
	}
	if _, own, found := strings.Cut(message, "error calling fail: "); found {
		if key := failingKey().FindStringSubmatch(message); key != nil {
			own += ", for " + key[1] // one Secret may serve many clusters
		}
		return own
	}
	return message
}

// firstDifference returns the first path at which the live object differs. It allows extra fields, which the API
// server or a newer ESO may add as defaults, but no extra label, annotation or Secret key.
func firstDifference(path string, wanted, live any) string {
	switch w := wanted.(type) {
	case object.Object:
		fields := object.Get[object.Object](live)
		allowsNoExtraKey := strings.Contains(path, ".template.metadata.") || strings.HasSuffix(path, ".template.data")
		wantsNoAnnotation := strings.HasSuffix(path, ".template.metadata") && w["annotations"] == nil
		hasOtherKeys := allowsNoExtraKey && len(fields) != len(w)
		hasExtraAnnotations := wantsNoAnnotation && len(object.Texts(live, "annotations")) > 0
		if hasOtherKeys || hasExtraAnnotations {
			return path
		}
		for _, key := range slices.Sorted(maps.Keys(w)) {
			if at := firstDifference(path+"."+key, w[key], fields[key]); at != "" {
				return at
			}
		}
		return ""
	case []any:
		items := object.Get[[]any](live)
		if len(items) != len(w) {
			return path
		}
		for i := range w {
			if at := firstDifference(fmt.Sprintf("%s[%d]", path, i), w[i], items[i]); at != "" {
				return at
			}
		}
		return ""
	}
	a, b := fmt.Sprint(wanted), fmt.Sprint(live)
	if path == "spec.refreshInterval" { // ESO writes 1h back as 1h0m0s
		one, _ := time.ParseDuration(a)
		other, _ := time.ParseDuration(b)
		a, b = one.String(), other.String()
	}
	if a != b {
		return path
	}
	return ""
}
