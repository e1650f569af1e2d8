package main

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	esv1 "github.com/external-secrets/external-secrets/apis/externalsecrets/v1"
)

type schema struct {
	Properties map[string]*schema
	Items      *schema
}

func TestTheSchemaHasEveryField(t *testing.T) {
	text, err := os.ReadFile("../../schemas/externalsecret-v1.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var root schema
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	requireFields(t, reflect.TypeFor[esv1.ExternalSecretSpec](), root.Properties["spec"], "spec")
}

func requireFields(t *testing.T, upstream reflect.Type, s *schema, path string) {
	t.Helper()
	switch {
	case s == nil:
		t.Errorf("the schema lacks %s", path)
	case upstream.Kind() == reflect.Pointer:
		requireFields(t, upstream.Elem(), s, path)
	case upstream.Kind() == reflect.Slice:
		requireFields(t, upstream.Elem(), s.Items, path)
	case upstream.Kind() == reflect.Struct && upstream.Name() != "Duration":
		for field := range upstream.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			requireFields(t, field.Type, s.Properties[name], path+"."+name)
		}
	}
}
