package testbed

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"testing"
)

// Vault is a Vault server that keeps its values in memory, so Stop loses them.
type Vault struct {
	processes
	url, token string
}

// StartVault starts an empty Vault. Several hubs may share one.
func StartVault(t testing.TB) *Vault {
	t.Helper()
	port := freePort(t)
	v := &Vault{url: port.httpURL(), token: rand.Text()}
	v.processes = processes{run(t, program{
		name: "vault",
		path: Tool(t, "services", "vault"),
		args: []string{"server", "-dev", "-dev-listen-address=" + port.address(), "-dev-root-token-id=" + v.token},
		// The server answers a moment before its key-value engine does.
		ready: func() error { return v.put("testbed-ready", map[string]string{"ready": "true"}) },
	})}
	return v
}

// Environment points the vault CLI at the server.
func (v *Vault) Environment() []string {
	return []string{"VAULT_ADDR=" + v.url, "VAULT_TOKEN=" + v.token}
}

// Put replaces the properties stored under key.
func (v *Vault) Put(t testing.TB, key string, properties map[string]string) {
	t.Helper()
	must(t, v.put(key, properties))
}

func (v *Vault) put(key string, properties map[string]string) error {
	body, err := json.Marshal(struct {
		Data map[string]string `json:"data"`
	}{properties})
	if err != nil {
		return err
	}
	request, err := http.NewRequest(http.MethodPost, v.url+"/v1/secret/data/"+key, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("X-Vault-Token", v.token)
	return doOK(http.DefaultClient, request)
}
