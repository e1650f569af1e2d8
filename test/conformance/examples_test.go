package conformance

import (
	"path/filepath"
	"testing"

	esv1beta1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1beta1"
)

func TestExamplesDecodeStrictly(t *testing.T) {
	rosters, err := filepath.Glob(filepath.Join(repositoryRoot, "examples", "*", "roster.yaml"))
	if err != nil || len(rosters) == 0 {
		t.Fatalf("found no examples (%v)", err)
	}
	for _, roster := range rosters {
		dir := filepath.Dir(roster)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Logf("decoded %d objects", len(generate(t, dir)))
		})
	}
}

func TestV1beta1DecodesStrictly(t *testing.T) {
	for _, roster := range []string{configRoster, tokenRoster} {
		object := generateText(t, "externalSecretsVersion: v1beta1"+roster)[0]
		if _, ok := object.(*esv1beta1.ExternalSecret); !ok {
			t.Errorf("got a %T", object)
		}
	}
}

// The tests above pass for nothing unless the decoder can refuse.
func TestDecoderIsStrict(t *testing.T) {
	for _, object := range []string{
		`{"apiVersion":"argoproj.io/v1alpha1","kind":"ApplicationSet","spec":{"template":{"spec":{"projekt":"a"}}}}`,
		`{"apiVersion":"external-secrets.io/v1","kind":"ExternalSecret","spec":{"RefreshInterval":"1h"}}`,
		`{"apiVersion":"external-secrets.io/v2","kind":"ExternalSecret"}`,
	} {
		if _, _, err := strictDecoder(t).Decode([]byte(object), nil, nil); err == nil {
			t.Errorf("accepted %s", object)
		}
	}
}
