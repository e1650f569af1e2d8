package argocd

import (
	"net/url"
	"strings"
)

// NormalizeServer lowercases the scheme and host, and removes a default port and a trailing slash, so that two
// spellings of one address are equal.
func NormalizeServer(server string) string {
	u, err := url.Parse(server)
	if err != nil || u.Host == "" {
		return server
	}
	host := strings.ToLower(u.Host)
	if u.Scheme == "https" && u.Port() == "443" || u.Scheme == "http" && u.Port() == "80" {
		host = host[:strings.LastIndexByte(host, ':')]
	}
	return u.Scheme + "://" + host + strings.TrimRight(u.Path, "/")
}
