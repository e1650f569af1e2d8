package conformance

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	argocd "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	corev1 "k8s.io/api/core/v1"
)

const (
	execV1beta1 = "client.authentication.k8s.io/v1beta1"
	roleARN     = "arn:aws:iam::111122223333:role/deployer"
)

var (
	certPEM = pemOf("CERTIFICATE", "client")
	keyPEM  = pemOf("EC PRIVATE KEY", "key")
)

func pemOf(kind, content string) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: []byte(strings.Repeat(content, 40))}))
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// rosterOf is a roster of one cluster with these fields, written as the inside of a YAML flow map.
func rosterOf(fields string) string {
	return "clusters: [{name: east, purpose: prod, store: {name: vault}, " + fields + "}]"
}

// requireConfig also fails on a key that Argo CD would ignore, such as a misspelt one.
func requireConfig(t *testing.T, text []byte, want argocd.ClusterConfig) {
	t.Helper()
	var got argocd.ClusterConfig
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&got); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	if !reflect.DeepEqual(got, want) {
		wanted, _ := json.Marshal(want)
		t.Errorf(" got %s\nwant %s", text, wanted)
	}
}

// shapeStore has a value for every reference in shapes, most with the newline that `echo` leaves.
var shapeStore = store{
	"token": canary + "\n", "user": "argocd\n", "password": " pass \"word\" \n",
	"ca": caPEM, "cert": certPEM, "key": keyPEM,
	"cluster": "east\n", "role": roleARN + "\n", "profile": "fleet\n",
	"client": "client-id\n", "tenant": "tenant-id\n", "command": "fleet-login\n",
	"proxy": "socks5://proxy.example.test:1080\n", "sni": "api.example.test\n",
}

var (
	withCA     = argocd.TLSClientConfig{CAData: []byte(caPEM)}
	withClient = argocd.TLSClientConfig{CAData: []byte(caPEM), CertData: []byte(certPEM), KeyData: []byte(keyPEM)}
)

// In shapes, <key> is a value that may be text or a reference, and is tried as both.
var shapes = map[string]struct {
	fields string
	want   argocd.ClusterConfig
}{
	"token": {
		`tls: {ca: <ca>, serverName: <sni>}, proxyUrl: <proxy>, disableCompression: true, auth: {token: {key: token}}`,
		argocd.ClusterConfig{
			BearerToken: canary, ProxyUrl: "socks5://proxy.example.test:1080", DisableCompression: true,
			TLSClientConfig: argocd.TLSClientConfig{CAData: []byte(caPEM), ServerName: "api.example.test"},
		},
	},
	"insecure": {
		`tls: {insecure: true}, auth: {token: {key: token}}`,
		argocd.ClusterConfig{BearerToken: canary, TLSClientConfig: argocd.TLSClientConfig{Insecure: true}},
	},
	"clientCert": {
		`tls: {ca: <ca>}, auth: {clientCert: {cert: <cert>, key: {key: key}}}`,
		argocd.ClusterConfig{TLSClientConfig: withClient},
	},
	"clientCert and token": {
		`tls: {ca: <ca>}, auth: {token: {key: token}, clientCert: {cert: <cert>, key: {key: key}}}`,
		argocd.ClusterConfig{BearerToken: canary, TLSClientConfig: withClient},
	},
	"basic": {
		`auth: {basic: {username: <user>, password: {key: password}}}`,
		argocd.ClusterConfig{Username: "argocd", Password: ` pass "word" `},
	},
	"aws": {
		`tls: {ca: <ca>}, auth: {aws: {clusterName: <cluster>, roleARN: <role>, profile: <profile>}}`,
		argocd.ClusterConfig{TLSClientConfig: withCA, AWSAuthConfig: &argocd.AWSAuthConfig{ClusterName: "east", RoleARN: roleARN, Profile: "fleet"}},
	},
	"gcp": {
		`tls: {ca: <ca>}, auth: {gcp: {}}`,
		argocd.ClusterConfig{TLSClientConfig: withCA, ExecProviderConfig: &argocd.ExecProviderConfig{
			Command: "argocd-k8s-auth", Args: []string{"gcp"}, APIVersion: execV1beta1,
		}},
	},
	"azure": {
		`tls: {ca: <ca>}, auth: {azure: {clientId: <client>, tenantId: <tenant>, environment: AzureChinaCloud}}`,
		argocd.ClusterConfig{TLSClientConfig: withCA, ExecProviderConfig: &argocd.ExecProviderConfig{
			Command: "argocd-k8s-auth", Args: []string{"azure"}, APIVersion: execV1beta1,
			Env: map[string]string{
				"AAD_LOGIN_METHOD": "workloadidentity", "AAD_ENVIRONMENT_NAME": "AzureChinaCloud",
				"AZURE_CLIENT_ID": "client-id", "AZURE_TENANT_ID": "tenant-id",
			},
		}},
	},
	"exec": {
		`auth: {exec: {command: <command>, args: [--cluster, <cluster>, "", "{{ .token }}"], env: {TENANT: <tenant>, a.b-c: <client>, EMPTY: ""},
		  apiVersion: client.authentication.k8s.io/v1, installHint: 'ask "ops"'}}`,
		argocd.ClusterConfig{ExecProviderConfig: &argocd.ExecProviderConfig{
			Command: "fleet-login", Args: []string{"--cluster", "east", "", "{{ .token }}"},
			Env:        map[string]string{"TENANT": "tenant-id", "a.b-c": "client-id", "EMPTY": ""},
			APIVersion: "client.authentication.k8s.io/v1", InstallHint: `ask "ops"`,
		}},
	},
}

// shapeRoster fills each <key> with what write gives for it.
func shapeRoster(fields string, write func(key string) string) string {
	for key := range shapeStore {
		fields = strings.ReplaceAll(fields, "<"+key+">", write(key))
	}
	return rosterOf("server: " + server + ", " + strings.ReplaceAll(fields, "\n\t\t", ""))
}

func asReference(key string) string { return "{key: " + key + "}" }

// base64Store is shapeStore with its certificates and key encoded.
func base64Store() store {
	values := maps.Clone(shapeStore)
	for _, key := range []string{"ca", "cert", "key"} {
		values[key] = encode(values[key])
	}
	return values
}

func TestShapesWithReferences(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			cluster := register(t, shapeRoster(shape.fields, asReference))
			for _, values := range []store{shapeStore, base64Store()} {
				secret, _ := cluster.mustRender(t, values)
				requireConfig(t, secret.Data["config"], shape.want)
			}
		})
	}
}

func TestShapesWithLiterals(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			for _, values := range []store{shapeStore, base64Store()} {
				roster := shapeRoster(shape.fields, func(key string) string { return fmt.Sprintf("%q", strings.TrimSpace(values[key])) })
				if strings.Contains(roster, "{key: ") {
					secret, _ := register(t, roster).mustRender(t, values)
					requireConfig(t, secret.Data["config"], shape.want)
					continue
				}
				secret, ok := generateText(t, roster)[0].(*corev1.Secret)
				if !ok {
					t.Fatal("with nothing to fetch, want a plain Secret")
				}
				requireConfig(t, []byte(secret.StringData["config"]), shape.want)
			}
		})
	}
}

func TestEveryEmptyValueIsRefused(t *testing.T) {
	for name, shape := range shapes {
		cluster := register(t, shapeRoster(shape.fields, asReference))
		for _, entry := range cluster.spec.Data {
			t.Run(name+"/"+entry.RemoteRef.Key, func(t *testing.T) {
				values := maps.Clone(shapeStore)
				values[entry.RemoteRef.Key] = "\n"
				cluster.mustRefuse(t, values)
			})
		}
	}
}

func TestClientCertificateIsChecked(t *testing.T) {
	cluster := register(t, shapeRoster(shapes["clientCert"].fields, asReference))
	for name, changes := range map[string]store{
		"swapped":       {"cert": keyPEM, "key": certPEM},
		"truncated key": {"key": keyPEM[:len(keyPEM)/2]},
		"encoded twice": {"key": encode(encode(keyPEM))},
		"a token":       {"key": canary},
		"public key":    {"key": pemOf("PUBLIC KEY", "key")},
	} {
		t.Run(name, func(t *testing.T) {
			values := maps.Clone(shapeStore)
			maps.Copy(values, changes)
			cluster.mustRefuse(t, values)
		})
	}
}

func TestOneFetchPerReference(t *testing.T) {
	for name, test := range map[string]struct {
		fields  string
		fetches int
	}{
		"a kubeconfig, for server and config": {`auth: {kubeconfig: {key: a}}`, 1},
		"a bundle of certificate and key":     {`server: {key: s}, tls: {ca: {key: a}}, auth: {clientCert: {cert: {key: a}, key: {key: a}}}`, 2},
		"the server, again as an argument":    {`server: {key: s}, auth: {exec: {command: c, args: [{key: s}], env: {S: {key: s, store: {name: vault}}}}}`, 1},
		"another property, version or store": {`server: {key: s}, auth: {exec: {command: c, args: ` +
			`[{key: s, property: p}, {key: s, version: "2"}, {key: s, store: {name: other}}]}}`, 4},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := register(t, rosterOf(test.fields))
			if len(cluster.spec.Data) != test.fetches {
				t.Errorf("want %d fetches, got %+v", test.fetches, cluster.spec.Data)
			}
			values := store{"s": server, "s#p": "p", "a": certPEM + keyPEM}
			if strings.Contains(test.fields, "kubeconfig") {
				values["a"] = clusterAPIKubeconfig
			}
			if secret, _ := cluster.mustRender(t, values); string(secret.Data["server"]) != server {
				t.Errorf("the server is %q", secret.Data["server"])
			}
		})
	}
}
