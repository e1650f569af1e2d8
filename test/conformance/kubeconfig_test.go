package conformance

import (
	"strings"
	"testing"

	argocd "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
)

var fill = strings.NewReplacer(
	"SERVER", server, "TOKEN", canary, "<ca>", encode(caPEM), "<cert>", encode(certPEM), "<key>", encode(keyPEM),
).Replace

var clusterAPIKubeconfig = fill(`apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: <ca>
    server: SERVER
  name: east
contexts:
- context:
    cluster: east
    user: east-admin
  name: east-admin@east
current-context: east-admin@east
kind: Config
preferences: {}
users:
- name: east-admin
  user:
    client-certificate-data: <cert>
    client-key-data: <key>
`)

var vclusterKubeconfig = strings.NewReplacer(
	server, "https://localhost:8443", "east-admin@east", "my-vcluster", "east-admin", "my-vcluster", "east", "my-vcluster",
).Replace(clusterAPIKubeconfig)

// Crossplane's providers name every entry after the cluster, and some write JSON.
var crossplaneKubeconfig = fill(`{"apiVersion":"v1","kind":"Config","current-context":"east",
"clusters":[{"name":"east","cluster":{"server":"SERVER/","certificate-authority-data":"<ca>"}}],
"contexts":[{"name":"east","context":{"cluster":"east","user":"east"}}],
"users":[{"name":"east","user":{"token":"TOKEN"}}]}`)

// Gardener lists several addresses of one cluster. Here the current one is first in no list.
var gardenerKubeconfig = fill(`---
apiVersion: v1
kind: Config
current-context: garden-shop--east-external
clusters:
  - name: garden-shop--east-internal
    cluster: {server: "https://internal.example.test", insecure-skip-tls-verify: true}
  - name: garden-shop--east-external
    cluster: {server: "SERVER", certificate-authority-data: <ca>}
  - name: unused
    cluster: {server: "https://unused.example.test", certificate-authority: /etc/ca.crt}
contexts:
  - name: garden-shop--east-internal
    context: {cluster: garden-shop--east-internal, user: viewer}
  - name: garden-shop--east-external
    context: {cluster: garden-shop--east-external, user: admin, namespace: default}
  - name: unused
    context: {cluster: unused, user: person}
users:
  - name: viewer
    user: {token: viewer-token}
  - name: admin
    user: {client-certificate-data: <cert>, client-key-data: <key>}
  - name: person
    user: {exec: {command: kubectl, args: [oidc-login]}}
`)

// kubeconfigWith has one context, whose cluster and user have these fields.
func kubeconfigWith(cluster, user string) string {
	return fill(`
current-context: east
contexts: [{name: east, context: {cluster: east, user: east}}]
clusters: [{name: east, cluster: {` + cluster + `}}]
users: [{name: east, user: {` + user + `}}]
`)
}

const (
	kubeconfigOnly = `auth: {kubeconfig: {key: kubeconfig}}`
	goodCluster    = `server: "SERVER", certificate-authority-data: <ca>`
	goodUser       = `token: TOKEN`
	pluginUser     = `exec: {command: aws, args: [TOKEN]}`
)

func TestKubeconfig(t *testing.T) {
	byCertificate := argocd.ClusterConfig{TLSClientConfig: withClient}
	byToken := argocd.ClusterConfig{BearerToken: canary, TLSClientConfig: withCA}
	otherCA := pemOf("CERTIFICATE", "other")

	for name, test := range map[string]struct {
		fields, stored, server string
		want                   argocd.ClusterConfig
	}{
		"Cluster API": {kubeconfigOnly, clusterAPIKubeconfig, server, byCertificate},
		"vcluster":    {"server: https://east.vcluster.svc, " + kubeconfigOnly, vclusterKubeconfig, "https://east.vcluster.svc", byCertificate},
		"Crossplane":  {kubeconfigOnly, crossplaneKubeconfig, server, byToken},
		"Gardener":    {kubeconfigOnly, gardenerKubeconfig, server, byCertificate},
		"base64":      {kubeconfigOnly, encode(clusterAPIKubeconfig) + "\n", server, byCertificate},
		"BOM, CRLF":   {kubeconfigOnly, "\uFEFF" + strings.ReplaceAll(clusterAPIKubeconfig, "\n", "\r\n"), server, byCertificate},
		"named context": {
			`auth: {kubeconfig: {key: kubeconfig, context: "garden-shop--${name}-internal"}}`, gardenerKubeconfig, "https://internal.example.test",
			argocd.ClusterConfig{BearerToken: "viewer-token", TLSClientConfig: argocd.TLSClientConfig{Insecure: true}},
		},
		"named context and no current one": {
			`auth: {kubeconfig: {key: kubeconfig, context: east}}`,
			strings.Replace(kubeconfigWith(goodCluster, goodUser), "current-context: east", "", 1), server, byToken,
		},
		"connection settings": {
			kubeconfigOnly, kubeconfigWith(goodCluster+`, tls-server-name: api, proxy-url: "http://proxy:3128", disable-compression: true`, goodUser), server,
			argocd.ClusterConfig{
				BearerToken: canary, ProxyUrl: "http://proxy:3128", DisableCompression: true,
				TLSClientConfig: argocd.TLSClientConfig{CAData: []byte(caPEM), ServerName: "api"},
			},
		},
		"password":           {kubeconfigOnly, kubeconfigWith(goodCluster, `username: me, password: TOKEN`), server, argocd.ClusterConfig{Username: "me", Password: canary, TLSClientConfig: withCA}},
		"token and password": {kubeconfigOnly, kubeconfigWith(goodCluster, goodUser+`, username: me, password: p`), server, byToken},
		"data beside a file": {kubeconfigOnly, kubeconfigWith(goodCluster+", certificate-authority: ca.crt", goodUser), server, byToken},

		"stated server wins": {"server: {key: server}, " + kubeconfigOnly, clusterAPIKubeconfig, "https://stated.example.test", byCertificate},
		"stated CA wins, and the client certificate stays": {
			"tls: {ca: {key: ca}, serverName: stated}, " + kubeconfigOnly, clusterAPIKubeconfig, server,
			argocd.ClusterConfig{TLSClientConfig: argocd.TLSClientConfig{
				CAData: []byte(otherCA), ServerName: "stated", CertData: []byte(certPEM), KeyData: []byte(keyPEM),
			}},
		},
		"stated CA wins over a file and over skipping verification": {
			"tls: {ca: {key: ca}}, " + kubeconfigOnly, kubeconfigWith(`server: "SERVER", certificate-authority: ca.crt, insecure-skip-tls-verify: true`, goodUser), server,
			argocd.ClusterConfig{BearerToken: canary, TLSClientConfig: argocd.TLSClientConfig{CAData: []byte(otherCA)}},
		},
		"stated insecure drops the CA": {
			"tls: {insecure: true}, " + kubeconfigOnly, crossplaneKubeconfig, server,
			argocd.ClusterConfig{BearerToken: canary, TLSClientConfig: argocd.TLSClientConfig{Insecure: true}},
		},
		"beside a token": {`auth: {kubeconfig: {key: kubeconfig}, token: {key: token}}`, clusterAPIKubeconfig, server, byToken},
		"beside aws": {
			`auth: {kubeconfig: {key: kubeconfig}, aws: {clusterName: east}}`, kubeconfigWith(goodCluster, pluginUser), server,
			argocd.ClusterConfig{TLSClientConfig: withCA, AWSAuthConfig: &argocd.AWSAuthConfig{ClusterName: "east"}},
		},
		"beside gcp": {`auth: {kubeconfig: {key: kubeconfig}, gcp: {}}`, clusterAPIKubeconfig, server, shapes["gcp"].want},
	} {
		t.Run(name, func(t *testing.T) {
			secret, _ := register(t, rosterOf(test.fields)).mustRender(t,
				store{"kubeconfig": test.stored, "server": "https://stated.example.test", "ca": otherCA, "token": canary})
			if got := string(secret.Data["server"]); got != test.server {
				t.Errorf("the server is %q, want %q", got, test.server)
			}
			requireConfig(t, secret.Data["config"], test.want)
		})
	}
}

// requireCause is mustRefuse, with the words that tell the user what to mend.
func (r registration) requireCause(t *testing.T, values store, cause string) {
	t.Helper()
	r.mustRefuse(t, values)
	_, err := r.render(values)
	if err == nil {
		return
	}
	// The engine also quotes template code, which holds every message.
	if _, message, _ := strings.Cut(err.Error(), "error calling fail: "); !strings.Contains(message, cause) {
		t.Errorf("want the cause %q, got: %v", cause, err)
	}
}

func TestBadKubeconfigIsRefused(t *testing.T) {
	cluster := register(t, rosterOf(kubeconfigOnly))
	good := kubeconfigWith(goodCluster, goodUser)
	edit := func(old, replacement string) string { return strings.Replace(good, old, replacement, 1) }

	for name, test := range map[string]struct{ stored, cause string }{
		"exec plugin":      {kubeconfigWith(goodCluster, pluginUser), "credential plugin"},
		"auth provider":    {kubeconfigWith(goodCluster, `auth-provider: {name: oidc, config: {id-token: TOKEN}}`), "credential plugin"},
		"token file":       {kubeconfigWith(goodCluster, `tokenFile: /TOKEN`), "local file"},
		"certificate file": {kubeconfigWith(goodCluster, `client-certificate: /TOKEN, client-key-data: <key>`), "local file"},
		"key file":         {kubeconfigWith(goodCluster, `client-certificate-data: <cert>, client-key: /TOKEN`), "local file"},
		"CA file":          {kubeconfigWith(`server: "SERVER", certificate-authority: /TOKEN`, goodUser), "local file"},
		"impersonation":    {kubeconfigWith(goodCluster, goodUser+`, as: TOKEN`), "impersonates"},
		"empty user":       {kubeconfigWith(goodCluster, ""), "no credential"},
		"blank token":      {kubeconfigWith(goodCluster, `token: " "`), "no credential"},
		"no key":           {kubeconfigWith(goodCluster, `client-certificate-data: <cert>`), "only one of"},
		"redacted key":     {kubeconfigWith(goodCluster, `client-certificate-data: <cert>, client-key-data: DATA+OMITTED`), "not a private key"},
		"redacted token":   {kubeconfigWith(goodCluster, `token: REDACTED`), "--raw"},
		"bad CA":           {kubeconfigWith(`server: "SERVER", certificate-authority-data: TOKEN`, goodUser), "not a certificate"},
		"CA and insecure":  {kubeconfigWith(goodCluster+", insecure-skip-tls-verify: true", goodUser), "skips verification"},
		"no server":        {kubeconfigWith(`certificate-authority-data: <ca>`, goodUser), "not a URL"},
		"bad server":       {kubeconfigWith(`server: TOKEN`, goodUser), "not a URL"},
		"bad proxy":        {kubeconfigWith(goodCluster+`, proxy-url: TOKEN`, goodUser), "proxy"},

		"no current context":      {edit("current-context: east", ""), "current-context"},
		"unknown current context": {edit("current-context: east", "current-context: "+canary), "current-context"},
		"unknown cluster":         {edit("cluster: east", "cluster: "+canary), "lacks the cluster"},
		"unknown user":            {edit("user: east", "user: "+canary), "no credential"},

		"empty":        {"", "not a kubeconfig"},
		"a token":      {canary, "not a kubeconfig"},
		"a config":     {`{"bearerToken":"` + canary + `"}`, "not a kubeconfig"},
		"a list":       {"- token: " + canary, "not a kubeconfig"},
		"truncated":    {good[:len(good)-4], "not a kubeconfig"},
		"bad tag":      {"contexts: !!int " + canary, "not a kubeconfig"},
		"text entry":   {edit("contexts: [", "contexts: ["+canary+"]\nothers: ["), "current-context"},
		"null entry":   {edit("contexts: [", "contexts: [null]\nothers: ["), "current-context"},
		"text list":    {edit("users: [", "users: "+canary+"\nothers: ["), "no credential"},
		"text user":    {edit("user: {token: "+canary+"}", "user: "+canary), "no credential"},
		"text cluster": {edit("cluster: {", "cluster: "+canary+", other: {"), "lacks the cluster"},
	} {
		t.Run(name, func(t *testing.T) { cluster.requireCause(t, store{"kubeconfig": test.stored}, test.cause) })
	}

	t.Run("missing named context", func(t *testing.T) {
		register(t, rosterOf(`auth: {kubeconfig: {key: kubeconfig, context: west}}`)).requireCause(t, store{"kubeconfig": good}, "no context west")
	})
}

// Argo CD cannot connect with a proxy URL that it fails to parse.
func TestBadProxyIsRefused(t *testing.T) {
	cluster := register(t, rosterOf("server: "+server+", proxyUrl: {key: proxy}, auth: {gcp: {}}"))
	for _, stored := range []string{canary + ":3128", "ftp://" + canary} {
		cluster.requireCause(t, store{"proxy": stored}, "proxy")
	}
}
