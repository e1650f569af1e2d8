package conformance

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	argocd "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
	esv1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1"
	esotemplate "github.com/external-secrets/external-secrets/pkg/template/v2"
	corev1 "k8s.io/api/core/v1"
)

// canary stands for a credential. ESO puts a template's error in an Event, so no error may hold it.
const canary = "canary7Qz"

// store is a secret store. A value is kept under "key", or "key#property".
type store map[string]string

// registration is the ExternalSecret of one cluster.
type registration struct {
	spec esv1.ExternalSecretSpec
}

// register generates a roster that yields exactly one v1 ExternalSecret.
func register(t *testing.T, roster string) registration {
	t.Helper()
	objects := generateText(t, roster)
	external, ok := objects[0].(*esv1.ExternalSecret)
	if !ok || len(objects) != 1 {
		t.Fatalf("want one ExternalSecret, got %d objects, the first a %T", len(objects), objects[0])
	}
	template := external.Spec.Target.Template
	if template == nil || template.MergePolicy == esv1.MergePolicyMerge || len(template.TemplateFrom) > 0 || len(external.Spec.DataFrom) > 0 {
		t.Fatal("render handles only `data` with a template that replaces it")
	}
	return registration{external.Spec}
}

// render returns the Secret that ESO would write, or its template engine's error. ESO 0.16 and 2.9 must agree.
func (r registration) render(values store) (*corev1.Secret, error) {
	fetched := map[string][]byte{}
	for _, entry := range r.spec.Data {
		key := strings.TrimSuffix(entry.RemoteRef.Key+"#"+entry.RemoteRef.Property, "#")
		value, ok := values[key]
		if !ok {
			// Not an error, which a test of a refusal would take for success.
			panic(fmt.Sprintf("the test's store has no %q", key))
		}
		fetched[entry.SecretKey] = []byte(value)
	}

	secret, err := r.execute(fetched)
	if isPlainSecret := len(r.spec.Data) == 0 && r.spec.SecretStoreRef.Name == ""; isPlainSecret { // see accessTo
		return secret, err
	}
	later := askESO2(esv1.ExternalSecret{Spec: r.spec}, fetched)
	if !later.gives(secret) || strings.Contains(later.Failure, canary) {
		panic(fmt.Sprintf("ESO 0.16 gives %v, %v, and ESO 2.9 gives %+v", secret, err, later))
	}
	return secret, err
}

func (r registration) execute(fetched map[string][]byte) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	template := r.spec.Target.Template
	for target, texts := range map[esv1.TemplateTarget]map[string]string{
		esv1.TemplateTargetData:        template.Data,
		esv1.TemplateTargetLabels:      template.Metadata.Labels,
		esv1.TemplateTargetAnnotations: template.Metadata.Annotations,
	} {
		templates := map[string][]byte{}
		for key, text := range texts {
			templates[key] = []byte(text)
		}
		if err := esotemplate.Execute(templates, fetched, esv1.TemplateScopeValues, target, secret); err != nil {
			return nil, err
		}
	}
	return secret, nil
}

// mustRender returns the Secret, and its config as Argo CD reads it.
func (r registration) mustRender(t *testing.T, values store) (*corev1.Secret, argocd.ClusterConfig) {
	t.Helper()
	secret, err := r.render(values)
	if err != nil {
		t.Fatalf("the template failed: %v", err)
	}
	config, err := decodeConfig(secret.Data["config"])
	if err != nil {
		t.Fatalf("Argo CD cannot decode %q: %v", secret.Data["config"], err)
	}
	return secret, config
}

// mustRefuse requires that the template fails on purpose, and keeps the canary to itself.
func (r registration) mustRefuse(t *testing.T, values store) {
	t.Helper()
	secret, err := r.render(values)
	switch {
	case err == nil:
		t.Errorf("the template let it through, as %q", secret.Data)
	case strings.Contains(err.Error(), "unable to parse template"):
		t.Errorf("the template is broken for every value: %v", err)
	case strings.Contains(err.Error(), canary):
		t.Errorf("the error repeats the secret: %v", err)
	}
}

// decodeConfig reads a cluster Secret's config as Argo CD does.
func decodeConfig(text []byte) (argocd.ClusterConfig, error) {
	var config argocd.ClusterConfig
	err := json.Unmarshal(text, &config)
	return config, err
}
