// Command eso2 puts ExternalSecrets to the validator and the template engine of External Secrets Operator (ESO) 2.9.
// The conformance suite runs it as a program, because one Go module cannot hold both ESO 0.16 and 2.9.
//
// It reads requests as JSON from standard input, and answers each on standard output.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	esv1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1"
	esotemplate "github.com/external-secrets/external-secrets/runtime/template/v2"
	corev1 "k8s.io/api/core/v1"
)

type request struct {
	ExternalSecret json.RawMessage
	Fetched        map[string][]byte // nil to validate only
}

type response struct {
	Invalid string // why the object is refused
	Failure string // why its template fails
	Secret  *corev1.Secret
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var r request
		err := in.Decode(&r)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			err = out.Encode(answer(r))
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func answer(r request) response {
	var external esv1.ExternalSecret
	decoder := json.NewDecoder(bytes.NewReader(r.ExternalSecret))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&external); err != nil {
		return response{Invalid: err.Error()}
	}
	if _, err := new(esv1.ExternalSecretValidator).ValidateCreate(context.Background(), &external); err != nil {
		return response{Invalid: err.Error()}
	}
	if r.Fetched == nil {
		return response{}
	}
	secret, template := &corev1.Secret{}, external.Spec.Target.Template
	for target, texts := range map[string]map[string]string{
		esv1.TemplateTargetData:        template.Data,
		esv1.TemplateTargetLabels:      template.Metadata.Labels,
		esv1.TemplateTargetAnnotations: template.Metadata.Annotations,
	} {
		templates := map[string][]byte{}
		for key, text := range texts {
			templates[key] = []byte(text)
		}
		if err := esotemplate.Execute(templates, r.Fetched, esv1.TemplateScopeValues, target, secret, esv1.ExternalSecretDecodeNone); err != nil {
			return response{Failure: err.Error()}
		}
	}
	return response{Secret: secret}
}
