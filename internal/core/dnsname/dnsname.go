// Package dnsname spells names as Argo CD does for Kubernetes.
package dnsname

import "strings"

// Normalize makes a name fit for Kubernetes, as the parameter nameNormalized does.
func Normalize(name string) string {
	name = strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(name))
	return strings.Trim(name[:min(len(name), 253)], "-.")
}
