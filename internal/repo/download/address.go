package download

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/mask"
)

// address is a URL that has been checked. An scp-style address has the scheme ssh, a path has the scheme file, and a
// registry without a scheme has oci.
type address struct {
	*url.URL
	raw string
}

var defaultPorts = map[string]string{"https": "443", "http": "80", "oci": "443", "ssh": "22"}

var (
	registryForm = lazy.Regexp(`^(\[[^\]]+\]|[^:/@]+)(:\d+)?(/|$)`)
	scpForm      = lazy.Regexp(`^((?:[^@/:]+@)?(?:\[[^\]]+\]|[^@/:]+)):([^:].*)$`)
	validHost    = lazy.Regexp(`^(\w[\w.-]*|[0-9a-fA-F.]*:[0-9a-fA-F:.]+)$`)
	validSSHUser = lazy.Regexp(`^(\w[\w.+-]*)?$`)
)

// parseAddress refuses whatever git, ssh or curl could read as an option, or as another host than Go does.
func parseAddress(raw string) (address, error) {
	raw = strings.TrimSpace(raw)
	full := raw
	switch scp := scpForm().FindStringSubmatch(raw); {
	case filepath.IsAbs(raw):
		return address{&url.URL{Scheme: "file", Path: raw}, raw}, nil
	case strings.Contains(raw, "://"):
	case registryForm().MatchString(raw):
		full = "oci://" + raw
	case scp != nil:
		full = "ssh://" + scp[1] + "/" + scp[2]
	}
	parsed, err := url.Parse(full)
	if err != nil || strings.ContainsFunc(raw, unicode.IsControl) || strings.Contains(raw, `\`) {
		return address{}, errInvalidURL
	}
	if parsed.Scheme == "file" && parsed.Host == "" && filepath.IsAbs(parsed.Path) {
		return address{parsed, raw}, nil
	}
	if defaultPorts[parsed.Scheme] == "" || !validHost().MatchString(parsed.Hostname()) {
		return address{}, errInvalidURL
	}
	if parsed.Scheme == "ssh" {
		_, hasPassword := parsed.User.Password()
		oddUser := hasPassword || !validSSHUser().MatchString(parsed.User.Username())
		oddPath := strings.ContainsAny(parsed.Path, "[]") || strings.HasPrefix(parsed.Path, "/-")
		if oddUser || oddPath {
			return address{}, errInvalidURL
		}
	}
	return address{parsed, raw}, nil
}

var errInvalidURL = errors.New("it is not a valid URL of a supported kind")

// parseAs also requires one of some schemes. Its error is a *repo.Unavailable.
func parseAs(raw string, schemes ...string) (address, error) {
	parsed, err := parseAddress(raw)
	if err != nil || !slices.Contains(schemes, parsed.Scheme) {
		return address{}, unavailable(mask.URL(raw), fmt.Errorf("%w (%s)", errInvalidURL, strings.Join(schemes, ", ")))
	}
	return parsed, nil
}

func parseAddresses(urls []string) (addresses []address) {
	for _, raw := range urls {
		if parsed, err := parseAddress(raw); err == nil {
			addresses = append(addresses, parsed)
		}
	}
	return addresses
}

func (a address) port() string { return cmp.Or(a.Port(), defaultPorts[a.Scheme]) }

func (a address) hostPort() string { return net.JoinHostPort(strings.ToLower(a.Hostname()), a.port()) }

// origin is what credentials belong to. It has the scheme, so that those for HTTPS are never sent in the clear.
func (a address) origin() string { return a.Scheme + "://" + a.hostPort() }

// repository is the same for a URL with and without a trailing slash or .git.
func (a address) repository() string {
	name := a.origin() + strings.TrimSuffix(strings.TrimRight(a.EscapedPath(), "/"), ".git")
	if a.Scheme == "ssh" {
		return a.User.Username() + "@" + name // another user has other rights, and other files
	}
	return name
}

// key names a repository in the cache. It is stored only as a hash, since a query can hold a token.
func (a address) key() string { return a.repository() + "?" + a.RawQuery }

// display is the URL as written, without credentials.
func (a address) display() string { return mask.URL(a.raw) }

func describe(parts ...string) string { return strings.TrimSpace(strings.Join(parts, " ")) }
