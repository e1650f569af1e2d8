// Package schema checks values against the embedded JSON schemas, and says in plain words what is wrong.
package schema

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/schemas"
)

// Schema is one embedded schema. It is compiled when first used, which most runs never do for most.
type Schema struct {
	Name string
	root func() *jsonschema.Schema
}

// The embedded schemas.
var (
	Roster                = embedded("roster")
	Included              = embedded("included")
	ExternalSecretV1      = embedded("externalsecret-v1")
	ExternalSecretV1beta1 = embedded("externalsecret-v1beta1")
	ApplicationSet        = embedded("applicationset")
	ClusterSecret         = embedded("cluster-secret")
	AccessSecret          = embedded("access-secret")
	ClusterConfig         = embedded("cluster-config")

	All = []*Schema{Roster, Included, ExternalSecretV1, ExternalSecretV1beta1, ApplicationSet, ClusterSecret, ClusterConfig, AccessSecret}
)

func embedded(name string) *Schema {
	s := &Schema{Name: name}
	s.root = sync.OnceValue(func() *jsonschema.Schema {
		compiler := jsonschema.NewCompiler()
		must(compiler.AddResource("roster:///"+name, bytes.NewReader(s.JSON())))
		return compiler.MustCompile("roster:///" + name)
	})
	return s
}

// must is for faults that only a broken build can have; a test compiles every schema.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("embedded schema: %w", err))
	}
}

// Compile does now what the first use would.
func (s *Schema) Compile() { s.root() }

// JSON is the schema as published.
func (s *Schema) JSON() []byte {
	data, err := schemas.FS.ReadFile(s.Name + ".schema.json")
	must(err)
	return data
}

// Check adds a finding for each way in which a decoded JSON value breaks the schema.
func (s *Schema) Check(value any, where diag.Locator, found *finding.List) {
	if conforms(s.root(), value) {
		return
	}
	err := s.root().Validate(value)
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		explain(failure, s.root(), value, where, found)
	} else if err != nil {
		found.Error("schema", where.Locate(), "this cannot be written as JSON")
	}
}

// settle follows references, and the branch that the value takes.
func settle(s *jsonschema.Schema, value func() any) *jsonschema.Schema {
	for s != nil && (s.Ref != nil || s.If != nil) {
		switch {
		case s.Ref != nil:
			s = s.Ref
		case conforms(s.If, value()):
			s = s.Then
		default:
			s = s.Else
		}
	}
	return s
}

// member is the schema of a map's entry or a list's item, or nil where anything goes.
func member(s *jsonschema.Schema, key string) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	if property, ok := s.Properties[key]; ok {
		return property
	}
	if other, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
		return other
	}
	items, _ := s.Items.(*jsonschema.Schema)
	return items
}
