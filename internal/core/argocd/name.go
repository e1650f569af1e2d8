package argocd

import (
	"net/url"
	"strings"
)

// NormalizeName converts a name to a valid Kubernetes name, as Argo CD does for the parameter nameNormalized.
func NormalizeName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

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

// ReplaceName replaces a name in a string, except within a longer word, or beside one of the given characters.
func ReplaceName(text, name, with, notBeside string) string {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && strings.IndexByte(lettersAndDigits+notBeside, text[i]) >= 0
	}
	for end := strings.LastIndex(text, name); end >= 0 && name != ""; end = strings.LastIndex(text[:end], name) {
		if !inWord(end-1) && !inWord(end+len(name)) {
			text = text[:end] + with + text[end+len(name):]
		}
	}
	return text
}

const lettersAndDigits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
