package main

const applicationSetCRD = "manifests/crds/applicationset-crd.yaml"

// argoCDModules are the releases whose ApplicationSets must all validate.
var argoCDModules = []string{
	"github.com/argoproj/argo-cd/v2@v2.14.21",
	"github.com/argoproj/argo-cd/v3@v3.4.3",
	"github.com/argoproj/argo-cd/v3@v3.6.7",
}

func applicationSet() (*schema, error) {
	var spec *schema
	for _, module := range argoCDModules {
		release, err := loadSpec(module, applicationSetCRD, "v1alpha1")
		if err != nil {
			return nil, err
		}
		spec = union(spec, release)
	}
	template, err := spec.at("template")
	if err != nil {
		return nil, err
	}
	root := resource("argoproj.io/v1alpha1", "ApplicationSet", spec)
	// The roster's own schema refers to these two by name.
	return root, fold(root, map[string]*schema{"spec": spec, "template": template})
}
