package testbed

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
)

const holdWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hold}
webhooks:
  - name: hold.example.test
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 30
    clientConfig: {url: %[1]q, caBundle: %[2]s}
    rules: [{operations: [UPDATE], apiGroups: [argoproj.io], apiVersions: [v1alpha1], resources: [applications]}]
    objectSelector: {matchExpressions: [{key: %[3]s, operator: Exists}]}
    matchConditions:
      - name: removes-the-label
        expression: "!has(object.metadata.labels) || !('%[3]s' in object.metadata.labels)"
`

// Hold pauses a controller in the middle of its work, by delaying the API server's answer to one of its writes.
type Hold struct {
	// Release lets the write through. The API server waits 30 seconds for it at most.
	Release func()

	reached atomic.Bool
}

// HoldLabelRemoval holds any write that removes the label from an Application. It uses an admission webhook.
func (c *Cluster) HoldLabelRemoval(t testing.TB, label string) *Hold {
	t.Helper()
	released := make(chan struct{})
	hold := &Hold{Release: sync.OnceFunc(func() { close(released) })}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		hold.reached.Store(true)
		<-released
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(review) // fails only if the API server has stopped waiting
	}))
	t.Cleanup(server.Close)
	t.Cleanup(hold.Release)

	ca := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	c.Apply(t, fmt.Sprintf(holdWebhook, server.URL, base64.StdEncoding.EncodeToString(ca), label))
	t.Cleanup(func() { c.Kubectl(t, "delete", "validatingwebhookconfiguration", "hold") })
	return hold
}

// Reached is a check that a write is being held, or was.
func (h *Hold) Reached() error {
	if !h.reached.Load() {
		return errors.New("no write has been held")
	}
	return nil
}
