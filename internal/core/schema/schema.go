// Package schema checks values against the embedded JSON schemas, and explains what is wrong.
package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/schemas"
)

// Schema is one embedded schema. It is decoded on first use, and compiled only to explain what is wrong.
type Schema struct {
	Name     string
	root     func() *node
	compiled parallel.Memo[*node, *jsonschema.Schema]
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

	// Plan describes the JSON of diff. Roster checks nothing against it.
	Plan = embedded("plan")

	All = []*Schema{
		Roster, Included, ExternalSecretV1, ExternalSecretV1beta1, ApplicationSet, ClusterSecret,
		ClusterConfig, AccessSecret,
	}
)

func embedded(name string) *Schema {
	s := &Schema{Name: name}
	s.root = sync.OnceValue(func() *node {
		root := &node{}
		must(json.Unmarshal(s.JSON(), root))
		root.link(root, "#")
		return root
	})
	return s
}

func (s *Schema) validatorOf(part *node) *jsonschema.Schema {
	return s.compiled.Get(part, func() *jsonschema.Schema {
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(s.JSON()))
		must(err)
		compiler := jsonschema.NewCompiler()
		must(compiler.AddResource("roster:///"+s.Name, document))
		return compiler.MustCompile("roster:///" + s.Name + part.pointer)
	})
}

// must panics on an error that only a broken build can have. A test compiles every schema.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("embedded schema: %w", err))
	}
}

// JSON is the schema as published.
func (s *Schema) JSON() []byte {
	data, err := schemas.FS.ReadFile(s.Name + ".schema.json")
	must(err)
	return data
}

// Check adds a finding for each way in which a decoded JSON value breaks the schema.
func (s *Schema) Check(value any, where diag.Locator, found *finding.List) {
	s.CheckAt(nil, value, where, found)
}

// CheckAt is Check for the part of a document that is at a path.
func (s *Schema) CheckAt(path []string, value any, where diag.Locator, found *finding.List) {
	part := s.at(path)
	if conforms(part, value) {
		return
	}
	if failure, ok := errors.AsType[*jsonschema.ValidationError](s.validatorOf(part).Validate(value)); ok {
		explain(failure, part, value, where, found)
	}
}

// resolve follows $ref, and the branch of if/then/else that applies to the value.
func resolve(s *node, value func() any) *node {
	for s != nil && (s.target != nil || s.If != nil) {
		switch {
		case s.target != nil:
			s = s.target
		case conforms(s.If, value()):
			s = s.Then
		default:
			s = s.Else
		}
	}
	return s
}

// member is the schema of a map's entry or a list's item, or nil if any value is allowed.
func member(s *node, key string) *node {
	if s == nil {
		return nil
	}
	return cmp.Or(s.Properties[key], s.AdditionalProperties.schema, s.Items)
}

// Read decodes a node at the given path of the schema. The schema says how to read each scalar,
// so "targetRevision: 1.10" stays a string and `prune: "true"` is a boolean. A key with no value is absent.
// Where the schema allows anything, as in Helm values, scalars and null mean what they do to Kubernetes.
func (s *Schema) Read(n *source.Node, path ...string) any {
	return reader{}.read(n, s.at(path))
}

// ReadPatch is Read for a merge patch, in which an explicit null removes a key.
func (s *Schema) ReadPatch(n *source.Node) any {
	return reader{keepNull: true}.read(n, s.root())
}

// ReadAsKubernetes is Read for a file that Kubernetes will read itself, and to which 1.10 is a number.
func (s *Schema) ReadAsKubernetes(n *source.Node) any {
	return reader{asKubernetes: true}.read(n, s.root())
}

func (s *Schema) at(path []string) *node {
	at := s.root()
	for _, step := range path {
		at = member(resolve(at, nil), step)
	}
	return at
}

type reader struct{ keepNull, asKubernetes bool }

func (r reader) read(n *source.Node, s *node) any {
	s = resolve(s, func() any { return n.Convert(source.AsText) })
	switch {
	case s == nil, r.asKubernetes && n.Is(source.Scalar):
		return n.Convert(source.AsKubernetes)
	case n.Is(source.Scalar):
		return readScalar(n, s.Types)
	case n.Is(source.List):
		return lists.Map(n.Items, func(item *source.Node) any { return r.read(item, member(s, "")) })
	case n.Is(source.Map):
		fields := make(map[string]any, len(n.Fields))
		for _, f := range n.Fields {
			of := member(s, f.Key)
			if f.Value.Kind != source.Null || of == nil || r.keepNull && !f.Value.Blank() {
				fields[f.Key] = r.read(f.Value, of)
			}
		}
		return fields
	}
	return nil
}

func readScalar(n *source.Node, types []string) any {
	if slices.Contains(types, "integer") {
		if whole, err := strconv.ParseInt(n.Text(), 10, 64); err == nil {
			return whole
		}
	}
	if slices.Contains(types, "string") {
		return n.Text()
	}
	if value, ok := source.ParseBool(n.Text()); ok && slices.Contains(types, "boolean") {
		return value
	} else if _, isLetter := source.AsKubernetes(n).(bool); isLetter && len(types) > 0 {
		return n.Text() // y and n, which an editor would flag
	}
	return source.AsKubernetes(n)
}
