package testbed

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
)

// Manifests returns what the repo server rendered for an Application, as JSON, from its cache in Redis.
// The Application must have been rendered at only one revision. Its sources come in no particular order.
func (a *ArgoCD) Manifests(t testing.TB, application string) (manifests []string) {
	t.Helper()
	for _, key := range a.manifestKeys(t, application) {
		entry, err := gzip.NewReader(bytes.NewReader(a.askRedis(t, "get", key)))
		must(t, err)
		entry.Multistream(false) // redis-cli adds a newline
		var cached struct {
			ManifestResponse struct{ Manifests []string }
		}
		must(t, json.NewDecoder(entry).Decode(&cached))
		manifests = append(manifests, cached.ManifestResponse.Manifests...)
	}
	return manifests
}

// ForgetManifests removes an Application's renders from the cache.
func (a *ArgoCD) ForgetManifests(t testing.TB, application string) {
	t.Helper()
	for _, key := range a.manifestKeys(t, application) {
		a.askRedis(t, "del", key)
	}
}

func (a *ArgoCD) manifestKeys(t testing.TB, application string) []string {
	t.Helper()
	return strings.Fields(string(a.askRedis(t, "keys", "mfst|*|"+application+"|*")))
}

func (a *ArgoCD) askRedis(t testing.TB, command ...string) []byte {
	t.Helper()
	args := append([]string{"-h", "127.0.0.1", "-p", a.redis.String(), "--raw"}, command...)
	return output(t, exec.Command(Tool(t, "services", "redis-cli"), args...))
}
