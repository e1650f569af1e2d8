package argocd

import (
	"net/url"
	"strings"
)

// IsServer reports whether a client can make anything of an address. It takes a bare host, and an EKS cluster's ARN.
func IsServer(server string) bool {
	if !strings.Contains(server, "://") {
		return server != "" && !strings.ContainsAny(server, " \t\n")
	}
	u, err := url.Parse(server)
	return err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http")
}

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
