package check

import (
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/pemtext"
)

func tls(_ *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	if c.TLS.Insecure && c.TLS.CA.IsSet() {
		found.Error("ca-with-insecure", c.Source.Locate("tls", "insecure"), "tls.insecure cannot stand beside tls.ca").
			Also(c.Source.LocateKey("tls", "ca")).
			Hint("Argo CD's client refuses the pair: remove insecure, or drop an inherited CA with unset: [tls.ca]")
	} else if c.TLS.Insecure {
		found.Warn("insecure-tls", c.Source.Locate("tls", "insecure"), "the server's certificate is not verified").Hint("give tls.ca instead")
	}
	certificate(c.TLS.CA, c.Source.Locate("tls", "ca"), found)
}

func certificate(v fleet.Value, at diag.Position, found *finding.List) {
	if v.Text == "" {
		return
	}
	if _, ok := pemtext.Certificate(v.Text); !ok {
		found.Error("invalid-certificate", at, "this is not a certificate, in PEM or in base64 of PEM").
			Hint("paste all of it in a | block, from BEGIN CERTIFICATE to END CERTIFICATE, or write a reference")
	}
}
