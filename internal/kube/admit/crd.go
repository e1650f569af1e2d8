package admit

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/kube"
)

// compiledCRD has either versions or refusals.
type compiledCRD struct {
	versions map[string]func() *versionSchema
	refusals []Refusal
}

func compileCRD(data []byte) *compiledCRD {
	var crd apiextensionsv1.CustomResourceDefinition
	c, versions := &checker{}, map[string]func() *versionSchema{}
	if _, problem := decode(data, &crd); problem != nil {
		c.problems = []kube.Problem{*problem}
	} else {
		c.crdNames(&crd)
		for i, version := range crd.Spec.Versions {
			versions[version.Name] = c.crdVersion(version, specField.Child("versions").Index(i))
		}
	}
	if len(c.problems) == 0 {
		return &compiledCRD{versions: versions}
	}
	return &compiledCRD{refusals: lists.Map(c.problems, func(p kube.Problem) Refusal {
		return Refusal{Field: string(p.Field), Clause: strings.TrimPrefix(p.Detail, string(p.Field)+" ")}
	})}
}

func (c *checker) crdNames(crd *apiextensionsv1.CustomResourceDefinition) {
	spec, names := crd.Spec, specField.Child("names")
	c.assert(strings.Contains(spec.Group, "."), specField.Child("group"), "must be a domain with at least one dot")
	c.required(spec.Names.Plural, names.Child("plural"), validation.IsDNS1035Label)
	c.optional(spec.Names.Singular, names.Child("singular"), validation.IsDNS1035Label)
	c.required(strings.ToLower(spec.Names.Kind), names.Child("kind"), validation.IsDNS1035Label)
	c.assert(crd.Name == spec.Names.Plural+"."+spec.Group, metadataField.Child("name"), "must be the plural, a dot and the group")
	oneOfIfSet(c, &spec.Scope, specField.Child("scope"), "Namespaced", "Cluster")
	stored := lists.Filter(spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Storage })
	c.assert(len(stored) == 1, specField.Child("versions"), "must have exactly one storage version")
	nameOf := func(v apiextensionsv1.CustomResourceDefinitionVersion) string { return v.Name }
	distinct(c, spec.Versions, specField.Child("versions"), "name", nameOf)
}

// crdVersion checks a version's schema, and returns the function that builds its validators.
func (c *checker) crdVersion(version apiextensionsv1.CustomResourceDefinitionVersion, at *field.Path) func() *versionSchema {
	c.required(version.Name, at.Child("name"), validation.IsDNS1035Label)
	at = at.Child("schema", "openAPIV3Schema")
	if !c.require(version.Schema != nil && version.Schema.OpenAPIV3Schema != nil, at) {
		return nil
	}
	var written apiextensions.JSONSchemaProps
	var structural *structuralschema.Structural
	var openAPI crdvalidation.SchemaValidator
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &written, nil)
	if err == nil {
		structural, err = structuralschema.NewStructural(&written)
	}
	if err == nil {
		openAPI, _, err = crdvalidation.NewSchemaValidator(&written)
	}
	if err != nil {
		c.refuse(at, "is invalid: %v", err)
		return nil
	}
	c.take(structuralschema.ValidateStructural(at, structural))
	if len(c.problems) == 0 {
		c.schemaNode(structural, at, true)
	}
	return sync.OnceValue(func() *versionSchema {
		return &versionSchema{
			structural: structural, openAPI: openAPI, rules: cel.NewValidator(structural, true, celconfig.PerCallLimit),
			dropsStatus: version.Subresources != nil && version.Subresources.Status != nil,
		}
	})
}

// schemaNode checks the types and compiles the CEL rules, with every function that any release has.
func (c *checker) schemaNode(node *structuralschema.Structural, at *field.Path, isRoot bool) {
	if node == nil {
		return
	}
	oneOf(c, node.Type, at.Child("type"), "object", "array", "string", "integer", "number", "boolean")
	if len(node.XValidations) > 0 {
		declared := model.SchemaDeclType(node, isRoot || node.XEmbeddedResource)
		functions := environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
		results, _ := cel.Compile(node, declared, celconfig.PerCallLimit, functions, cel.StoredExpressionsEnvLoader())
		for i, result := range results {
			if result.Error != nil {
				reason, _, _ := strings.Cut(result.Error.Detail, "\n")
				c.refuse(at.Child("x-kubernetes-validations").Index(i).Child("rule"), "is invalid: %s", reason)
			}
		}
	}
	for i := range node.XValidations {
		node.XValidations[i].MessageExpression = "" // it could quote a secret
	}
	c.schemaNode(node.Items, at.Child("items"), false)
	if node.AdditionalProperties != nil {
		c.schemaNode(node.AdditionalProperties.Structural, at.Child("additionalProperties"), false)
	}
	for _, name := range slices.Sorted(maps.Keys(node.Properties)) {
		c.schemaNode(new(node.Properties[name]), at.Child("properties").Key(name), false)
	}
}
