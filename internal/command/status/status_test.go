package status

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	corev1 "k8s.io/api/core/v1"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/argocd-roster/roster/generator"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub/live"
	"github.com/argocd-roster/roster/internal/hub/tree"
	"github.com/argocd-roster/roster/internal/repo"
)

func TestCompare(t *testing.T) {
	files := fstest.MapFS{"r": {Data: []byte("clusters: [{name: a, purpose: prod, server: https://a.test, onePasswordItem: a}]")}}
	roster, err := tree.Generate(repo.FromFS(files), "r", generator.Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	token := func(expires time.Duration) []byte {
		claims := base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp":%d}`, now.Add(expires).Unix()))
		return []byte(`{"bearerToken":"SECRET.` + claims + `.SECRET"}`)
	}
	healthy := func() *Snapshot {
		s := Snapshot{State: &live.State{}}
		onHub := object.Patch(roster.Manifests[0].Object(), object.Object{
			"metadata": object.Object{"generation": 2, "uid": "u"},
			"spec":     object.Object{"refreshInterval": "1h0m0s", "refreshPolicy": "Periodic"},
			"status":   object.Object{"syncedResourceVersion": "2-x", "conditions": []any{object.Object{"type": "Ready", "status": "True"}}},
		})
		application := `[{"metadata": {"name": "shop"}, "spec": {"destination": {"name": "a"}}, "status": {"health": {"status": "Healthy"}}}]`
		if object.Into([]any{onHub}, &s.ExternalSecrets) != nil || json.Unmarshal([]byte(application), &s.Applications) != nil {
			t.Fatal("bad fixture")
		}
		secret := &live.Secret{ObjectMeta: metav1.ObjectMeta{Name: "cluster-a", Labels: roster.Fleet.Clusters[0].SecretLabels()}}
		secret.Data.Name, secret.Data.Server, secret.Data.Config = []byte("a"), []byte("https://a.test"), token(1000*time.Hour)
		s.Secrets = []*live.Secret{secret}
		return &s
	}
	for _, c := range []struct {
		change func(*Snapshot)
		ok     bool
		says   string
	}{
		{func(*Snapshot) {}, true, `"externalSecret":"ready","secret":"ok","expires":"2030-02-11T16:00:00Z","applications":1,"healthy":1`},
		{func(s *Snapshot) { s.ExternalSecrets = nil }, false, `"externalSecret":"missing"`},
		{func(s *Snapshot) { s.ExternalSecrets[0].Generation = 3 }, false, `"externalSecret":"pending"`},
		{func(s *Snapshot) {
			object.Get[object.Object](s.ExternalSecrets[0].Spec, "target", "template", "metadata", "labels")["old"] = "x"
		}, false, "differs from the roster at spec.target.template.metadata.labels"},
		{func(s *Snapshot) {
			s.ExternalSecrets[0].Status.Conditions[0].Status = "False"
			s.Events = []corev1.Event{{Message: "at key a_token: template: error calling fail: config repeats a key"}}
			s.Events[0].InvolvedObject.UID = "u"
		}, false, "fails: config repeats a key, for a_token"},
		{func(s *Snapshot) { s.Secrets = nil }, false, `"secret":"missing"`},
		{func(s *Snapshot) { s.Secrets[0].Labels["purpose"] = "dev" }, false, "label purpose is"},
		{func(s *Snapshot) { s.Secrets[0].Labels["tier"] = "x" }, false, "label tier is not in the roster"},
		{func(s *Snapshot) { s.Secrets[0].Data.Config = []byte("SECRET") }, false, `"secret":"unreadable"`},
		{func(s *Snapshot) { s.Secrets[0].Data.Config = token(time.Hour) }, true, "its token expires at"},
		{func(s *Snapshot) { s.Secrets[0].Data.Config = token(-time.Hour) }, false, "its token expired at"},
		{func(s *Snapshot) { s.Applications[0].Status.Health.Status = "Degraded" }, false, "shop is Degraded"},
		{func(s *Snapshot) { s.Applications[0].DeletionTimestamp = &metav1.Time{Time: now.Add(-time.Hour)} }, false, `"terminating":[{"name":"shop"`},
		{func(s *Snapshot) {
			s.Secrets = append(s.Secrets, &live.Secret{ObjectMeta: metav1.ObjectMeta{Name: "other"}})
		}, true, `"unknownSecrets":[{"secret":"other"`},
	} {
		snapshot := healthy()
		c.change(snapshot)
		status := Compare(roster, snapshot, now)
		if text, _ := json.Marshal(status); status.OK != c.ok || !strings.Contains(string(text), c.says) || strings.Contains(string(text), "SECRET") {
			t.Errorf("want ok=%t and %s, got %s", c.ok, c.says, text)
		}
	}
}
