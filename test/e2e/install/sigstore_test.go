package install

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/base64"
	"fmt"
	"net/url"
	"testing"
	"time"
)

// authority issues certificates as Sigstore's does for a GitHub workflow.
type authority struct {
	key         *ecdsa.PrivateKey
	certificate *x509.Certificate
}

func newAuthority(t *testing.T) authority {
	return authority{}.issue(t, &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	})
}

// issue gives a new key its certificate. The zero authority has that sign itself.
func (a authority) issue(t *testing.T, template *x509.Certificate) authority {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	if a.key == nil {
		a = authority{key, template}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, a.certificate, key.Public(), a.key)
	must(t, err)
	certificate, err := x509.ParseCertificate(der)
	must(t, err)
	return authority{key, certificate}
}

var inBase64 = base64.StdEncoding.EncodeToString

func (a authority) trustedRoot() string {
	return fmt.Sprintf(`{"mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1", "certificateAuthorities":
		[{"certChain": {"certificates": [{"rawBytes": %q}]}, "validFor": {"start": "2000-01-01T00:00:00Z"}}]}`, inBase64(a.certificate.Raw))
}

// sign returns the bundle that a workflow would get for a text, at a commit.
func (a authority) sign(t *testing.T, text, workflow, commit string) string {
	identity, err := url.Parse(workflow)
	must(t, err)
	const issuer, workflowCommit = 1, 3
	extension := func(number int, value string) pkix.Extension {
		return pkix.Extension{Id: asn1.ObjectIdentifier{1, 3, 6, 1, 4, 1, 57264, 1, number}, Value: []byte(value)}
	}
	signer := a.issue(t, &x509.Certificate{
		URIs: []*url.URL{identity}, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageCodeSigning},
		ExtraExtensions: []pkix.Extension{extension(issuer, "https://token.actions.githubusercontent.com"), extension(workflowCommit, commit)},
	})
	digest := sha256.Sum256([]byte(text))
	signature, err := ecdsa.SignASN1(rand.Reader, signer.key, digest[:])
	must(t, err)
	return fmt.Sprintf(`{"mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json", "verificationMaterial": {"certificate": {"rawBytes": %q}},
		"messageSignature": {"messageDigest": {"algorithm": "SHA2_256", "digest": %q}, "signature": %q}}`,
		inBase64(signer.certificate.Raw), inBase64(digest[:]), inBase64(signature))
}
