package check

import (
	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/finding"
)

func tls(_ *fleet.Fleet, c *fleet.Cluster, found *finding.List) {
	if c.TLS.Insecure && c.TLS.CA.IsSet() {
		found.Add(finding.CAWithInsecure, c.Source.Locate("tls", "insecure"),
			"tls.insecure cannot be combined with tls.ca").
			Also(c.Source.LocateKey("tls", "ca")).
			Hint("Argo CD's client rejects this combination: remove insecure, or drop an inherited CA with unset: [tls.ca]")
	} else if c.TLS.Insecure {
		found.Add(finding.InsecureTLS, c.Source.Locate("tls", "insecure"), "the server's certificate is not verified").
			Hint("set tls.ca instead")
	}
	certificate(c.TLS.CA, c.Source.Locate("tls", "ca"), found)
}

func certificate(v fleet.Value, at diag.Position, found *finding.List) {
	if v.Text == "" {
		return
	}
	if _, ok := credential.Certificate(v.Text); !ok {
		found.Add(finding.InvalidCertificate, at, "this is not a certificate, in PEM or in base64 of PEM").
			Hint("paste all of it in a | block, from BEGIN CERTIFICATE to END CERTIFICATE, or write a reference")
	}
}
