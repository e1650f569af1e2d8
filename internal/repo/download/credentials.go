package download

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v3/pkg/helmpath"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
)

// helmRepository is what `helm repo add` stores.
type helmRepository struct {
	URL, Username, Password string
	CAFile                  string `yaml:"caFile"`
	CertFile                string `yaml:"certFile"`
	KeyFile                 string `yaml:"keyFile"`
	Insecure                bool   `yaml:"insecure_skip_tls_verify"`
}

func readHelmRepositories() ([]helmRepository, error) {
	name := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var file struct{ Repositories []helmRepository }
	if err := yaml.Unmarshal(data, &file); err != nil {
		// The parser's message can quote a password.
		return nil, fmt.Errorf("%s is not valid; check it with `helm repo list`", name)
	}
	return file.Repositories, nil
}

// helmSettings returns Helm's repository that has the longest URL at or above an address.
func (c *Cache) helmSettings(a address) (found helmRepository, _ error) {
	repositories, err := c.helm()
	longest := 0
	for _, candidate := range repositories {
		parsed, err := parseAddress(candidate.URL)
		if err != nil {
			continue
		}
		prefix := parsed.repository() + "/"
		if strings.HasPrefix(a.repository()+"/", prefix) && len(prefix) > longest {
			found, longest = candidate, len(prefix)
			if found.Username == "" {
				found.Username = parsed.User.Username()
				found.Password, _ = parsed.User.Password()
			}
		}
	}
	return found, err
}

// isAnonymous reports whether the HTTP requests for a repository carry no credentials. A query may be a token.
func (a access) isAnonymous(repository address) bool {
	sendsHelmCredentials := a.trusted && a.client.cache.hasHelmCredentials(repository)
	return repository.User == nil && repository.RawQuery == "" && !sendsHelmCredentials
}

// withholdsCredentials reports whether Helm has credentials for a repository that may not get them.
func (a access) withholdsCredentials(repository address) bool {
	return !a.trusted && a.client.cache.hasHelmCredentials(repository)
}

func (c *Cache) hasHelmCredentials(repository address) bool {
	settings, err := c.helmSettings(repository)
	return err != nil || settings.Username != "" || settings.CertFile != ""
}

// helmTransport applies Helm's settings for a repository. Only the repository's own origin gets its credentials.
func (c *Cache) helmTransport(repository address, withCredentials bool) (http.RoundTripper, error) {
	settings, err := c.helmSettings(repository)
	if err != nil {
		return nil, err
	}
	t := originTransport{origin: repository.origin(), user: repository.User}
	if withCredentials && t.user == nil && settings.Username != "" {
		t.user = url.UserPassword(settings.Username, settings.Password)
	}
	if settings.CAFile == "" && settings.CertFile == "" && !settings.Insecure {
		t.own, t.other = c.transport, c.transport
		return t, nil
	}

	roots, err := rootsWith(settings.CAFile)
	if err != nil {
		return nil, err
	}
	own := &tls.Config{RootCAs: roots, InsecureSkipVerify: settings.Insecure}
	if withCredentials && settings.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(settings.CertFile, settings.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("cannot load Helm's client certificate: %w", err)
		}
		own.Certificates = []tls.Certificate{certificate}
	}
	t.own, t.other = tlsTransport(own), tlsTransport(&tls.Config{RootCAs: roots})
	return t, nil
}

func rootsWith(caFile string) (*x509.CertPool, error) {
	roots, err := x509.SystemCertPool()
	if err != nil || caFile == "" {
		return roots, err
	}
	certificates, err := os.ReadFile(caFile)
	if err != nil {
		return nil, err
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("%s holds no PEM certificate", caFile)
	}
	return roots, nil
}

func tlsTransport(config *tls.Config) http.RoundTripper {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, DisableKeepAlives: true}
}

// originTransport decides for each request, redirected or not, whether it gets the credentials.
type originTransport struct {
	origin     string
	user       *url.Userinfo
	own, other http.RoundTripper
}

func (t originTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if (address{URL: request.URL}).origin() != t.origin {
		return t.other.RoundTrip(request)
	}
	if t.user != nil {
		password, _ := t.user.Password()
		request = request.Clone(request.Context())
		request.SetBasicAuth(t.user.Username(), password)
	}
	return t.own.RoundTrip(request)
}

// registryCredential looks where Helm does: in its own registry config, and then in Docker's.
func registryCredential(ctx context.Context, host string) (auth.Credential, error) {
	name := cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry", "config.json"))
	options := credentials.StoreOptions{}
	helm, err := credentials.NewStore(name, options)
	if err != nil {
		return auth.EmptyCredential, fmt.Errorf("cannot read %s", name)
	}
	var stores credentials.Store = helm
	if docker, err := credentials.NewStoreFromDocker(options); err == nil { // it fails without a home folder
		stores = credentials.NewStoreWithFallbacks(helm, docker)
	}
	credential, err := credentials.Credential(stores)(ctx, host)
	if err != nil {
		// The error can quote the stored value, or a credential helper's output.
		return auth.EmptyCredential, fmt.Errorf("cannot read the credentials for %s; check Helm's and Docker's "+
			"config.json, and the credential helper that they name", host)
	}
	return credential, nil
}
