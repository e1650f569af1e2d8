package mismatch

import "testing"

func TestNearValues(t *testing.T) {
	for _, c := range []struct {
		typed, meant string
		want         bool
	}{
		{"glod", "gold", true},
		{"prodution", "production", true},
		{"Prod", "prod", true},
		{"enable-ingress", "enable_ingress", true},
		{"enableIngress", "enable_ingress", true},
		{"True", "true", true},
		{"yes", "true", true},
		{"false", "true", false},
		{"gold", "gold", false},
		{"eks", "aks", false},
		{"east", "west", false},
		{"test", "west", false},
		{"zone1", "zone2", false},
		{"us-east-1a", "us-east-1b", false},
		{"prod", "preprod", false},
		{"enable_keda", "enable_kyverno", false},
	} {
		if got := isNearValue(c.typed, c.meant); got != c.want {
			t.Errorf("isNearValue(%q, %q) = %t", c.typed, c.meant, got)
		}
	}
}
