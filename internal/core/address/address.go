// Package address compares the addresses of API servers.
package address

import (
	"net/url"
	"strings"
)

// Normal is equal for two spellings of one address: letter case of scheme and host, default port, final slash.
func Normal(server string) string {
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
