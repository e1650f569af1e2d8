package argocd

import "strings"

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
