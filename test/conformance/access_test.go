package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	esv1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

const (
	ownToken = "program-token"
	ownLogin = "auth: {token: {key: own}}"
	reuse    = "reuseArgoCDCredential: true"
	proxyURL = "http://proxy.example.test:3128"
	atServer = "server: " + server + ", "
)

// accessTo returns the one object that an access entry with these fields gives rise to.
func accessTo(t *testing.T, roster, format, fields string) registration {
	t.Helper()
	roster += fmt.Sprintf("\naccess: [{name: program, namespace: programs, select: {purpose: prod}, format: %s, %s}]", format, fields)
	for _, object := range generateText(t, roster) {
		switch o := object.(type) {
		case *esv1.ExternalSecret:
			if o.Namespace == "programs" {
				return registration{o.Spec}
			}
		case *corev1.Secret:
			if o.Namespace == "programs" { // nothing is fetched, so it needs no ESO
				return registration{esv1.ExternalSecretSpec{Target: esv1.ExternalSecretTarget{Template: &esv1.ExternalSecretTemplate{Data: quoted(o.StringData)}}}}
			}
		}
	}
	t.Fatal("nothing is emitted into the program's namespace")
	return registration{}
}

// quoted makes templates that print the texts as they are.
func quoted(texts map[string]string) map[string]string {
	templates := map[string]string{}
	for key, text := range texts {
		templates[key] = "{{ " + strconv.Quote(text) + " }}"
	}
	return templates
}

func accessStore(changes store) store {
	values := maps.Clone(shapeStore)
	maps.Copy(values, store{"own": ownToken + "\n", "server": server + "\n"})
	maps.Copy(values, changes)
	return values
}

func (r registration) data(t *testing.T, values store) map[string][]byte {
	t.Helper()
	secret, err := r.render(values)
	if err != nil {
		t.Fatalf("the template failed: %v", err)
	}
	return secret.Data
}

// requireKubeconfig loads and validates it as a program that uses client-go does.
func requireKubeconfig(t *testing.T, data map[string][]byte, cluster clientcmdapi.Cluster, user clientcmdapi.AuthInfo) {
	t.Helper()
	config, err := clientcmd.Load(data["kubeconfig"])
	if err == nil {
		err = clientcmd.Validate(*config)
	}
	if err != nil || len(data) != 1 || config.CurrentContext != "east" {
		t.Fatalf("%v in %s", err, data)
	}
	cluster.Server = cmp.Or(cluster.Server, server)
	context := config.Contexts["east"]
	got, _ := json.Marshal([]any{config.Clusters[context.Cluster], config.AuthInfos[context.AuthInfo]})
	if want, _ := json.Marshal([]any{cluster, user}); string(got) != string(want) {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func requireFiles(t *testing.T, data map[string][]byte, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for key, value := range data {
		got[key] = string(value)
	}
	if !maps.Equal(got, want) {
		t.Errorf(" got %q\nwant %q", got, want)
	}
}

const (
	storedConfig     = atServer + "auth: {config: {key: stored}}"
	storedKubeconfig = "auth: {kubeconfig: {key: stored}}"
)

func TestAccessToEachKindOfCluster(t *testing.T) {
	const token = "auth: {token: {key: token}}"
	trusting := clientcmdapi.Cluster{CertificateAuthorityData: []byte(caPEM)}
	proxied := clientcmdapi.Cluster{CertificateAuthorityData: []byte(caPEM), TLSServerName: "api", ProxyURL: proxyURL}
	otherCA := pemOf("CERTIFICATE", "other")

	// Argo CD's token is the canary in each.
	for name, test := range map[string]struct {
		fields, stored, access string
		want                   clientcmdapi.Cluster
	}{
		"literal CA and server": {fields: atServer + token + ", tls: {ca: " + strconv.Quote(caPEM) + "}", want: trusting},
		"literal base64 CA":     {fields: atServer + token + ", tls: {ca: " + encode(caPEM) + "}", want: trusting},
		"stored CA and server":  {fields: "server: {key: server}, tls: {ca: {key: ca}}, " + token, want: trusting},
		"stored base64 CA":      {fields: atServer + token + ", tls: {ca: {key: stored}}", stored: encode(caPEM) + "\n", want: trusting},
		"public authority":      {fields: atServer + token},
		"insecure":              {fields: atServer + token + ", tls: {insecure: true}", want: clientcmdapi.Cluster{InsecureSkipTLSVerify: true}},
		"server name and proxy": {fields: atServer + token + ", tls: {ca: {key: ca}, serverName: api}, proxyUrl: " + proxyURL, want: proxied},
		"the entry's CA":        {fields: atServer + token, access: "ca: {key: ca}, ", want: trusting},
		"the cluster's CA wins": {fields: atServer + token + ", tls: {ca: {key: ca}}", access: "ca: {key: stored}, ", stored: otherCA, want: trusting},
		"the entry's CA, insecure": {
			fields: atServer + token + ", tls: {insecure: true}", access: "ca: {key: ca}, ", want: clientcmdapi.Cluster{InsecureSkipTLSVerify: true},
		},

		"config": {fields: storedConfig, stored: fill(`{"bearerToken":"TOKEN","tlsClientConfig":{"caData":"<ca>"}}`), want: trusting},
		"config in odd letter case": {
			fields: storedConfig, want: proxied,
			stored: fill(`{"BEARERtoken":"TOKEN","ProxyURL":"` + proxyURL + `","TLSClientConfig":{"CAdata":"<ca>","servername":"api"}}`),
		},
		"config without a CA":       {fields: storedConfig, stored: fill(`{"bearerToken":"TOKEN"}`)},
		"config with nulls":         {fields: storedConfig, stored: fill(`{"bearerToken":"TOKEN","tlsClientConfig":{"caData":null},"execProviderConfig":null}`)},
		"config and the entry's CA": {fields: storedConfig, access: "ca: {key: ca}, ", stored: fill(`{"bearerToken":"TOKEN"}`), want: trusting},
		"insecure config": {
			fields: storedConfig, stored: fill(`{"bearerToken":"TOKEN","tlsClientConfig":{"insecure":true}}`), want: clientcmdapi.Cluster{InsecureSkipTLSVerify: true},
		},
		"insecure config and the entry's CA": {
			fields: storedConfig, access: "ca: {key: ca}, ",
			stored: fill(`{"bearerToken":"TOKEN","tlsClientConfig":{"insecure":true}}`), want: clientcmdapi.Cluster{InsecureSkipTLSVerify: true},
		},

		"kubeconfig":        {fields: storedKubeconfig, stored: crossplaneKubeconfig, want: trusting},
		"base64 kubeconfig": {fields: storedKubeconfig, stored: encode(crossplaneKubeconfig), want: trusting},
		"kubeconfig with settings": {
			fields: storedKubeconfig, stored: kubeconfigWith(goodCluster+`, tls-server-name: api, proxy-url: "`+proxyURL+`"`, goodUser), want: proxied,
		},
		"kubeconfig beside a token": {fields: "auth: {kubeconfig: {key: stored}, token: {key: token}}", stored: clusterAPIKubeconfig, want: trusting},
		"kubeconfig under a stated server and CA": {
			fields: "server: https://stated.example.test, tls: {ca: " + encode(otherCA) + "}, " + storedKubeconfig, stored: crossplaneKubeconfig,
			want: clientcmdapi.Cluster{Server: "https://stated.example.test", CertificateAuthorityData: []byte(otherCA)},
		},
	} {
		for login, want := range map[string]string{ownLogin: ownToken, reuse: canary} {
			t.Run(name+"/"+login, func(t *testing.T) {
				roster, values := rosterOf(test.fields), accessStore(store{"stored": test.stored})
				requireKubeconfig(t, accessTo(t, roster, "kubeconfig", test.access+login).data(t, values), test.want, clientcmdapi.AuthInfo{Token: want})
				switch fits := !test.want.InsecureSkipTLSVerify && test.want.ProxyURL == ""; {
				case fits:
					requireFiles(t, accessTo(t, roster, "files", test.access+login).data(t, values),
						map[string]string{"east_token": want, "east_cacert": string(test.want.CertificateAuthorityData)})
				case test.stored != "": // what the roster states is refused before anything is emitted
					accessTo(t, roster, "files", test.access+login).requireCause(t, values, "use format: kubeconfig")
				}
			})
		}
	}
}

// Every login that a cluster can have is handed on, with its values as references and as text.
func TestAccessWithEachLogin(t *testing.T) {
	asText := func(key string) string { return strconv.Quote(strings.TrimSpace(shapeStore[key])) }
	for name, shape := range shapes {
		c := shape.want
		cluster := clientcmdapi.Cluster{CertificateAuthorityData: c.CAData, TLSServerName: c.ServerName, InsecureSkipTLSVerify: c.Insecure, ProxyURL: c.ProxyUrl}
		user := clientcmdapi.AuthInfo{Token: c.BearerToken, Username: c.Username, Password: c.Password, ClientCertificateData: c.CertData, ClientKeyData: c.KeyData}
		if exec := c.ExecProviderConfig; exec != nil {
			user.Exec = &clientcmdapi.ExecConfig{Command: exec.Command, Args: exec.Args, APIVersion: exec.APIVersion, InstallHint: exec.InstallHint}
			for _, name := range slices.Sorted(maps.Keys(exec.Env)) {
				user.Exec.Env = append(user.Exec.Env, clientcmdapi.ExecEnvVar{Name: name, Value: exec.Env[name]})
			}
		}
		if c.AWSAuthConfig != nil {
			user.Exec = &clientcmdapi.ExecConfig{
				Command: "argocd-k8s-auth", Args: []string{"aws", "--cluster-name", "east", "--profile", "fleet", "--role-arn", roleARN}, APIVersion: execV1beta1,
			}
		}
		if user.Exec != nil {
			user.Exec.InteractiveMode = clientcmdapi.NeverExecInteractiveMode
		}
		for form, write := range map[string]func(string) string{"references": asReference, "text": asText} {
			t.Run(name+"/"+form, func(t *testing.T) {
				roster := shapeRoster(shape.fields, write)
				requireKubeconfig(t, accessTo(t, roster, "kubeconfig", reuse+", allowCredentialPlugins: true").data(t, accessStore(nil)), cluster, user)
				requireKubeconfig(t, accessTo(t, roster, "kubeconfig", ownLogin).data(t, accessStore(nil)), cluster, clientcmdapi.AuthInfo{Token: ownToken})
			})
		}
	}
}

func TestAccessBesideAStoredLogin(t *testing.T) {
	trusting := clientcmdapi.Cluster{CertificateAuthorityData: []byte(caPEM)}
	byCertificate := clientcmdapi.AuthInfo{ClientCertificateData: []byte(certPEM), ClientKeyData: []byte(keyPEM)}
	for fields, stored := range map[string]struct{ certificate, plugin string }{
		storedKubeconfig: {clusterAPIKubeconfig, kubeconfigWith(goodCluster, pluginUser)},
		storedConfig: {
			fill(`{"tlsClientConfig":{"caData":"<ca>","certData":"<cert>","keyData":"<key>"}}`),
			fill(`{"tlsClientConfig":{"caData":"<ca>"},"ExecProviderConfig":{"command":"login","args":["TOKEN"],"apiVersion":"` + execV1beta1 + `"}}`),
		},
	} {
		t.Run(fields, func(t *testing.T) {
			roster := rosterOf(fields)
			certificate, plugin := accessStore(store{"stored": stored.certificate}), accessStore(store{"stored": stored.plugin})

			reused := accessTo(t, roster, "kubeconfig", reuse+", allowCredentialPlugins: true")
			requireKubeconfig(t, reused.data(t, certificate), trusting, byCertificate)
			reused.requireCause(t, plugin, "credential plugin")
			accessTo(t, roster, "files", reuse).requireCause(t, certificate, "no token")

			// None of Argo CD's login may stay beside the program's.
			byToken := accessTo(t, roster, "kubeconfig", ownLogin)
			requireKubeconfig(t, byToken.data(t, certificate), trusting, clientcmdapi.AuthInfo{Token: ownToken})
			requireKubeconfig(t, byToken.data(t, plugin), trusting, clientcmdapi.AuthInfo{Token: ownToken})
			requireKubeconfig(t, accessTo(t, roster, "kubeconfig", "auth: {clientCert: {cert: {key: cert}, key: {key: key}}}").data(t, plugin), trusting, byCertificate)
			requireKubeconfig(t, accessTo(t, roster, "kubeconfig", "auth: {gcp: {}}, allowCredentialPlugins: true").data(t, certificate), trusting,
				clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
					Command: "argocd-k8s-auth", Args: []string{"gcp"}, APIVersion: execV1beta1, InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
				}})
		})
	}
}

// The clusters share one ExternalSecret, and their names are no identifiers in a template.
func TestAccessFilesKeepClustersApart(t *testing.T) {
	const roster = `
defaults: {purpose: prod, store: {name: vault}, server: "https://${name}.example.test"}
clusters:
  - {name: a-b, auth: {token: {key: token}}, tls: {ca: {key: ca}}}
  - {name: a.b, auth: {config: {key: config}}}
  - {name: 1st, auth: {kubeconfig: {key: kubeconfig}}}`
	second, third := pemOf("CERTIFICATE", "second"), pemOf("CERTIFICATE", "third")
	data := accessTo(t, roster, "files", `auth: {token: {key: "own/${name}"}}`).data(t, accessStore(store{
		"own/a-b": "one", "own/a.b": "two", "own/1st": "{{ .three }}",
		"config":     `{"bearerToken":"t","tlsClientConfig":{"caData":"` + encode(second) + `"}}`,
		"kubeconfig": kubeconfigWith(`server: "SERVER", certificate-authority-data: `+encode(third), goodUser),
	}))
	requireFiles(t, data, map[string]string{
		"a-b_token": "one", "a-b_cacert": caPEM, "a.b_token": "two", "a.b_cacert": second, "1st_token": "{{ .three }}", "1st_cacert": third,
	})
}

func TestAccessRefusesBadValues(t *testing.T) {
	const stated = "server: {key: server}, tls: {ca: {key: ca}}, auth: {token: {key: token}}"
	for name, test := range map[string]struct {
		fields  string
		changes store
		cause   string
	}{
		"empty token":            {stated, store{"own": "", "token": ""}, "empty"},
		"blank token":            {stated, store{"own": " \n", "token": " \n"}, "empty"},
		"bad CA":                 {stated, store{"ca": canary + "!"}, "certificate"},
		"truncated config":       {storedConfig, store{"stored": fill(`{"bearerToken":"TOKEN`)}, "JSON"},
		"a token for a config":   {storedConfig, store{"stored": canary}, "JSON"},
		"config with a bad CA":   {storedConfig, store{"stored": fill(`{"bearerToken":"t","tlsClientConfig":{"caData":"TOKEN!"}}`)}, "caData"},
		"config of a wrong type": {storedConfig, store{"stored": fill(`{"bearerToken":"t","tlsClientConfig":"TOKEN"}`)}, "tlsClientConfig"},
		"no kubeconfig":          {storedKubeconfig, store{"stored": canary}, "not a kubeconfig"},
		"kubeconfig's bad CA":    {storedKubeconfig, store{"stored": kubeconfigWith(`server: "SERVER", certificate-authority-data: TOKEN`, goodUser)}, "not a certificate"},
		"kubeconfig's CA file":   {storedKubeconfig, store{"stored": kubeconfigWith(`server: "SERVER", certificate-authority: /TOKEN`, goodUser)}, "local file"},
	} {
		for _, format := range []string{"files", "kubeconfig"} {
			for _, login := range []string{ownLogin, reuse} {
				t.Run(name+"/"+format+"/"+login, func(t *testing.T) {
					accessTo(t, rosterOf(test.fields), format, login).requireCause(t, accessStore(test.changes), test.cause)
				})
			}
		}
	}
	t.Run("bad server", func(t *testing.T) {
		accessTo(t, rosterOf(stated), "kubeconfig", ownLogin).requireCause(t, accessStore(store{"server": canary}), "URL")
	})
}
