package conformance

import (
	"encoding/base64"
	"encoding/pem"
	"maps"
	"strings"
	"testing"
)

const tokenRoster = `
clusters:
  - name: east
    purpose: prod
    store: {name: vault}
    server: {key: east, property: server}
    auth:
      token: {key: east, property: token}
    tls:
      ca: {key: east, property: ca}
      serverName: 'api.example.test'
    annotations:
      plain: '{{ .token }}'
      awkward: "}} \"{{- fail ` + "`a`" + ` -}}\" \\ {{\n{{/* é"
`

const server = "https://east.example.test"

var caPEM = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: []byte(strings.Repeat("certificate", 20))}))

// tokenStore returns good values for tokenRoster, but for the changes.
func tokenStore(changes store) store {
	values := store{"east#server": server, "east#token": canary, "east#ca": caPEM}
	maps.Copy(values, changes)
	return values
}

func TestTokenArrivesIntact(t *testing.T) {
	east := register(t, tokenRoster)
	for stored, want := range map[string]string{
		"abc":                    "abc",
		"abc\n":                  "abc",
		"\r\nabc\r\n":            "abc",
		`a"b\c<&>é`:              `a"b\c<&>é`,
		`a","username":"someone`: `a","username":"someone`,
		"{{.ca}}":                "{{.ca}}",
	} {
		_, config := east.mustRender(t, tokenStore(store{"east#token": stored}))
		if config.BearerToken != want || config.Username != "" || config.ServerName != "api.example.test" || config.Insecure {
			t.Errorf("stored %q, got %+v", stored, config)
		}
	}
}

func TestServerIsTrimmed(t *testing.T) {
	east := register(t, tokenRoster)
	for _, stored := range []string{server, server + "\n", server + "\r\n"} {
		secret, _ := east.mustRender(t, tokenStore(store{"east#server": stored}))
		if got := string(secret.Data["server"]); got != server {
			t.Errorf("stored %q, got %q", stored, got)
		}
	}
}

func TestCAMayBePEMOrBase64(t *testing.T) {
	east := register(t, tokenRoster)
	encoded := base64.StdEncoding.EncodeToString([]byte(caPEM))
	want, config := east.mustRender(t, tokenStore(nil))
	if strings.TrimSpace(string(config.CAData)) != strings.TrimSpace(caPEM) {
		t.Errorf("caData is %q", config.CAData)
	}
	for name, stored := range map[string]string{
		"base64":             encoded,
		"base64 and newline": encoded + "\n",
		"wrapped base64":     encoded[:76] + "\n" + encoded[76:152] + "\r\n" + encoded[152:],
	} {
		got, _ := east.mustRender(t, tokenStore(store{"east#ca": stored}))
		if string(got.Data["config"]) != string(want.Data["config"]) {
			t.Errorf("%s gives %s\nPEM gives %s", name, got.Data["config"], want.Data["config"])
		}
	}
}

func TestBadValueIsRefused(t *testing.T) {
	east := register(t, tokenRoster)
	for name, changes := range map[string]store{
		"empty token":               {"east#token": ""},
		"blank token":               {"east#token": " \n"},
		"empty server":              {"east#server": ""},
		"blank server":              {"east#server": "\n"},
		"CA neither PEM nor base64": {"east#ca": canary + "!"},
	} {
		t.Run(name, func(t *testing.T) { east.mustRefuse(t, tokenStore(changes)) })
	}
}

func TestAnnotationsAreNotEvaluated(t *testing.T) {
	secret, _ := register(t, tokenRoster).mustRender(t, tokenStore(nil))
	want := map[string]string{"plain": "{{ .token }}", "awkward": "}} \"{{- fail `a` -}}\" \\ {{\n{{/* é"}
	if !maps.Equal(secret.Annotations, want) {
		t.Errorf(" got %q\nwant %q", secret.Annotations, want)
	}
}
