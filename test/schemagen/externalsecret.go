package main

const (
	// The only release line that serves both v1 and v1beta1.
	esoModule = "github.com/external-secrets/external-secrets@v0.16.2"
	esoCRD    = "config/crds/bases/external-secrets.io_externalsecrets.yaml"
)

// laterFields are the fields and enum values that releases after esoModule
// added, up to 2.9. An enum is listed only where all its values are known.
var laterFields = []struct {
	parent, name string
	schema       *schema
}{
	{"data.remoteRef", "nullBytePolicy", typed("string")},
	{"dataFrom.extract", "nullBytePolicy", typed("string")},
	{"dataFrom.find", "nullBytePolicy", typed("string")},
	{"dataFrom.rewrite", "merge", object(map[string]*schema{
		"conflictPolicy": typed("string"),
		"into":           typed("string"),
		"priority":       listOf(typed("string")),
		"priorityPolicy": typed("string"),
		"strategy":       typed("string"),
	})},
	{"dataFrom.sourceRef.generatorRef", "kind", laterGenerators},
	{"data.sourceRef.generatorRef", "kind", laterGenerators},
	{"", "syncWindows", object(map[string]*schema{
		"kind":    oneOf("allow", "deny"),
		"windows": listOf(object(map[string]*schema{"schedule": typed("string"), "duration": typed("string")}, "schedule", "duration")),
	}, "kind", "windows")},
	{"target", "creationPolicy", oneOf("CreateOrMerge")},
	{"target", "manifest", object(map[string]*schema{"apiVersion": typed("string"), "kind": typed("string")}, "apiVersion", "kind")},
	{"target.template.metadata", "finalizers", listOf(typed("string"))},
	{"target.template.templateFrom", "valuesDecodingStrategy", typed("string")},
}

var laterGenerators = oneOf("BeyondtrustWorkloadCredentialsDynamicSecret", "CloudsmithAccessToken", "GitlabDeployToken", "MFA", "SSHKey")

func externalSecret(version string) (*schema, error) {
	spec, err := loadSpec(esoModule, esoCRD, version)
	if err != nil {
		return nil, err
	}
	for _, field := range laterFields {
		parent, err := spec.at(field.parent)
		if err != nil {
			return nil, err
		}
		parent.Properties[field.name] = union(parent.Properties[field.name], field.schema)
	}
	return resource("external-secrets.io/"+version, "ExternalSecret", spec), nil
}
