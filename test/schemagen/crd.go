package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"sigs.k8s.io/yaml"
)

// crdSchema is a node of a CRD's schema. What has no field here is dropped:
// descriptions, defaults, and formats, of which draft-07 knows few.
type crdSchema struct {
	limits
	Type                 string                `json:"type"`
	Enum                 []string              `json:"enum"`
	Nullable             bool                  `json:"nullable"`
	Required             []string              `json:"required"`
	Properties           map[string]*crdSchema `json:"properties"`
	AdditionalProperties *crdSchema            `json:"additionalProperties"`
	Items                *crdSchema            `json:"items"`
	IntOrString          bool                  `json:"x-kubernetes-int-or-string"`
	PreserveUnknown      bool                  `json:"x-kubernetes-preserve-unknown-fields"`
}

// loadSpec returns the schema of `spec` in one version of a CRD kept in a Go module.
func loadSpec(module, file, version string) (*schema, error) {
	dir, err := moduleDir(module)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, file))
	if err != nil {
		return nil, err
	}
	var crd struct {
		Spec struct {
			Versions []struct {
				Name   string `json:"name"`
				Schema struct {
					Root crdSchema `json:"openAPIV3Schema"`
				} `json:"schema"`
			} `json:"versions"`
		} `json:"spec"`
	}
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for _, v := range crd.Spec.Versions {
		if v.Name == version {
			return convert(&v.Schema.Root).at("spec")
		}
	}
	return nil, fmt.Errorf("%s in %s has no version %s", file, module, version)
}

// moduleDir downloads module@version if need be, and returns its folder in the module cache.
func moduleDir(module string) (string, error) {
	cmd := exec.Command("go", "mod", "download", "-json", module)
	cmd.Dir = os.TempDir() // outside this module, whose go.sum must not change
	cmd.Stderr = os.Stderr
	// The go command refuses to download a module that needs a newer Go, as Argo CD 3.6 does.
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN=go1.27.3")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go mod download %s: %w\n%s", module, err, out)
	}
	var download struct{ Dir string }
	err = json.Unmarshal(out, &download)
	return download.Dir, err
}

// convert turns a CRD's schema into draft-07. The API server drops unknown
// fields silently; here they are errors, since most are typing mistakes.
func convert(in *crdSchema) *schema {
	if in == nil {
		return nil
	}
	out := &schema{
		limits:               in.limits,
		Enum:                 in.Enum,
		Required:             in.Required,
		Items:                convert(in.Items),
		AdditionalProperties: convert(in.AdditionalProperties),
	}
	switch {
	case in.IntOrString:
		out.Type = types{"integer", "string"}
	case in.Type != "":
		out.Type = types{in.Type}
	}
	if in.Nullable && out.Type != nil {
		out.Type = append(out.Type, "null")
	}
	if len(in.Properties) > 0 {
		out.Properties = map[string]*schema{}
		for name, property := range in.Properties {
			out.Properties[name] = convert(property)
		}
		if !in.PreserveUnknown {
			out.AdditionalProperties = &schema{never: true}
		}
	}
	return out
}
